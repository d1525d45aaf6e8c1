#include "synth/cells/converters.h"

#include <assert.h>

void converters_add_banks(Mapper *mapper, const Logic *logic)
{
    for (size_t i = 0; i < logic->memories.count; i++) {
        const LogicMemory *memory = &logic->memories.items[i];
        const uint32_t read =
            netlist_add(&mapper->netlist, (Gate){GATE_READ, .label = memory->label});
        ARRAY_PUSH(mapper->netlist.banks,
                   (NetlistBank){{memory->address_bits, memory->writes.count > 0},
                                 .read = read,
                                 memory->label,
                                 memory->initial});
    }
}

static uint32_t delayed(Mapper *mapper, uint32_t gate, uint32_t slots)
{
    return slots ? mapper_add_gate(mapper, GATE_DELAY, gate, slots * BANK_SLOT_SPACING) : gate;
}

uint32_t converters_read_bit(Mapper *mapper, uint32_t bank, uint32_t bit)
{
    const NetlistBank *source = &mapper->netlist.banks.items[bank];
    const uint32_t ones = mapper_true_polarity(mapper, LITERAL_TRUE);
    mapper->label = source->label;
    return mapper_add_gate(mapper, GATE_AND, ones,
                           delayed(mapper, source->read, BANK_WIDTH - 1 - bit));
}

// By halves, so that bits which repeat share their gates. NO_GATE stands for all zeros.
static uint32_t serialize(Mapper *mapper, const uint32_t *bits, uint32_t count)
{
    if (count == 1)
        return *bits;
    const uint32_t early = serialize(mapper, bits, count / 2);
    uint32_t late = serialize(mapper, bits + count / 2, count / 2);
    if (late == NO_GATE)
        return early;
    late = delayed(mapper, late, count / 2);
    return early == NO_GATE ? late : mapper_add_gate(mapper, GATE_OR, early, late);
}

static Literal slot_of_pin(const BankPin *pin, const MemoryRead *read, const MemoryWrite *write,
                           uint32_t slot)
{
    if (pin->role == PIN_READ_ADDRESS)
        return read ? read->address.items[pin->bit] : LITERAL_FALSE;
    if (pin->role == PIN_READ_ENABLE || pin->role == PIN_WRITE_ENABLE)
        return LITERAL_TRUE;
    if (pin->role == PIN_WRITE_ADDRESS)
        return write->address.items[pin->bit];
    return (pin->role == PIN_WRITE_MASK ? write->enables : write->data).items[slot];
}

static void connect_pins(Mapper *mapper, const Logic *logic, uint32_t number)
{
    NetlistBank *bank = &mapper->netlist.banks.items[number];
    const MemoryRead *read = NULL;
    for (size_t i = 0; i < logic->reads.count; i++)
        read = logic->reads.items[i].memory == number ? &logic->reads.items[i] : read;
    const BankPins pins = bank_pins(&bank->bank);
    for (size_t i = 0; i + 1 < pins.count; i++) {
        uint32_t bits[BANK_WIDTH];
        for (uint32_t slot = 0; slot < BANK_WIDTH; slot++) {
            const Literal bit =
                slot_of_pin(&pins.items[i], read, logic->memories.items[number].writes.items, slot);
            const bool is_zero = literal_image(mapper->netlist.images.items, bit) == LITERAL_FALSE;
            bits[slot] = is_zero ? NO_GATE : mapper_true_polarity(mapper, bit);
        }
        mapper->label = bank->label;
        bank->pins[i] = serialize(mapper, bits, BANK_WIDTH);
        if (bank->pins[i] == NO_GATE)
            bank->pins[i] = netlist_add(&mapper->netlist, (Gate){GATE_ZERO, .label = bank->label});
    }
    bank->pins[pins.count - 1] = bank->read;
}

// How many accesses, one after another, each gate waits for. Only a read is ahead of its inputs in
// the list, so each pass gets past one more access.
static uint32_t *count_accesses_before(const Netlist *netlist)
{
    uint32_t *counts = memory_zeroed(netlist->gates.count, sizeof *counts);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < netlist->gates.count; i++) {
            const Gate *gate = &netlist->gates.items[i];
            for (uint32_t pin = 0; pin < gate_arity(gate) && gate->kind != GATE_READ; pin++)
                counts[i] = MAX(counts[i], counts[gate->inputs[pin]]);
        }
        for (size_t i = 0; i < netlist->banks.count; i++) {
            const NetlistBank *bank = &netlist->banks.items[i];
            uint32_t before = 0;
            for (const uint32_t *pin = bank->pins; *pin != bank->read; pin++)
                before = MAX(before, counts[*pin]);
            assert(before < netlist->banks.count);
            has_changed |= counts[bank->read] != before + 1;
            counts[bank->read] = before + 1;
        }
    }
    return counts;
}

static void add_pins(Gate *access, const NetlistBank *bank)
{
    for (const uint32_t *pin = bank->pins; *pin != bank->read; pin++) {
        bool is_known = false;
        for (size_t i = 0; i < access->pins.count; i++)
            is_known |= access->pins.items[i] == *pin;
        if (!is_known)
            ARRAY_PUSH(access->pins, *pin);
    }
}

void converters_connect_banks(Mapper *mapper, const Logic *logic)
{
    Netlist *netlist = &mapper->netlist;
    for (uint32_t i = 0; i < netlist->banks.count; i++)
        connect_pins(mapper, logic, i);
    uint32_t *counts = count_accesses_before(netlist);
    const uint32_t first = (uint32_t)netlist->gates.count;
    for (size_t i = 0; i < netlist->banks.count; i++) {
        const NetlistBank *bank = &netlist->banks.items[i];
        const uint32_t access = first + counts[bank->read] - 1;
        while (netlist->gates.count <= access)
            netlist_add(netlist, (Gate){GATE_ACCESS});
        netlist->gates.items[bank->read].inputs[0] = access;
        add_pins(&netlist->gates.items[access], bank);
    }
    free(counts);
}
