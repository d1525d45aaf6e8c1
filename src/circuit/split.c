#include "circuit/split.h"

#include "circuit/topology.h"

// `part_of` is by piece, and counts from 1.
static void number_parts(const Circuit *circuit, const Topology *topology, uint32_t *part_of,
                         Parts *parts)
{
    size_t live_pieces = 0, node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); node++) {
        uint32_t *part = &part_of[topology->piece_of[node]];
        if (cursor.cell != CELL_CONDUCTOR && !*part)
            *part = (uint32_t)(live_pieces++ % MOST_PARTS) + 1;
    }
    while (parts->count < MIN(live_pieces, MOST_PARTS))
        ARRAY_PUSH(*parts, (Part){box_empty()});
}

static bool fill_parts(const Circuit *circuit, const Topology *topology, const uint32_t *part_of,
                       const Parts *parts, Error *error)
{
    size_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); node++)
        if (part_of[topology->piece_of[node]])
            box_include(&parts->items[part_of[topology->piece_of[node]] - 1].box, cursor.at);
    for (Part *part = parts->items; part < parts->items + parts->count; part++) {
        part->circuit = circuit_create(box_size(part->box));
        part->circuit->neighborhood = circuit->neighborhood;
        part->circuit->generation = circuit->generation;
    }
    node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); node++) {
        const uint32_t number = part_of[topology->piece_of[node]];
        if (!number)
            continue;
        const Part *part = &parts->items[number - 1];
        circuit_set(part->circuit, vec3_subtract(cursor.at, part->box.low), cursor.cell);
    }
    for (size_t i = 0; i < parts->count; i++)
        if (!circuit_check(parts->items[i].circuit, error))
            return false;
    return true;
}

bool circuit_split_live(const Circuit *circuit, Parts *parts, Error *error)
{
    Topology topology;
    uint32_t *part_of = NULL;
    if (topology_survey(&topology, circuit, 0, error) &&
        ARRAY_TRY_RESERVE(*parts, MOST_PARTS, error))
        part_of = memory_try(topology.pieces, sizeof *part_of, error);
    if (part_of)
        number_parts(circuit, &topology, part_of, parts);
    const bool split = part_of && fill_parts(circuit, &topology, part_of, parts, error);
    free(part_of);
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
