// Arithmetic on unsigned numbers of 64 bits, as logic.
#pragma once

#include "logic/logic.h"

enum {
    WORD_BITS = 64
};

typedef struct {
    Literal bits[WORD_BITS]; // the least first
} Word;

Word word_constant(uint64_t value);
Literal word_is_nonzero(Logic *logic, const Word *a);
Literal word_is_less(Logic *logic, const Word *a, const Word *b);

// A function of two bits, as logic_function takes it, in each place.
Word word_bitwise(Logic *logic, uint32_t table, const Word *a, const Word *b);
Word word_choose(Logic *logic, Literal select, const Word *if_true, const Word *if_false);
Word word_add(Logic *logic, const Word *a, const Word *b);
Word word_subtract(Logic *logic, const Word *a, const Word *b);
Word word_multiply(Logic *logic, const Word *a, const Word *b);
// Returns the quotient.
Word word_divide(Logic *logic, const Word *a, const Word *b, Word *remainder);
Word word_shift(Logic *logic, const Word *a, const Word *distance, bool leftwards);
