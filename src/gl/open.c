#include "gl/open.h"

#include "gl/egl.h"
#include "gl/glfw.h"

bool gl_has_display(void)
{
    const char *x11 = getenv("DISPLAY");
    return (x11 && *x11) || wayland_has_display();
}

static GlContext *open_any_route(GlRequest request, Error *error)
{
    if (!gl_libraries_present(request.es, error))
        return NULL;
    gl_unbind();
    Error egl_refusal = {0};
    GlContext *context = egl_open(request, &egl_refusal);
    if (!context && request.device == GL_ANY_DEVICE && gl_has_display())
        context = glfw_open(request, NULL, &(Error){0});
    // If both fail, EGL's reason is the more useful one.
    if (!context)
        *error = egl_refusal;
    return context;
}

GlContext *gl_context_get(GlRequest request, Error *error)
{
    GlContext *context = gl_context_find(request);
    if (context)
        return gl_use(context, error) ? context : NULL;
    context = open_any_route(request, error);
    if (!context)
        error_prefix(error, "no OpenGL %s%d.%d context: ", request.es ? "ES " : "",
                     request.version / 10, request.version % 10);
    return context;
}

void gl_shutdown(void)
{
    gl_destroy_contexts();
    glfw_shutdown();
}

int32_t gl_device_count(void)
{
    return egl_device_count();
}

char *gl_describe_device(int32_t device, Error *error)
{
    const GlContext *context =
        gl_context_get((GlRequest){.version = 33, .device = device}, &(Error){0});
    if (!context)
        context = gl_context_get((GlRequest){.es = true, .version = 20, .device = device}, error);
    if (!context)
        return NULL;
    return memory_format("%s, %s, version %s", context->renderer,
                         context->software ? "software" : "hardware",
                         (const char *)glGetString(GL_VERSION));
}
