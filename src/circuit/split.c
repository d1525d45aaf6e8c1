#include "circuit/split.h"

static void set_cell(const Part *part, Vec3 at, Cell cell)
{
    circuit_set(part->circuit, vec3_subtract(at, part->box.low), cell);
}

bool circuit_split(const Circuit *circuit, const Network *network, const Division *division,
                   Parts *parts, Error *error)
{
    const uint32_t cells = network->chain_cell_count + network->junctions;
    while (parts->count < division->parts)
        ARRAY_PUSH(*parts, (Part){box_empty()});
    for (uint32_t i = 0; i < cells; i++)
        if (division->part_of[i] < parts->count)
            box_include(&parts->items[division->part_of[i]].box,
                        location_position(circuit, network->cells[i]));

    for (size_t i = 0; i < parts->count; i++) {
        Part *part = &parts->items[i];
        part->box = box_overlap(box_grow(part->box, 1), box_of_size(circuit->size));
        part->circuit = circuit_create(box_size(part->box));
        part->circuit->neighborhood = circuit->neighborhood;
        part->circuit->generation = circuit->generation;
    }
    for (uint32_t i = 0; i < cells; i++)
        if (division->part_of[i] < parts->count)
            set_cell(&parts->items[division->part_of[i]],
                     location_position(circuit, network->cells[i]),
                     location_cell(circuit, network->cells[i]));
    for (size_t i = 0; i < 2 * division->bridges.count && parts->count; i++) {
        const Bridge *bridge = &division->bridges.items[i / 2];
        set_cell(&parts->items[bridge->parts[i % 2]], bridge->cells[1 - i % 2], CELL_CONDUCTOR);
    }
    for (size_t i = 0; i < parts->count; i++)
        if (!circuit_check(parts->items[i].circuit, error))
            return false;
    return true;
}

void parts_free(Parts *parts)
{
    for (size_t i = 0; i < parts->count; i++)
        circuit_destroy(parts->items[i].circuit);
    ARRAY_FREE(*parts);
}

void circuit_join_electrons(Circuit *circuit, const Circuit *part, Vec3 corner)
{
    for (Cursor cursor = {0}; circuit_next_wire(part, &cursor);) {
        const Vec3 at = vec3_add(cursor.at, corner);
        if (cursor.cell != CELL_CONDUCTOR)
            brick_add_electrons(circuit_make_brick(circuit, at), brick_layer(at),
                                UINT64_C(1) << brick_bit(at), cursor.cell);
    }
}
