#include "gl/glfw.h"

typedef struct {
    GlContext base;
    GLFWwindow *window;
} WindowContext;

GLFWwindow *glfw_window(const GlContext *context)
{
    return ((const WindowContext *)context)->window;
}

static bool bind(GlContext *context)
{
    glfw.MakeContextCurrent(glfw_window(context));
    return glfw.GetCurrentContext() == glfw_window(context);
}

static void unbind(GlContext *context)
{
    glfw.MakeContextCurrent(NULL);
}

static void destroy(GlContext *context)
{
    glfw.DestroyWindow(glfw_window(context));
    free(context);
}

static const GlBackend backend = {bind, unbind, destroy};

static GLFWwindow *create_window(GlRequest request, const WindowShape *shape)
{
    glfw.DefaultWindowHints();
    glfw.WindowHint(GLFW_VISIBLE, shape != NULL);
    glfw.WindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfw.WindowHint(GLFW_CLIENT_API, request.es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfw.WindowHint(GLFW_CONTEXT_VERSION_MAJOR, request.version / 10);
    glfw.WindowHint(GLFW_CONTEXT_VERSION_MINOR, request.version % 10);
    if (!request.es)
        glfw.WindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);

    // A driver reports resets only to a context that asks, but not every driver can be asked.
    const WindowShape wanted = shape ? *shape : (WindowShape){"wwsim", 1, 1};
    static const int32_t strategies[] = {GLFW_LOSE_CONTEXT_ON_RESET, GLFW_NO_ROBUSTNESS};
    GLFWwindow *window = NULL;
    for (size_t i = 0; i < COUNT_OF(strategies) && !window; i++) {
        glfw.WindowHint(GLFW_CONTEXT_ROBUSTNESS, strategies[i]);
        window = glfw.CreateWindow(wanted.width, wanted.height, wanted.title, NULL, NULL);
    }
    return window;
}

// What a driver says of a version that it lacks, such as "GLXBadFBConfig", helps nobody.
static void explain_failure(GlRequest request, Error *error)
{
    const char *cause = NULL;
    const int code = glfw.GetError(&cause);
    if (code == GLFW_VERSION_UNAVAILABLE || code == GLFW_API_UNAVAILABLE ||
        code == GLFW_FORMAT_UNAVAILABLE)
        error_set(error, ERROR_SYSTEM,
                  "this display has no OpenGL %d.%d; with LIBGL_ALWAYS_SOFTWARE=1, Mesa supplies "
                  "it in software",
                  request.version / 10, request.version % 10);
    else
        error_set(error, ERROR_SYSTEM, "cannot open a window: %s",
                  cause ? cause : "GLFW gives no reason");
}

bool wayland_has_display(void)
{
    const char *name = getenv("WAYLAND_DISPLAY");
    return name && *name;
}

// From 3.4 on GLFW tries Wayland first, and libwayland prints an error where there is none.
static bool start_glfw(void)
{
#ifdef GLFW_PLATFORM_X11
    if (!wayland_has_display() && glfw.PlatformSupported(GLFW_PLATFORM_X11))
        glfw.InitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    return glfw.Init();
}

GlContext *glfw_open(GlRequest request, const WindowShape *shape, Error *error)
{
    if (!gl_libraries_present(request.es, error) || !glfw_load(error))
        return NULL;
    GLFWwindow *window = start_glfw() ? create_window(request, shape) : NULL;
    if (!window) {
        explain_failure(request, error);
        return NULL;
    }
    WindowContext *context = NEW(WindowContext);
    *context =
        (WindowContext){{.backend = &backend, .request = request, .route = "GLFW window"}, window};
    return gl_context_adopt(&context->base, error);
}

void glfw_shutdown(void)
{
    if (glfw.Terminate)
        glfw.Terminate();
}
