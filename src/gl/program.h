// Building programs from the shaders of glsl/, which the build embeds: the text of step.comp is
// `const char glsl_step_comp[]`.
#pragma once

#include "gl/context.h"

// Each stage may be NULL, and starts with its #version line.
typedef struct {
    const char *compute, *vertex, *fragment;
    const char *defines;           // lines to follow #version; may be NULL
    const char *const *attributes; // names for locations 0 and up, ended by NULL; may be NULL
} ProgramSource;

bool gl_build_program(const ProgramSource *source, GLuint *program, Error *error);
