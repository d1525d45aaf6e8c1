#include "formats/memory_text.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"

static void write_bank(const Bank *bank, FILE *stream)
{
    fprintf(stream, "bank %s %u %d,%d,%d@%u ", bank->is_writable ? "ram" : "rom", bank_rows(bank),
            XYZ(bank->origin), bank->start);
    for (int32_t own = 0; own < AXES; own++)
        for (int32_t axis = 0; axis < AXES; axis++)
            if (bank->axes[own].on[axis])
                fprintf(stream, "%c%c", bank->axes[own].on[axis] > 0 ? '+' : '-', 'x' + axis);
    fputc('\n', stream);
}

static void write_memory(const MemoryRecord *memory, FILE *stream)
{
    const WordPacking *packing = &memory->packing;
    fputs("memory ", stream);
    text_write_word(stream, memory->name);
    fprintf(stream, " %ux%u %d %s", packing->depth, packing->width, packing->first,
            storage_names[memory->storage]);
    if (memory->storage == STORAGE_BANKS)
        fprintf(stream, " %u", 1U << packing->column_bits);
    for (size_t i = 0; i < memory->banks.count; i++)
        fprintf(stream, "%c%u", i ? ',' : ' ', memory->banks.items[i]);
    for (size_t i = 0; i < memory->bits.count; i++) {
        const StoredBit *bit = &memory->bits.items[i];
        if (bit->has_register)
            fprintf(stream, " %s%d,%d,%d~%d,%d,%d", bit->is_inverted ? "!" : "", XYZ(bit->head),
                    XYZ(bit->tail));
        else
            fprintf(stream, " %d", bit->is_inverted);
    }
    fputc('\n', stream);
}

void memory_text_write(const DebugInfo *debug, FILE *stream)
{
    for (size_t i = 0; i < debug->banks.count; i++)
        write_bank(&debug->banks.items[i], stream);
    for (size_t i = 0; i < debug->memories.count; i++)
        write_memory(&debug->memories.items[i], stream);
}

static bool parse_rows(const char *text, Bank *bank, Error *error)
{
    uint64_t rows;
    if (parse_digits(span_of(text), 10, &rows))
        for (bank->address_bits = BANK_LEAST_ADDRESS_BITS;
             bank->address_bits <= BANK_MOST_ADDRESS_BITS; bank->address_bits++)
            if (bank_rows(bank) == rows)
                return true;
    return fail_input(error, "the rows of a bank are a power of two from %d to %d, not '%s'",
                      1 << BANK_LEAST_ADDRESS_BITS, 1 << BANK_MOST_ADDRESS_BITS, text);
}

static bool parse_place(const char *text, Bank *bank, Error *error)
{
    Span rest = span_of(text);
    uint64_t start;
    if (!parse_position(span_take_until(&rest, "@"), &bank->origin, error) ||
        !parse_digits(rest, 10, &start) || start > UINT32_MAX)
        return fail_input(error, "'%s' is not a cell and a generation such as 4,0,1@35", text);
    bank->start = (uint32_t)start;
    return limits_check_position(bank->origin, error);
}

static bool parse_axes(const char *text, Bank *bank, Error *error)
{
    Span rest = span_of(text);
    bool is_taken[AXES] = {0};
    int32_t found = 0;
    for (; found < AXES && rest.size >= 2; found++, rest = span_from(rest, 2)) {
        const char sign = rest.at[0];
        const int32_t axis = rest.at[1] - 'x';
        if ((sign != '+' && sign != '-') || axis < 0 || axis >= AXES || is_taken[axis])
            break;
        is_taken[axis] = true;
        bank->axes[found].on[axis] = sign == '+' ? 1 : -1;
    }
    if (found < AXES || rest.size)
        return fail_input(error, "'%s' is not three different axes such as +x+y+z or -y+x+z", text);
    return true;
}

bool memory_text_read_bank(DebugInfo *debug, const Strings *words, Error *error)
{
    Bank bank = {.is_writable = words->count && strcmp(words->items[0], "ram") == 0};
    if (words->count != 4 || (!bank.is_writable && strcmp(words->items[0], "rom") != 0))
        return fail_input(error, "a bank is written as in 'bank ram 256 4,0,1@35 +x+y+z'");
    if (debug->banks.count == LIMIT_BANKS)
        return fail_input(error, "over the limit of %d banks", LIMIT_BANKS);
    return parse_rows(words->items[1], &bank, error) &&
           parse_place(words->items[2], &bank, error) &&
           parse_axes(words->items[3], &bank, error) && ARRAY_TRY_PUSH(debug->banks, error, bank);
}

static bool parse_shape(const char *size, const char *first, WordPacking *packing, Error *error)
{
    Span rest = span_of(size);
    uint64_t depth, width;
    if (!parse_digits(span_take_until(&rest, "x"), 10, &depth) || !parse_digits(rest, 10, &width) ||
        !depth || !width || depth > LIMIT_MEMORY_BITS / width)
        return fail_input(error,
                          "'%s' is not words by bits, such as 256x8, with up to %d bits in all",
                          size, LIMIT_MEMORY_BITS);
    *packing = (WordPacking){(uint32_t)width, (uint32_t)depth};
    return parse_int32(span_of(first), &packing->first) ||
           fail_input(error, "'%s' is not the address of a first word", first);
}

static bool parse_columns(const char *text, WordPacking *packing, Error *error)
{
    uint64_t columns;
    if (parse_digits(span_of(text), 10, &columns))
        for (; packing_is_valid(packing); packing->column_bits++)
            if (columns == UINT64_C(1) << packing->column_bits)
                return true;
    return fail_input(error, "a row cannot have '%s' of these words", text);
}

static bool parse_banks(const DebugInfo *debug, const char *text, MemoryRecord *memory,
                        Error *error)
{
    const WordPacking *packing = &memory->packing;
    Span rest = span_of(text);
    do {
        const Span word = span_take_until(&rest, ",");
        uint64_t number;
        if (!parse_digits(word, 10, &number) || number >= debug->banks.count)
            return fail_input(error, "'%.*s' is not the number of a bank above, from 0",
                              SHOW(word));
        if (debug->banks.items[number].address_bits != packing_row_bits(packing))
            return fail_input(error, "bank %.*s lacks the %u rows that the memory needs",
                              SHOW(word), 1U << packing_row_bits(packing));
        if (!ARRAY_TRY_PUSH(memory->banks, error, (uint32_t)number))
            return false;
    } while (rest.size);
    if (memory->banks.count % packing_banks(packing) || memory->banks.count > debug->banks.count)
        return fail_input(error, "each copy of the memory needs %u bank%s of its own",
                          packing_banks(packing), text_plural(packing_banks(packing)));
    return true;
}

static bool parse_bit(const char *text, StoredBit *bit, Error *error)
{
    Span rest = span_of(text);
    bit->has_register = !span_is(rest, "0") && !span_is(rest, "1");
    bit->is_inverted = span_is(rest, "1") || span_take_prefix(&rest, "!");
    if (bit->has_register &&
        !(parse_position(span_take_until(&rest, "~"), &bit->head, error) &&
          parse_position(rest, &bit->tail, error) && vec3_distance(bit->head, bit->tail) == 1))
        return fail_input(error, "'%s' is not a bit such as 4,0,1~3,0,1, !4,0,1~3,0,1, 0 or 1",
                          text);
    return true;
}

static bool parse_bits(char *const *words, size_t count, MemoryRecord *memory, Error *error)
{
    const WordPacking *packing = &memory->packing;
    const size_t wanted[STORAGES] = {[STORAGE_REGISTERS] = (size_t)packing->depth * packing->width,
                                     [STORAGE_BANKS] = count ? packing_held_bits(packing) : 0};
    if (count != wanted[memory->storage])
        return fail_input(error, "it needs %zu bits, and the line gives %zu",
                          wanted[memory->storage], count);
    for (size_t i = 0; i < count; i++) {
        StoredBit bit = {0};
        if (!parse_bit(words[i], &bit, error) || !ARRAY_TRY_PUSH(memory->bits, error, bit))
            return false;
    }
    return true;
}

static bool check_name(const DebugInfo *debug, const char *name, Error *error)
{
    if (!text_check_name("name", name, error))
        return false;
    if (debug->memories.count == LIMIT_MEMORIES)
        return fail_input(error, "over the limit of %d memories", LIMIT_MEMORIES);
    for (size_t i = 0; i < debug->memories.count; i++)
        if (strcmp(debug->memories.items[i].name, name) == 0)
            return fail_input(error, "memory '%s' is given twice", name);
    return true;
}

bool memory_text_read_memory(DebugInfo *debug, const Strings *words, Error *error)
{
    char *const *word = words->items;
    MemoryRecord memory = {0};
    while (words->count > 3 && memory.storage < STORAGES &&
           strcmp(word[3], storage_names[memory.storage]) != 0)
        memory.storage++;
    const bool is_banked = memory.storage == STORAGE_BANKS;
    const size_t first_bit = is_banked ? 6 : 4;
    if (words->count < first_bit || memory.storage == STORAGES)
        return fail_input(error,
                          "a memory is written 'memory NAME WORDSxBITS FIRST', and then 'gates', "
                          "'registers BIT...' or 'banks COLUMNS BANK,... [BIT...]'");
    if (!check_name(debug, word[0], error))
        return false;
    memory.name = text_copy(word[0]);
    if (parse_shape(word[1], word[2], &memory.packing, error) &&
        (!is_banked || (parse_columns(word[4], &memory.packing, error) &&
                        parse_banks(debug, word[5], &memory, error))) &&
        parse_bits(word + first_bit, words->count - first_bit, &memory, error) &&
        ARRAY_TRY_PUSH(debug->memories, error, memory))
        return true;
    memory_record_free(&memory);
    return fail_within(error, "memory '%s': ", word[0]);
}
