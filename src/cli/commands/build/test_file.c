#include "cli/commands/build/test_file.h"

#include "os/output.h"
#include "synth/check.h"

#include <zlib.h>

#define MARK "// Written by wwsim build."
#define CHECKSUM_LINE MARK " Add your own tests at the end. Checksum %08lx."

// An editor may change the ends of lines, and blank ones.
static uLong checksum(Span text)
{
    uLong sum = 0;
    for (Lines lines = lines_of(text); lines_next(&lines);)
        if (lines.line.size)
            sum = crc32_z(sum, (const Bytef *)lines.line.at, lines.line.size);
    return sum;
}

static bool is_own_line(Span line, bool is_first)
{
    for (CheckKind kind = 0; kind < CHECK_KINDS; kind++)
        if (span_is(line, check_titles[kind]))
            return true;
    // Version 0.2.0 wrote this test too.
    if (span_is(line, "test its outputs fire at no other time"))
        return true;
    Span rest = line;
    const Span word = span_take_word(&rest);
    if (span_is(word, "test") || span_is(word, "table") || span_starts(word, "//"))
        return false;
    return is_first || !line.size || (*line.at == ' ' && !span_is(word, "circuit"));
}

static char *split_off_additions(const char *path, Span text, Error *error)
{
    Lines lines = lines_of(text);
    if (!lines_next(&lines))
        return text_copy("");
    const Span mark = lines.line, body = lines.rest;
    if (!span_starts(mark, MARK)) {
        // --test is easily taken to mean "run this test".
        error_set(error, ERROR_INPUT,
                  "--test writes a file, and %s is not one that it wrote; name another. To run a "
                  "test, use 'wwsim test'",
                  path);
        return NULL;
    }
    Span additions = body;
    while (lines_next(&lines) && is_own_line(lines.line, lines.number == 2))
        additions = lines.rest;
    char *expected =
        memory_format(CHECKSUM_LINE, checksum((Span){body.at, body.size - additions.size}));
    const bool is_intact = span_is(mark, expected) || span_is(mark, MARK);
    free(expected);
    if (is_intact)
        return span_copy(additions);
    error_set(error, ERROR_INPUT,
              "--test: what the last build wrote in %s has been edited, and would be lost; name "
              "another file, or remove this one",
              path);
    return NULL;
}

char *test_file_read_additions(const char *path, Error *error)
{
    Bytes text = {0};
    if (!output_is_in_place(path) && path_exists(path) && !file_read(path, &text, error)) {
        error_prefix(error, "%s: ", path);
        return NULL;
    }
    char *additions = split_off_additions(path, bytes_span(&text), error);
    ARRAY_FREE(text);
    return additions;
}

bool test_file_write(const char *path, const char *circuit, Span tests, Error *error)
{
    char *additions = test_file_read_additions(path, error);
    if (!additions)
        return false;
    char *relative = path_relative(output_is_in_place(path) ? "here" : path, circuit);
    TextStream stream;
    fprintf(text_stream_open(&stream), "circuit %s", *relative == '-' ? "./" : "");
    text_write_word(stream.stream, relative);
    fputc('\n', stream.stream);
    fwrite(tests.at, 1, tests.size, stream.stream);
    char *body = text_stream_close(&stream);
    char *text = memory_format(CHECKSUM_LINE "\n%s%s%s", checksum(span_of(body)), body,
                               *additions ? "\n" : "", additions);
    const bool written = output_write_file(path, span_of(text), error);
    free(text);
    free(body);
    free(relative);
    free(additions);
    return written;
}
