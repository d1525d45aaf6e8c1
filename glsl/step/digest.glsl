// Hashes the electrons down to one row of texels, so that the host can tell states apart without
// reading the whole grid. Invocation i takes texels i, i + width, i + 2 * width and so on.

layout(binding = UNIT_HEADS, rgba32ui) restrict readonly uniform uimage3D heads;
layout(binding = UNIT_TAILS, rgba32ui) restrict readonly uniform uimage3D tails;
layout(binding = UNIT_DIGEST, rgba32ui) restrict writeonly uniform uimage2D digest;

uniform ivec3 texels;
uniform int width; // of the digest

// The words rotate, so that even a circuit within one word of each texel fills the whole hash.
uvec4 absorb(uvec4 hash, uvec4 cells)
{
    hash = (hash.yzwx ^ cells) * 0x9e3779b1u;
    return hash ^ hash >> 15;
}

void digest_texels(int first)
{
    uvec4 hash = uvec4(0u);
    for (int i = first; i < texels.x * texels.y * texels.z; i += width) {
        ivec3 at = ivec3(i % texels.x, i / texels.x % texels.y, i / (texels.x * texels.y));
        hash = absorb(absorb(hash, imageLoad(heads, at)), imageLoad(tails, at));
    }
    imageStore(digest, ivec2(first, 0), hash);
}
