#include "verify/script/formula.h"

#include "base/parse.h"

#include <ctype.h>
#include <inttypes.h>

// Both bound the depth of recursion.
enum {
    MOST_TERMS = 2000,
    MOST_NESTING = 100,
};

typedef struct {
    const char *symbol;
    TermKind kind;
    int32_t precedence;
} Operator;

// A symbol stands before those that it begins with.
static const Operator operators[] = {
    {"||", TERM_LOGICAL_OR, 1}, {"&&", TERM_LOGICAL_AND, 2}, {"|", TERM_OR, 3},
    {"^", TERM_XOR, 4},         {"&", TERM_AND, 5},          {"==", TERM_EQUAL, 6},
    {"!=", TERM_UNEQUAL, 6},    {"<<", TERM_SHIFT_LEFT, 8},  {">>", TERM_SHIFT_RIGHT, 8},
    {"<=", TERM_AT_MOST, 7},    {">=", TERM_AT_LEAST, 7},    {"<", TERM_LESS, 7},
    {">", TERM_GREATER, 7},     {"+", TERM_ADD, 9},          {"-", TERM_SUBTRACT, 9},
    {"*", TERM_MULTIPLY, 10},   {"/", TERM_DIVIDE, 10},      {"%", TERM_REMAINDER, 10},
};

// Each function that parses something leaves its root as the last term.
typedef struct {
    Span rest;
    VariableFinder *find;
    const void *context;
    Terms *terms;
    size_t first_term;
    int32_t nesting;
    Error *error;
} Parser;

static bool parse_choice(Parser *parser);

static uint32_t last_term(const Parser *parser)
{
    return (uint32_t)parser->terms->count - 1;
}

static bool add_term(Parser *parser, Term term)
{
    if (parser->terms->count - parser->first_term == MOST_TERMS)
        return fail_input(parser->error, "the expression is over the limit of %d terms",
                          MOST_TERMS);
    return ARRAY_TRY_PUSH(*parser->terms, parser->error, term);
}

// Applies `kind` to a number and the last term, in that order.
static bool apply_number(Parser *parser, TermKind kind, uint64_t number)
{
    const uint32_t operand = last_term(parser);
    return add_term(parser, (Term){TERM_NUMBER, .number = number}) &&
           add_term(parser, (Term){kind, {operand + 1, operand}});
}

static bool take(Parser *parser, const char *symbol)
{
    parser->rest = span_trim(parser->rest);
    return span_take_prefix(&parser->rest, symbol);
}

static bool fail_expecting(const Parser *parser, const char *what)
{
    if (!parser->rest.size)
        return fail_input(parser->error, "expected %s at the end of the line", what);
    return fail_input(parser->error, "expected %s before '%.*s'", what, SHOW(parser->rest));
}

static Span take_word(Parser *parser)
{
    Span word = {parser->rest.at, 0};
    for (; word.size < parser->rest.size; word.size++) {
        const uint8_t c = (uint8_t)word.at[word.size];
        if (isascii(c) && !isalnum(c) && c != '_' && c != '.')
            break;
    }
    parser->rest = span_from(parser->rest, word.size);
    return word;
}

// A bit beyond the input would always be 0, which is never what a fixed index means.
static bool check_index(const Parser *parser, Variable variable)
{
    Span after = span_trim(parser->rest);
    uint64_t index;
    if (!span_take_prefix(&after, "[") ||
        !parse_value(span_trim(span_take_until(&after, "]")), &index, &(Error){0}))
        return true;
    return index < variable.width ||
           fail_input(parser->error, "there is no bit %" PRIu64 " in an input of %u bit%s", index,
                      variable.width, text_plural(variable.width));
}

static bool add_variable(Parser *parser, Variable variable)
{
    if (!check_index(parser, variable))
        return false;
    if (!add_term(parser, (Term){TERM_INPUT, .number = variable.input}))
        return false;
    if (!variable.is_bit)
        return true;
    const uint32_t input = last_term(parser);
    return add_term(parser, (Term){TERM_NUMBER, .number = variable.bit}) &&
           add_term(parser, (Term){TERM_BIT, {input, input + 1}});
}

static bool find_variable(const Parser *parser, Span name, Variable *variable)
{
    char *text = span_copy(name);
    const bool found = parser->find(parser->context, text, variable, parser->error);
    free(text);
    return found;
}

static bool parse_name(Parser *parser, Span name)
{
    Variable variable;
    // The brackets of a[3] may be part of the name.
    Span after = parser->rest;
    if (span_take_prefix(&after, "[") && span_only(span_take_until(&after, "]"), "-0123456789") &&
        find_variable(parser, (Span){name.at, (size_t)(after.at - name.at)}, &variable)) {
        parser->rest = after;
        return add_variable(parser, variable);
    }
    if (find_variable(parser, name, &variable))
        return add_variable(parser, variable);
    return span_is_any_case(name, "x") && add_term(parser, (Term){TERM_UNCHECKED});
}

static bool parse_quoted_name(Parser *parser)
{
    const char *start = parser->rest.at - 1;
    do
        span_take_until(&parser->rest, "\"");
    while (span_take_prefix(&parser->rest, "\""));
    Strings words = {0};
    Variable variable;
    bool found =
        text_split((Span){start, (size_t)(parser->rest.at - start)}, &words, parser->error);
    if (found)
        found = find_variable(parser, span_of(words.count ? words.items[0] : ""), &variable);
    strings_free(&words);
    return found && add_variable(parser, variable);
}

static bool parse_enclosed(Parser *parser, const char *closing, const char *quoted)
{
    if (!parse_choice(parser))
        return false;
    return take(parser, closing) || fail_expecting(parser, quoted);
}

static bool parse_primary(Parser *parser)
{
    if (take(parser, "("))
        return parse_enclosed(parser, ")", "')'");
    if (take(parser, "\""))
        return parse_quoted_name(parser);
    const Span character = {parser->rest.at, text_character_size(parser->rest)};
    parser->rest = span_from(parser->rest, character.size);
    const Span word = character.size ? character : take_word(parser);
    if (!word.size)
        return fail_expecting(parser, "an input or a number");
    if (!character.size && !isdigit((uint8_t)word.at[0]))
        return parse_name(parser, word);
    Term number = {TERM_NUMBER};
    return parse_value(word, &number.number, parser->error) && add_term(parser, number);
}

static bool parse_indexed(Parser *parser)
{
    if (!parse_primary(parser))
        return false;
    while (take(parser, "[")) {
        const uint32_t whole = last_term(parser);
        if (!parse_enclosed(parser, "]", "']'"))
            return false;
        if (!add_term(parser, (Term){TERM_BIT, {whole, last_term(parser)}}))
            return false;
    }
    return true;
}

static bool parse_nested(Parser *parser, bool (*parse)(Parser *parser))
{
    if (parser->nesting == MOST_NESTING)
        return fail_input(parser->error, "the expression is nested more than %d deep",
                          MOST_NESTING);
    parser->nesting++;
    const bool parsed = parse(parser);
    parser->nesting--;
    return parsed;
}

static bool parse_unary(Parser *parser)
{
    static const struct {
        const char *symbol;
        TermKind kind;
        uint64_t number;
    } unary[] = {{"!", TERM_EQUAL, 0},
                 {"~", TERM_XOR, UINT64_MAX},
                 {"-", TERM_SUBTRACT, 0},
                 {"+", TERM_ADD, 0}};
    for (size_t i = 0; i < COUNT_OF(unary); i++)
        if (take(parser, unary[i].symbol))
            return parse_nested(parser, parse_unary) &&
                   apply_number(parser, unary[i].kind, unary[i].number);
    return parse_indexed(parser);
}

static const Operator *peek_operator(const Parser *parser)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (span_starts(span_trim(parser->rest), operators[i].symbol))
            return &operators[i];
    return NULL;
}

// Precedence climbing: it takes the operators that bind more tightly than `looser`.
static bool parse_binary(Parser *parser, int32_t looser)
{
    if (!parse_unary(parser))
        return false;
    for (const Operator *next; (next = peek_operator(parser)) && next->precedence > looser;) {
        const uint32_t left = last_term(parser);
        take(parser, next->symbol);
        if (!parse_binary(parser, next->precedence))
            return false;
        if (!add_term(parser, (Term){next->kind, {left, last_term(parser)}}))
            return false;
    }
    return true;
}

static bool parse_condition_and_branches(Parser *parser)
{
    if (!parse_binary(parser, 0))
        return false;
    if (!take(parser, "?"))
        return true;
    const uint32_t condition = last_term(parser);
    if (!parse_enclosed(parser, ":", "':'"))
        return false;
    const uint32_t if_true = last_term(parser);
    return parse_choice(parser) &&
           add_term(parser, (Term){TERM_CHOICE, {condition, if_true, last_term(parser)}});
}

static bool parse_choice(Parser *parser)
{
    return parse_nested(parser, parse_condition_and_branches);
}

bool formula_parse(Span *rest, VariableFinder *find, const void *context, Terms *terms,
                   Error *error)
{
    Parser parser = {*rest, find, context, terms, terms->count, .error = error};
    if (!parse_choice(&parser))
        return false;
    *rest = span_trim(parser.rest);
    return !rest->size || span_starts(*rest, ",") || fail_expecting(&parser, "an operator");
}

static uint64_t combine(TermKind kind, uint64_t a, uint64_t b, Evaluation *evaluation)
{
    switch (kind) {
    case TERM_OR:
        return a | b;
    case TERM_XOR:
        return a ^ b;
    case TERM_AND:
        return a & b;
    case TERM_EQUAL:
        return a == b;
    case TERM_UNEQUAL:
        return a != b;
    case TERM_LESS:
        return a < b;
    case TERM_AT_MOST:
        return a <= b;
    case TERM_GREATER:
        return a > b;
    case TERM_AT_LEAST:
        return a >= b;
    case TERM_SHIFT_LEFT:
        return b < 64 ? a << b : 0;
    case TERM_SHIFT_RIGHT:
        return b < 64 ? a >> b : 0;
    case TERM_BIT:
        return b < 64 ? a >> b & 1 : 0;
    case TERM_ADD:
        return a + b;
    case TERM_SUBTRACT:
        return a - b;
    case TERM_MULTIPLY:
        return a * b;
    default:
        evaluation->divides_by_zero |= b == 0;
        if (b == 0)
            return 0;
        return kind == TERM_DIVIDE ? a / b : a % b;
    }
}

uint64_t formula_evaluate(const Term *terms, size_t root, Evaluation *evaluation)
{
    const Term *term = &terms[root];
    if (term->kind == TERM_INPUT)
        return evaluation->input(evaluation->context, term->number);
    evaluation->unchecked |= term->kind == TERM_UNCHECKED;
    if (term->kind == TERM_NUMBER || term->kind == TERM_UNCHECKED)
        return term->number;
    const uint64_t first = formula_evaluate(terms, term->operands[0], evaluation);
    switch (term->kind) {
    case TERM_CHOICE:
        return formula_evaluate(terms, term->operands[first ? 1 : 2], evaluation);
    case TERM_LOGICAL_OR:
        return first || formula_evaluate(terms, term->operands[1], evaluation);
    case TERM_LOGICAL_AND:
        return first && formula_evaluate(terms, term->operands[1], evaluation);
    default:
        return combine(term->kind, first, formula_evaluate(terms, term->operands[1], evaluation),
                       evaluation);
    }
}
