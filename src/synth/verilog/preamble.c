#include "synth/verilog/preamble.h"

#include "base/parse.h"

#include <ctype.h>
#include <inttypes.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static bool is_identifier(Span name)
{
    return name.size && span_only((Span){name.at, 1}, LETTERS) &&
           span_only(name, LETTERS DECIMAL_DIGITS "$");
}

// Such as 12, 1.5 or 8'hff.
static bool is_verilog_number(Span value)
{
    const bool has_base = span_contains(value, "'");
    const Span size = span_take_until(&value, "'");
    if (!has_base)
        return size.size && isdigit((unsigned char)*size.at) &&
               span_only(size, DECIMAL_DIGITS "_.");
    return span_only(size, DECIMAL_DIGITS) && value.size > 1 &&
           span_only(value, DECIMAL_DIGITS LETTERS);
}

// A number as Verilog or any option of wwsim has it, in Verilog's form and to be freed; or NULL.
static char *translate_number(Span value)
{
    const char *sign = span_take_prefix(&value, "-") ? "-" : "";
    const Span digits = span_from(value, MIN(value.size, 2));
    uint64_t count;
    if (is_verilog_number(value))
        return memory_format("%s%.*s", sign, (int)value.size, value.at);
    if (digits.size && span_starts(value, "0x") &&
        span_only(digits, DECIMAL_DIGITS "abcdefABCDEF_"))
        return memory_format("%s'h%.*s", sign, (int)digits.size, digits.at);
    if (digits.size && span_starts(value, "0b") && span_only(digits, "01_"))
        return memory_format("%s'b%.*s", sign, (int)digits.size, digits.at);
    if (parse_count(value, &count, &(Error){0}))
        return memory_format("%s%" PRIu64, sign, count);
    return NULL;
}

bool preamble_is_text(Span value, Span *text)
{
    char *number = translate_number(value);
    const bool is_text = !number;
    free(number);
    const bool is_quoted = value.size >= 2 && value.at[0] == '"' && value.at[value.size - 1] == '"';
    *text = is_quoted ? (Span){value.at + 1, value.size - 2} : value;
    return is_text;
}

static void write_value(FILE *stream, Span value)
{
    Span text;
    if (!preamble_is_text(value, &text)) {
        char *number = memory_check(translate_number(value));
        fputs(number, stream);
        free(number);
        return;
    }
    fputc('"', stream);
    for (size_t i = 0; i < text.size; i++)
        fprintf(stream, "\\%03o", (unsigned char)text.at[i]);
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

char *preamble_defines(const Strings *defines, Error *error)
{
    TextStream stream;
    const bool written = write_defines(text_stream_open(&stream), defines, error);
    char *text = text_stream_close(&stream);
    if (written)
        return text;
    free(text);
    return NULL;
}

bool preamble_check(const char *top, const Strings *parameters, Error *error)
{
    if (top && (!*top || !text_is_one_line(top) || strpbrk(top, " \t`\"/")))
        return fail_input(error, "--top: '%s' cannot be the name of a module", top);
    for (size_t i = 0; i < parameters->count; i++) {
        Span value = span_of(parameters->items[i]);
        if (!is_identifier(span_take_until(&value, "=")) || !value.size)
            return fail_input(error, "--param: '%s' is not NAME=VALUE", parameters->items[i]);
    }
    return true;
}

void preamble_write_instance(FILE *stream, const char *module, const Strings *parameters)
{
    fprintf(stream, "\\%s ", module);
    for (size_t i = 0; i < parameters->count; i++) {
        Span value = span_of(parameters->items[i]);
        const Span name = span_take_until(&value, "=");
        fprintf(stream, "%s.\\%.*s (", i ? ", " : "#(", (int)name.size, name.at);
        write_value(stream, value);
        fputs(i + 1 == parameters->count ? "))" : ")", stream);
    }
    fputs(" top", stream);
}
