// What a ray meets: the first wire, and the scenery in front of it. Needs walk.glsl.

uniform TexelArray wire_nodes, electrons, tints, scenery_nodes, scenery_colors;
uniform int wire_root, scenery_root; // -1 if nothing of that tree shows
uniform bool is_tinted;
uniform float block_pixels; // distant wire is drawn in blocks of at most this many pixels

const int NOTHING = -1, SCENERY = 0, HEAD = 1, TAIL = 2, CONDUCTOR = 3;

struct Hit {
    int what;
    float t;
    vec3 face;
    ivec3 cell;
    vec4 color; // of scenery, or the tint of wire, whose alpha is its glow
};

// The translucent scenery in front of a hit.
struct Veil {
    mat3 faces; // the colour that it adds, for light on its x, y and z faces
    float clarity;
};

// Near enough to linear light.
vec4 unpack_color(uint packed_color)
{
    vec4 color = unpackUnorm4x8(packed_color).bgra;
    return vec4(color.rgb * color.rgb, color.a);
}

// A pixel is spread.x + spread.y * t cells wide. Wire is drawn in blocks of about that size, so that
// it shows from any distance.
Hit trace_wire(Ray ray, float reach, vec2 spread, int most_turns)
{
    Walk walk = walk_begin(ray, reach, wire_root);
    uvec2 found = uvec2(0);
    int tint = 0;
    for (int turn = 0; wire_root >= 0 && turn < most_turns && walk_goes_on(walk); turn++) {
        uvec4 node = fetch(wire_nodes, walk.node);
        if (walk_climbs(walk, node))
            continue;
        Child child = walk_child(walk);
        float children_a_pixel = block_pixels * (spread.x + spread.y * walk.t) / float(1 << walk.shift);
        uvec2 drawn = children_a_pixel >= 2.0 ? child.block : child.self;
        if (!holds(node.xy, drawn)) {
            walk_cross(walk, node, holds(node.xy, child.block) ? walk.shift : walk.shift + 1);
        } else if (walk.shift > 0 && children_a_pixel < 1.0) {
            walk_descend(walk, node, child);
        } else {
            found = drawn;
            tint = first_index(node, drawn);
            break;
        }
    }
    if (found == uvec2(0))
        return Hit(NOTHING, reach, vec3(0), ivec3(0), vec4(0));
    uvec4 live = fetch(electrons, walk.node);
    int what = holds(live.xy, found) ? HEAD : holds(live.zw, found) ? TAIL : CONDUCTOR;
    return Hit(what, walk.t, walk.face, walk.cell,
               is_tinted ? unpack_color(fetch(tints, tint).r) : vec4(0));
}

// Replaces `hit` if opaque scenery comes first. Touching cells of one colour are one body, which
// is blended once, where the ray enters it.
Veil trace_scenery(Ray ray, inout Hit hit, int most_turns)
{
    Veil veil = Veil(mat3(0), 1.0);
    Walk walk = walk_begin(ray, hit.t, scenery_root);
    uint body = 0u;
    for (int turn = 0; scenery_root >= 0 && turn < most_turns && walk_goes_on(walk); turn++) {
        uvec4 node = fetch(scenery_nodes, walk.node);
        if (walk_climbs(walk, node))
            continue;
        Child child = walk_child(walk);
        bool solid = node.xy == uvec2(0), present = holds(node.xy, child.self);
        if (present && walk.shift > 0) {
            walk_descend(walk, node, child);
            continue;
        }
        uint paint = present ? fetch(scenery_colors, child_index(node, child)).r
                     : solid ? node.z
                             : 0u;
        vec4 color = unpack_color(paint == body ? 0u : paint);
        body = paint;
        if (color.a == 1.0 || veil.clarity * (1.0 - color.a) < 0.01) {
            hit = Hit(SCENERY, walk.t, walk.face, walk.cell, color);
            break;
        }
        veil.faces += outerProduct(color.rgb * color.a * veil.clarity, walk.face);
        veil.clarity *= 1.0 - color.a;
        walk_cross(walk, node, walk.shift + (solid ? 2 : holds(node.xy, child.block) ? 0 : 1));
    }
    return veil;
}
