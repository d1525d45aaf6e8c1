#version 100
// The WireWorld rule for GLES 2.0, which has no integers, 3D textures or bit operations.
// Every read is unconditional: PowerVR SGX cannot read a texture inside a branch.

#include "atlas.glsl"

uniform vec2 texel; // its size

vec4 heads_at(vec2 at)
{
    return is_state(texture2D(atlas, at), HEAD);
}

// The heads in a row that is offset along `axes` axes, and beside them if those are neighbours too.
vec4 count_row(vec2 at, float axes)
{
    vec2 aside = vec2(texel.x, 0.0);
    vec4 centre = heads_at(at);
    vec4 sides = vec4(heads_at(at - aside).w, centre.xyz) + vec4(centre.yzw, heads_at(at + aside).x);
    return centre * step(axes, float(REACH)) + sides * step(axes + 1.0, float(REACH));
}

vec4 count_layer(vec2 at, float axes)
{
    vec2 ahead = vec2(0.0, texel.y);
    return count_row(at - ahead, axes + 1.0) + count_row(at, axes) + count_row(at + ahead, axes + 1.0);
}

void main()
{
    vec4 count = count_layer(here, 0.0);
#if !FLAT
    count += count_layer(below, 1.0) + count_layer(above, 1.0);
#endif
    vec4 fires = step(0.5, count) - step(2.5, count);
    vec4 cells = texture2D(atlas, here);
    gl_FragColor = is_state(cells, HEAD) * TAIL + is_state(cells, TAIL) * CONDUCTOR +
                   is_state(cells, CONDUCTOR) * mix(vec4(CONDUCTOR), vec4(HEAD), fires);
}
