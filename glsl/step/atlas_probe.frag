#version 100
// Records whether one probed cell is a head.

#include "atlas.glsl"

void main()
{
    gl_FragColor = vec4(dot(is_state(texture2D(atlas, here), HEAD), vec4(below, above)));
}
