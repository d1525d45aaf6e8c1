#include "circuit/contents.h"

#include <inttypes.h>

#define USE_BANKS "declare it with (* %s_style = \"block\" *), and build the circuit again"

static bool ends_with_name(const char *path, const char *name)
{
    const size_t whole = strlen(path), end = strlen(name);
    return whole > end && path[whole - end - 1] == '.' && strcmp(path + whole - end, name) == 0;
}

static void explain_unknown(const DebugInfo *debug, const char *name, Error *error)
{
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < debug->memories.count; i++)
        suggestion_consider(&suggestion, debug->memories.items[i].name);
    const char *advice = debug->memories.count ? "; 'wwsim info' lists the memories"
                                               : "; the circuit records no memories";
    char *words = memory_format("%s[*]", name);
    for (size_t i = 0; i < debug->signals.count; i++)
        if (text_matches(words, debug->signals.items[i].name))
            advice = "; Yosys has made separate registers of it, as it does of an array with an "
                     "asynchronous reset, or with only constant indices";
    free(words);
    error_set(error, ERROR_INPUT, "there is no memory '%s'%s", name,
              *suggestion.hint ? suggestion.hint : advice);
}

const MemoryRecord *contents_find(const Circuit *circuit, const char *name, Error *error)
{
    const DebugInfo *debug = &circuit->debug;
    const MemoryRecord *found = NULL, *other = NULL;
    for (size_t i = 0; i < debug->memories.count; i++) {
        const MemoryRecord *memory = &debug->memories.items[i];
        if (strcmp(memory->name, name) == 0)
            return memory;
        if (ends_with_name(memory->name, name))
            *(found ? &other : &found) = memory;
    }
    if (other)
        error_set(error, ERROR_INPUT, "'%s' may be the memory '%s' or '%s'; give its whole name",
                  name, found->name, other->name);
    else if (!found)
        explain_unknown(debug, name, error);
    return other ? NULL : found;
}

static bool is_intact(const Circuit *circuit, const MemoryRecord *memory)
{
    for (size_t i = 0; i < memory->banks.count; i++)
        if (!bank_is_intact(&circuit->debug.banks.items[memory->banks.items[i]], circuit))
            return false;
    for (size_t i = 0; i < memory->bits.count; i++) {
        const StoredBit *bit = &memory->bits.items[i];
        if (bit->has_register && (circuit_get(circuit, bit->head) == CELL_EMPTY ||
                                  circuit_get(circuit, bit->tail) == CELL_EMPTY))
            return false;
    }
    return circuit->timing.of[TIMING_CYCLE];
}

bool contents_check(const Circuit *circuit, const MemoryRecord *memory, Error *error)
{
    if (memory->storage == STORAGE_GATES)
        return fail_input(
            error,
            "the ROM '%s' is so small that it has become gates, which hold no words; " USE_BANKS,
            memory->name, "rom");
    return is_intact(circuit, memory) ||
           fail_input(error, "the wire or the timing of the memory '%s' is not as it was built",
                      memory->name);
}

static bool fail_disturbed(const MemoryRecord *memory, Error *error)
{
    return fail_input(error,
                      "the memory '%s' holds electrons that are out of step, as a pulse off the "
                      "clock may leave",
                      memory->name);
}

static bool read_stored(const Circuit *circuit, const MemoryRecord *memory, bool *values)
{
    for (size_t i = 0; i < memory->bits.count; i++) {
        const StoredBit *bit = &memory->bits.items[i];
        const Cell head = bit->has_register ? circuit_get(circuit, bit->head) : CELL_CONDUCTOR;
        const Cell tail = bit->has_register ? circuit_get(circuit, bit->tail) : CELL_CONDUCTOR;
        if (head == CELL_TAIL || tail != (head == CELL_HEAD ? CELL_TAIL : CELL_CONDUCTOR))
            return false;
        values[i] = (head == CELL_HEAD) != bit->is_inverted;
    }
    return true;
}

static void write_stored(Circuit *circuit, const StoredBit *bit, bool value)
{
    if (!bit->has_register)
        return;
    circuit_set(circuit, bit->head, value != bit->is_inverted ? CELL_HEAD : CELL_CONDUCTOR);
    circuit_set(circuit, bit->tail, value != bit->is_inverted ? CELL_TAIL : CELL_CONDUCTOR);
}

static bool get_bit(const MemoryRecord *memory, const uint8_t *bytes, size_t word, uint32_t bit)
{
    return bytes[word * contents_word_size(memory) + bit / 8] >> bit % 8 & 1;
}

// The rows of one copy of a memory, bank after bank.
static uint32_t *allocate_rows(const WordPacking *packing, Error *error)
{
    return memory_try((size_t)packing_banks(packing) << packing_row_bits(packing), sizeof(uint32_t),
                      error);
}

static size_t row_number(const WordPacking *packing, BankBit at)
{
    return ((size_t)at.bank << packing_row_bits(packing)) + at.row;
}

static void put_in_rows(const WordPacking *packing, uint32_t *rows, uint32_t entry, uint32_t bit,
                        bool value)
{
    const BankBit at = packing_locate(packing, entry, bit);
    uint32_t *row = &rows[row_number(packing, at)];
    *row = (*row & ~(UINT32_C(1) << at.place)) | (uint32_t)value << at.place;
}

static void finish_held_write(const WordPacking *packing, const bool *held, uint32_t *rows)
{
    const bool *data = held + packing_entry_bits(packing), *enables = data + packing->width;
    uint32_t entry = 0;
    for (uint32_t i = 0; i < packing_entry_bits(packing); i++)
        entry |= (uint32_t)held[i] << i;
    for (uint32_t bit = 0; bit < packing->width; bit++)
        if (enables[bit])
            put_in_rows(packing, rows, entry, bit, data[bit]);
}

// All copies take the same writes, so the first speaks for them.
static bool read_rows(const Circuit *circuit, const MemoryRecord *memory, const bool *held,
                      uint32_t *rows)
{
    const WordPacking *packing = &memory->packing;
    for (uint32_t i = 0; i < packing_banks(packing); i++)
        if (!bank_read(&circuit->debug.banks.items[memory->banks.items[i]], circuit,
                       rows + row_number(packing, (BankBit){i})))
            return false;
    if (memory->bits.count)
        finish_held_write(packing, held, rows);
    return true;
}

// `rows` is NULL for a memory of registers.
static void gather_words(const MemoryRecord *memory, const bool *stored, const uint32_t *rows,
                         uint8_t *bytes)
{
    const WordPacking *packing = &memory->packing;
    memset(bytes, 0, contents_size(memory));
    for (uint32_t word = 0; word < packing->depth; word++) {
        for (uint32_t bit = 0; bit < packing->width; bit++) {
            const BankBit at = packing_locate(packing, packing_entry(packing, word), bit);
            const bool value = rows ? rows[row_number(packing, at)] >> at.place & 1
                                    : stored[(size_t)word * packing->width + bit];
            bytes[word * contents_word_size(memory) + bit / 8] |= (uint8_t)(value << bit % 8);
        }
    }
}

static bool check_now(const Circuit *circuit, const MemoryRecord *memory, Error *error)
{
    if (!contents_check(circuit, memory, error))
        return false;
    const uint64_t wait = contents_wait(circuit);
    return !wait || fail_input(error,
                               "the memory '%s' can be set only at the start of a cycle; step on "
                               "by %" PRIu64 " to generation %" PRIu64 " first",
                               memory->name, wait, circuit->generation + wait);
}

bool contents_read(const Circuit *circuit, const MemoryRecord *memory, uint8_t *bytes, Error *error)
{
    if (!check_now(circuit, memory, error))
        return false;
    const bool is_banked = memory->storage == STORAGE_BANKS;
    bool *stored = memory_try(memory->bits.count + 1, sizeof *stored, error);
    uint32_t *rows = is_banked ? allocate_rows(&memory->packing, error) : NULL;
    bool read = stored && (rows || !is_banked);
    if (read && !(read_stored(circuit, memory, stored) &&
                  (!rows || read_rows(circuit, memory, stored, rows))))
        read = fail_disturbed(memory, error);
    if (read)
        gather_words(memory, stored, rows, bytes);
    free(rows);
    free(stored);
    return read;
}

static bool write_banks(Circuit *circuit, const MemoryRecord *memory, const uint8_t *bytes,
                        Error *error)
{
    const WordPacking *packing = &memory->packing;
    uint32_t *rows = allocate_rows(packing, error);
    if (!rows)
        return false;
    for (uint32_t word = 0; word < packing->depth; word++)
        for (uint32_t bit = 0; bit < packing->width; bit++)
            put_in_rows(packing, rows, packing_entry(packing, word), bit,
                        get_bit(memory, bytes, word, bit));
    for (uint32_t i = 0; i < memory->banks.count; i++)
        bank_write(&circuit->debug.banks.items[memory->banks.items[i]], circuit,
                   rows + row_number(packing, (BankBit){i % packing_banks(packing)}));
    free(rows);
    // A held write would undo a part of this, so its enables are cleared.
    for (size_t i = 0; i < MIN(memory->bits.count, packing->width); i++)
        write_stored(circuit, ARRAY_LAST(memory->bits) - i, false);
    return true;
}

static bool write_registers(Circuit *circuit, const MemoryRecord *memory, const uint8_t *bytes,
                            Error *error)
{
    const uint32_t width = memory->packing.width;
    for (size_t i = 0; i < memory->bits.count; i++) {
        const StoredBit *bit = &memory->bits.items[i];
        if (!bit->has_register &&
            get_bit(memory, bytes, i / width, (uint32_t)(i % width)) != bit->is_inverted)
            return fail_input(error,
                              "nothing writes bit %zu of %s[%" PRId64
                              "], so it has become a constant; " USE_BANKS,
                              i % width, memory->name, memory->packing.first + (int64_t)(i / width),
                              "ram");
    }
    for (size_t i = 0; i < memory->bits.count; i++)
        write_stored(circuit, &memory->bits.items[i],
                     get_bit(memory, bytes, i / width, (uint32_t)(i % width)));
    return true;
}

bool contents_write(Circuit *circuit, const MemoryRecord *memory, const uint8_t *bytes,
                    Error *error)
{
    return check_now(circuit, memory, error) &&
           (memory->storage == STORAGE_BANKS ? write_banks : write_registers)(circuit, memory,
                                                                              bytes, error);
}

bool contents_check_words(const MemoryRecord *memory, const uint8_t *bytes, size_t words,
                          Error *error)
{
    const uint32_t width = memory->packing.width;
    for (size_t word = 0; word < words && width % 8; word++)
        if (bytes[(word + 1) * contents_word_size(memory) - 1] >> width % 8)
            return fail_input(error, "word number %zu has more than the %u bit%s of '%s'", word,
                              width, text_plural(width), memory->name);
    return true;
}
