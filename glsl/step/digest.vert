#version 420 core

#include "bindings.h"
#include "digest.glsl"

void main()
{
    digest_texels(gl_VertexID);
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
