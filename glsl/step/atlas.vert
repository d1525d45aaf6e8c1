#version 100
// Passes on where a fragment finds its cells in the atlas: in its own layer, below and above.
// For a probe, which is a point, `below` and `above` pick the channel instead.

attribute vec2 position;
attribute vec2 here_in, below_in, above_in;

uniform vec2 shift;

varying vec2 here, below, above;

void main()
{
    here = here_in;
    below = below_in;
    above = above_in;
    gl_PointSize = 1.0;
    gl_Position = vec4((position + shift) * 2.0 - 1.0, 0.0, 1.0);
}
