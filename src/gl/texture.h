// Textures that are read texel by texel, and framebuffers around them.
#pragma once

#include "gl/context.h"

// Leaves it bound. With the default filters, an integer texture would be incomplete and read as 0.
GLuint gl_texture_create(GLenum target);
// Leaves it bound. Fails if the driver cannot draw to the texture's format.
bool gl_framebuffer_create(GLuint texture, GLuint *framebuffer, Error *error);
