#version 400 core
// One ray a pixel. The caller moves the rays a little for each pass, and adds the passes up.

#include "portable.glsl"
#include "walk.glsl"
#include "trace.glsl"
#include "shade.glsl"

uniform mat3 ray_origins, ray_directions; // to be multiplied by (pixel, 1)
uniform vec2 pixel_spread;                // see trace_wire
uniform bool has_floor;
uniform float floor_height;

layout(location = 0) out vec4 picture; // premultiplied by its coverage
layout(location = 1) out vec4 glow;

// llvmpipe silently ends all of a shader's loops after 65,535 turns between them. The ray from the
// eye and the shadow rays each have a budget for either tree, and the four stay below that.
const int EYE_TURNS = 15000, SHADOW_TURNS = 15000;
const float FLOOR_SHADOW = 0.62;
// In a thicket most wire lies in the shadow of other wire, and must still be legible.
const float WIRE_SHADOW = 0.72;

// How far along the ray the floor is, or 0 if it does not show.
float to_floor(Ray ray)
{
    bool shows = has_floor && ray.direction.z < -1e-3 && ray.origin.z > floor_height;
    return shows ? (floor_height - ray.origin.z) / ray.direction.z : 0.0;
}

// Most pixels see neither the circuit's box nor its shadow.
bool is_blank(Ray ray)
{
    bool blank = !walk_goes_on(walk_begin(ray, FAR, 0));
    vec3 place = ray.origin + ray.direction * to_floor(ray);
    for (int light = 0; light < light_count; light++)
        blank = blank && !walk_goes_on(walk_begin(Ray(place, beam_at(light, place).direction), FAR, 0));
    return blank;
}

void main()
{
    vec3 pixel = vec3(gl_FragCoord.xy, 1.0);
    Ray ray = Ray(ray_origins * pixel, normalize(ray_directions * pixel));
    if (is_blank(ray))
        discard;
    Hit hit = trace_wire(ray, FAR, pixel_spread, EYE_TURNS);
    Veil veil = trace_scenery(ray, hit, EYE_TURNS);

    bool on_cell = hit.what != NOTHING;
    vec3 facing = -sign(ray.direction), normal = on_cell ? hit.face * facing : vec3(0, 0, 1);
    float t = on_cell ? hit.t : to_floor(ray);
    vec3 place = ray.origin + ray.direction * t;
    // Rounding grows with the distance, and must not start a shadow ray inside the cell.
    vec3 above = place + normal * (1e-3 + 1e-6 * t), outward = normal;
    float pixel_width = pixel_spread.x + pixel_spread.y * t;
    float groove = on_cell ? bevel(place - vec3(hit.cell), hit.face, 1.0 / pixel_width, normal) : 0.0;

    Material material = material_of(hit);
    vec3 diffuse = ambient(normal, ray.direction), specular = vec3(0);
    float lit = 0.0;
    for (int light = 0; light < light_count; light++) {
        Beam beam = beam_at(light, above);
        bool reaches = t > 0.0 && dot(outward, beam.direction) > 0.0;
        float arrives = clearance(above, beam, pixel_width, reaches ? SHADOW_TURNS / light_count : 0);
        lit += arrives / float(light_count);
        beam.color *= float(reaches);
        float shadow = (1.0 - arrives) * (hit.what > SCENERY ? WIRE_SHADOW : 1.0);
        diffuse += beam.color * (1.0 - shadow) * max(dot(normal, beam.direction), 0.0);
        specular += beam.color * arrives *
                    pow(max(dot(reflect(beam.direction, normal), ray.direction), 0.0), 18.0);
    }
    vec3 surface = (material.diffuse * diffuse + material.specular * specular) * haze_clarity(hit) +
                   material.emission;
    vec4 behind = on_cell ? vec4(tone(surface * (1.0 - 0.45 * groove)), 1.0)
                          : vec4(0, 0, 0, FLOOR_SHADOW * (1.0 - lit));

    picture = vec4(0, 0, 0, 1.0 - veil.clarity) + veil.clarity * behind;
    vec3 entry = ray.origin + ray.direction * walk_begin(ray, FAR, 0).t;
    for (int axis = 0; axis < 3 && veil.clarity < 1.0; axis++)
        picture.rgb += 0.85 * veil.faces[axis] *
                       min(unshadowed(entry, mat3(1)[axis] * facing, ray.direction), 1.15);
    glow = vec4(material.emission * sqrt(veil.clarity), 0.0);
}
