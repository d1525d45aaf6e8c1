// Phong shading with hard shadows, in linear light. Needs trace.glsl.

const int MOST_LIGHTS = 8;
const float FAR = 1e30;

uniform int light_count;
uniform vec4 light_places[MOST_LIGHTS]; // w is how far a point light carries, or 0 for a direction
uniform vec3 light_colors[MOST_LIGHTS];
uniform vec3 state_colors[4];
uniform bool hides_electrons;
uniform vec2 storeys; // the top layer, and one over the height
uniform vec2 haze;    // where it begins, and one over its depth

struct Material {
    vec3 diffuse, specular, emission;
};

struct Beam {
    vec3 direction; // towards the light
    float distance;
    vec3 color;
};

// Against a tint of any hue, only white stands out.
Material tinted_material(Hit hit)
{
    vec3 color = hit.color.rgb;
    if (hit.color.a == 1.0 && !hides_electrons) // a lit pixel
        return Material(0.2 * color, vec3(0), 1.1 * color + (hit.what == HEAD ? 0.15 : 0.0));
    if (hit.color.a > 0.0 && !hides_electrons) // a dark one, which the last electrons may be leaving
        return Material(0.85 * color, vec3(0.02), vec3(0));
    if (hit.what == HEAD && !hides_electrons)
        return Material(vec3(0.4), vec3(0.2), vec3(1.0));
    if (hit.what == TAIL && !hides_electrons)
        return Material(0.6 * color, vec3(0.15), 0.08 + 0.25 * color);
    return Material(0.85 * color * (1.0 - 0.6 * hit.color.a), 0.06 + 0.3 * color, 0.8 * color * hit.color.a);
}

Material material_of(Hit hit)
{
    if (hit.what > SCENERY && hit.color != vec4(0))
        return tinted_material(hit);
    vec3 color = state_colors[max(hit.what, 0)];
    if (hit.what == HEAD)
        return Material(0.45 * color, vec3(0.3), 1.3 * color);
    if (hit.what == TAIL)
        return Material(0.5 * color, vec3(0.15), 0.22 * color);
    if (hit.what != CONDUCTOR)
        return Material(0.85 * hit.color.rgb, vec3(0.08), vec3(0));
    color *= mix(vec3(1.15, 1.3, 1.9), vec3(0.9, 0.55, 0.55), (storeys.x - float(hit.cell.z)) * storeys.y);
    return Material(0.85 * color, 0.1 + 0.5 * color, vec3(0));
}

// How much of the light that wire reflects comes through the haze.
float haze_clarity(Hit hit)
{
    return hit.what > SCENERY ? 1.0 - 0.45 * clamp((hit.t - haze.x) * haze.y, 0.0, 1.0) : 1.0;
}

Beam beam_at(int light, vec3 place)
{
    vec4 source = light_places[light];
    if (source.w == 0.0)
        return Beam(source.xyz, FAR, light_colors[light]);
    float distance = max(length(source.xyz - place), 1e-3), ratio = distance / source.w;
    return Beam((source.xyz - place) / distance, distance,
                light_colors[light] * 2.0 / (1.0 + ratio * ratio));
}

// How much of a beam arrives.
float clearance(vec3 place, Beam beam, float pixel_width, int most_turns)
{
    Ray ray = Ray(place, beam.direction);
    Hit hit = trace_wire(ray, beam.distance, vec2(pixel_width, 0.0), most_turns);
    float clarity = trace_scenery(ray, hit, hit.what == NOTHING ? most_turns : 0).clarity;
    return hit.what == NOTHING ? clarity : 0.0;
}

// A cool sky over warm ground, and a little from the eye, so that no shadow hides a cell.
vec3 ambient(vec3 normal, vec3 view)
{
    return mix(vec3(0.05, 0.04, 0.04), vec3(0.13, 0.15, 0.20), 0.5 + 0.5 * normal.z) +
           0.16 * max(-dot(normal, view), 0.0);
}

// Casts no shadow ray: for translucent faces, of which a ray may cross hundreds.
vec3 unshadowed(vec3 place, vec3 normal, vec3 view)
{
    vec3 sum = ambient(normal, view);
    for (int light = 0; light < light_count; light++) {
        Beam beam = beam_at(light, place);
        sum += beam.color * max(dot(normal, beam.direction), 0.0);
    }
    return sum;
}

// Tilts the normal near a cell's edges, so that cells can be counted, and returns how far into the
// groove between two cells the place is. Cells too small to show this get none.
float bevel(vec3 within_cell, vec3 face, float cell_pixels, inout vec3 normal)
{
    vec3 centered = (within_cell - 0.5) * (1.0 - face);
    vec3 edge = smoothstep(0.40, 0.5, abs(centered)) * smoothstep(2.5, 9.0, cell_pixels);
    normal = normalize(normal + 0.8 * edge * sign(centered));
    return max(edge.x, max(edge.y, edge.z));
}

// Rolls off highlights towards white, and leaves the midtones alone.
vec3 tone(vec3 light)
{
    light += 0.12 * max(max(light.r, max(light.g, light.b)) - 1.0, 0.0);
    return mix(light, 1.0 - 0.3 * exp((0.7 - light) / 0.3), greaterThan(light, vec3(0.7)));
}
