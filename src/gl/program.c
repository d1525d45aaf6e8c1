#include "gl/program.h"

#include <string.h>

// Drivers end their logs with a newline, and may write pages. The first line names the cause.
static bool fail_with_log(const char *action, const char *log, Error *error)
{
    return fail_system(error, "the driver cannot %s a shader: %.*s", action,
                       (int)strcspn(log, "\n"), log);
}

static bool attach(GLuint program, GLenum stage, const char *text, const char *defines,
                   Error *error)
{
    if (!text)
        return true;
    const size_t version_size = strcspn(text, "\n") + 1;
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){text, defines ? defines : "", text + version_size},
                   (const GLint[]){(GLint)version_size, -1, -1});
    glCompileShader(shader);

    GLint compiled = GL_FALSE;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (!compiled)
        return fail_with_log("compile", log, error);
    return true;
}

static bool link_program(GLuint program, const char *const *attributes, Error *error)
{
    for (GLuint location = 0; attributes && attributes[location]; location++)
        glBindAttribLocation(program, location, attributes[location]);
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    char log[512] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        return fail_with_log("link", log, error);
    return true;
}

bool gl_build_program(const ProgramSource *source, GLuint *program, Error *error)
{
    *program = glCreateProgram();
    if (attach(*program, GL_COMPUTE_SHADER, source->compute, source->defines, error) &&
        attach(*program, GL_VERTEX_SHADER, source->vertex, source->defines, error) &&
        attach(*program, GL_FRAGMENT_SHADER, source->fragment, source->defines, error) &&
        link_program(*program, source->attributes, error))
        return true;
    glDeleteProgram(*program);
    *program = 0;
    return false;
}
