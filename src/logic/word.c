#include "logic/word.h"

Word word_constant(uint64_t value)
{
    Word word;
    for (size_t i = 0; i < WORD_BITS; i++)
        word.bits[i] = value >> i & 1;
    return word;
}

Literal word_is_nonzero(Logic *logic, const Word *a)
{
    Literal any = LITERAL_FALSE;
    for (size_t i = 0; i < WORD_BITS; i++)
        any = logic_or(logic, any, a->bits[i]);
    return any;
}

Word word_bitwise(Logic *logic, uint32_t table, const Word *a, const Word *b)
{
    Word result;
    for (size_t i = 0; i < WORD_BITS; i++)
        result.bits[i] = logic_function(logic, table, a->bits[i], b->bits[i]);
    return result;
}

Word word_choose(Logic *logic, Literal select, const Word *if_true, const Word *if_false)
{
    Word result;
    for (size_t i = 0; i < WORD_BITS; i++)
        result.bits[i] = logic_choose(logic, select, if_true->bits[i], if_false->bits[i]);
    return result;
}

// A ripple adder of a + b, or of a + ~b + 1. Returns the carry out.
static Literal add(Logic *logic, const Word *a, const Word *b, bool subtracts, Word *sum)
{
    Literal carry = subtracts;
    for (size_t i = 0; i < WORD_BITS; i++) {
        const Literal first = a->bits[i], second = b->bits[i] ^ subtracts;
        const Literal half = logic_xor(logic, first, second),
                      both = logic_and(logic, first, second);
        sum->bits[i] = logic_xor(logic, half, carry);
        carry = logic_or(logic, both, logic_and(logic, half, carry));
    }
    return carry;
}

Literal word_is_less(Logic *logic, const Word *a, const Word *b)
{
    Word difference;
    return literal_not(add(logic, a, b, true, &difference));
}

Word word_add(Logic *logic, const Word *a, const Word *b)
{
    Word sum;
    add(logic, a, b, false, &sum);
    return sum;
}

Word word_subtract(Logic *logic, const Word *a, const Word *b)
{
    Word difference;
    add(logic, a, b, true, &difference);
    return difference;
}

static Word shifted(const Word *a, size_t distance, bool leftwards)
{
    Word result = {{0}};
    for (size_t i = distance; i < WORD_BITS; i++)
        result.bits[leftwards ? i : i - distance] = a->bits[leftwards ? i - distance : i];
    return result;
}

Word word_multiply(Logic *logic, const Word *a, const Word *b)
{
    const Word zero = {{0}};
    Word product = zero;
    for (size_t i = 0; i < WORD_BITS; i++) {
        Word term = shifted(a, i, true);
        term = word_choose(logic, b->bits[i], &term, &zero);
        product = word_add(logic, &product, &term);
    }
    return product;
}

// Long division, from the highest bit that can be set.
Word word_divide(Logic *logic, const Word *a, const Word *b, Word *remainder)
{
    Word quotient = {{0}};
    *remainder = quotient;
    size_t width = WORD_BITS;
    while (width && a->bits[width - 1] == LITERAL_FALSE)
        width--;
    for (size_t i = width; i--;) {
        Word rest = shifted(remainder, 1, true), difference;
        rest.bits[0] = a->bits[i];
        quotient.bits[i] = add(logic, &rest, b, true, &difference);
        *remainder = word_choose(logic, quotient.bits[i], &difference, &rest);
        for (size_t k = width - i; k < WORD_BITS; k++)
            remainder->bits[k] = LITERAL_FALSE;
    }
    return quotient;
}

Word word_shift(Logic *logic, const Word *a, const Word *distance, bool leftwards)
{
    Word result = *a;
    for (size_t i = 0; i < WORD_BITS; i++) {
        const Word moved = shifted(&result, (size_t)1 << MIN(i, 6), leftwards);
        result = word_choose(logic, distance->bits[i], &moved, &result);
    }
    return result;
}
