#include "verify/script/formula_logic.h"

static Word truth(Literal literal)
{
    return (Word){{literal}};
}

static Word compare(Logic *logic, TermKind kind, const Word *a, const Word *b)
{
    if (kind == TERM_EQUAL || kind == TERM_UNEQUAL) {
        const Word difference = word_bitwise(logic, TABLE_XOR, a, b);
        return truth(word_is_nonzero(logic, &difference) ^ (kind == TERM_EQUAL));
    }
    const bool swaps = kind == TERM_GREATER || kind == TERM_AT_MOST;
    return truth(word_is_less(logic, swaps ? b : a, swaps ? a : b) ^
                 (kind == TERM_AT_MOST || kind == TERM_AT_LEAST));
}

static Word combine(TermKind kind, const Word *a, const Word *b, Literal reached,
                    FormulaLogic *formula)
{
    Logic *logic = formula->logic;
    switch (kind) {
    case TERM_OR:
        return word_bitwise(logic, TABLE_OR, a, b);
    case TERM_XOR:
        return word_bitwise(logic, TABLE_XOR, a, b);
    case TERM_AND:
        return word_bitwise(logic, TABLE_AND, a, b);
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT:
        return word_shift(logic, a, b, kind == TERM_SHIFT_LEFT);
    case TERM_BIT:
        return truth(word_shift(logic, a, b, false).bits[0]);
    case TERM_ADD:
        return word_add(logic, a, b);
    case TERM_SUBTRACT:
        return word_subtract(logic, a, b);
    case TERM_MULTIPLY:
        return word_multiply(logic, a, b);
    case TERM_DIVIDE:
    case TERM_REMAINDER: {
        const Literal by_zero = logic_and(logic, reached, literal_not(word_is_nonzero(logic, b)));
        formula->divides_by_zero = logic_or(logic, formula->divides_by_zero, by_zero);
        Word remainder;
        const Word quotient = word_divide(logic, a, b, &remainder);
        return kind == TERM_DIVIDE ? quotient : remainder;
    }
    default:
        return compare(logic, kind, a, b);
    }
}

// `reached` says when the term is evaluated at all, which ?:, && and || decide.
static Word convert(const Term *terms, size_t number, Literal reached, FormulaLogic *formula)
{
    Logic *logic = formula->logic;
    const Term *term = &terms[number];
    if (term->kind == TERM_INPUT)
        return formula->inputs[term->number];
    if (term->kind == TERM_UNCHECKED)
        formula->unchecked = logic_or(logic, formula->unchecked, reached);
    if (term->kind == TERM_NUMBER || term->kind == TERM_UNCHECKED)
        return word_constant(term->number);

    const Word first = convert(terms, term->operands[0], reached, formula);
    if (term->kind != TERM_CHOICE && term->kind != TERM_LOGICAL_AND &&
        term->kind != TERM_LOGICAL_OR) {
        const Word second = convert(terms, term->operands[1], reached, formula);
        return combine(term->kind, &first, &second, reached, formula);
    }
    const Literal holds = word_is_nonzero(logic, &first);
    const Literal goes_on = logic_and(logic, reached, holds ^ (term->kind == TERM_LOGICAL_OR));
    const Word second = convert(terms, term->operands[1], goes_on, formula);
    if (term->kind != TERM_CHOICE)
        return truth(logic_function(logic, term->kind == TERM_LOGICAL_OR ? TABLE_OR : TABLE_AND,
                                    holds, word_is_nonzero(logic, &second)));
    const Word third =
        convert(terms, term->operands[2], logic_and(logic, reached, literal_not(holds)), formula);
    return word_choose(logic, holds, &second, &third);
}

Word formula_to_logic(const Term *terms, size_t root, FormulaLogic *formula)
{
    return convert(terms, root, LITERAL_TRUE, formula);
}
