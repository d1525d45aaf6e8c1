// What the ray caster needs of src/gl, on the one WebGL context that the script has opened.
#include "gl/program.h"

// The script throws if they do not compile.
GLuint script_build_program(const char *vertex, const char *fragment);

bool gl_use(GlContext *context, Error *error)
{
    return true;
}

// Asking would wait for the device, so the script asks once that is idle.
bool gl_check(GlContext *context, const char *doing, Error *error)
{
    return true;
}

bool gl_require(const char *limit_name, int64_t limit, int64_t needed, Error *error)
{
    return needed <= limit || fail_system(error, "it is over the device's %s", limit_name);
}

bool gl_build_program(const ProgramSource *source, GLuint *program, Error *error)
{
    *program = script_build_program(source->vertex, source->fragment);
    return true;
}
