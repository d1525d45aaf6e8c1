#include "synth/cells/library.h"

#include "base/parse.h"
#include "circuit/panel.h"

static void write_run(FILE *stream, const char *before, char cell, int32_t count, const char *after)
{
    fputs(before, stream);
    while (count--)
        fputc(cell, stream);
    fputs(after, stream);
}

// It is clock12.ww, stretched.
char *library_make_clock(const char *name)
{
    Span digits = span_of(name);
    int32_t period;
    if (!span_take_prefix(&digits, "clock") || !parse_int32(digits, &period) || period % 2 ||
        period <= LIBRARY_LEAST_RING || period > LIBRARY_MOST_RING)
        return NULL;
    const int32_t side = period / 2 - 1;
    TextStream text;
    fprintf(text_stream_open(&text), "wwsim 2\ntiming cycle %d\nport out %d,1,0 out\n\n", period,
            side + 5);
    write_run(text.stream, ".", '#', side - 2, "~@.....\n");
    write_run(text.stream, "#", '.', side, "#####\n");
    write_run(text.stream, ".", '#', side, ".....\n");
    return text_stream_close(&text);
}

const LibraryPart *library_find(const char *name, Error *error)
{
    Suggestion suggestion = {.word = name};
    for (const LibraryPart *part = library_parts; part->name; part++) {
        if (strcmp(part->name, name) == 0)
            return part;
        suggestion_consider(&suggestion, part->name);
    }
    for (DisplayKind kind = DISPLAY_LAMP; kind < DISPLAY_KINDS; kind++)
        suggestion_consider(&suggestion, display_kind_names[kind]);
    error_set(error, ERROR_INPUT, "no built-in part is called '%s'%s", name, suggestion.hint);
    if (*suggestion.hint)
        return NULL;
    error_append(error, "; name a file with its extension, or one of:");
    for (const LibraryPart *part = library_parts; part->name; part++)
        error_append(error, " %s", part->name);
    error_append(error, " lamp digit matrix");
    return NULL;
}
