#include "gl/egl.h"

#include <epoxy/egl.h>

enum {
    MOST_DEVICES = 64
};

typedef struct {
    GlContext base;
    EGLDisplay display; // never terminated: contexts on one device share it
    EGLSurface surface;
    EGLContext context;
} EglContext;

static EGLenum api_of(const GlRequest *request)
{
    return request->es ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
}

static bool bind(GlContext *base)
{
    const EglContext *egl = (const EglContext *)base;
    return eglBindAPI(api_of(&base->request)) &&
           eglMakeCurrent(egl->display, egl->surface, egl->surface, egl->context);
}

static void unbind(GlContext *base)
{
    eglMakeCurrent(((const EglContext *)base)->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   EGL_NO_CONTEXT);
}

static void destroy(GlContext *base)
{
    EglContext *egl = (EglContext *)base;
    eglDestroyContext(egl->display, egl->context);
    if (egl->surface != EGL_NO_SURFACE)
        eglDestroySurface(egl->display, egl->surface);
    free(egl);
}

static const GlBackend backend = {bind, unbind, destroy};

static bool has_client_extension(const char *name)
{
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    return extensions && epoxy_extension_in_string(extensions, name);
}

static int32_t list_devices(EGLDeviceEXT devices[MOST_DEVICES])
{
    EGLint count = 0;
    if (!epoxy_has_egl() || !has_client_extension("EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MOST_DEVICES, devices, &count))
        return 0;
    return count;
}

int32_t egl_device_count(void)
{
    EGLDeviceEXT devices[MOST_DEVICES];
    return list_devices(devices);
}

static bool is_software_device(EGLDeviceEXT device)
{
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
}

static EGLContext try_context(EGLDisplay display, EGLConfig config, const GlRequest *request,
                              bool report_resets)
{
    const EGLint es[][2] = {
        {EGL_CONTEXT_CLIENT_VERSION, request->version / 10},
        {report_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT : EGL_NONE,
         EGL_LOSE_CONTEXT_ON_RESET_EXT},
        {EGL_NONE},
    };
    const EGLint desktop[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION_KHR, request->version / 10},
        {EGL_CONTEXT_MINOR_VERSION_KHR, request->version % 10},
        {EGL_CONTEXT_OPENGL_PROFILE_MASK_KHR, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT_KHR},
        {report_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR : EGL_NONE,
         EGL_LOSE_CONTEXT_ON_RESET_KHR},
        {EGL_NONE},
    };
    return eglCreateContext(display, config, EGL_NO_CONTEXT,
                            (const EGLint *)(request->es ? es : desktop));
}

// A driver reports resets only to a context that asks, but not every driver can be asked.
static EGLContext create_context(EGLDisplay display, EGLConfig config, const GlRequest *request)
{
    EGLContext context = try_context(display, config, request, true);
    return context != EGL_NO_CONTEXT ? context : try_context(display, config, request, false);
}

static GlContext *open_display(EGLDisplay display, const char *route, GlRequest request,
                               Error *error)
{
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return NULL;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             request.es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config;
    EGLint configs = 0;
    EGLContext context = EGL_NO_CONTEXT;
    if (eglBindAPI(api_of(&request)) && eglChooseConfig(display, wanted, &config, 1, &configs) &&
        configs)
        context = create_context(display, config, &request);
    if (context == EGL_NO_CONTEXT) {
        error_set(error, ERROR_SYSTEM, "the driver does not offer that version (EGL error 0x%04x)",
                  (uint32_t)eglGetError());
        return NULL;
    }

    EglContext *egl = NEW(EglContext);
    // Nothing is drawn to the pbuffer, but unlike no surface at all it needs no extension.
    *egl =
        (EglContext){{.backend = &backend, .request = request, .route = route},
                     display,
                     eglCreatePbufferSurface(
                         display, config, (const EGLint[]){EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE}),
                     context};
    return gl_context_adopt(&egl->base, error);
}

static GlContext *open_device(EGLDeviceEXT device, GlRequest request, Error *error)
{
    // libepoxy aborts on eglGetPlatformDisplay, since with no current display it assumes EGL 1.4.
    return open_display(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL),
                        "EGL device", request, error);
}

static GlContext *open_without_device(GlRequest request, Error *error)
{
    if (has_client_extension("EGL_MESA_platform_surfaceless"))
        return open_display(
            eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL),
            "surfaceless EGL", request, error);
    // The drivers of GLES 2.0 boards predate platforms.
    return open_display(eglGetDisplay(EGL_DEFAULT_DISPLAY), "EGL", request, error);
}

static GlContext *open_best_route(GlRequest request, Error *error)
{
    if (!epoxy_has_egl()) {
        error_set(error, ERROR_SYSTEM, "libEGL.so.1 cannot be loaded (package libegl1)");
        return NULL;
    }
    EGLDeviceEXT devices[MOST_DEVICES];
    const int32_t count = list_devices(devices);
    if (request.device >= count) {
        error_set(error, ERROR_SYSTEM, "there is no device %d; 'wwsim engines' lists the %d here",
                  request.device, count);
        return NULL;
    }
    error_set(error, ERROR_SYSTEM,
              "EGL found no driver (packages libegl-mesa0 and libgl1-mesa-dri)");
    if (request.device != GL_ANY_DEVICE)
        return open_device(devices[request.device], request, error);

    GlContext *context = NULL;
    for (int32_t i = 0; i < count && !context; i++)
        if (!is_software_device(devices[i]))
            context = open_device(devices[i], request, error);
    // Where EGL lists its devices, no other route leads to a GPU. The software device may: under
    // WSL, Mesa offers the card through it. So only the renderer's name tells.
    if (!context && !(count && request.hardware_only))
        context = open_without_device(request, error);
    for (int32_t i = 0; i < count && !context; i++)
        if (is_software_device(devices[i]))
            context = open_device(devices[i], request, error);
    return context;
}

GlContext *egl_open(GlRequest request, Error *error)
{
    Error last_refusal = {0};
    GlContext *context = open_best_route(request, &last_refusal);
    if (!context)
        *error = last_refusal;
    return context;
}
