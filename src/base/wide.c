#include "base/wide.h"

size_t wide_most_digits(size_t bits, uint32_t base)
{
    const double digits_a_bit = base == 16 ? 0.25 : 0.30102999566398120;
    return (size_t)(((double)bits - (base == 16)) * digits_a_bit) + 1;
}

// Long division, half a word at a time. Returns the remainder.
static uint64_t divide(uint64_t *words, size_t count, uint32_t divisor)
{
    uint64_t rest = 0;
    while (count--) {
        const uint64_t high = rest << 32 | words[count] >> 32;
        const uint64_t low = high % divisor << 32 | (uint32_t)words[count];
        words[count] = high / divisor << 32 | low / divisor;
        rest = low % divisor;
    }
    return rest;
}

static char *write_word(uint64_t word, uint32_t base, size_t least_digits, char *end)
{
    for (size_t digits = 0; word || digits < least_digits; digits++) {
        *--end = "0123456789abcdef"[base == 16 ? word % 16 : word % 10];
        word = base == 16 ? word / 16 : word / 10;
    }
    return end;
}

char *wide_take_digits(uint64_t *words, size_t count, uint32_t base, char *end)
{
    enum {
        GROUP = 7, // digits that one division gives
        DECIMAL_GROUP = 10 * 1000 * 1000,
        HEX_GROUP = 1 << 4 * GROUP,
    };
    while (count > 1) {
        if (words[count - 1])
            end = write_word(divide(words, count, base == 16 ? HEX_GROUP : DECIMAL_GROUP), base,
                             GROUP, end);
        else
            count--;
    }
    end = write_word(words[0], base, 1, end);
    words[0] = 0;
    return end;
}
