// The atlas is an RGBA8 texture with four cells along x in each texel. Its layers lie side by side,
// with empty texels around each.

#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

uniform sampler2D atlas;

varying vec2 here, below, above;

// A third apart, and tested at the halfway points, so that any colour precision will do.
const float HEAD = 1.0, TAIL = 2.0 / 3.0, CONDUCTOR = 1.0 / 3.0;

vec4 is_state(vec4 cells, float state)
{
    return step(abs(cells - state), vec4(1.0 / 6.0));
}
