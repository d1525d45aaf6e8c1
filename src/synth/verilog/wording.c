#include "synth/verilog/wording.h"

#include "synth/verilog/tokens.h"

#include <ctype.h>

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum {
    MOST_WARNINGS = 10
};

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

// Where Yosys gives no line, it is that of the first token which is one of `words`.
static const struct {
    const char *complaint, *words, *remedy;
} remedies[] = {
    {"Can't open include file", "file_notfound", "-I names a folder to look in"},
    {"Can not open file", "$readmemh $readmemb", "-I names a folder to look in"},
    {"with non-memory 2nd argument", "$readmemh $readmemb",
     "it must be a memory of the same module"},
    {"outside initial block", "$error $warning $info $fatal", "put it inside `ifndef SYNTHESIS"},
    {"Can't resolve task name", "$error $warning $info $fatal", "put it inside `ifndef SYNTHESIS"},
    {"While loops are only", "while", "write a for loop with constant bounds"},
    {"Unimplemented compiler directive or undefined macro", "", "include its file, or give it -D"},
    {"Found non-synthesizable event list", "", "give every signal in it an edge, or none"},
    {"unexpected OP_CAST", "",
     "Yosys reads only some of SystemVerilog, so write this in plainer terms"},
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
        if (detail && message.at > detail && token && token <= message.size) {
            write_token((Span){message.at, token}, stream);
            message = span_from(message, token);
        } else if (span_contains(message, "'") && span_take_prefix(&message, "`")) {
            const Span name = source_name(span_take_until(&message, "'"));
            fprintf(stream, "'%.*s'", (int)name.size, name.at);
        } else if (span_take_prefix(&message, "'\\") || span_take_prefix(&message, " \\")) {
            fputc(message.at[-2], stream);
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
    Span path = span_last_name(name_after(message, " in cell `"));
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

void wording_shorten(Strings *warnings)
{
    const size_t count = warnings->count;
    strings_truncate(warnings, MOST_WARNINGS);
    if (count > MOST_WARNINGS)
        strings_add(warnings, "there are %zu more warnings", count - MOST_WARNINGS);
}

static const char *find_word(Span text, const char *words)
{
    while (text.size) {
        const Span token = token_take_code(&text).text;
        if (token_is_among(token, words))
            return token.at;
    }
    return NULL;
}

// As in `nand gate[3:0] (y, a, b)`, at which some versions of Yosys fail an assertion.
static const char *find_array_of_gates(Span text)
{
    while (text.size) {
        const Span token = token_take_code(&text).text;
        Span after = text;
        if (token_is_among(token, "and nand or nor xor xnor buf not bufif0 bufif1 notif1") &&
            token_take_code(&after).kind == TOKEN_WORD &&
            span_is(token_take_code(&after).text, "["))
            return token.at;
    }
    return NULL;
}

static void write_with_remedy(Span text, Span message, FILE *stream)
{
    for (size_t i = 0; i < COUNT_OF(remedies); i++) {
        if (!span_contains(message, remedies[i].complaint))
            continue;
        const char *word = wording_line(message.at) ? NULL : find_word(text, remedies[i].words);
        if (word && span_contains(message, ":0: "))
            span_take_until(&message, ":0: ");
        message.size -= strchr("!.", message.at[message.size - 1]) != NULL;
        fputs(word ? token_locate(text, word).text : "", stream);
        write_plainly(message, stream);
        fprintf(stream, "; %s", remedies[i].remedy);
        return;
    }
    write_plainly(message, stream);
}

void wording_explain(Span text, const Syntax *syntax, Error *error)
{
    const char *message = error->message;
    const char *gates = strstr(message, "AST_CELLTYPE") ? find_array_of_gates(text) : NULL;
    Span rest = span_of(message);
    TextStream result;
    FILE *stream = text_stream_open(&result);
    fputs(locate_instance(syntax, message).text, stream);
    if (gates)
        fprintf(stream,
                "%sthis Yosys cannot read an array of gates; write 'assign', or a generate loop",
                token_locate(text, gates).text);
    else if (strstr(message, "is not part of the design"))
        fprintf(stream, "there is no module '%.*s'; give wwsim the file that has it",
                SHOW(name_after(message, "Module `")));
    else if (span_take_prefix(&rest, "Failed to get a constant init value for \\"))
        explain_first_value(syntax, rest, stream);
    else
        write_with_remedy(text, rest, stream);
    char *plain = text_stream_close(&result);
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
