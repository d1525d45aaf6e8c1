#include "cli/commands/test/listing.h"

#include "cli/console.h"
#include "cli/summary.h"
#include "verify/report/tap.h"

void listing_begin(Listing *listing)
{
    if (listing->tap)
        tap_begin(listing->stream);
    if (listing->json) {
        listing->tests = memory_check(json_array());
        listing->updated = memory_check(json_array());
    }
}

static json_t *test_as_json(const char *path, const TestResult *test)
{
    const char *failure = test->kind ? "error" : "failed";
    return memory_check(
        json_pack("{s:o, s:I, s:o, s:s, s:f, s:o}", "file", summary_json_text(path), "line",
                  (json_int_t)test->line, "name", summary_json_text(test->name), "status",
                  test->report ? failure : "passed", "seconds", test->seconds, "report",
                  test->report ? summary_json_text(test->report) : json_null()));
}

static void print_test(const Listing *listing, const char *path, const TestResult *test)
{
    FILE *stream = listing->stream;
    if (test->report)
        console_print_tinted(stream, TINT_RED, test->kind ? "ERROR" : "FAIL ");
    else if (!listing->quiet)
        console_print_tinted(stream, TINT_GREEN, "ok   ");
    else
        return;
    console_print(stream, " %s: %s\n", path, test->name);
    if (!test->report || test->kind)
        return;
    for (Lines lines = lines_of(span_of(test->report)); lines_next(&lines);)
        console_print(stream, "      %.*s\n", (int)lines.line.size, lines.line.at);
}

static ExitCode conclude_test(const Listing *listing, const TestResult *test)
{
    if (!test->report)
        return EXIT_DONE;
    if (!test->kind)
        return EXIT_MISMATCH;
    const Span text = span_of(test->report);
    Error error;
    error_set(&error, test->kind, "%.*s", (int)text.size - (text.at[text.size - 1] == '\n'),
              text.at);
    fflush(listing->stream);
    return console_fail(&error);
}

static void remark(const Listing *listing, char *text)
{
    if (listing->tap)
        tap_write_comment(listing->stream, text);
    else
        console_print(listing->stream, "%s\n", text);
    free(text);
}

void listing_add_file(Listing *listing, const FileResult *file)
{
    console_warn_all(&file->warnings);
    for (size_t i = 0; i < file->tests.count; i++) {
        const TestResult *test = &file->tests.items[i];
        if (test->report)
            listing->failed++;
        else
            listing->passed++;
        if (listing->json)
            json_array_append_new(listing->tests, test_as_json(file->path, test));
        else if (listing->tap)
            tap_write_test(listing->stream, listing->passed + listing->failed, file->path, test);
        else
            print_test(listing, file->path, test);
        const ExitCode code = conclude_test(listing, test);
        listing->code = MAX(listing->code, code);
    }
    for (size_t i = 0; i < file->updated.count; i++) {
        if (listing->json)
            json_array_append_new(listing->updated, summary_json_text(file->updated.items[i]));
        else
            remark(listing, memory_format("updated %s", file->updated.items[i]));
    }
    fflush(listing->stream);
}

void listing_end(const Listing *listing)
{
    if (listing->json) {
        summary_print_json(json_pack("{s:I, s:I, s:o, s:o}", "passed", (json_int_t)listing->passed,
                                     "failed", (json_int_t)listing->failed, "tests", listing->tests,
                                     "updated", listing->updated),
                           listing->stream);
        return;
    }
    if (listing->tap)
        tap_end(listing->stream, listing->passed + listing->failed);
    remark(listing, memory_format("%zu passed, %zu failed", listing->passed, listing->failed));
}
