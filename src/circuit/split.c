#include "circuit/split.h"

static void set_cell(const Subcircuit *subcircuit, Vec3 at, Cell cell)
{
    circuit_set(subcircuit->circuit, vec3_subtract(at, subcircuit->box.low), cell);
}

bool circuit_split(const Circuit *circuit, const Network *network, const Division *division,
                   Subcircuits *subcircuits, Error *error)
{
    const uint32_t cells = network->chain_cell_count + network->junctions;
    while (subcircuits->count < division->partitions)
        ARRAY_PUSH(*subcircuits, (Subcircuit){box_empty()});
    for (uint32_t i = 0; i < cells; i++)
        if (division->partition_of[i] < subcircuits->count)
            box_include(&subcircuits->items[division->partition_of[i]].box,
                        location_position(circuit, network->cells[i]));

    for (size_t i = 0; i < subcircuits->count; i++) {
        Subcircuit *subcircuit = &subcircuits->items[i];
        subcircuit->box = box_overlap(box_grow(subcircuit->box, 1), box_of_size(circuit->size));
        subcircuit->circuit = circuit_create(box_size(subcircuit->box));
        subcircuit->circuit->neighborhood = circuit->neighborhood;
        subcircuit->circuit->generation = circuit->generation;
    }
    for (uint32_t i = 0; i < cells; i++)
        if (division->partition_of[i] < subcircuits->count)
            set_cell(&subcircuits->items[division->partition_of[i]],
                     location_position(circuit, network->cells[i]),
                     location_cell(circuit, network->cells[i]));
    for (size_t i = 0; i < 2 * division->bridges.count && subcircuits->count; i++) {
        const Bridge *bridge = &division->bridges.items[i / 2];
        set_cell(&subcircuits->items[bridge->partitions[i % 2]], bridge->cells[1 - i % 2],
                 CELL_CONDUCTOR);
    }
    for (size_t i = 0; i < subcircuits->count; i++)
        if (!circuit_check(subcircuits->items[i].circuit, error))
            return false;
    return true;
}

void subcircuits_free(Subcircuits *subcircuits)
{
    for (size_t i = 0; i < subcircuits->count; i++)
        circuit_destroy(subcircuits->items[i].circuit);
    ARRAY_FREE(*subcircuits);
}

void circuit_join_electrons(Circuit *circuit, const Circuit *subcircuit, Vec3 corner)
{
    for (Cursor cursor = {0}; circuit_next_wire(subcircuit, &cursor);) {
        const Vec3 at = vec3_add(cursor.at, corner);
        if (cursor.cell != CELL_CONDUCTOR)
            brick_add_electrons(circuit_make_brick(circuit, at), brick_layer(at),
                                UINT64_C(1) << brick_bit(at), cursor.cell);
    }
}
