// Building programs from the shaders of glsl/, which the build embeds.
#pragma once

#include "gl/context.h"

extern const char glsl_step_comp[], glsl_compact_comp[], glsl_clamp_comp[], glsl_probe_comp[];
extern const char glsl_step_vert[], glsl_probe_vert[];
extern const char glsl_atlas_vert[], glsl_atlas_step_frag[], glsl_atlas_probe_frag[];
extern const char glsl_screen_vert[], glsl_cast_frag[], glsl_present_frag[];

// Each stage may be NULL, and starts with its #version line.
typedef struct {
    const char *compute, *vertex, *fragment;
    const char *defines;           // lines to follow #version; may be NULL
    const char *const *attributes; // names for locations 0 and up, ended by NULL; may be NULL
} ProgramSource;

bool gl_build_program(const ProgramSource *source, GLuint *program, Error *error);
