#include "synth/cells/mapper.h"

static uint64_t key_of_gate(GateKind kind, uint32_t a, uint32_t b)
{
    return (uint64_t)kind << 56 | (uint64_t)a << 28 | b;
}

uint32_t mapper_add_own_gate(Mapper *mapper, GateKind kind, uint32_t a, uint32_t b)
{
    const uint32_t gate =
        netlist_add(&mapper->netlist, (Gate){kind, {a, b}, .label = mapper->label});
    map_put(&mapper->gates, key_of_gate(kind, a, b), gate + 1);
    mapper->netlist.logic_gates += gate_types[kind].arity == 2;
    return gate;
}

uint32_t mapper_add_gate(Mapper *mapper, GateKind kind, uint32_t a, uint32_t b)
{
    const uint64_t known = map_get(&mapper->gates, key_of_gate(kind, a, b));
    return known ? (uint32_t)known - 1 : mapper_add_own_gate(mapper, kind, a, b);
}

// In a ring, ones are needed once a cycle, and come from a register that keeps its 1.
static uint32_t find_ones(Mapper *mapper)
{
    Netlist *netlist = &mapper->netlist;
    if (mapper->ones != NO_GATE)
        return mapper->ones;
    mapper->ones = netlist_add(
        netlist, (Gate){netlist->is_ring ? GATE_REGISTER : GATE_CLOCK, .initial = true});
    if (netlist->is_ring)
        netlist_add_store(netlist, mapper->ones, mapper->ones);
    return mapper->ones;
}

uint32_t mapper_true_polarity(Mapper *mapper, Literal literal)
{
    const Literal image = literal_image(mapper->netlist.images.items, literal);
    mapper->label =
        image > LITERAL_TRUE ? mapper->netlist.gates.items[gate_of_literal(image)].label : 0;
    if (image == LITERAL_FALSE)
        return netlist_add(&mapper->netlist, (Gate){GATE_ZERO});
    if (image == LITERAL_TRUE)
        return find_ones(mapper);
    if (literal_is_inverted(image))
        return mapper_add_gate(mapper, GATE_AND_NOT, find_ones(mapper), gate_of_literal(image));
    return gate_of_literal(image);
}
