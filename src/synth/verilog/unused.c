#include "synth/verilog/unused.h"

#include "base/names.h"
#include "synth/verilog/tokens.h"

// A module or a primitive.
typedef struct {
    Span text; // from its first keyword to its last
    Span name; // as it is written
    bool is_primitive, has_ports, keeps_time, is_repeat, is_used;
} Unit;

typedef ARRAY(Unit) Units;

static Span plain_name(Span name)
{
    span_take_prefix(&name, "\\");
    return name;
}

// A header with ports has a name in its last pair of parentheses, unless that follows a `#`.
static bool take_header(Span *rest)
{
    bool has_ports = false, has_parameters = false;
    for (size_t depth = 0; rest->size;) {
        const Token token = token_take_code(rest);
        if (span_is(token.text, "import"))
            span_take_until(rest, ";");
        if (span_is(token.text, ";") && !depth)
            break;
        has_parameters |= span_is(token.text, "#") && !depth;
        has_ports |= token.kind == TOKEN_WORD && depth && !has_parameters;
        depth += span_is(token.text, "(");
        if (span_is(token.text, ")") && depth && !--depth)
            has_parameters = false;
    }
    return has_ports;
}

static bool take_unit(Span *rest, Token keyword, Unit *unit)
{
    *unit = (Unit){.name = token_take_code(rest).text, span_is(keyword.text, "primitive")};
    unit->has_ports = take_header(rest);
    while (rest->size) {
        const Token token = token_take_code(rest);
        Span after = *rest;
        unit->keeps_time |= span_is(token.text, "forever") ||
                            (span_is(token.text, "always") &&
                             token_is_among(token_take_code(&after).text, "# begin"));
        unit->text = (Span){keyword.text.at, (size_t)(rest->at - keyword.text.at)};
        if (token_is_among(token.text, "module endmodule endprimitive"))
            return !span_is(token.text, "module");
    }
    return false;
}

// Where a module has no end, nothing is listed, and Yosys will say what is wrong.
static Units list_units(Span text)
{
    Units units = {0};
    while (text.size) {
        const Token token = token_take_code(&text);
        Unit unit;
        if (!token_is_among(token.text, "module primitive"))
            continue;
        if (!take_unit(&text, token, &unit)) {
            ARRAY_FREE(units);
            break;
        }
        for (size_t i = 0; i < units.count; i++)
            unit.is_repeat |= span_equals(units.items[i].text, unit.text);
        ARRAY_PUSH(units, unit);
    }
    return units;
}

// Those that could begin an instance.
static void note_words(Span text, Names *words)
{
    while (text.size) {
        const Token token = token_take_code(&text);
        Span after = text;
        const Token next = token_take_code(&after);
        if (token.kind == TOKEN_WORD &&
            (next.kind == TOKEN_WORD || token_is_among(next.text, "# (")))
            names_include(words, plain_name(token.text));
    }
}

static bool is_named(const Unit *unit, const Names *words)
{
    return names_have(words, plain_name(unit->name));
}

// It keeps time by itself, a module with no ports uses it, and it uses none.
static bool is_clock_generator(const Units *units, const Unit *unit)
{
    Names own = {0}, of_benches = {0};
    note_words(unit->text, &own);
    bool uses_others = false;
    for (size_t i = 0; i < units->count; i++) {
        const Unit *other = &units->items[i];
        uses_others |= !span_equals(other->name, unit->name) && is_named(other, &own);
        if (!other->has_ports)
            note_words(other->text, &of_benches);
    }
    const bool is_generator = !uses_others && is_named(unit, &of_benches);
    names_free(&own);
    names_free(&of_benches);
    return is_generator;
}

static bool is_root(const Units *units, const Unit *unit)
{
    size_t with_ports = 0;
    for (size_t i = 0; i < units->count && unit->keeps_time; i++)
        with_ports += units->items[i].has_ports;
    return unit->has_ports && !unit->is_primitive &&
           !(with_ports > 1 && is_clock_generator(units, unit));
}

// A unit is taken to be used if one that is has such a word with its name. Returns whether any is.
static bool find_used(const Units *units, const char *top)
{
    Names words = {0};
    if (top)
        names_include(&words, span_of(top));
    size_t used = 0;
    for (size_t before = SIZE_MAX; used != before;) {
        before = used;
        for (size_t i = 0; i < units->count; i++) {
            Unit *unit = &units->items[i];
            if (unit->is_used || unit->is_repeat ||
                !((!top && is_root(units, unit)) || is_named(unit, &words)))
                continue;
            unit->is_used = true;
            note_words(unit->text, &words);
            used++;
        }
    }
    names_free(&words);
    return used;
}

static void write_empty(const Unit *unit, FILE *stream)
{
    if (!unit->is_repeat)
        fprintf(stream, "(* blackbox *) module %.*s ;", (int)unit->name.size, unit->name.at);
    for (Span rest = unit->text; rest.size;) {
        const Token token = token_take(&rest);
        const bool is_directive = token.kind == TOKEN_FILE_PUSH || token.kind == TOKEN_FILE_POP;
        for (size_t i = 0; i < token.text.size; i++)
            if (is_directive || token.text.at[i] == '\n')
                fputc(token.text.at[i], stream);
    }
    fputs(unit->is_repeat ? "" : " endmodule", stream);
}

static char *write_used(Span text, const Units *units)
{
    TextStream result;
    FILE *stream = text_stream_open(&result);
    const char *from = text.at;
    for (size_t i = 0; i < units->count; i++) {
        const Unit *unit = &units->items[i];
        if (unit->is_used)
            continue;
        fwrite(from, 1, (size_t)(unit->text.at - from), stream);
        write_empty(unit, stream);
        from = unit->text.at + unit->text.size;
    }
    fputs(from, stream);
    return text_stream_close(&result);
}

static bool check_primitives(Span text, const Units *units, Error *error)
{
    for (size_t i = 0; i < units->count; i++) {
        const Unit *unit = &units->items[i];
        if (unit->is_used && unit->is_primitive)
            return fail_input(error,
                              "%s'%.*s' is a user-defined primitive, whose table Yosys cannot "
                              "read; write it as a module",
                              token_locate(text, unit->text.at).text, SHOW(unit->name));
    }
    return true;
}

bool unused_empty(char **text, const char *top, Error *error)
{
    Units units = list_units(span_of(*text));
    const bool has_design = find_used(&units, top) || find_used(&units, NULL);
    const bool is_sound = check_primitives(span_of(*text), &units, error);
    if (has_design && is_sound) {
        char *used = write_used(span_of(*text), &units);
        free(*text);
        *text = used;
    }
    ARRAY_FREE(units);
    return is_sound;
}
