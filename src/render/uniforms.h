// Tells glsl/render/cast.frag, which must be in use, what to draw.
#pragma once

#include "gl/context.h"
#include "render/shot.h"
#include "render/tree.h"

void uniforms_set_colors(GLuint program, const Scheme *scheme);
void uniforms_set_shot(GLuint program, const Shot *shot, const Trees *trees, int32_t sample);
