// Logic as the gates that WireWorld has, and banks.
#pragma once

#include "circuit/bank_layout.h"
#include "logic/logic.h"
#include "synth/cells/gates.h"

typedef struct {
    GateKind kind;
    uint32_t inputs[2]; // and for a delay, the second is its generations
    uint32_t partner;   // a register's store, and a store's register
    bool initial;       // of a register
    bool is_output;
    uint32_t label;  // as in the logic
    GridPoint ideal; // where it would best be, in cells from the middle
    Indices pins;    // the inputs of an access, each once
} Gate;

// A memory of the logic.
typedef struct {
    Bank bank;                     // only its size is known
    uint32_t pins[BANK_MOST_PINS]; // the gate at each
    uint32_t read, label;          // the gate at its output, whose input is the bank's access
    const bool *initial;           // the logic's
} NetlistBank;

typedef struct {
    ARRAY(Gate) gates;
    Indices inputs, outputs;       // in the logic's order; each output is a gate of its own
    size_t logic_gates, registers; // the first have two inputs
    ARRAY(NetlistBank) banks;      // in the logic's order
    bool is_ring;                  // it has registers or banks

    Literals images; // by node of the logic: its gate, as if that were a node from 1 on

    // Only after netlist_link: the gates that read each gate.
    uint32_t *first_reader; // of each gate, and one past the last
    uint32_t *readers;
} Netlist;

void netlist_free(Netlist *netlist);
uint32_t netlist_add(Netlist *netlist, Gate gate);
uint32_t netlist_add_buffer(Netlist *netlist, uint32_t gate);
void netlist_add_store(Netlist *netlist, uint32_t home, uint32_t value);
// Call it again after a change.
void netlist_link(Netlist *netlist);

static inline uint32_t gate_of_literal(Literal image)
{
    return literal_node(image) - 1;
}

static inline uint32_t gate_arity(const Gate *gate)
{
    return gate->kind == GATE_ACCESS ? (uint32_t)gate->pins.count : gate_types[gate->kind].arity;
}

static inline uint32_t gate_input(const Gate *gate, uint32_t pin)
{
    return gate->kind == GATE_ACCESS ? gate->pins.items[pin] : gate->inputs[pin];
}

static inline bool gate_is_source(const Gate *gate)
{
    return gate_types[gate->kind].is_source;
}

static inline uint32_t netlist_access(const Netlist *netlist, const NetlistBank *bank)
{
    return netlist->gates.items[bank->read].inputs[0];
}

static inline uint32_t netlist_fanout(const Netlist *netlist, uint32_t gate)
{
    return netlist->first_reader[gate + 1] - netlist->first_reader[gate];
}

static inline const uint32_t *netlist_readers(const Netlist *netlist, uint32_t gate)
{
    return netlist->readers + netlist->first_reader[gate];
}
