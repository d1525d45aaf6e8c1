#include "synth/verilog/clearing.h"

#include "synth/verilog/tokens.h"

// A statement belongs to the last of these before it.
#define CONSTRUCTS                                                                                 \
    "initial always always_comb always_ff always_latch final task function endtask endfunction"

// What is known so far of one module. Any mention of a name that may run at the start counts as
// setting it, but for the first, which declares it.
typedef struct {
    Span construct;
    bool may_repeat; // another loop has begun in this construct
    Names declared, set;
} Scope;

static void scope_free(Scope *scope)
{
    names_free(&scope->declared);
    names_free(&scope->set);
}

// A task or a function may be called before the text has come to it.
static Scope enter_module(Span rest)
{
    Scope scope = {span_of("")};
    bool is_inside = false;
    for (Token token; rest.size && !span_is((token = token_take_code(&rest)).text, "endmodule");) {
        if (token_is_among(token.text, CONSTRUCTS))
            is_inside = token_is_among(token.text, "task function");
        else if (is_inside && token.kind == TOKEN_WORD)
            names_include(&scope.set, token.text);
    }
    return scope;
}

static void note_word(Scope *scope, Span word)
{
    if (token_is_among(word, CONSTRUCTS)) {
        scope->construct = word;
        scope->may_repeat = false;
    }
    scope->may_repeat |= token_is_among(word, "for foreach while repeat forever do");
    if (span_is(scope->construct, "initial") && names_have(&scope->declared, word))
        names_include(&scope->set, word);
    names_include(&scope->declared, word);
}

// Such as 0, '0, 8'h00 or {WIDTH{1'b0}}.
static bool is_zero(Span text)
{
    text = span_trim(text);
    if (span_take_prefix(&text, "{")) {
        span_take_until(&text, "{");
        const Span repeated = span_take_until(&text, "}");
        return span_is(span_trim(text), "}") && is_zero(repeated);
    }
    if (span_contains(text, "'")) {
        if (!span_only(span_take_until(&text, "'"), "0123456789 "))
            return false;
        span_take_all(&text, "sSbBoOdDhH");
    }
    return span_contains(text, "0") && span_only(text, "0_ ");
}

// Takes `NAME[INDEX] = 0;`, and returns the name; or nothing, if something else is next.
static Span take_clearing(const Scope *scope, Span *rest)
{
    const Span name = token_take_code(rest).text, nothing = span_of("");
    if (!names_have(&scope->declared, name) || names_have(&scope->set, name) ||
        span_starts(name, "\\") || !token_take_group(rest, "[", "]").size)
        return nothing;
    const Span sign = token_take_code(rest).text;
    return token_is_among(sign, "= <=") && is_zero(span_take_until(rest, ";")) ? name : nothing;
}

// The body of the loop whose header is next, if it does nothing but clear; or else nothing.
static Span find_body(const Scope *scope, Span rest, Names *cleared)
{
    if (!token_take_group(&rest, "(", ")").size)
        return span_of("");
    const char *start = rest.at;
    Span after = rest;
    const bool is_block = span_is(token_take_code(&after).text, "begin");
    rest = is_block ? after : rest;
    ARRAY(Span) names = {0};
    do {
        ARRAY_PUSH(names, take_clearing(scope, &rest));
        after = rest;
    } while (is_block && ARRAY_LAST(names)->size && !span_is(token_take_code(&after).text, "end"));
    const bool only_clears = ARRAY_LAST(names)->size;
    for (size_t i = 0; i < names.count && only_clears; i++)
        names_include(cleared, names.items[i]);
    ARRAY_FREE(names);
    return (Span){start, only_clears ? (size_t)(after.at - start) : 0};
}

// It leaves an empty statement, and any directive that says from which file the text comes.
static void erase(char *copy, Span text, Span body)
{
    const char *end = body.at + body.size;
    while (body.size) {
        const Token token = token_take(&body);
        if (token.kind >= TOKEN_WORD)
            memset(copy + (token.text.at - text.at), ' ', token.text.size);
    }
    copy[end - 1 - text.at] = ';';
}

char *clearing_remove(Span text, Names *cleared)
{
    char *copy = span_copy(text);
    Scope scope = {span_of("")};
    for (Span rest = text; rest.size;) {
        const Token token = token_take_code(&rest);
        if (span_is(token.text, "module")) {
            scope_free(&scope);
            scope = enter_module(rest);
        }
        const bool may_clear =
            span_is(token.text, "for") && span_is(scope.construct, "initial") && !scope.may_repeat;
        const Span body = may_clear ? find_body(&scope, rest, cleared) : span_of("");
        if (body.size) {
            erase(copy, text, body);
            rest = span_from(rest, (size_t)(body.at + body.size - rest.at));
        } else if (token.kind == TOKEN_WORD) {
            note_word(&scope, token.text);
        }
    }
    scope_free(&scope);
    return copy;
}

bool clearing_was_of_memories(const json_t *module, const Names *cleared)
{
    const char *name;
    json_t *wire;
    json_object_foreach (json_object_get(module, "netnames"), name, wire)
        if (module_is_source_name(name) && names_have(cleared, module_variable(name)))
            return false;
    return true;
}
