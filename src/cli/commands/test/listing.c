#include "cli/commands/test/listing.h"

#include "cli/console.h"
#include "verify/report/tap.h"

void listing_begin(const Listing *listing)
{
    if (listing->tap)
        tap_begin(listing->stream);
}

static void print_test(const Listing *listing, const char *path, const TestResult *test)
{
    FILE *stream = listing->stream;
    if (test->report)
        console_print_tinted(stream, TINT_RED, test->fault ? "ERROR" : "FAIL ");
    else if (!listing->quiet)
        console_print_tinted(stream, TINT_GREEN, "ok   ");
    else
        return;
    console_print(stream, " %s: %s\n", path, test->name);
    if (!test->report || test->fault)
        return;
    for (Lines lines = lines_of(span_of(test->report)); lines_next(&lines);)
        console_print(stream, "      %.*s\n", (int)lines.line.size, lines.line.at);
}

static ExitCode conclude_test(const Listing *listing, const TestResult *test)
{
    if (!test->report)
        return EXIT_DONE;
    if (!test->fault)
        return EXIT_MISMATCH;
    const Span text = span_of(test->report);
    Error error;
    error_set(&error, test->fault, "%.*s", (int)text.size - (text.at[text.size - 1] == '\n'),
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
        if (listing->tap)
            tap_write_test(listing->stream, listing->passed + listing->failed, file->path, test);
        else
            print_test(listing, file->path, test);
        const ExitCode code = conclude_test(listing, test);
        listing->code = MAX(listing->code, code);
    }
    for (size_t i = 0; i < file->updated.count; i++)
        remark(listing, memory_format("updated %s", file->updated.items[i]));
    fflush(listing->stream);
}

void listing_end(const Listing *listing)
{
    if (listing->tap)
        tap_end(listing->stream, listing->passed + listing->failed);
    remark(listing, memory_format("%zu passed, %zu failed", listing->passed, listing->failed));
}
