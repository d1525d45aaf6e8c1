#include "synth/verilog/constructs.h"

#include "synth/verilog/tokens.h"

#define CLOCK_REMEDY "make that an input of the top module instead"

static const struct {
    const char *words, *complaint;
} refused[] = {
    {"forever", "has no end; if it makes a clock, " CLOCK_REMEDY},
    {"tri0 pulldown", "cannot be built; use a plain wire, since a bus that nothing drives is 0"},
    {"tri1 pullup trireg",
     "cannot be built, since a bus that nothing drives is 0; drive it when nothing else does"},
    {"nmos pmos cmos rnmos rpmos rcmos tran tranif0 tranif1 rtran rtranif0 rtranif1",
     "is a transistor, which cannot be built; write a gate or a tristate 'assign'"},
    {"weak0 weak1 pull0 pull1 strong0 strong1 highz0 highz1",
     "is a drive strength, and a circuit's wires have none; write a multiplexer"},
    {"notif0", "is built wrongly by some versions of Yosys; write 'bufif0' with an inverted input"},
};

// The first delay in an initial block that an assignment follows, or that puts off one but the
// first; or NULL.
static const char *find_delayed_assignment(Span block)
{
    const char *delay = NULL;
    for (size_t depth = 0, assignments = 0; block.size;) {
        const Span text = token_take_code(&block).text;
        Span after = block;
        const Span next = token_take_code(&after).text;
        if (span_is(text, "forever"))
            break;
        if (span_is(text, "#") && !delay)
            delay = text.at;
        if (token_is_among(text, "= <=") && (delay || (assignments++ && span_is(next, "#"))))
            return delay ? delay : next.at;
        depth += token_is_among(text, "begin case (");
        depth -= depth && token_is_among(text, "end endcase )");
        if (!depth && token_is_among(text, "; end endcase") && !span_is(next, "else"))
            break;
    }
    return NULL;
}

static bool check_word(Span text, Span word, Span rest, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (token_is_among(word, refused[i].words))
            return fail_input(error, "%s'%.*s' %s", token_locate(text, word.at).text, SHOW(word),
                              refused[i].complaint);
    const char *delay = span_is(word, "initial") ? find_delayed_assignment(rest) : NULL;
    if (delay)
        return fail_input(error,
                          "%sthis initial block waits, and a circuit has only first values; make a "
                          "reset an input, or count cycles in a register",
                          token_locate(text, delay).text);
    if (span_is(word, "always") && token_is_among(token_take_code(&rest).text, "# begin"))
        return fail_input(error, "%sthis block has no '@'; if it makes a clock, " CLOCK_REMEDY,
                          token_locate(text, word.at).text);
    return true;
}

bool constructs_check(Span text, Error *error)
{
    for (Span rest = text; rest.size;) {
        const Token token = token_take(&rest);
        if (token.kind == TOKEN_WORD && !check_word(text, token.text, rest, error))
            return false;
    }
    return true;
}

static bool has_bits_selected(const Strings *warnings, Span name)
{
    char *words = memory_format("signal '%.*s'", (int)name.size, name.at);
    bool found = false;
    for (size_t i = 0; i < warnings->count; i++)
        found |= strstr(warnings->items[i], "out of bounds") && strstr(warnings->items[i], words);
    free(words);
    return found;
}

bool constructs_check_names(const Strings *warnings, Error *error)
{
    for (size_t i = 0; i < warnings->count; i++) {
        Span rest = span_of(warnings->items[i]);
        const Span place = span_take_until(&rest, "Identifier '"),
                   name = span_take_until(&rest, "' ");
        if (!span_starts(rest, "is implicitly declared"))
            continue;
        if (span_contains(name, "."))
            return fail_input(error,
                              "%.*s'%.*s' is a hierarchical name, which cannot be built; pass it "
                              "through a port. To watch it, give it to --signal",
                              (int)place.size, place.at, SHOW(name));
        if (has_bits_selected(warnings, name))
            return fail_input(error, "%.*s'%.*s' is not declared; check its spelling",
                              (int)place.size, place.at, SHOW(name));
    }
    return true;
}
