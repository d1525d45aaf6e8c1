#include "verify/report/tap.h"

void tap_begin(FILE *stream)
{
    fputs("TAP version 13\n", stream);
}

// In TAP a '#' starts a directive, and "# TODO" in a name would excuse its failure.
static void write_description(FILE *stream, const char *text)
{
    char *printable = text_printable(span_of(text));
    for (const char *c = printable; *c; c++) {
        if (*c == '#' || *c == '\\')
            fputc('\\', stream);
        fputc(*c == '\n' ? ' ' : *c, stream);
    }
    free(printable);
}

void tap_write_comment(FILE *stream, const char *text)
{
    char *printable = text_printable(span_of(text));
    for (Lines lines = lines_of(span_of(printable)); lines_next(&lines);)
        fprintf(stream, "# %.*s\n", (int)lines.line.size, lines.line.at);
    free(printable);
}

void tap_write_test(FILE *stream, size_t number, const char *path, const TestResult *test)
{
    fprintf(stream, "%s %zu - ", test->report ? "not ok" : "ok", number);
    write_description(stream, path);
    fputs(": ", stream);
    write_description(stream, test->name);
    fputc('\n', stream);
    if (test->report)
        tap_write_comment(stream, test->report);
}

void tap_end(FILE *stream, size_t tests)
{
    fprintf(stream, "1..%zu\n", tests);
}
