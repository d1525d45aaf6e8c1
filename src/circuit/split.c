#include "circuit/split.h"

#include "circuit/topology.h"

// The margin leaves room for the far cell of a bridge.
static void create_parts(const Circuit *circuit, const uint32_t *part_of, size_t count,
                         Parts *parts)
{
    while (parts->count < count)
        ARRAY_PUSH(*parts, (Part){box_empty()});
    size_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); node++)
        if (part_of[node] < count)
            box_include(&parts->items[part_of[node]].box, cursor.at);
    for (size_t i = 0; i < count; i++) {
        Part *part = &parts->items[i];
        const Box wider = {vec3_subtract(part->box.low, vec3(1, 1, 1)),
                           vec3_add(part->box.high, vec3(1, 1, 1))};
        part->box = box_overlap(wider, box_of_size(circuit->size));
        part->circuit = circuit_create(box_size(part->box));
        part->circuit->neighborhood = circuit->neighborhood;
        part->circuit->generation = circuit->generation;
    }
}

bool circuit_split(const Circuit *circuit, const uint32_t *part_of, size_t count, Parts *parts,
                   Error *error)
{
    create_parts(circuit, part_of, count, parts);
    size_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); node++) {
        if (part_of[node] >= count)
            continue;
        const Part *part = &parts->items[part_of[node]];
        circuit_set(part->circuit, vec3_subtract(cursor.at, part->box.low), cursor.cell);
    }
    for (size_t i = 0; i < count; i++)
        if (!circuit_check(parts->items[i].circuit, error))
            return false;
    return true;
}

// Turns each node's piece into its part, and returns how many there are. `parts` is by piece.
static size_t number_live_pieces(const Circuit *circuit, const Topology *topology, uint32_t *parts)
{
    size_t live = 0, nodes = 0;
    memset(parts, UINT8_MAX, topology->pieces * sizeof *parts);
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); nodes++) {
        uint32_t *part = &parts[topology->piece_of[nodes]];
        if (cursor.cell != CELL_CONDUCTOR && *part == UINT32_MAX)
            *part = (uint32_t)(live++ % MOST_PARTS);
    }
    for (size_t node = 0; node < nodes; node++)
        topology->piece_of[node] = parts[topology->piece_of[node]];
    return MIN(live, MOST_PARTS);
}

bool circuit_split_live(const Circuit *circuit, Parts *parts, Error *error)
{
    Topology topology;
    uint32_t *numbers = NULL;
    if (topology_survey(&topology, circuit, 0, error))
        numbers = memory_try(topology.pieces, sizeof *numbers, error);
    const size_t count = numbers ? number_live_pieces(circuit, &topology, numbers) : 0;
    const bool split = numbers && circuit_split(circuit, topology.piece_of, count, parts, error);
    free(numbers);
    topology_free(&topology);
    return split;
}

void parts_free(Parts *parts)
{
    for (size_t i = 0; i < parts->count; i++)
        circuit_destroy(parts->items[i].circuit);
    ARRAY_FREE(*parts);
}

void circuit_join_electrons(Circuit *circuit, const Parts *parts)
{
    circuit_clear_electrons(circuit);
    for (size_t i = 0; i < parts->count; i++) {
        const Part *part = &parts->items[i];
        for (Cursor cursor = {0}; circuit_next_wire(part->circuit, &cursor);) {
            const Vec3 at = vec3_add(cursor.at, part->box.low);
            if (cursor.cell != CELL_CONDUCTOR)
                brick_add_electrons(circuit_make_brick(circuit, at), brick_layer(at),
                                    UINT64_C(1) << brick_bit(at), cursor.cell);
        }
    }
}
