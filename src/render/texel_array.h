// A long list of integers that a shader reads with `fetch`, of glsl/render/portable.glsl. Here it
// is a buffer texture. WebGL has none, so the page has its own texel_array.c.
#pragma once

#include "gl/context.h"

typedef enum {
    TEXEL_ONE_WORD = 1,
    TEXEL_FOUR_WORDS = 4,
} TexelWords; // of 32 bits

// All zeroes but the first two fields is an empty one.
typedef struct {
    GLuint unit; // to which it stays bound
    TexelWords words;
    GLuint texture, buffer;
    size_t count;
} TexelArray;

// Replaces all its texels. It fails if they are more than the device can hold.
bool texel_array_fill(TexelArray *array, const void *texels, size_t count, Error *error);
void texel_array_free(TexelArray *array);
