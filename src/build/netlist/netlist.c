#include "build/netlist/netlist.h"

void netlist_free(Netlist *netlist)
{
    ARRAY_FREE(netlist->inputs);
    ARRAY_FREE(netlist->outputs);
    strings_free(&netlist->input_names);
    strings_free(&netlist->output_names);
    ARRAY_FREE(netlist->luts);
    ARRAY_FREE(netlist->registers);
    for (size_t i = 0; i < netlist->ports.count; i++) {
        free(netlist->ports.items[i].name);
        ARRAY_FREE(netlist->ports.items[i].bits);
    }
    ARRAY_FREE(netlist->ports);
}

// A depth-first search, with a stack of its own since a chain of gates may be very long.
typedef struct {
    const Lut **pending; // of each signal: the LUT that drives it, until that is sorted
    bool *on_stack;
    Indices stack; // of signals
    Lut *sorted;
    size_t count;
} Sorter;

// Returns a signal that depends on itself, or SIGNAL_ZERO.
static uint32_t sort_cone(Sorter *sorter, uint32_t root)
{
    ARRAY_PUSH(sorter->stack, root);
    while (sorter->stack.count) {
        const uint32_t signal = *ARRAY_LAST(sorter->stack);
        const Lut *lut = sorter->pending[signal];
        sorter->on_stack[signal] = true;
        const uint32_t input = lut->inputs[sorter->pending[lut->inputs[0]] ? 0 : 1];
        if (!sorter->pending[input]) {
            sorter->sorted[sorter->count++] = *lut;
            sorter->pending[signal] = NULL;
            sorter->stack.count--;
        } else if (sorter->on_stack[input]) {
            return input;
        } else {
            ARRAY_PUSH(sorter->stack, input);
        }
    }
    return SIGNAL_ZERO;
}

void netlist_sort(Netlist *netlist, Indices *loop)
{
    const size_t count = netlist->luts.count;
    Sorter sorter = {memory_zeroed(netlist->signals, sizeof(Lut *)),
                     memory_zeroed(netlist->signals, sizeof(bool)),
                     .sorted = memory_zeroed(count + 1, sizeof(Lut))};
    for (size_t i = 0; i < count; i++)
        sorter.pending[netlist->luts.items[i].output] = &netlist->luts.items[i];
    uint32_t looped = SIGNAL_ZERO;
    for (size_t i = 0; i < count && !looped; i++)
        if (sorter.pending[netlist->luts.items[i].output])
            looped = sort_cone(&sorter, netlist->luts.items[i].output);
    for (size_t i = 0; i < sorter.stack.count; i++)
        if (loop->count || sorter.stack.items[i] == looped)
            ARRAY_PUSH(*loop, sorter.stack.items[i]);
    for (size_t i = 0; i < count && !looped; i++)
        netlist->luts.items[i] = sorter.sorted[i];
    free(sorter.pending);
    free(sorter.on_stack);
    ARRAY_FREE(sorter.stack);
    free(sorter.sorted);
}

static void answer(const Netlist *netlist, const Rows *rows)
{
    const Register *registers = netlist->registers.items;
    bool *values = memory_zeroed(netlist->signals, sizeof *values);
    bool *stored = memory_zeroed(netlist->registers.count + 1, sizeof *stored);
    values[SIGNAL_ONE] = true;
    for (size_t row = 0; row < rows->count; row++) {
        bool *bits = rows_at(rows, row);
        for (size_t i = 0; i < netlist->inputs.count; i++)
            values[netlist->inputs.items[i]] = bits[i];
        for (size_t i = 0; i < netlist->registers.count; i++)
            values[registers[i].output] = row ? stored[i] : registers[i].initial;
        for (size_t i = 0; i < netlist->luts.count; i++) {
            const Lut *lut = &netlist->luts.items[i];
            values[lut->output] =
                table_value(lut->table, values[lut->inputs[0]], values[lut->inputs[1]]);
        }
        for (size_t i = 0; i < netlist->outputs.count; i++)
            bits[rows->inputs + i] = values[netlist->outputs.items[i]];
        for (size_t i = 0; i < netlist->registers.count; i++)
            stored[i] = values[registers[i].next];
    }
    free(values);
    free(stored);
}

bool netlist_make_rows(const Netlist *netlist, size_t most, bool shuffled, Rows *rows, Error *error)
{
    *rows = (Rows){netlist->inputs.count, netlist->outputs.count};
    if (!rows_create(rows, most, shuffled, error))
        return false;
    answer(netlist, rows);
    return true;
}
