// Numbers of any width, as words of 64 bits with the least significant first.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    WIDE_WORD_BITS = 64
};

static inline size_t wide_words(size_t bits)
{
    return (bits + WIDE_WORD_BITS - 1) / WIDE_WORD_BITS;
}

// How many digits the largest number of so many bits has, in base 10 or 16.
size_t wide_most_digits(size_t bits, uint32_t base);
// Writes the digits so that they end just before `end`, and returns the first. It leaves the number
// at 0.
char *wide_take_digits(uint64_t *words, size_t count, uint32_t base, char *end);
