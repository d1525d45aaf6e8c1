#include "base/shell.h"

#include "base/text.h"

// Within $'...', any byte can be spelled in digits, so none reaches the terminal as it is.
static void write_escaped(FILE *stream, const char *word)
{
    fputs("$'", stream);
    for (const uint8_t *byte = (const uint8_t *)word; *byte; byte++) {
        const bool plain = *byte >= ' ' && *byte <= '~' && *byte != '\'' && *byte != '\\';
        fprintf(stream, plain ? "%c" : "\\%03o", *byte);
    }
    fputc('\'', stream);
}

static void write_quoted(FILE *stream, const char *word)
{
    fputc('\'', stream);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\'", stream);
        fputc(*word, stream);
    }
    fputc('\'', stream);
}

void shell_write_argument(FILE *stream, const char *word)
{
    static const char bare[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=,+@";
    fputc(' ', stream);
    if (!text_is_one_line(word))
        write_escaped(stream, word);
    else if (!span_only(span_of(word), bare))
        write_quoted(stream, word);
    else
        fputs(word, stream);
}
