#include "cli/commands/test/listing.h"

#include "cli/console.h"

void test_report_begin(const TestReport *report)
{
    if (report->tap)
        fputs("TAP version 13\n", report->stream);
}

// In TAP a '#' starts a directive, and "# TODO" in a name would excuse its failure.
static void print_tap_text(FILE *stream, const char *text)
{
    char *printable = text_printable(span_of(text));
    for (const char *c = printable; *c; c++) {
        if (*c == '#' || *c == '\\')
            fputc('\\', stream);
        fputc(*c == '\n' ? ' ' : *c, stream);
    }
    free(printable);
}

static void print_lines(FILE *stream, const char *prefix, const char *text)
{
    for (Lines lines = lines_of(span_of(text)); lines_next(&lines);)
        console_print(stream, "%s%.*s\n", prefix, (int)lines.line.size, lines.line.at);
}

static void print_test(const TestReport *report, const char *path, const TestResult *test)
{
    FILE *stream = report->stream;
    if (report->tap) {
        fprintf(stream, "%s %zu - ", test->report ? "not ok" : "ok",
                report->passed + report->failed);
        print_tap_text(stream, path);
        fputs(": ", stream);
        print_tap_text(stream, test->name);
        fputc('\n', stream);
    } else if (test->report || !report->quiet) {
        console_print_tinted(stream, test->report ? TINT_RED : TINT_GREEN,
                             test->fault    ? "ERROR"
                             : test->report ? "FAIL "
                                            : "ok   ");
        console_print(stream, " %s: %s\n", path, test->name);
    }
    if (test->report && (report->tap || !test->fault))
        print_lines(stream, report->tap ? "# " : "      ", test->report);
}

void test_report_file(TestReport *report, const FileResult *file)
{
    console_warn_all(&file->warnings);
    for (size_t i = 0; i < file->tests.count; i++) {
        const TestResult *test = &file->tests.items[i];
        ExitCode code = test->report ? EXIT_MISMATCH : EXIT_DONE;
        *(test->report ? &report->failed : &report->passed) += 1;
        print_test(report, file->path, test);
        fflush(report->stream);
        if (test->report && test->fault) {
            Error error;
            const Span text = span_of(test->report);
            error_set(&error, test->fault, "%.*s",
                      (int)text.size - (text.at[text.size - 1] == '\n'), text.at);
            code = console_fail(&error);
        }
        report->code = MAX(report->code, code);
    }
    for (size_t i = 0; i < file->updated.count; i++)
        print_lines(report->stream, report->tap ? "# updated " : "updated ",
                    file->updated.items[i]);
}

void test_report_end(const TestReport *report)
{
    if (report->tap)
        fprintf(report->stream, "1..%zu\n# ", report->passed + report->failed);
    fprintf(report->stream, "%zu passed, %zu failed\n", report->passed, report->failed);
}
