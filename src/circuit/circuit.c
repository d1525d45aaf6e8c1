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
    for (Cell cell = CELL_EMPTY; cell < CELL_STATES; cell++)
        circuit->state_numbers[cell] = (uint8_t)cell;
    return circuit;
}

bool circuit_append_port(Circuit *circuit, Port port, Error *error)
{
    if (!ARRAY_TRY_RESERVE(circuit->ports, circuit->ports.count + 1, error))
        return false;
    port.name = names_add(&circuit->port_names, port.name, error);
    if (port.name)
        ARRAY_PUSH(circuit->ports, port);
    return port.name != NULL;
}

bool circuit_append_bus(Circuit *circuit, Bus bus, Error *error)
{
    if (!ARRAY_TRY_RESERVE(circuit->buses, circuit->buses.count + 1, error))
        return false;
    bus.name = names_add(&circuit->bus_names, bus.name, error);
    if (bus.name)
        ARRAY_PUSH(circuit->buses, bus);
    return bus.name != NULL;
}

bool circuit_copy_buses(Circuit *copy, const Circuit *circuit, Error *error)
{
    for (size_t i = 0; i < circuit->buses.count; i++)
        if (!circuit_append_bus(copy, circuit->buses.items[i], error))
            return false;
    return true;
}

static bool copy_contents(Circuit *copy, const Circuit *circuit, Error *error)
{
    for (size_t i = 0; i < circuit->ports.count; i++)
        if (!circuit_append_port(copy, circuit->ports.items[i], error))
            return false;
    if (!circuit_copy_buses(copy, circuit, error) ||
        !debug_copy(&copy->debug, &circuit->debug, error) ||
        !ARRAY_TRY_COPY(copy->bricks, circuit->bricks, error))
        return false;
    if (!ARRAY_TRY_COPY(copy->coats, circuit->coats, error))
        return false;
    if (!ARRAY_TRY_COPY(copy->paints, circuit->paints, error))
        return false;
    return brick_index_copy(&copy->index, &circuit->index, error);
}

Circuit *circuit_copy(const Circuit *circuit, Error *error)
{
    Circuit *copy = circuit_create(circuit->size);
    copy->generation = circuit->generation;
    copy->neighborhood = circuit->neighborhood;
    copy->timing = circuit->timing;
    copy->scheme = circuit->scheme;
    copy->palette = circuit->palette;
    memcpy(copy->state_numbers, circuit->state_numbers, sizeof copy->state_numbers);
    copy->revision = circuit->revision;
    if (copy_contents(copy, circuit, error))
        return copy;
    circuit_destroy(copy);
    return NULL;
}

void circuit_destroy(Circuit *circuit)
{
    if (!circuit)
        return;
    names_free(&circuit->port_names);
    ARRAY_FREE(circuit->ports);
    names_free(&circuit->bus_names);
    ARRAY_FREE(circuit->buses);
    debug_free(&circuit->debug);
    ARRAY_FREE(circuit->bricks);
    ARRAY_FREE(circuit->coats);
    ARRAY_FREE(circuit->paints);
    brick_index_free(&circuit->index);
    free(circuit);
}

static Vec3 brick_origin(Vec3 at)
{
    return vec3(at.x & -BRICK_SIDE, at.y & -BRICK_SIDE, at.z & -BRICK_SIDE);
}

static Vec3 brick_place(Vec3 at)
{
    return vec3(at.x / BRICK_SIDE, at.y / BRICK_SIDE, at.z / BRICK_SIDE);
}

const Brick *circuit_find_brick(const Circuit *circuit, Vec3 at)
{
    if (!box_holds(box_of_size(circuit->size), at))
        return NULL;
    const uint32_t number = brick_index_get(&circuit->index, brick_place(at));
    return number ? &circuit->bricks.items[number - 1] : NULL;
}

Cell circuit_get(const Circuit *circuit, Vec3 at)
{
    const Brick *brick = circuit_find_brick(circuit, at);
    return brick ? brick_cell(brick, brick_layer(at), brick_bit(at)) : CELL_EMPTY;
}

uint32_t circuit_count_around(const Circuit *circuit, Vec3 at)
{
    uint32_t count = 0;
    for (int32_t i = 0; i < AROUND; i++)
        count += circuit_get(circuit, vec3_add(at, vec3_around(i))) != CELL_EMPTY;
    return count;
}

Color circuit_color(const Circuit *circuit, Vec3 at)
{
    const Brick *brick = circuit_find_brick(circuit, at);
    return brick ? brick_color(circuit, brick, brick_layer(at), brick_bit(at)) : 0;
}

bool circuit_check(const Circuit *circuit, Error *error)
{
    if (circuit->refusal == ERROR_SYSTEM)
        return fail_memory(error);
    return limits_check_bricks(circuit->bricks.count + (circuit->refusal != ERROR_NONE), error);
}

// Returns its number, or 0 if there is no room.
static uint32_t find_or_add_brick(Circuit *circuit, Vec3 origin)
{
    if (circuit->refusal)
        return brick_index_get(&circuit->index, brick_place(origin));
    Error error;
    uint32_t *entry = brick_index_entry(&circuit->index, brick_place(origin), &error);
    if (entry && *entry)
        return *entry;
    if (circuit->bricks.count == LIMIT_BRICKS) {
        circuit->refusal = ERROR_INPUT;
        return 0;
    }
    if (!entry || !ARRAY_TRY_RESERVE(circuit->bricks, circuit->bricks.count + 1, &error)) {
        circuit->refusal = ERROR_SYSTEM;
        return 0;
    }
    // Field by field, since gcc clears a whole brick with a string instruction that starts slowly.
    Brick *brick = &circuit->bricks.items[circuit->bricks.count++];
    memset(brick->low, 0, sizeof brick->low);
    memset(brick->high, 0, sizeof brick->high);
    brick->origin = origin;
    brick->coat = 0;
    *entry = (uint32_t)circuit->bricks.count;
    return *entry;
}

Brick *circuit_make_brick(Circuit *circuit, Vec3 at)
{
    assert(box_holds(box_of_size(circuit->size), at));
    const Vec3 origin = brick_origin(at);
    // Readers that go row by row meet the bricks in the order in which they made them.
    for (size_t i = circuit->recent; i < MIN(circuit->recent + 2, circuit->bricks.count); i++) {
        if (vec3_equal(circuit->bricks.items[i].origin, origin)) {
            circuit->recent = i;
            return &circuit->bricks.items[i];
        }
    }
    const uint32_t number = find_or_add_brick(circuit, origin);
    if (!number)
        return NULL;
    circuit->recent = number - 1;
    return &circuit->bricks.items[circuit->recent];
}

static void set_bits(Brick *brick, int32_t layer, uint64_t mask, Cell cell)
{
    brick->low[layer] = (brick->low[layer] & ~mask) | (cell & 1 ? mask : 0);
    brick->high[layer] = (brick->high[layer] & ~mask) | (cell & 2 ? mask : 0);
}

void circuit_set_cells(Circuit *circuit, Brick *brick, int32_t layer, uint64_t cells, Cell cell)
{
    set_bits(brick, layer, cells, cell);
    for (Paint *paint = brick_paint(circuit, brick, layer); paint && cells; cells &= cells - 1)
        paint->of[__builtin_ctzll(cells)] = 0;
}

void circuit_expect_bricks(Circuit *circuit, size_t bricks)
{
    Error error;
    bricks = MIN(bricks, LIMIT_BRICKS);
    if (!circuit->bricks.items && ARRAY_TRY_RESERVE_DENSE(circuit->bricks, bricks, &error))
        brick_index_expect(&circuit->index, bricks);
}

// NULL if memory is out.
static Paint *make_paint(Circuit *circuit, Brick *brick, int32_t layer)
{
    Error error;
    if (!brick->coat) {
        if (!ARRAY_TRY_PUSH(circuit->coats, &error, (Coat){0}))
            return NULL;
        brick->coat = (uint32_t)circuit->coats.count;
    }
    uint32_t *number = &circuit->coats.items[brick->coat - 1].of[layer];
    if (!*number) {
        if (!ARRAY_TRY_PUSH(circuit->paints, &error, (Paint){0}))
            return NULL;
        *number = (uint32_t)circuit->paints.count;
    }
    return &circuit->paints.items[*number - 1];
}

static void add_paint(Circuit *circuit, Brick *brick, Vec3 at, Color color)
{
    Paint *paint = make_paint(circuit, brick, brick_layer(at));
    if (paint)
        paint->of[brick_bit(at)] = color;
    else
        circuit->refusal = ERROR_SYSTEM;
}

void circuit_set(Circuit *circuit, Vec3 at, Cell cell)
{
    Brick *brick = circuit_make_brick(circuit, at);
    if (brick)
        circuit_set_cells(circuit, brick, brick_layer(at), UINT64_C(1) << brick_bit(at), cell);
}

void circuit_excite(Circuit *circuit, Vec3 at)
{
    assert(circuit_get(circuit, at) != CELL_EMPTY);
    set_bits(circuit_make_brick(circuit, at), brick_layer(at), UINT64_C(1) << brick_bit(at),
             CELL_HEAD);
}

Color circuit_set_color(Circuit *circuit, Vec3 at, Color color)
{
    Brick *brick = circuit_make_brick(circuit, at);
    if (!brick)
        return 0;
    const Color old = brick_color(circuit, brick, brick_layer(at), brick_bit(at));
    const Cell cell = scheme_state(&circuit->scheme, color);
    const bool plain = cell != CELL_EMPTY && color == circuit->scheme.of[cell].items[0];
    circuit_set_cells(circuit, brick, brick_layer(at), UINT64_C(1) << brick_bit(at), cell);
    if (color && !plain)
        add_paint(circuit, brick, at, color);
    return old;
}

void circuit_set_run(Circuit *circuit, Vec3 at, int32_t length, Cell cell)
{
    while (length > 0 && !circuit->refusal) {
        const int32_t part = MIN(length, BRICK_SIDE - at.x % BRICK_SIDE);
        Brick *brick = circuit_make_brick(circuit, at);
        if (brick)
            set_bits(brick, brick_layer(at), ((UINT64_C(1) << part) - 1) << brick_bit(at), cell);
        at.x += part;
        length -= part;
    }
}

uint64_t brick_voxels(const Circuit *circuit, const Brick *brick, int32_t layer)
{
    uint64_t voxels = brick_wire(brick, layer);
    const Paint *paint = brick_paint(circuit, brick, layer);
    if (paint) {
        for (int32_t bit = 0; bit < BRICK_AREA; bit++)
            voxels |= (uint64_t)(paint->of[bit] != 0) << bit;
    }
    return voxels;
}

// The bits that are set in both planes. This form is vectorised where no popcount may be assumed.
static inline uint64_t count_shared(const uint64_t a[BRICK_SIDE], const uint64_t b[BRICK_SIDE],
                                    bool is_flat)
{
    if (is_flat)
        return popcount(a[0] & b[0]);
    uint64_t bytes = 0;
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
        bytes += count_in_bytes(a[layer] & b[layer]);
    const uint64_t pairs = (bytes + (bytes >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    return pairs * UINT64_C(0x0001000100010001) >> 48;
}

Census circuit_census(const Circuit *circuit)
{
    enum {
        BRICKS_AHEAD = 24 // that are on their way into the cache
    };
    const bool is_flat = circuit->size.z == 1;
    Census census = {0};
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        brick_prefetch(&circuit->bricks.items[MIN(i + BRICKS_AHEAD, circuit->bricks.count - 1)]);
        const uint64_t conductors = count_shared(brick->low, brick->high, is_flat);
        census.conductors += conductors;
        if (is_flat ? brick->low[0] != brick->high[0] : brick_has_electrons(brick)) {
            census.heads += count_shared(brick->low, brick->low, is_flat) - conductors;
            census.tails += count_shared(brick->high, brick->high, is_flat) - conductors;
        }
        for (int32_t layer = 0; layer < BRICK_SIDE && brick->coat; layer++)
            census.scenery +=
                popcount(brick_voxels(circuit, brick, layer) & ~brick_wire(brick, layer));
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
    // The first and the last bricks tend to lie at opposite corners. Taken from both ends in turn,
    // most are inside the bounds so far, and need no closer look.
    const size_t count = circuit->bricks.count;
    for (size_t turn = 0; turn < count; turn++) {
        const Brick *brick = &circuit->bricks.items[turn % 2 ? count - 1 - turn / 2 : turn / 2];
        const Vec3 last = brick_position(brick, BRICK_SIDE - 1, BRICK_AREA - 1);
        if (box_holds(bounds, brick->origin) && box_holds(bounds, last))
            continue;
        const Box part = brick_bounds(circuit, brick, with_scenery);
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
        // In a copy, the bricks are in the same order.
        const bool is_in_place =
            i < other->bricks.count && vec3_equal(other->bricks.items[i].origin, brick->origin);
        const Brick *twin =
            is_in_place ? &other->bricks.items[i] : circuit_find_brick(other, brick->origin);
        if (!twin)
            twin = &empty;
        if (memcmp(brick->low, twin->low, sizeof brick->low) != 0 ||
            memcmp(brick->high, twin->high, sizeof brick->high) != 0)
            return false;
    }
    return true;
}

uint64_t circuit_fingerprint(const Circuit *circuit)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < circuit->bricks.count; i++)
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
            hash = hash_mix(hash_mix(hash + circuit->bricks.items[i].low[layer]) +
                            circuit->bricks.items[i].high[layer]);
    return hash;
}

bool circuit_same_cells(const Circuit *a, const Circuit *b)
{
    return bricks_match(a, b) && bricks_match(b, a);
}

void circuit_restore_electrons(Circuit *circuit, const Circuit *copy)
{
    assert(circuit->revision == copy->revision && circuit->bricks.count == copy->bricks.count);
    if (copy->bricks.count)
        memcpy(circuit->bricks.items, copy->bricks.items, copy->bricks.count * sizeof(Brick));
    circuit->generation = copy->generation;
}

void circuit_clear_electrons(Circuit *circuit)
{
    for (size_t i = 0; i < circuit->bricks.count; i++)
        brick_clear_electrons(&circuit->bricks.items[i]);
}
