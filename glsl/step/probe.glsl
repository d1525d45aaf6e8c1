// Copies the probed cells into one row of a record that the host reads after the batch.

layout(binding = UNIT_HEADS, rgba32ui) restrict readonly uniform uimage3D heads;
layout(binding = UNIT_PROBES, rgba32ui) restrict readonly uniform uimage2D probes; // texel x, y, z and bit
layout(binding = UNIT_RECORD, r8ui) restrict writeonly uniform uimage2D record;

uniform int row;

void record_probe(int probe)
{
    uvec4 place = imageLoad(probes, ivec2(probe, 0));
    uint word = imageLoad(heads, ivec3(place.xyz))[place.w / 32u];
    imageStore(record, ivec2(probe, row), uvec4(word >> place.w % 32u & 1u));
}
