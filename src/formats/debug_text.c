#include "formats/debug_text.h"

#include "circuit/bus.h"
#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "circuit/taps.h"
#include "formats/memory_text.h"
#include "formats/panel_text.h"

static void write_signal(const DebugInfo *debug, const InnerSignal *signal, FILE *stream)
{
    fputs("signal ", stream);
    bus_write_declaration(stream, signal->name, signal->left, signal->right);
    for (uint32_t place = 0; place < inner_signal_width(signal); place++) {
        const Tap *tap = &debug->taps.items[signal->first_tap + place];
        if (tap_has_cell(tap))
            fprintf(stream, " %s%d,%d,%d@%u", tap_is_inverted(tap) ? "!" : "", XYZ(tap->at),
                    tap->delay);
        else
            fprintf(stream, " %d", tap_is_inverted(tap));
    }
    fputc('\n', stream);
}

static int compare_marks(const void *a, const void *b)
{
    const RegionMark *first = a, *second = b;
    const int order = compare_numbers(first->region, second->region);
    return order ? order : compare_numbers(vec3_key(first->at), vec3_key(second->at));
}

bool debug_text_write(const DebugInfo *debug, FILE *stream, Error *error)
{
    for (size_t i = 0; i < debug->signals.count; i++)
        write_signal(debug, &debug->signals.items[i], stream);
    ARRAY(RegionMark) marks = {0};
    if (debug->marks.count && !ARRAY_TRY_COPY(marks, debug->marks, error))
        return false;
    ARRAY_SORT(marks, compare_marks);
    for (size_t region = 0, mark = 0; region < debug->regions.count; region++) {
        fputs("region ", stream);
        text_write_word(stream, debug->regions.items[region].module);
        fputc(' ', stream);
        text_write_word(stream, debug->regions.items[region].signal);
        for (; mark < marks.count && marks.items[mark].region == region; mark++)
            fprintf(stream, " %d,%d,%d", XYZ(marks.items[mark].at));
        fputc('\n', stream);
    }
    ARRAY_FREE(marks);
    panel_text_write(&debug->panel, stream);
    memory_text_write(debug, stream);
    return true;
}

bool debug_text_is_keyword(Span keyword)
{
    return span_is(keyword, "signal") || span_is(keyword, "region") ||
           span_is(keyword, "display") || span_is(keyword, "key") || span_is(keyword, "bank") ||
           span_is(keyword, "memory");
}

static bool parse_tap(Span text, Tap *tap, Error *error)
{
    if (span_is(text, "0") || span_is(text, "1")) {
        *tap = (Tap){span_is(text, "1") ? TAP_ONE : TAP_ZERO};
        return true;
    }
    Span rest = text;
    uint64_t delay;
    tap->kind = span_take_prefix(&rest, "!") ? TAP_NO_HEAD : TAP_HEAD;
    if (!parse_position(span_take_until(&rest, "@"), &tap->at, error) ||
        !parse_digits(rest, 10, &delay) || delay > UINT32_MAX)
        return fail_input(error, "'%.*s' is not a bit such as 4,0,1@35, !4,0,1@35, 0 or 1",
                          SHOW(text));
    tap->delay = (uint32_t)delay;
    return true;
}

static bool check_signal(const DebugInfo *debug, const InnerSignal *signal, size_t bits,
                         Error *error)
{
    if (!text_check_name("name", signal->name, error))
        return false;
    if (names_find(&debug->signal_names, signal->name) != NAME_MISSING)
        return fail_input(error, "signal '%s' is given twice", signal->name);
    if (bits != inner_signal_width(signal))
        return fail_input(error, "signal '%s' has %u bit%s, and the line gives %zu", signal->name,
                          inner_signal_width(signal), text_plural(inner_signal_width(signal)),
                          bits);
    if (bits > LIMIT_SIGNAL_WIDTH || debug->taps.count + bits > LIMIT_SIGNAL_BITS)
        return fail_input(error, "the signals are over the limit of %d bits each, or %d in all",
                          LIMIT_SIGNAL_WIDTH, LIMIT_SIGNAL_BITS);
    return true;
}

static bool read_signal(DebugInfo *debug, const Strings *words, Error *error)
{
    Span given;
    InnerSignal signal = {0};
    if (!words->count ||
        !bus_split_declaration(span_of(words->items[0]), &given, &signal.left, &signal.right))
        return fail_input(error, "a signal is written as in 'signal pc[1:0] 4,0,1@35 !9,0,1@41'");
    char *name = span_copy(given);
    signal.name = name;
    const size_t bits = words->count - 1;
    Tap *taps =
        check_signal(debug, &signal, bits, error) ? memory_try(bits, sizeof *taps, error) : NULL;
    bool read = taps != NULL;
    for (size_t i = 0; i < bits && read; i++)
        read = parse_tap(span_of(words->items[i + 1]), &taps[i], error);
    read = read && debug_add_signal(debug, name, signal.left, signal.right, taps, error);
    free(taps);
    free(name);
    return read;
}

static bool read_region(DebugInfo *debug, const Strings *words, Error *error)
{
    if (words->count < 2)
        return fail_input(error, "a region is written 'region MODULE SIGNAL X,Y,Z...'");
    if (debug->regions.count == LIMIT_REGIONS ||
        debug->marks.count + words->count - 2 > LIMIT_REGION_MARKS)
        return fail_input(error, "over the limit of %d regions, or of %d cells in them",
                          LIMIT_REGIONS, LIMIT_REGION_MARKS);
    RegionMark mark = {.region = (uint32_t)debug->regions.count};
    if (!text_check_name("name", words->items[0], error) ||
        !text_check_name("name", words->items[1], error) ||
        !debug_add_region(debug, words->items[0], words->items[1], error))
        return false;
    for (size_t i = 2; i < words->count; i++)
        if (!parse_position(span_of(words->items[i]), &mark.at, error) ||
            !ARRAY_TRY_PUSH(debug->marks, error, mark))
            return false;
    return true;
}

static bool read_words(DebugInfo *debug, Span keyword, const Strings *words, Error *error)
{
    if (span_is(keyword, "display"))
        return panel_text_read_display(&debug->panel, words, error);
    if (span_is(keyword, "key"))
        return panel_text_read_key(&debug->panel, words, error);
    if (span_is(keyword, "bank"))
        return memory_text_read_bank(debug, words, error);
    if (span_is(keyword, "memory"))
        return memory_text_read_memory(debug, words, error);
    return (span_is(keyword, "signal") ? read_signal : read_region)(debug, words, error);
}

bool debug_text_read_line(DebugInfo *debug, Span keyword, Span rest, Error *error)
{
    Strings words = {0};
    const bool read = text_split(rest, &words, error) && read_words(debug, keyword, &words, error);
    strings_free(&words);
    return read;
}

bool debug_text_finish(Reader *reader)
{
    Strings warnings = {0};
    const bool finished = taps_drop_loose(reader->loaded->circuit, &warnings, reader->error);
    for (size_t i = 0; i < warnings.count; i++)
        reader_warn(reader, "%s", warnings.items[i]);
    strings_free(&warnings);
    return finished || reader_blame(reader, 0, 0);
}
