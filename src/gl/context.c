#include "gl/context.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static GlContext *contexts;
static GlContext *current;

static bool library_loads(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL) != NULL;
}

bool gl_libraries_present(bool es, Error *error)
{
    if (es) {
        if (!library_loads("libGLESv2.so.2"))
            return fail_system(error, "libGLESv2.so.2 cannot be loaded (package libgles2)");
        return true;
    }
    if (library_loads("libOpenGL.so.0") || library_loads("libGL.so.1"))
        return true;
    return fail_system(error,
                       "neither libOpenGL.so.0 nor libGL.so.1 can be loaded (package libopengl0)");
}

void gl_unbind(void)
{
    if (current)
        current->backend->unbind(current);
    current = NULL;
}

bool gl_use(GlContext *context, Error *error)
{
    if (context == current)
        return true;
    // EGL refuses a thread that GLX holds, and the other way round.
    gl_unbind();
    if (!context->backend->bind(context))
        return fail_system(error, "the GL context cannot be made current");
    current = context;
    return true;
}

static bool is_software(const char *renderer)
{
    static const char *const names[] = {
        "llvmpipe",           "softpipe", "swrast", "SwiftShader", "Software Rasterizer",
        "Basic Render Driver"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

static bool inspect(GlContext *context, Error *error)
{
    const GlRequest *request = &context->request;
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    snprintf(context->renderer, sizeof context->renderer, "%s", renderer ? renderer : "unknown");
    context->software = is_software(context->renderer);
    const int32_t version = epoxy_gl_version();
    if (version < request->version)
        return fail_system(error, "%s has only version %d.%d", context->renderer, version / 10,
                           version % 10);
    if (context->software && request->hardware_only)
        return fail_system(error, "%s is not a GPU", context->renderer);

    if (version >= (request->es ? 32 : 45))
        context->reset_status = glGetGraphicsResetStatus;
    else if (!request->es && epoxy_has_gl_extension("GL_ARB_robustness"))
        context->reset_status = glGetGraphicsResetStatusARB;
    else if (request->es && epoxy_has_gl_extension("GL_EXT_robustness"))
        context->reset_status = glGetGraphicsResetStatusEXT;
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    return gl_check(context, "opening the context", error);
}

GlContext *gl_context_adopt(GlContext *context, Error *error)
{
    if (!gl_use(context, error) || !inspect(context, error)) {
        gl_unbind();
        context->backend->destroy(context);
        return NULL;
    }
    context->next = contexts;
    contexts = context;
    return context;
}

static bool same_request(GlRequest a, GlRequest b)
{
    return a.es == b.es && a.version == b.version && a.device == b.device &&
           a.hardware_only == b.hardware_only;
}

GlContext *gl_context_find(GlRequest request)
{
    for (GlContext *known = contexts; known; known = known->next)
        if (same_request(known->request, request) && !known->failed)
            return known;
    return NULL;
}

void gl_destroy_contexts(void)
{
    gl_unbind();
    while (contexts) {
        GlContext *context = contexts;
        contexts = context->next;
        context->backend->destroy(context);
    }
}

static bool is_sound(const GlContext *context, const char *doing, Error *error)
{
    const GLenum code = glGetError();
    if (context->reset_status && context->reset_status() != GL_NO_ERROR)
        return fail_system(error, "%s was reset while %s", context->renderer, doing);
    if (code == GL_OUT_OF_MEMORY)
        return fail_system(error, "%s ran out of memory while %s", context->renderer, doing);
    if (code == GL_NO_ERROR)
        return true;
    return fail_system(error, "GL error 0x%04x on %s while %s", code, context->renderer, doing);
}

bool gl_check(GlContext *context, const char *doing, Error *error)
{
    if (!context->failed && is_sound(context, doing, &context->failure))
        return true;
    context->failed = true;
    *error = context->failure;
    return false;
}

bool gl_require(const char *limit_name, int64_t limit, int64_t needed, Error *error)
{
    if (needed <= limit)
        return true;
    return fail_system(error, "it needs %" PRId64 ", and the limit %s is %" PRId64, needed,
                       limit_name, limit);
}
