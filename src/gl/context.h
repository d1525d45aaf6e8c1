// OpenGL contexts, with or without a display. All of gl/ belongs to the main thread.
#pragma once

#include "base/error.h"

#include <epoxy/gl.h>
#include <stdint.h>

enum {
    GL_ANY_DEVICE = -1
};

typedef struct {
    bool es;
    int32_t version; // the least that will do: 43 is 4.3
    int32_t device;  // below egl_device_count(), or GL_ANY_DEVICE
    bool hardware_only;
} GlRequest;

typedef struct GlContext GlContext;

// How one window system drives its contexts.
typedef struct {
    bool (*bind)(GlContext *context);
    void (*unbind)(GlContext *context);
    void (*destroy)(GlContext *context);
} GlBackend;

struct GlContext {
    const GlBackend *backend;
    GlRequest request;
    char renderer[256];
    const char *route; // how it was opened
    bool software;
    bool failed;                  // lasts: after an error, no result can be trusted
    Error failure;                // the first, which is the cause of any others
    GLenum (*reset_status)(void); // NULL if the driver does not report resets
    GlContext *next;
};

// Tries EGL's hardware devices, surfaceless EGL, EGL's software devices, then a hidden GLFW window.
// The context is made current, and is shared by all equal requests until gl_shutdown.
GlContext *gl_context_get(GlRequest request, Error *error);
void gl_shutdown(void);

// Makes `context` current, whichever backend had the thread before.
bool gl_use(GlContext *context, Error *error);
// Fails if GL has reported an error or a reset. `doing` completes "while ...".
bool gl_check(GlContext *context, const char *doing, Error *error);

int32_t gl_limit(GLenum name);
// Fails, naming the limit and both numbers, if `needed` is over it.
bool gl_require(const char *limit_name, int64_t limit, int64_t needed, Error *error);
#define GL_REQUIRE(limit, needed, error) gl_require(#limit, gl_limit(limit), needed, error)

// For backends: makes a new context current, checks it and takes it over, or destroys it.
GlContext *gl_context_adopt(GlContext *context, Error *error);
// For backends: fails where libepoxy would abort for want of a library.
bool gl_libraries_present(bool es, Error *error);
