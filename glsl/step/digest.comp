#version 430 core

#include "bindings.h"

layout(local_size_x = LINEAR_GROUP) in;

#include "digest.glsl"

void main()
{
    // Past the digest's width, the store does nothing.
    digest_texels(int(gl_GlobalInvocationID.x));
}
