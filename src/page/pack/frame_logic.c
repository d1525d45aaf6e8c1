#include "page/pack/frame_logic.h"

#include "logic/memories.h"
#include "page/pack/graph.h"

static void add_probes(Probes *probes, Map *numbers, const Ports *ports, bool inputs)
{
    for (size_t i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        if ((port->direction == PORT_IN) == inputs && !map_get(numbers, vec3_key(port->at))) {
            ARRAY_PUSH(probes->cells, port->at);
            map_put(numbers, vec3_key(port->at), probes->cells.count);
        }
    }
}

Probes probes_list(const Circuit *circuit)
{
    Probes probes = {0};
    Map numbers = {0}; // a cell -> its probe plus one
    add_probes(&probes, &numbers, &circuit->ports, true);
    probes.inputs = probes.cells.count;
    add_probes(&probes, &numbers, &circuit->ports, false);
    for (size_t i = 0; i < circuit->ports.count; i++)
        ARRAY_PUSH(probes.of_port,
                   (uint32_t)map_get(&numbers, vec3_key(circuit->ports.items[i].at)) - 1);
    map_free(&numbers);
    return probes;
}

void probes_free(Probes *probes)
{
    ARRAY_FREE(probes->cells);
    ARRAY_FREE(probes->of_port);
}

void frame_logic_free(FrameLogic *frames)
{
    logic_free(&frames->logic);
    ARRAY_FREE(frames->registers);
    ARRAY_FREE(frames->banks);
    ARRAY_FREE(frames->firings);
    *frames = (FrameLogic){0};
}

enum {
    HAS_HEAD = 1,
    HAS_TAIL = 2,
    IS_CONSTANT = 4,
};

static void pack_register_electron(Packer *packer, const RegisterElectron *cells)
{
    pack_number(packer, (cells->has_head ? HAS_HEAD : 0) | (cells->has_tail ? HAS_TAIL : 0) |
                            (cells->is_constant ? IS_CONSTANT : 0));
    if (cells->has_head)
        pack_cell(packer, cells->head);
    if (cells->has_tail)
        pack_cell(packer, cells->tail);
}

static RegisterElectron unpack_register_electron(Unpacker *unpacker)
{
    const uint32_t flags = unpack_word(unpacker);
    RegisterElectron cells = {.has_head = flags & HAS_HEAD,
                              .has_tail = flags & HAS_TAIL,
                              .is_constant = flags & IS_CONSTANT};
    if (cells.has_head)
        cells.head = unpack_cell(unpacker);
    if (cells.has_tail)
        cells.tail = unpack_cell(unpacker);
    return cells;
}

static void pack_banks(Packer *packer, const FrameLogic *frames)
{
    pack_number(packer, frames->banks.count);
    for (size_t i = 0; i < frames->banks.count; i++) {
        const Bank *bank = &frames->banks.items[i];
        pack_number(packer, bank->address_bits);
        pack_number(packer, bank->is_writable);
        pack_number(packer, bank->start);
        pack_cell(packer, bank->origin);
        for (int axis = 0; axis < AXES; axis++)
            pack_cell(packer, bank->axes[axis]);
    }
}

static void unpack_banks(Unpacker *unpacker, FrameLogic *frames)
{
    for (uint32_t count = unpack_word(unpacker); count; count--) {
        Bank bank = {unpack_word(unpacker)};
        bank.is_writable = unpack_word(unpacker);
        bank.start = unpack_word(unpacker);
        bank.origin = unpack_cell(unpacker);
        for (int axis = 0; axis < AXES; axis++)
            bank.axes[axis] = unpack_cell(unpacker);
        ARRAY_PUSH(frames->banks, bank);
        const LogicMemory memory = {.width = BANK_WIDTH,
                                    .depth = bank_rows(&bank),
                                    .address_bits = bank.address_bits,
                                    .initial = memory_zeroed(bank_rows(&bank), BANK_WIDTH)};
        memories_add(&frames->logic, &memory);
        free(memory.initial);
    }
}

static Literals list_roots(const FrameLogic *frames)
{
    Literals roots = {0};
    for (size_t i = 0; i < frames->logic.registers.count; i++)
        ARRAY_PUSH(roots, frames->logic.registers.items[i].next);
    for (size_t i = 0; i < frames->firings.count; i++)
        ARRAY_PUSH(roots, frames->firings.items[i].fires);
    ARRAY_PUSH(roots, frames->fails);
    ARRAY_PUSH(roots, frames->is_unreachable);
    return roots;
}

void pack_frame_logic(Packer *packer, const FrameLogic *frames)
{
    pack_number(packer, frames->period);
    if (!frames->period)
        return;
    pack_number(packer, frames->offset);
    pack_number(packer, frames->probation);
    pack_banks(packer, frames);
    Literals roots = list_roots(frames);
    pack_graph(packer, &frames->logic, &roots);
    ARRAY_FREE(roots);
    for (size_t i = 0; i < frames->registers.count; i++)
        pack_register_electron(packer, &frames->registers.items[i]);
    pack_number(packer, frames->firings.count);
    for (size_t i = 0; i < frames->firings.count; i++) {
        pack_number(packer, frames->firings.items[i].time);
        pack_number(packer, frames->firings.items[i].probe);
    }
}

FrameLogic unpack_frame_logic(Unpacker *unpacker)
{
    FrameLogic frames = {.period = unpack_number(unpacker)};
    if (!frames.period)
        return frames;
    frames.offset = unpack_number(unpacker);
    frames.probation = unpack_word(unpacker);
    frames.logic = logic_create();
    unpack_banks(unpacker, &frames);
    Literals roots = unpack_graph(unpacker, &frames.logic);
    const Literal *root = roots.items;
    for (size_t i = 0; i < frames.logic.registers.count; i++) {
        logic_set_next(&frames.logic, frames.logic.registers.items[i].value, *root++);
        ARRAY_PUSH(frames.registers, unpack_register_electron(unpacker));
    }
    for (uint32_t firings = unpack_word(unpacker); firings; firings--) {
        const uint32_t time = unpack_word(unpacker);
        ARRAY_PUSH(frames.firings, (ProbeFiring){time, unpack_word(unpacker), *root++});
    }
    frames.fails = *root++;
    frames.is_unreachable = *root;
    ARRAY_FREE(roots);
    return frames;
}
