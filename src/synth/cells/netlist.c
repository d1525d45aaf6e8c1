#include "synth/cells/netlist.h"

uint32_t netlist_add(Netlist *netlist, Gate gate)
{
    ARRAY_PUSH(netlist->gates, gate);
    return (uint32_t)netlist->gates.count - 1;
}

uint32_t netlist_add_buffer(Netlist *netlist, uint32_t gate)
{
    return netlist_add(netlist,
                       (Gate){GATE_BUFFER, {gate}, .label = netlist->gates.items[gate].label});
}

// A store waits until its register has been read. If it read a register itself, two registers that
// swap their values would wait for each other.
void netlist_add_store(Netlist *netlist, uint32_t home, uint32_t value)
{
    if (netlist->gates.items[value].kind == GATE_REGISTER)
        value = netlist_add_buffer(netlist, value);
    const uint32_t store = netlist_add(
        netlist, (Gate){GATE_STORE, {value}, home, .label = netlist->gates.items[home].label});
    netlist->gates.items[home].partner = store;
}

void netlist_link(Netlist *netlist)
{
    const size_t count = netlist->gates.count;
    free(netlist->first_reader);
    free(netlist->readers);
    uint32_t *first = netlist->first_reader = memory_zeroed(count + 1, sizeof(uint32_t));
    netlist->readers =
        memory_zeroed(2 * count + BANK_MOST_PINS * netlist->banks.count, sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        for (uint32_t pin = 0; pin < gate_arity(&netlist->gates.items[i]); pin++)
            first[gate_input(&netlist->gates.items[i], pin)]++;
    for (size_t i = 0; i < count; i++)
        first[i + 1] += first[i];
    for (size_t i = count; i--;)
        for (uint32_t pin = 0; pin < gate_arity(&netlist->gates.items[i]); pin++)
            netlist->readers[--first[gate_input(&netlist->gates.items[i], pin)]] = (uint32_t)i;
}

void netlist_free(Netlist *netlist)
{
    for (size_t i = 0; i < netlist->gates.count; i++)
        ARRAY_FREE(netlist->gates.items[i].pins);
    ARRAY_FREE(netlist->gates);
    ARRAY_FREE(netlist->banks);
    ARRAY_FREE(netlist->inputs);
    ARRAY_FREE(netlist->outputs);
    ARRAY_FREE(netlist->images);
    free(netlist->first_reader);
    free(netlist->readers);
}
