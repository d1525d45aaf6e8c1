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

void memory_text_write(const DebugInfo *debug, FILE *stream)
{
    for (size_t i = 0; i < debug->banks.count; i++)
        write_bank(&debug->banks.items[i], stream);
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
