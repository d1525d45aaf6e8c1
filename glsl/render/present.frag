#version 400 core
// Lays the cast picture over the background, and adds the electrons' halos and the overlay.

#include "portable.glsl"

uniform sampler2D picture, glow, overlay;
uniform float samples; // that the picture and the glow are sums of
uniform bool plain_background, has_overlay;
uniform vec4 background;
uniform int glow_level; // the finest of the mipmaps that make a halo
uniform float glow_gain;

out vec4 color;

// A cubic B-spline from four linear reads, which hides the mipmap's squares.
vec3 blurred(vec2 at, int level)
{
    vec2 size = vec2(max(textureSize(glow, 0) >> level, 1));
    vec2 texel = at * size - 0.5, f = fract(texel), g = 1.0 - f;
    vec2 w0 = g * g * g / 6.0, w3 = f * f * f / 6.0;
    vec2 w1 = 2.0 / 3.0 - f * f + 3.0 * w3, w2 = 1.0 - w0 - w1 - w3;
    vec2 low = (floor(texel) - 0.5 + w1 / (w0 + w1)) / size;
    vec2 high = (floor(texel) + 1.5 + w3 / (w2 + w3)) / size;
    vec2 share = w2 + w3;
    float lod = float(level);
    return mix(mix(textureLod(glow, low, lod), textureLod(glow, vec2(high.x, low.y), lod), share.x),
               mix(textureLod(glow, vec2(low.x, high.y), lod), textureLod(glow, high, lod), share.x),
               share.y).rgb;
}

vec4 backdrop(vec2 at)
{
    if (plain_background)
        return vec4(pow(background.rgb, vec3(2.2)), 1.0) * background.a;
    float outwards = smoothstep(0.0, 0.85, length(at - vec2(0.5, 0.55)));
    return vec4(mix(vec3(0.026, 0.033, 0.054), vec3(0.004, 0.005, 0.010), outwards), 1.0);
}

void main()
{
    ivec2 size = textureSize(picture, 0), pixel = ivec2(gl_FragCoord.xy);
    vec2 at = gl_FragCoord.xy / vec2(size);
    vec4 front = texelFetch(picture, pixel, 0) / samples;
    color = front + (1.0 - front.a) * backdrop(at);

    vec3 halo = 0.5 * blurred(at, glow_level) + 0.3 * blurred(at, glow_level + 1) +
                0.2 * blurred(at, glow_level + 2);
    halo = 1.0 - exp(-glow_gain * halo / samples);
    color += vec4(halo, max(halo.r, max(halo.g, halo.b))) * (1.0 - min(color, 1.0));

    color.rgb = pow(color.rgb / max(color.a, 1e-4), vec3(1.0 / 2.2));
    vec4 text = has_overlay ? texelFetch(overlay, ivec2(pixel.x, size.y - 1 - pixel.y), 0) : vec4(0);
    float alpha = mix(color.a, 1.0, text.a);
    color = vec4(mix(color.rgb, text.rgb, text.a / max(alpha, 1e-4)), alpha);
}
