#include "extract/cells.h"

#include <assert.h>

ElectronPlace electron_place(const Network *network, uint32_t node, int64_t age)
{
    if (node < network->junctions) {
        const Location cell = network_junction(network, node);
        return (ElectronPlace){age == 0 ? cell : NOWHERE, age == 1 ? cell : NOWHERE};
    }
    const int64_t length = network->chains.items[(node - network->junctions) / 2].length;
    return (ElectronPlace){
        age >= 1 && age <= length
            ? network->cells[network_cell_along(network, node, (uint32_t)age - 1)]
            : NOWHERE,
        age >= 2 && age <= length + 1
            ? network->cells[network_cell_along(network, node, (uint32_t)age - 2)]
            : NOWHERE};
}

bool frames_read_state(const Frames *frames, const Circuit *circuit, bool *registers)
{
    Census unexplained = circuit_census(circuit);
    for (size_t i = 0; i < frames->macros.list.count; i++) {
        const Macro *macro = &frames->macros.list.items[i];
        if (!bank_read(&macro->bank, circuit, macro->rows))
            return false;
        const Census stored = bank_census(&macro->bank, circuit);
        unexplained.heads -= stored.heads;
        unexplained.tails -= stored.tails;
    }
    for (size_t i = 0; i < frames->slots.count; i++) {
        const Slot *slot = &frames->slots.items[i];
        const ElectronPlace place = electron_place(
            &frames->symbolic.network, frames->events.items[slot->event].node, -slot->time);
        registers[i] = (place.head == NOWHERE || location_cell(circuit, place.head) == CELL_HEAD) &&
                       (place.tail == NOWHERE || location_cell(circuit, place.tail) == CELL_TAIL);
        if (slot->value == LITERAL_TRUE && !registers[i])
            return false;
        unexplained.heads -= registers[i] && place.head != NOWHERE;
        unexplained.tails -= registers[i] && place.tail != NOWHERE;
    }
    return !unexplained.heads && !unexplained.tails;
}

static void draw(const Frames *frames, uint32_t node, int64_t age, Circuit *circuit)
{
    const ElectronPlace place = electron_place(&frames->symbolic.network, node, age);
    if (place.head != NOWHERE)
        location_add_electron(circuit, place.head, CELL_HEAD);
    if (place.tail != NOWHERE)
        location_add_electron(circuit, place.tail, CELL_TAIL);
}

void frames_write_cells(const Frames *frames, const LogicRun *run, uint64_t phase, Circuit *circuit)
{
    const Network *network = &frames->symbolic.network;
    circuit_clear_electrons(circuit);
    assert(!phase || !frames->macros.list.count);
    for (size_t i = 0; i < frames->macros.list.count; i++)
        bank_write(&frames->macros.list.items[i].bank, circuit, frames->macros.list.items[i].rows);
    for (size_t i = 0; i < frames->slots.count; i++) {
        const Slot *slot = &frames->slots.items[i];
        if (logic_run_value(run, slot->value) & 1)
            draw(frames, frames->events.items[slot->event].node, (int64_t)phase - slot->time,
                 circuit);
    }
    for (size_t i = 0; i < frames->first_heads.count; i++)
        if (logic_run_value(run, frames->first_heads.items[i]) & 1)
            draw(frames, network->pinned_junctions[i], (int64_t)phase, circuit);
    for (size_t i = 0; i < frames->events.count; i++) {
        const LiveEvent *event = &frames->events.items[i];
        if ((event->phase || event->node >= network->junctions) &&
            logic_run_value(run, event->value) & 1)
            draw(frames, event->node, (int64_t)phase - event->phase, circuit);
    }
}
