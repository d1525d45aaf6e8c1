#include "extract/macros.h"

#include "extract/frames.h"
#include "logic/memories.h"

static bool can_stand_in(const Bank *bank, const Circuit *circuit, uint64_t period,
                         const Cells *pinned)
{
    for (size_t i = 0; i < pinned->count; i++)
        if (box_holds(bank_box(bank), pinned->items[i]))
            return false;
    return period == circuit->timing.of[TIMING_CYCLE] && circuit->generation % period == 0 &&
           bank->start > FRAME_LEAD_IN && bank_is_intact(bank, circuit);
}

static bool meets_another(const Macros *macros, const Bank *bank)
{
    for (size_t i = 0; i < macros->list.count; i++)
        if (boxes_meet(bank_box(&macros->list.items[i].bank), bank_box(bank)))
            return true;
    return false;
}

bool macros_find(Macros *macros, const Circuit *circuit, uint64_t period, Cells *pinned,
                 Error *error)
{
    *macros = (Macros){0};
    for (size_t i = 0; i < circuit->debug.banks.count; i++) {
        const Bank *bank = &circuit->debug.banks.items[i];
        if (!can_stand_in(bank, circuit, period, pinned) || meets_another(macros, bank))
            continue;
        const Macro macro = {*bank, bank_pins(bank), pinned->count,
                             memory_zeroed(bank_rows(bank), sizeof(uint32_t))};
        if (!bank_read(bank, circuit, macro.rows)) {
            free(macro.rows);
            continue;
        }
        ARRAY_PUSH(macros->list, macro);
        if (!macros->outside && !(macros->outside = circuit_copy(circuit, error)))
            return false;
        bank_remove(bank, macros->outside);
        for (size_t pin = 0; pin < macro.pins.count; pin++)
            if (!ARRAY_TRY_PUSH(*pinned, error, bank_pin_cell(bank, &macro.pins.items[pin])))
                return false;
    }
    return true;
}

void macros_free(Macros *macros)
{
    for (size_t i = 0; i < macros->list.count; i++)
        free(macros->list.items[i].rows);
    ARRAY_FREE(macros->list);
    circuit_destroy(macros->outside);
}

void macros_add_memories(Frames *frames)
{
    const Macros *macros = &frames->macros;
    for (size_t i = 0; i < macros->list.count; i++) {
        const Macro *macro = &macros->list.items[i];
        const uint32_t depth = bank_rows(&macro->bank);
        bool *bits = memory_zeroed(depth, BANK_WIDTH);
        for (uint32_t bit = 0; bit < depth * BANK_WIDTH; bit++)
            bits[bit] = macro->rows[bit / BANK_WIDTH] >> bit % BANK_WIDTH & 1;
        memories_add(&frames->logic, &(LogicMemory){.width = BANK_WIDTH,
                                                    .depth = depth,
                                                    .address_bits = macro->bank.address_bits,
                                                    .initial = bits,
                                                    .is_macro = true});
        free(bits);
    }
}

static Literal value_of_slot(const Macro *macro, const Frames *frames, size_t pin, uint32_t slot)
{
    return frames_head(frames, macro->first_pinned + pin,
                       macro->bank.start + macro->pins.items[pin].time + slot * BANK_SLOT_SPACING);
}

// Whether a slot has an electron at all the pins with this role.
static Literal all_pins(const Macro *macro, Frames *frames, BankPinRole role, uint32_t slot)
{
    Literal all = LITERAL_TRUE;
    for (size_t pin = 0; pin < macro->pins.count; pin++)
        if (macro->pins.items[pin].role == role)
            all = logic_and(&frames->logic, all, value_of_slot(macro, frames, pin, slot));
    return all;
}

// The first slot's. The guards see to it that the others agree.
static Literals address_at(const Macro *macro, const Frames *frames, BankPinRole role)
{
    Literals address = {0};
    for (size_t pin = 0; pin < macro->pins.count; pin++)
        if (macro->pins.items[pin].role == role)
            ARRAY_PUSH(address, value_of_slot(macro, frames, pin, 0));
    return address;
}

static Literal read_slot(const Macro *macro, uint32_t memory, Frames *frames, uint32_t slot)
{
    Literals address = address_at(macro, frames, PIN_READ_ADDRESS);
    const Literal word = memories_read(&frames->logic, memory, address.items);
    ARRAY_FREE(address);
    return logic_and(&frames->logic, word_bit(word, slot),
                     all_pins(macro, frames, PIN_READ_ENABLE, slot));
}

// Fails if a pin has no slot at that phase.
static bool find_slot(const Macro *macro, size_t pin, uint64_t phase, uint32_t *slot)
{
    const uint64_t since = phase - macro->bank.start - macro->pins.items[pin].time;
    *slot = (uint32_t)(since / BANK_SLOT_SPACING);
    return since <= BANK_WORD_SPAN && since % BANK_SLOT_SPACING == 0;
}

void macros_answer(Frames *frames, Random *random)
{
    const Macros *macros = &frames->macros;
    for (uint32_t i = 0; i < macros->list.count; i++) {
        const Macro *macro = &macros->list.items[i];
        const size_t output = macro->pins.count - 1;
        uint32_t slot;
        if (find_slot(macro, output, (uint64_t)frames->symbolic.now % frames->period, &slot))
            symbolic_pulse(&frames->symbolic, macro->first_pinned + output,
                           random ? (Literal)(random_next(random) % 2)
                                  : read_slot(macro, i, frames, slot));
    }
}

static void add_guard(Frames *frames, Literal is_broken)
{
    if (is_broken != LITERAL_FALSE)
        ARRAY_PUSH(frames->guards, is_broken);
}

static void guard_pin(const Macro *macro, Frames *frames, size_t pin)
{
    const BankPinRole role = macro->pins.items[pin].role;
    const uint32_t junction = frames->symbolic.network.pinned_junctions[macro->first_pinned + pin];
    uint32_t slot;
    for (const LiveEvent *event = frames_event(frames, frames->first_events[junction]); event;
         event = frames_event(frames, event->next))
        if (role == PIN_READ_DATA || !find_slot(macro, pin, event->phase, &slot))
            add_guard(frames, event->value);
    if (role == PIN_READ_ADDRESS || role == PIN_WRITE_ADDRESS)
        for (slot = 1; slot < BANK_WIDTH; slot++)
            add_guard(frames, logic_xor(&frames->logic, value_of_slot(macro, frames, pin, 0),
                                        value_of_slot(macro, frames, pin, slot)));
}

void macros_connect(Frames *frames)
{
    const Macros *macros = &frames->macros;
    for (uint32_t i = 0; i < macros->list.count; i++) {
        const Macro *macro = &macros->list.items[i];
        for (size_t pin = 0; pin < macro->pins.count; pin++)
            guard_pin(macro, frames, pin);
        if (!macro->bank.is_writable)
            continue;
        MemoryWrite write = {address_at(macro, frames, PIN_WRITE_ADDRESS)};
        for (uint32_t slot = 0; slot < BANK_WIDTH; slot++) {
            ARRAY_PUSH(write.data, all_pins(macro, frames, PIN_WRITE_DATA, slot));
            const Literal is_masked_in = all_pins(macro, frames, PIN_WRITE_MASK, slot);
            ARRAY_PUSH(write.enables, logic_and(&frames->logic, is_masked_in,
                                                all_pins(macro, frames, PIN_WRITE_ENABLE, slot)));
        }
        memories_write(&frames->logic, i, write);
    }
}
