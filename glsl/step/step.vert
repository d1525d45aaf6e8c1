#version 420 core
// One generation without compute shaders: an attributeless draw with a vertex for each column.

#include "bindings.h"

layout(binding = UNIT_WIRE, rgba32ui) restrict readonly uniform uimage3D wire;
layout(binding = UNIT_HEADS, rgba32ui) restrict readonly uniform uimage3D heads;
layout(binding = UNIT_TAILS, rgba32ui) restrict readonly uniform uimage3D tails;
layout(binding = UNIT_NEXT_HEADS, rgba32ui) restrict writeonly uniform uimage3D next_heads;

// A vertex may be shaded twice, so it must not overwrite anything that it reads.
void store_next(ivec3 texel, uvec4 next)
{
    imageStore(next_heads, texel, next);
}

#include "rule.glsl"

uniform ivec3 columns;

void main()
{
    int number = gl_VertexID;
    step_column(ivec3(number % columns.x, number / columns.x % columns.y, number / (columns.x * columns.y)));
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
