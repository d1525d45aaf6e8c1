// An open GL context, and its errors and limits. See open.h for how to get one.
#pragma once

#include "base/array.h"
#include "gl/request.h"

#include <epoxy/gl.h>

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

// Makes `context` current, whichever backend had the thread before.
bool gl_use(GlContext *context, Error *error);
// Fails if GL has reported an error or a reset. `doing` completes "while ...".
bool gl_check(GlContext *context, const char *doing, Error *error);

static inline int32_t gl_limit(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

// Fails, naming the limit and both numbers, if `needed` is over it.
bool gl_require(const char *limit_name, int64_t limit, int64_t needed, Error *error);
#define GL_REQUIRE(limit, needed, error) gl_require(#limit, gl_limit(limit), needed, error)

// For backends: makes a new context current, checks it and takes it over, or destroys it.
GlContext *gl_context_adopt(GlContext *context, Error *error);
// For backends: fails where libepoxy would abort for want of a library.
bool gl_libraries_present(bool es, Error *error);

// For open.c.
GlContext *gl_context_find(GlRequest request);
void gl_unbind(void);
void gl_destroy_contexts(void);
