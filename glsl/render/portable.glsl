// The shaders of this folder are GLSL 4.00 in the program, and GLSL ES 3.00 in the page, which
// replaces their first line. This is all that differs.

#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;

// In rows of 2048 texels, which any device allows; see src/page/wasm/texel_array.c.
#define TexelArray usampler2D
#define fetch(array, index) texelFetch(array, ivec2((index) & 2047, (index) >> 11), 0)

ivec2 bitCount(uvec2 bits)
{
    bits -= bits >> 1 & 0x55555555u;
    bits = (bits & 0x33333333u) + (bits >> 2 & 0x33333333u);
    return ivec2(((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

vec4 unpackUnorm4x8(uint bytes)
{
    return vec4(uvec4(bytes) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
}
#else
#define TexelArray usamplerBuffer
#define fetch(array, index) texelFetch(array, index)
#endif
