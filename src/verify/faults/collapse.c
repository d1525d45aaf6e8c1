#include "verify/faults/collapse.h"

#include "circuit/network.h"

// The cells that a test may pulse or edit. New wire also gives a neighbour to those around its box.
static bool list_touched(const FaultList *fault_list, const Box *edited, size_t edit_count,
                         Cells *touched, Error *error)
{
    for (Cursor cursor = {0}; circuit_next_wire(fault_list->circuit, &cursor);)
        if (map_get(&fault_list->ports, vec3_key(cursor.at)) &&
            !ARRAY_TRY_PUSH(*touched, error, cursor.at))
            return false;
    for (size_t i = 0; i < edit_count; i++)
        if (!circuit_list_wire(fault_list->circuit, box_grow(edited[i], 1), touched, error))
            return false;
    return true;
}

// The chain, plus one, that holds all these cells; or 0.
static uint64_t common_chain(const Map *chain_of, const Cells *cells)
{
    const uint64_t chain = map_get(chain_of, vec3_key(cells->items[0]));
    for (size_t i = 1; i < cells->count; i++)
        if (map_get(chain_of, vec3_key(cells->items[i])) != chain)
            return 0;
    return chain;
}

static bool choose_leaders(const FaultList *fault_list, const Network *network, uint32_t *leaders,
                           Error *error)
{
    Map chain_of = {0}; // a cell -> its chain plus one
    uint32_t *first_faults = memory_try(network->chains.count, sizeof(uint32_t), error); // plus one
    Cells cells = {0};
    bool ready = first_faults && map_try_reserve(&chain_of, network->chain_cell_count, error);
    for (size_t i = 0; ready && i < network->chains.count; i++) {
        const Chain *chain = &network->chains.items[i];
        for (uint32_t cell = chain->first; cell < chain->first + chain->length; cell++)
            map_put(&chain_of,
                    vec3_key(location_position(fault_list->circuit, network->cells[cell])), i + 1);
    }
    for (uint32_t fault = 0; ready && fault < fault_list->sites.count; fault++) {
        ready = fault_list_cells(fault_list, fault, &cells, error);
        const uint64_t chain = ready ? common_chain(&chain_of, &cells) : 0;
        if (chain && !first_faults[chain - 1])
            first_faults[chain - 1] = fault + 1;
        leaders[fault] = chain ? first_faults[chain - 1] - 1 : fault;
    }
    ARRAY_FREE(cells);
    map_free(&chain_of);
    free(first_faults);
    return ready;
}

bool collapse_cuts(const FaultList *fault_list, const Box *edited, size_t edit_count,
                   uint32_t *leaders, Error *error)
{
    Cells touched = {0};
    Network network = {0};
    const bool collapsed =
        list_touched(fault_list, edited, edit_count, &touched, error) &&
        network_create(&network, fault_list->circuit,
                       &(NetworkOptions){touched.items, touched.count, .pins_electrons = true},
                       error) &&
        choose_leaders(fault_list, &network, leaders, error);
    network_free(&network);
    ARRAY_FREE(touched);
    return collapsed;
}
