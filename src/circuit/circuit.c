#include "circuit/circuit.h"

#include "circuit/limits.h"

#include <assert.h>
#include <string.h>

Circuit *circuit_create(Vec3 size)
{
    Circuit *circuit = NEW(Circuit);
    circuit->size = size;
    circuit->neighborhood = NEIGHBORS_26;
    circuit->scheme = scheme_from(&named_schemes[0]);
    return circuit;
}

Circuit *circuit_copy(const Circuit *circuit)
{
    Circuit *copy = memory_copy(circuit, 1, sizeof *circuit);
    ARRAY_UNSHARE(copy->bricks);
    ARRAY_UNSHARE(copy->sheets);
    ARRAY_UNSHARE(copy->ports);
    for (size_t i = 0; i < copy->ports.count; i++)
        copy->ports.items[i].name = span_copy(span_of(circuit->ports.items[i].name));
    copy->index = map_copy(&circuit->index);
    return copy;
}

void circuit_destroy(Circuit *circuit)
{
    if (!circuit)
        return;
    for (size_t i = 0; i < circuit->ports.count; i++)
        free(circuit->ports.items[i].name);
    ARRAY_FREE(circuit->ports);
    ARRAY_FREE(circuit->bricks);
    ARRAY_FREE(circuit->sheets);
    map_free(&circuit->index);
    free(circuit);
}

static Vec3 brick_origin(Vec3 at)
{
    return vec3(at.x & -BRICK_SIDE, at.y & -BRICK_SIDE, at.z & -BRICK_SIDE);
}

const Brick *circuit_find_brick(const Circuit *circuit, Vec3 at)
{
    if (!box_holds(box_of_size(circuit->size), at))
        return NULL;
    const uint64_t number = map_get(&circuit->index, vec3_key(brick_origin(at)));
    return number ? &circuit->bricks.items[number - 1] : NULL;
}

Cell circuit_get(const Circuit *circuit, Vec3 at)
{
    const Brick *brick = circuit_find_brick(circuit, at);
    return brick ? brick_cell(brick, brick_layer(at), brick_bit(at)) : CELL_EMPTY;
}

Color circuit_color(const Circuit *circuit, Vec3 at)
{
    const Brick *brick = circuit_find_brick(circuit, at);
    return brick ? brick_color(circuit, brick, brick_layer(at), brick_bit(at)) : 0;
}

// Returns NULL when the circuit is full.
static inline Brick *brick_for_writing(Circuit *circuit, Vec3 at)
{
    assert(box_holds(box_of_size(circuit->size), at));
    const Vec3 origin = brick_origin(at);
    // Readers that go row by row meet the bricks in the order in which they made them.
    for (size_t i = circuit->recent; i < MIN(circuit->recent + 2, circuit->bricks.count); i++)
        if (vec3_equal(circuit->bricks.items[i].origin, origin))
            return &circuit->bricks.items[circuit->recent = i];

    uint64_t number = map_get(&circuit->index, vec3_key(origin));
    if (!number) {
        if (circuit->bricks.count == LIMIT_BRICKS) {
            circuit->overfull = true;
            return NULL;
        }
        ARRAY_PUSH(circuit->bricks, (Brick){.origin = origin});
        number = circuit->bricks.count;
        map_put(&circuit->index, vec3_key(origin), number);
    }
    circuit->recent = number - 1;
    return &circuit->bricks.items[circuit->recent];
}

static void set_bits(Brick *brick, int32_t layer, uint64_t mask, Cell cell)
{
    brick->low[layer] = (brick->low[layer] & ~mask) | (cell & 1 ? mask : 0);
    brick->high[layer] = (brick->high[layer] & ~mask) | (cell & 2 ? mask : 0);
}

static inline void set_painted(Circuit *circuit, Brick *brick, Vec3 at, Cell cell, Color paint)
{
    set_bits(brick, brick_layer(at), UINT64_C(1) << brick_bit(at), cell);
    uint32_t *sheet = &brick->sheet[brick_layer(at)];
    if (paint && !*sheet) {
        ARRAY_PUSH(circuit->sheets, (Sheet){0});
        *sheet = (uint32_t)circuit->sheets.count;
    }
    if (*sheet)
        circuit->sheets.items[*sheet - 1].paint[brick_bit(at)] = paint;
}

void circuit_set(Circuit *circuit, Vec3 at, Cell cell)
{
    Brick *brick = brick_for_writing(circuit, at);
    if (brick)
        set_painted(circuit, brick, at, cell, 0);
}

Color circuit_set_color(Circuit *circuit, Vec3 at, Color color)
{
    Brick *brick = brick_for_writing(circuit, at);
    if (!brick)
        return 0;
    const Color old = brick_color(circuit, brick, brick_layer(at), brick_bit(at));
    const Cell cell = scheme_state(&circuit->scheme, color);
    const bool plain = cell != CELL_EMPTY && color == circuit->scheme.of[cell].items[0];
    set_painted(circuit, brick, at, cell, plain ? 0 : color);
    return old;
}

void circuit_set_run(Circuit *circuit, Vec3 at, int32_t length, Cell cell)
{
    while (length > 0 && !circuit->overfull) {
        const int32_t part = MIN(length, BRICK_SIDE - at.x % BRICK_SIDE);
        Brick *brick = brick_for_writing(circuit, at);
        if (brick)
            set_bits(brick, brick_layer(at), ((UINT64_C(1) << part) - 1) << brick_bit(at), cell);
        at.x += part;
        length -= part;
    }
}

uint64_t brick_voxels(const Circuit *circuit, const Brick *brick, int32_t layer)
{
    uint64_t voxels = brick_wire(brick, layer);
    if (brick->sheet[layer]) {
        const Sheet *sheet = &circuit->sheets.items[brick->sheet[layer] - 1];
        for (int32_t bit = 0; bit < BRICK_AREA; bit++)
            voxels |= (uint64_t)(sheet->paint[bit] != 0) << bit;
    }
    return voxels;
}

static uint64_t count_bits(uint64_t bits)
{
    return bits ? (uint64_t)__builtin_popcountll(bits) : 0;
}

Census circuit_census(const Circuit *circuit)
{
    Census census = {0};
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            const uint64_t low = brick->low[layer], high = brick->high[layer];
            census.heads += count_bits(low & ~high);
            census.tails += count_bits(high & ~low);
            census.conductors += count_bits(low & high);
            census.scenery += count_bits(brick_voxels(circuit, brick, layer) & ~(low | high));
        }
    }
    return census;
}

Box brick_bounds(const Circuit *circuit, const Brick *brick, bool with_scenery)
{
    Box bounds = box_empty();
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
        const uint64_t cells =
            with_scenery ? brick_voxels(circuit, brick, layer) : brick_wire(brick, layer);
        if (!cells)
            continue;
        uint64_t columns = cells | cells >> 32;
        columns |= columns >> 16;
        columns = (columns | columns >> 8) & 0xff;
        box_include(&bounds,
                    vec3_add(brick->origin, vec3(__builtin_ctzll(columns),
                                                 __builtin_ctzll(cells) / BRICK_SIDE, layer)));
        box_include(&bounds, vec3_add(brick->origin,
                                      vec3(63 - __builtin_clzll(columns),
                                           (63 - __builtin_clzll(cells)) / BRICK_SIDE, layer)));
    }
    return bounds;
}

static Box find_bounds(const Circuit *circuit, bool with_scenery)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Box part = brick_bounds(circuit, &circuit->bricks.items[i], with_scenery);
        if (!box_is_empty(part)) {
            box_include(&bounds, part.low);
            box_include(&bounds, part.high);
        }
    }
    return bounds;
}

Box circuit_wire_bounds(const Circuit *circuit)
{
    return find_bounds(circuit, false);
}

Box circuit_voxel_bounds(const Circuit *circuit)
{
    return find_bounds(circuit, true);
}

bool circuit_nearest_wire(const Circuit *circuit, Vec3 at, Vec3 *nearest)
{
    double least = -1;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        double distance = 0;
        for (int axis = 0; axis < AXES; axis++) {
            const double offset = (double)cursor.at.on[axis] - at.on[axis];
            distance += offset * offset;
        }
        if (least < 0 || distance < least) {
            least = distance;
            *nearest = cursor.at;
        }
    }
    return least >= 0;
}

static bool bricks_match(const Circuit *circuit, const Circuit *other)
{
    static const Brick empty;
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        const Brick *twin = circuit_find_brick(other, brick->origin);
        if (!twin)
            twin = &empty;
        if (memcmp(brick->low, twin->low, sizeof brick->low) != 0 ||
            memcmp(brick->high, twin->high, sizeof brick->high) != 0)
            return false;
    }
    return true;
}

bool circuit_same_cells(const Circuit *a, const Circuit *b)
{
    return bricks_match(a, b) && bricks_match(b, a);
}

bool circuit_restore_electrons(Circuit *circuit, const Circuit *earlier)
{
    if (circuit->bricks.count != earlier->bricks.count)
        return false;
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        Brick *brick = &circuit->bricks.items[i];
        const Brick *old = &earlier->bricks.items[i];
        if (!vec3_equal(brick->origin, old->origin))
            return false;
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            if (brick_wire(brick, layer) != brick_wire(old, layer))
                return false;
            brick->low[layer] = old->low[layer];
            brick->high[layer] = old->high[layer];
        }
    }
    circuit->generation = earlier->generation;
    return true;
}
