#include "build/netlist/preamble.h"

#include <ctype.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static bool is_identifier(Span name)
{
    return name.size && span_only((Span){name.at, 1}, LETTERS) &&
           span_only(name, LETTERS DIGITS "$");
}

// Such as 12, -3, 1.5 or 8'hff.
static bool is_number(Span value)
{
    span_take_prefix(&value, "-");
    const bool has_base = memchr(value.at, '\'', value.size);
    const Span size = span_take_until(&value, "'");
    if (!has_base)
        return size.size && isdigit((unsigned char)*size.at) && span_only(size, DIGITS "_.");
    return span_only(size, DIGITS) && value.size > 1 && span_only(value, DIGITS LETTERS);
}

static void write_value(FILE *stream, Span value)
{
    if (is_number(value)) {
        fwrite(value.at, 1, value.size, stream);
        return;
    }
    if (value.size > 2 && span_starts(value, "0x") &&
        span_only(span_from(value, 2), DIGITS "abcdefABCDEF_")) {
        fprintf(stream, "'h%.*s", (int)value.size - 2, value.at + 2);
        return;
    }
    if (value.size >= 2 && value.at[0] == '"' && value.at[value.size - 1] == '"')
        value = (Span){value.at + 1, value.size - 2};
    fputc('"', stream);
    for (size_t i = 0; i < value.size; i++)
        fprintf(stream, "\\%03o", (unsigned char)value.at[i]);
    fputc('"', stream);
}

static bool write_defines(FILE *stream, const Strings *defines, Error *error)
{
    for (size_t i = 0; i < defines->count; i++) {
        const char *define = defines->items[i];
        Span value = span_of(define);
        const Span name = span_take_until(&value, "=");
        if (!is_identifier(name) || !text_is_one_line(define))
            return fail_input(error, "-D: '%s' is not NAME or NAME=VALUE", define);
        fprintf(stream, "`define %.*s %s \n", (int)name.size, name.at,
                strchr(define, '=') ? value.at : "1");
    }
    return true;
}

static bool write_root(FILE *stream, const char *top, const Strings *parameters, Error *error)
{
    if (!*top || !text_is_one_line(top) || strpbrk(top, " \t`\"/"))
        return fail_input(error, "--top: '%s' cannot be the name of a module", top);
    fprintf(stream, "module " PREAMBLE_ROOT "; \\%s ", top);
    for (size_t i = 0; i < parameters->count; i++) {
        Span value = span_of(parameters->items[i]);
        const Span name = span_take_until(&value, "=");
        if (!is_identifier(name) || !value.size)
            return fail_input(error, "--param: '%s' is not NAME=VALUE", parameters->items[i]);
        fprintf(stream, "%s.\\%.*s (", i ? ", " : "#(", (int)name.size, name.at);
        write_value(stream, value);
        fputs(i + 1 == parameters->count ? "))" : ")", stream);
    }
    fputs(" top(); endmodule\n", stream);
    return true;
}

static char *finish(FILE *stream, char **text, bool written)
{
    fclose(stream);
    if (written)
        return memory_check(*text);
    free(*text);
    return NULL;
}

char *preamble_defines(const Strings *defines, Error *error)
{
    char *text = NULL;
    FILE *stream = memory_check(open_memstream(&text, (size_t[]){0}));
    return finish(stream, &text, write_defines(stream, defines, error));
}

char *preamble_root(const char *top, const Strings *parameters, Error *error)
{
    char *text = NULL;
    FILE *stream = memory_check(open_memstream(&text, (size_t[]){0}));
    return finish(stream, &text, write_root(stream, top, parameters, error));
}
