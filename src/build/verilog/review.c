#include "build/verilog/review.h"

#include "build/verilog/preamble.h"
#include "build/verilog/yosys.h"

typedef ARRAY(const SyntaxNode *) SyntaxNodes;

static bool is_assignment(const SyntaxNode *node)
{
    return (syntax_is(node, "AST_ASSIGN_EQ") || syntax_is(node, "AST_ASSIGN_LE")) && node->size > 1;
}

static bool is_target(const SyntaxNode *target, Span name)
{
    // Concatenations nest, but a name below another is an index, and is only read.
    for (const SyntaxNode *node = target; node < target + target->size;) {
        if (span_equals(node->name, name))
            return true;
        node += syntax_is(node, "AST_CONCAT") ? 1 : node->size;
    }
    return false;
}

static bool assigns(const SyntaxNode *block, Span name)
{
    SYNTAX_FOR_ALL (node, block)
        if (is_assignment(node) && is_target(node + 1, name))
            return true;
    return false;
}

// A register or a memory that only `initial` sets is a constant.
static bool can_change(const SyntaxNode *module, Span name)
{
    const SyntaxNode *signal = syntax_find(module, "AST_WIRE", name);
    if (!signal)
        signal = syntax_find(module, "AST_MEMORY", name);
    if (!signal)
        return false;
    if (!span_contains(signal->detail, " reg") || span_contains(signal->detail, " input"))
        return true;
    SYNTAX_FOR_ALL (node, module)
        if ((syntax_is(node, "AST_ALWAYS") || syntax_is(node, "AST_TASK")) && assigns(node, name))
            return true;
    return false;
}

static bool is_listed(const SyntaxNode *always, Span name)
{
    SYNTAX_FOR_CHILDREN (edge, always)
        if (syntax_is(edge, "AST_EDGE") && syntax_find(edge, "AST_IDENTIFIER", name))
            return true;
    return false;
}

static bool has_list_of_levels(const SyntaxNode *always)
{
    SYNTAX_FOR_CHILDREN (child, always)
        if (syntax_is(child, "AST_EDGE"))
            return true;
    return false;
}

// A simulator wakes a block only for what it lists, but synthesis ignores the list.
static bool check_sensitivity(const SyntaxNode *module, const SyntaxNode *always, Error *error)
{
    for (const SyntaxNode *node = always + 1; node < always + always->size;) {
        const Span name = node->name;
        if (syntax_is(node, "AST_IDENTIFIER") && !is_listed(always, name) &&
            !assigns(always, name) && can_change(module, name))
            return fail_input(error,
                              "%sthis block reads '%.*s' but does not wait for it, so a simulator "
                              "would hold values that the circuit would not; write 'always @*' for "
                              "logic, or 'posedge' for a register",
                              module_place(always->place).text, SHOW(name));
        const bool only_prints = syntax_is(node, "AST_TCALL") && span_starts(name, "$");
        node += only_prints ? node->size : 1;
    }
    return true;
}

static bool note_early_assignments(const SyntaxNode *module, const SyntaxNode *call, Names *places,
                                   Error *error)
{
    const SyntaxNode *memory = call->size > 1 ? call + 1 + call[1].size : call + 1;
    if (memory >= call + call->size)
        return true;
    bool noted = true;
    for (const SyntaxNode *node = module; node < call && noted; node++) {
        if (!is_assignment(node) || !is_target(node + 1, memory->name))
            continue;
        char *place = span_copy(node->place);
        noted = names_find(places, place) != NAME_MISSING || names_add(places, place, error);
        free(place);
    }
    return noted;
}

static bool review_module(const SyntaxNode *module, Review *review, Error *error)
{
    SYNTAX_FOR_ALL (node, module) {
        if (syntax_is(node, "AST_ALWAYS") && has_list_of_levels(node) &&
            !check_sensitivity(module, node, error))
            return false;
        if (syntax_is(node, "AST_TCALL") && span_starts(node->name, "$readmem") &&
            !note_early_assignments(module, node, &review->early_assignments, error))
            return false;
    }
    return true;
}

// The top and all below it, each once.
static SyntaxNodes list_modules(const Syntax *syntax, const SyntaxNode *top)
{
    SyntaxNodes modules = {0};
    ARRAY_PUSH(modules, top);
    for (size_t next = 0; next < modules.count; next++) {
        const SyntaxNode *parent = modules.items[next];
        SYNTAX_FOR_ALL (node, parent) {
            const SyntaxNode *used =
                syntax_is(node, "AST_CELLTYPE") ? syntax_find_module(syntax, node->name) : NULL;
            for (size_t i = 0; i < modules.count && used; i++)
                used = modules.items[i] == used ? NULL : used;
            if (used)
                ARRAY_PUSH(modules, used);
        }
    }
    return modules;
}

static void warn_of_assertions(const SyntaxNodes *modules, Strings *warnings)
{
    const SyntaxNode *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < modules->count; i++)
        SYNTAX_FOR_ALL (node, modules->items[i])
            if (syntax_is(node, "AST_ASSERT") && !count++)
                first = node;
    if (first)
        strings_add(warnings, "%s%s left out, since a circuit cannot report a failure",
                    module_place(first->place).text,
                    count > 1 ? "this assert and the others are" : "this assert is");
}

// Yosys prints the empty string as a number of at most one byte.
static bool holds_text(const SyntaxNode *parameter)
{
    SYNTAX_FOR_ALL (node, parameter)
        if (syntax_is(node, "AST_CONSTANT") &&
            (span_starts(node->detail, " str=") || span_contains(node->detail, "'00000000'(8)") ||
             !span_contains(node->detail, "bits=")))
            return true;
    return false;
}

// Verilog would take the characters of a mistyped number for its digits in base 256.
static bool check_parameter(const SyntaxNode *top, const char *setting, Error *error)
{
    Span value = span_of(setting), text;
    const Span name = span_take_until(&value, "=");
    const SyntaxNode *parameter = syntax_find(top, "AST_PARAMETER", name);
    if (!parameter)
        return fail_input(error, "--param: the top module has no parameter '%.*s'", SHOW(name));
    if (preamble_is_text(value, &text) && text.size == value.size && !holds_text(parameter))
        return fail_input(error,
                          "--param: '%.*s' is not a number; if it is meant as text, write "
                          "'%.*s=\"%.*s\"'",
                          SHOW(value), SHOW(name), SHOW(value));
    return true;
}

static bool review_from_top(const Syntax *syntax, const Strings *parameters, Review *review,
                            Strings *warnings, Error *error)
{
    const SyntaxNode *top = syntax_find_module(syntax, span_of(review->top));
    SyntaxNodes modules = list_modules(syntax, top);
    bool is_sound = true;
    for (size_t i = 0; i < parameters->count && is_sound; i++)
        is_sound = check_parameter(top, parameters->items[i], error);
    for (size_t i = 0; i < modules.count && is_sound; i++)
        is_sound = review_module(modules.items[i], review, error);
    warn_of_assertions(&modules, warnings);
    ARRAY_FREE(modules);
    return is_sound;
}

static bool find_top(const Syntax *syntax, const char *wanted, Review *review, Error *error)
{
    json_t *outline = syntax_outline(syntax);
    const char *top = module_find_top(outline, wanted, error);
    review->top = top ? span_copy(span_of(top)) : NULL;
    json_decref(outline);
    return review->top;
}

bool review_design(const VerilogSources *sources, const Preprocessed *design, Review *review,
                   Strings *warnings, Error *error)
{
    *review = (Review){0};
    Syntax syntax = {0};
    char *reader = memory_format("%s -dump_ast1 -no_dump_ptr", preprocessed_reader(design));
    const bool is_sound =
        yosys_run_on_text((YosysRun){reader, .log = &syntax.log}, span_of(design->text), error) &&
        syntax_parse(&syntax, error) && find_top(&syntax, sources->top, review, error) &&
        review_from_top(&syntax, &sources->parameters, review, warnings, error);
    free(reader);
    syntax_free(&syntax);
    return is_sound;
}

void review_free(Review *review)
{
    free(review->top);
    names_free(&review->early_assignments);
}
