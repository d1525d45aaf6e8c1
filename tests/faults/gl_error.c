// Preloaded into wwsim, this makes one call of glGetError fail: the one that GL_FAILS_AT counts.
#include <epoxy/gl.h>
#include <stdlib.h>

static GLenum fail_once(void)
{
    static long calls;
    const char *failing = getenv("GL_FAILS_AT");
    return failing && ++calls == strtol(failing, NULL, 10) ? GL_OUT_OF_MEMORY : GL_NO_ERROR;
}

__attribute__((constructor)) static void install(void)
{
    epoxy_glGetError = fail_once;
}
