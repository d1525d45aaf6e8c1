#version 430 core

#include "bindings.h"

layout(local_size_x = LINEAR_GROUP) in;

#include "probe.glsl"

void main()
{
    // Past the last probe, the store falls outside the record and does nothing.
    record_probe(int(gl_GlobalInvocationID.x));
}
