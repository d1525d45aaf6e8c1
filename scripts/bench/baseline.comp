#version 430 core
// The textbook shader: a byte and an invocation for each cell, and 27 loads for a conductor.

layout(local_size_x = 8, local_size_y = 8, local_size_z = 8) in;

layout(binding = 0, r8ui) restrict readonly uniform uimage3D before;
layout(binding = 1, r8ui) restrict writeonly uniform uimage3D after;

const uint EMPTY = 0u, HEAD = 1u, TAIL = 2u, CONDUCTOR = 3u;

void main()
{
    ivec3 at = ivec3(gl_GlobalInvocationID);
    uint cell = imageLoad(before, at).r;
    if (cell == CONDUCTOR) {
        int heads = 0;
        for (int z = -1; z <= 1; z++)
            for (int y = -1; y <= 1; y++)
                for (int x = -1; x <= 1; x++)
                    heads += int(imageLoad(before, at + ivec3(x, y, z)).r == HEAD);
        cell = heads == 1 || heads == 2 ? HEAD : CONDUCTOR;
    } else if (cell != EMPTY) {
        cell = cell == HEAD ? TAIL : CONDUCTOR;
    }
    imageStore(after, at, uvec4(cell));
}
