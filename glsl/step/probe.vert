#version 420 core

#include "bindings.h"
#include "probe.glsl"

void main()
{
    record_probe(gl_VertexID);
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
