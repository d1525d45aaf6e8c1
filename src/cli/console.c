#include "cli/console.h"

#include "cli/streams.h"

void console_print_tinted(FILE *stream, Tint tint, const char *text)
{
    const char *no_color = getenv("NO_COLOR");
    if (streams_is_terminal(stream) && !(no_color && *no_color))
        fprintf(stream, "\033[1;%um%s\033[0m", tint, text);
    else
        fputs(text, stream);
}

static void print_safely(FILE *stream, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
static void print_safely(FILE *stream, const char *format, va_list arguments)
{
    char *raw = memory_vformat(format, arguments), *printable = text_printable(span_of(raw));
    fputs(printable, stream);
    free(printable);
    free(raw);
}

void console_print(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_safely(stream, format, arguments);
    va_end(arguments);
}

void console_status(const char *line)
{
    static bool showing;
    if (line || showing)
        fprintf(stderr, "\r%s\033[K", line ? line : "");
    showing = line != NULL;
}

static void begin_message(void)
{
    console_status(NULL);
    fputs("wwsim: ", stderr);
}

void console_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    begin_message();
    print_safely(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void console_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    begin_message();
    console_print_tinted(stderr, TINT_YELLOW, "warning:");
    fputc(' ', stderr);
    print_safely(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void console_warn_all(const Strings *messages)
{
    for (size_t i = 0; i < messages->count; i++)
        console_warn("%s", messages->items[i]);
}

void console_warn_of_unused_format(const char *format)
{
    console_warn(
        "--format %s was ignored: it is only for an output whose extension names no format",
        format);
}

ExitCode console_fail(const Error *error)
{
    begin_message();
    console_print_tinted(stderr, TINT_RED, "error:");
    console_print(stderr, " %s\n", error->message);
    return error->kind == ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_SYSTEM;
}
