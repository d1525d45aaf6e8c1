// The expressions of `for all`: C's operators and precedence, on unsigned numbers of 64 bits.
#pragma once

#include "base/text.h"

typedef enum {
    TERM_NUMBER,
    TERM_INPUT,
    TERM_UNCHECKED, // x
    TERM_CHOICE,    // ?:
    TERM_LOGICAL_OR,
    TERM_LOGICAL_AND,
    TERM_OR,
    TERM_XOR,
    TERM_AND,
    TERM_EQUAL,
    TERM_UNEQUAL,
    TERM_LESS,
    TERM_AT_MOST,
    TERM_GREATER,
    TERM_AT_LEAST,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_REMAINDER,
    TERM_BIT, // a[3]
} TermKind;

// A node of an expression's tree. The unary operators are written with the binary ones.
typedef struct {
    TermKind kind;
    uint32_t operands[3]; // earlier terms
    uint64_t number;      // or which input
} Term;

typedef ARRAY(Term) Terms;

// An input, or one bit of it.
typedef struct {
    size_t input;
    uint32_t width;
    bool is_bit;
    uint32_t bit;
} Variable;

// The error is shown if the name is not `x` either.
typedef bool VariableFinder(const void *context, const char *name, Variable *variable,
                            Error *error);

// Takes one expression from the front of `rest`, up to a comma or the end, and appends its terms.
// The last of them is its root.
bool formula_parse(Span *rest, VariableFinder *find, const void *context, Terms *terms,
                   Error *error);

typedef struct {
    uint64_t (*input)(const void *context, size_t input);
    const void *context;
    bool unchecked, divides_by_zero; // what the evaluation met
} Evaluation;

uint64_t formula_evaluate(const Term *terms, size_t root, Evaluation *evaluation);
