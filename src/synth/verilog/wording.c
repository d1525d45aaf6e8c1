#include "synth/verilog/wording.h"

#include <ctype.h>

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

// Any other TOK_ is a keyword.
static const char *const spellings[][2] = {
    {"TOK_ID", "name"},
    {"TOK_USER_TYPE", "name of a type"},
    {"TOK_CONSTVAL", "number"},
    {"TOK_BASE", "number"},
    {"TOK_BASED_CONSTVAL", "number"},
    {"TOK_UNBASED_UNSIZED_CONSTVAL", "number"},
    {"TOK_REALVAL", "number"},
    {"TOK_STRING", "string"},
    {"TOK_PRIMITIVE", "gate"},
    {"TOK_INCREMENT", "'++'"},
    {"TOK_DECREMENT", "'--'"},
    {"ATTR_BEGIN", "'(*'"},
    {"OP_LE", "'<='"},
    {"OP_EQ", "'=='"},
    {"OP_CAST", "cast"},
    {"$end", "end of file"},
    {"$undefined", "character"},
};

static const char *const remedies[][2] = {
    {"Can't open include file", "; -I names a folder to look in"},
    {"Unimplemented compiler directive or undefined macro", " Include its file, or give it -D"},
    {"Found non-synthesizable event list", " Give every signal in it an edge, or none"},
};

static void write_token(Span token, FILE *stream)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (span_is(token, spellings[i][0])) {
            fputs(spellings[i][1], stream);
            return;
        }
    }
    if (span_starts(token, "OP_")) {
        fputs("operator", stream);
    } else if (span_take_prefix(&token, "TOK_")) {
        fputc('\'', stream);
        for (size_t i = 0; i < token.size; i++)
            fputc(tolower((unsigned char)token.at[i]), stream);
        fputc('\'', stream);
    } else {
        fwrite(token.at, 1, token.size, stream);
    }
}

// Yosys names a module with parameters as in $paramod$1f0c\cpu, or $paramod\cpu\WIDTH=8.
static Span source_name(Span name)
{
    if (span_starts(name, "$paramod") || span_starts(name, "$abstract")) {
        span_take_until(&name, "\\");
        return span_take_until(&name, "\\");
    }
    span_take_prefix(&name, "\\");
    return name;
}

// The name that Yosys quotes after `words`, or nothing.
static Span name_after(const char *message, const char *words)
{
    Span rest = span_of(message);
    span_take_until(&rest, words);
    return source_name(span_take_until(&rest, "'"));
}

static void write_plainly(Span message, FILE *stream)
{
    const char *detail = strstr(message.at, "syntax error, ");
    while (message.size) {
        const size_t token = *message.at == '$' ? 1 + strspn(message.at + 1, "deinfu")
                                                : strspn(message.at, NAME_CHARACTERS);
        if (detail && message.at > detail && token) {
            write_token((Span){message.at, token}, stream);
            message = span_from(message, token);
        } else if (span_contains(message, "'") && span_take_prefix(&message, "`")) {
            const Span name = source_name(span_take_until(&message, "'"));
            fprintf(stream, "'%.*s'", (int)name.size, name.at);
        } else {
            fputc(*message.at, stream);
            message = span_from(message, 1);
        }
    }
}

static Description locate_instance(const Syntax *syntax, const char *message)
{
    const SyntaxNode *module =
        syntax_find_module(syntax, name_after(message, "referenced in module `"));
    Span path = name_after(message, " in cell `");
    while (span_contains(path, "."))
        span_take_until(&path, ".");
    const SyntaxNode *cell =
        module ? syntax_find(module, "AST_CELL", span_take_until(&path, "[")) : NULL;
    if (cell && *module_place(cell->place).text)
        return module_place(cell->place);
    return module ? module_place(module->place) : (Description){""};
}

// Yosys does not say in which module.
static void explain_first_value(const Syntax *syntax, Span rest, FILE *stream)
{
    const Span name = span_take_word(&(Span){rest.at, strcspn(rest.at, ":")});
    const SyntaxNode *wire = NULL;
    for (size_t i = 0; i < syntax->nodes.count && !wire; i += syntax->nodes.items[i].size)
        wire = syntax_find(&syntax->nodes.items[i], "AST_WIRE", name);
    fprintf(stream, "%sthe first value of '%.*s' is no constant; use a number or a parameter",
            wire ? module_place(wire->place).text : "", SHOW(name));
}

void wording_tidy(Strings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++) {
        TextStream text;
        write_plainly(span_of(warnings->items[i]), text_stream_open(&text));
        free(warnings->items[i]);
        warnings->items[i] = text_stream_close(&text);
    }
}

void wording_explain(const Syntax *syntax, Error *error)
{
    const char *message = error->message;
    Span rest = span_of(message);
    TextStream text;
    FILE *stream = text_stream_open(&text);
    fputs(locate_instance(syntax, message).text, stream);
    if (strstr(message, "is not part of the design"))
        fprintf(stream, "there is no module '%.*s'; give wwsim the file that has it",
                SHOW(name_after(message, "Module `")));
    else if (span_take_prefix(&rest, "Failed to get a constant init value for \\"))
        explain_first_value(syntax, rest, stream);
    else
        write_plainly(rest, stream);
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (strstr(message, remedies[i][0]))
            fputs(remedies[i][1], stream);
    char *plain = text_stream_close(&text);
    error_set(error, error->kind, "%s", plain);
    free(plain);
}

uint64_t wording_line(const char *message)
{
    for (const char *colon = message; (colon = strchr(colon, ':')); colon++) {
        char *end;
        const uint64_t line = strtoull(colon + 1, &end, 10);
        if (line && *end == ':')
            return line;
    }
    return 0;
}
