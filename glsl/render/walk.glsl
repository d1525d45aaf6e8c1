// Exact traversal of the trees that src/render/tree.h describes. The walk keeps its cell in
// integers, so rounding can never make it skip one or slip between two.
//
// Each turn of a caller's loop reads one node, and then climbs, descends or crosses a block. With
// no inner loop and no stack, neighbouring rays stay in step.

uniform ivec3 clip_low, clip_high; // both inside
uniform int root_shift;

struct Ray {
    vec3 origin, direction;
};

struct Walk {
    Ray ray;
    vec3 inverse;
    float t, end;
    vec3 face;    // 1 on the axis along which `cell` was entered
    ivec3 cell;
    ivec3 anchor; // some cell inside `node`
    int node;
    int shift; // a child of `node` is 2^shift cells wide
};

vec3 least_axis(vec3 t)
{
    return t.x <= min(t.y, t.z) ? vec3(1, 0, 0) : t.y <= t.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
}

ivec3 cell_at(Walk walk, ivec3 low, ivec3 high)
{
    return clamp(ivec3(floor(walk.ray.origin + walk.ray.direction * walk.t)), low, high);
}

Walk walk_begin(Ray ray, float reach, int root)
{
    Walk walk;
    walk.ray = ray;
    walk.inverse = 1.0 / mix(ray.direction, vec3(1e-20), lessThan(abs(ray.direction), vec3(1e-20)));
    vec3 to_low = (vec3(clip_low) - ray.origin) * walk.inverse;
    vec3 to_high = (vec3(clip_high + 1) - ray.origin) * walk.inverse;
    vec3 near = min(to_low, to_high), far = max(to_low, to_high);
    walk.face = least_axis(-near);
    walk.t = max(dot(near, walk.face), 0.0);
    walk.end = min(min(far.x, far.y), min(far.z, reach));
    walk.cell = walk.anchor = cell_at(walk, clip_low, clip_high);
    walk.node = root;
    walk.shift = root_shift;
    return walk;
}

bool walk_goes_on(Walk walk)
{
    return walk.t < walk.end && walk.cell == clamp(walk.cell, clip_low, clip_high);
}

// Moves to the parent if the cell is outside the node.
bool walk_climbs(inout Walk walk, uvec4 node)
{
    ivec3 apart = walk.cell ^ walk.anchor;
    bool outside = (apart.x | apart.y | apart.z) >> walk.shift >= 4;
    walk.node = outside ? int(node.w) : walk.node;
    walk.shift += outside ? 2 : 0;
    return outside;
}

// Masks that select from a node's mask, for the child that holds the walk's cell.
struct Child {
    uvec2 self;
    uvec2 block; // the 2x2x2 children around it
    uvec2 before;
};

Child walk_child(Walk walk)
{
    ivec3 at = walk.cell >> walk.shift;
    int block = (at.x & 2) << 2 | (at.y & 2) << 3;
    uint bit = 1u << (block | (at.x & 1) | (at.y & 1) << 1 | (at.z & 1) << 2);
    bool is_low = (at.z & 2) == 0;
    uvec2 word = is_low ? uvec2(~0u, 0) : uvec2(0, ~0u);
    return Child(word & bit, word & 255u << block, is_low ? uvec2(bit - 1u, 0) : uvec2(~0u, bit - 1u));
}

bool holds(uvec2 mask, uvec2 selection)
{
    return (mask & selection) != uvec2(0);
}

int child_index(uvec4 node, Child child)
{
    ivec2 earlier = bitCount(node.xy & child.before);
    return int(node.z) + earlier.x + earlier.y;
}

// Of the first child that exists among the selected ones.
int first_index(uvec4 node, uvec2 selection)
{
    uvec2 before = selection.x != 0u ? uvec2((selection.x - 1u) & ~selection.x, 0)
                                     : uvec2(~0u, (selection.y - 1u) & ~selection.y);
    return child_index(node, Child(selection, selection, before));
}

void walk_descend(inout Walk walk, uvec4 node, Child child)
{
    walk.anchor = walk.cell;
    walk.node = child_index(node, child);
    walk.shift -= 2;
}

// Leaves the aligned block of 2^size cells a side that holds the cell.
void walk_cross(inout Walk walk, uvec4 node, int size)
{
    ivec3 low = walk.cell >> size << size, high = low + (1 << size) - 1;
    ivec3 rising = ivec3(greaterThan(walk.inverse, vec3(0)));
    ivec3 wall = low + (rising << size);
    vec3 exits = (vec3(wall) - walk.ray.origin) * walk.inverse;
    walk.face = least_axis(exits);
    walk.t = dot(exits, walk.face);
    ivec3 inside = cell_at(walk, low, high);
    walk.cell = inside + ivec3(walk.face) * (wall + rising - 1 - inside);
    walk_climbs(walk, node);
}
