#include "synth/verilog/review.h"

#include "synth/verilog/preamble.h"
#include "synth/verilog/wording.h"
#include "synth/verilog/yosys.h"

enum {
    MOST_CALLS = 4 // in one another, that are looked into
};

// What only `initial` sets is a constant, and so is a wire that is assigned a number.
static bool can_change(const SyntaxNode *module, Span name)
{
    const SyntaxNode *signal = syntax_find(module, "AST_WIRE", name);
    if (!signal)
        signal = syntax_find(module, "AST_MEMORY", name);
    if (!signal)
        return false;
    if (span_contains(signal->detail, " input"))
        return true;
    bool has_value = span_contains(signal->detail, " reg");
    SYNTAX_FOR_ALL (node, module) {
        if ((syntax_is(node, "AST_ALWAYS") || syntax_is(node, "AST_TASK")) &&
            syntax_assigns(node, name))
            return true;
        has_value |= syntax_is(node, "AST_INITIAL") && syntax_assigns(node, name);
        has_value |= syntax_is(node, "AST_ASSIGN") && node->size == 3 &&
                     syntax_is_target(node + 1, name) && syntax_is(node + 2, "AST_CONSTANT");
    }
    return !has_value;
}

// `@*` and `assign` wait for every name that stands in them.
static bool waits_for(const SyntaxNode *process, Span name)
{
    if (!syntax_has_child(process, "AST_EDGE"))
        return syntax_find(process, "AST_IDENTIFIER", name);
    SYNTAX_FOR_CHILDREN (edge, process)
        if (syntax_is(edge, "AST_EDGE") && syntax_find(edge, "AST_IDENTIFIER", name))
            return true;
    return false;
}

typedef struct {
    const SyntaxNode *module, *process;
    bool runs_once; // it gives a first value
} Process;

// The first name in `code`, or in a function or task that it calls, which may change without
// waking the process; or NULL.
static const SyntaxNode *find_unwatched(Process process, const SyntaxNode *code, int32_t depth)
{
    const SyntaxNode *found = NULL;
    for (const SyntaxNode *node = code + 1; node < code + code->size && !found;) {
        const Span name = node->name;
        const bool is_task = syntax_is(node, "AST_TCALL");
        if (syntax_is(node, "AST_IDENTIFIER") &&
            !(syntax_is(code, "AST_ASSIGN") && syntax_is_target(code + 1, name)) &&
            (process.runs_once || !waits_for(process.process, name)) &&
            !syntax_assigns(code, name) && !syntax_assigns(process.process, name) &&
            !syntax_find(code, "AST_WIRE", name) && can_change(process.module, name))
            return node;
        const SyntaxNode *callee =
            is_task || syntax_is(node, "AST_FCALL")
                ? syntax_find(process.module, is_task ? "AST_TASK" : "AST_FUNCTION", name)
                : NULL;
        if (callee && callee != code && depth < MOST_CALLS)
            found = find_unwatched(process, callee, depth + 1);
        const bool only_prints = is_task && span_starts(name, "$");
        node += only_prints ? node->size : 1;
    }
    return found;
}

// Yosys makes `logic a = b` an assignment that starts where the declaration does.
static bool is_first_value(const SyntaxNode *module, const SyntaxNode *node)
{
    if (syntax_is(node, "AST_INITIAL"))
        return true;
    const SyntaxNode *target = syntax_is(node, "AST_ASSIGN") && node->size > 1
                                   ? syntax_find(module, "AST_WIRE", node[1].name)
                                   : NULL;
    return target && span_contains(target->detail, " logic") &&
           span_equals(syntax_start(target), syntax_start(node));
}

static bool is_logic(const SyntaxNode *node)
{
    return syntax_is(node, "AST_ASSIGN") ||
           (syntax_is(node, "AST_ALWAYS") && !syntax_is_clocked(node) &&
            !syntax_find(node, "ATTR", span_of("always_comb")));
}

// A simulator wakes a process only for what it waits for, but synthesis makes it follow all that it
// reads.
static bool check_sensitivity(const SyntaxNode *module, const SyntaxNode *node, Error *error)
{
    const bool runs_once = is_first_value(module, node);
    // Without a list or a call, logic waits for all that it reads.
    const bool may_miss =
        is_logic(node) && (syntax_has_child(node, "AST_EDGE") || syntax_has_call(node));
    const SyntaxNode *unwatched =
        runs_once || may_miss ? find_unwatched((Process){module, node, runs_once}, node, 0) : NULL;
    if (!unwatched)
        return true;
    if (runs_once)
        return fail_input(error,
                          "%sa first value reads '%.*s' only once; for logic that follows it, "
                          "write 'assign'",
                          module_place(unwatched->place).text, SHOW(unwatched->name));
    const bool is_in_call = unwatched < node || unwatched >= node + node->size;
    return fail_input(error,
                      "%sthis block reads '%.*s' but does not wait for it, so a simulator would "
                      "hold values that the circuit would not; %s",
                      module_place(node->place).text, SHOW(unwatched->name),
                      is_in_call ? "pass it to the function or task as an argument"
                                 : "write 'always @*' for logic, or 'posedge' for a register");
}

static void note_targets(const SyntaxNode *target, Names *names)
{
    for (const SyntaxNode *node = target; node < target + target->size;
         node += syntax_is(node, "AST_CONCAT") ? 1 : node->size)
        names_include(names, node->name);
}

static void note_readmem(const SyntaxNode *module, const SyntaxNode *call, Review *review)
{
    const SyntaxNode *memory = call->size > 1 ? call + 1 + call[1].size : call + 1;
    if (memory >= call + call->size)
        return;
    names_include(&review->filled, memory->name);
    for (const SyntaxNode *node = module; node < call; node++)
        if (syntax_is_assignment(node) && syntax_is_target(node + 1, memory->name))
            names_include(&review->early_assignments, node->place);
}

static bool review_module(const SyntaxNode *module, Review *review, Error *error)
{
    blocking_find(module, &review->blocking);
    SYNTAX_FOR_ALL (node, module) {
        if (!check_sensitivity(module, node, error))
            return false;
        if (syntax_is(node, "AST_ASSIGN_LE") && node->size > 1)
            note_targets(node + 1, &review->scheduled);
        if (syntax_is(node, "AST_TCALL") && span_starts(node->name, "$readmem"))
            note_readmem(module, node, review);
    }
    return true;
}

// The top and all below it, each once, as places in the list of nodes.
static Indices list_modules(const Syntax *syntax, const SyntaxNode *top)
{
    const SyntaxNode *nodes = syntax->nodes.items;
    Indices modules = {0};
    ARRAY_PUSH(modules, (uint32_t)(top - nodes));
    for (size_t next = 0; next < modules.count; next++) {
        const SyntaxNode *parent = &nodes[modules.items[next]];
        SYNTAX_FOR_ALL (node, parent) {
            const SyntaxNode *used =
                syntax_is(node, "AST_CELLTYPE") ? syntax_find_module(syntax, node->name) : NULL;
            for (size_t i = 0; i < modules.count && used; i++)
                used = &nodes[modules.items[i]] == used ? NULL : used;
            if (used)
                ARRAY_PUSH(modules, (uint32_t)(used - nodes));
        }
    }
    return modules;
}

static void warn_of_assertions(const Syntax *syntax, const Indices *modules, Strings *warnings)
{
    const SyntaxNode *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < modules->count; i++)
        SYNTAX_FOR_ALL (node, &syntax->nodes.items[modules->items[i]])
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
    Indices modules = list_modules(syntax, top);
    bool is_sound = true;
    for (size_t i = 0; i < parameters->count && is_sound; i++)
        is_sound = check_parameter(top, parameters->items[i], error);
    for (size_t i = 0; i < modules.count && is_sound; i++)
        is_sound = review_module(&syntax->nodes.items[modules.items[i]], review, error);
    warn_of_assertions(syntax, &modules, warnings);
    ARRAY_FREE(modules);
    return is_sound;
}

static bool find_top(const Syntax *syntax, const char *wanted, Review *review, Error *error)
{
    json_t *outline = syntax_outline(syntax);
    const char *top = module_find_top(outline, wanted, error);
    review->top = top ? text_copy(top) : NULL;
    json_decref(outline);
    return review->top;
}

bool review_parse(const Preprocessed *design, Review *review, Error *error)
{
    *review = (Review){0};
    char *reader = memory_format("%s -dump_ast1 -no_dump_ptr", preprocessed_reader(design));
    const bool parsed =
        yosys_run((YosysRun){reader, .log = &review->syntax.log}, span_of(design->text), error);
    free(reader);
    if (!parsed)
        wording_explain(span_of(design->text), &review->syntax, error);
    return parsed && syntax_parse(&review->syntax, error);
}

bool review_design(const VerilogSources *sources, Review *review, Strings *warnings, Error *error)
{
    return find_top(&review->syntax, sources->top, review, error) &&
           review_from_top(&review->syntax, &sources->parameters, review, warnings, error);
}

void review_free(Review *review)
{
    syntax_free(&review->syntax);
    free(review->top);
    names_free(&review->scheduled);
    names_free(&review->early_assignments);
    names_free(&review->filled);
    ARRAY_FREE(review->blocking);
}
