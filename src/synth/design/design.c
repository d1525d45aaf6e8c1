#include "synth/design/design.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "synth/design/part_line.h"

#include <inttypes.h>

void design_locate(const Design *design, uint64_t line, Error *error)
{
    if (line)
        error_prefix(error, "%s:%" PRIu64 ": ", design->path, line);
    else
        error_prefix(error, "%s: ", design->path);
}

// Leaves `lines` on the first that is not blank, and returns what follows "wwsim design" there.
static bool take_heading(Lines *lines, Span *version)
{
    *version = span_of("");
    while (!version->size && lines_next(lines))
        *version = span_trim(text_before_comment(lines->line));
    if (!span_is(span_take_word(version), "wwsim"))
        return false;
    return span_is(span_take_word(version), "design");
}

bool design_sniff(Span text)
{
    Lines lines = lines_of(text);
    return take_heading(&lines, &(Span){0});
}

static bool parse_part(Design *design, uint64_t line, Span text, Error *error)
{
    if (design->parts.count == DESIGN_MOST_PARTS)
        return fail_input(error, "over the limit of %d parts in a design", DESIGN_MOST_PARTS);
    ARRAY_PUSH(design->parts, (PartLine){.line = line});
    return part_line_parse(design->path, text, ARRAY_LAST(design->parts), error);
}

static bool split_at_arrow(Span text, const char *arrow, Strings *left, Strings *right,
                           Error *error)
{
    const Span before = text_take_until_unquoted(&text, arrow);
    return text_split(before, left, error) && text_split(text, right, error);
}

static bool take_delay(LinkLine *link, Error *error)
{
    Strings *to = &link->to;
    if (to->count < 2 || strcmp(to->items[to->count - 2], "delay") != 0)
        return true;
    if (link->kind != LINE_LINK)
        return fail_input(error, "only a 'link' takes a delay; it may start at an input, as in "
                                 "'link a -> gate.b delay 10'");
    if (!parse_count_within(span_of(*ARRAY_LAST(*to)), 0, DESIGN_MOST_DELAY, &link->delay, error))
        return fail_within(error, "delay: ");
    if (link->delay < DESIGN_LEAST_DELAY)
        return fail_input(error, "a delay of %d cannot be met; the least that any link takes is %d",
                          link->delay, DESIGN_LEAST_DELAY);
    strings_truncate(to, to->count - 2);
    return true;
}

// Takes "at X,Y,Z" from after a port's name.
static bool take_place(Design *design, uint64_t line, Strings *words, Error *error)
{
    if (words->count < 2 || strcmp(words->items[1], "at") != 0)
        return true;
    TextStream text;
    FILE *stream = text_stream_open(&text);
    for (size_t i = 2; i < words->count; i++)
        fprintf(stream, i > 2 ? " %s" : "%s", words->items[i]);
    char *position = text_stream_close(&text);
    PortPlace place = {words->items[0], .line = line};
    const bool parsed = parse_position(span_of(position), &place.at, error) &&
                        limits_check_position(place.at, error);
    free(position);
    strings_truncate(words, 1);
    return parsed ? places_put(&design->places, place, error) : fail_within(error, "at: ");
}

static bool parse_ends(Design *design, LinkLine *link, Span text, Strings *from, Error *error)
{
    static const char *const usage[] = {"input NAME [at X,Y,Z] -> PART.PORT...",
                                        "link PART.PORT -> PART.PORT... [delay N]",
                                        "output NAME [at X,Y,Z] <- PART.PORT"};
    const bool is_output = link->kind == LINE_OUTPUT;
    if (!split_at_arrow(text, is_output ? "<-" : "->", is_output ? &link->to : from,
                        is_output ? from : &link->to, error) ||
        !take_delay(link, error) ||
        (link->kind != LINE_LINK &&
         !take_place(design, link->line, is_output ? &link->to : from, error)))
        return false;
    if (from->count != 1 || !link->to.count || (is_output && link->to.count > 1))
        return fail_input(error, "write '%s'", usage[link->kind]);
    link->from = text_copy(from->items[0]);
    return true;
}

static bool parse_link(Design *design, uint64_t line, LinkKind kind, Span text, Error *error)
{
    if (!ARRAY_TRY_PUSH(design->links, error, (LinkLine){line, kind}))
        return false;
    Strings from = {0};
    const bool parsed = parse_ends(design, ARRAY_LAST(design->links), text, &from, error);
    strings_free(&from);
    return parsed;
}

static bool note_line(const char *word, uint64_t *noted, uint64_t line, Error *error)
{
    if (*noted)
        return fail_input(error, "'%s' is given twice; it is also on line %" PRIu64, word, *noted);
    *noted = line;
    return true;
}

static bool parse_within(Design *design, uint64_t line, Span text, Error *error)
{
    return note_line("within", &design->within_line, line, error) &&
           parse_box(text, &design->within, error) &&
           limits_check_position(design->within.low, error) &&
           limits_check_position(design->within.high, error);
}

static bool parse_inside(Design *design, uint64_t line, Span text, Error *error)
{
    Strings words = {0};
    bool parsed =
        note_line("inside", &design->inside_line, line, error) && text_split(text, &words, error);
    if (parsed && words.count != 1)
        parsed = fail_input(error, "write 'inside PART', with the name of a part that has scenery");
    if (parsed)
        design->inside = text_copy(words.items[0]);
    strings_free(&words);
    return parsed;
}

static bool parse_latency(Design *design, uint64_t line, Span text, Error *error)
{
    if (!note_line("latency", &design->latency_line, line, error))
        return false;
    return parse_count_within(span_trim(text), 1, DESIGN_MOST_DELAY, &design->latency, error) ||
           fail_within(error, "latency: ");
}

static bool parse_key(Design *design, uint64_t line, Span text, Error *error)
{
    Strings words = {0};
    KeyLine key = {line};
    bool parsed = text_split(text, &words, error);
    if (parsed && words.count != 2)
        parsed = fail_input(error, "write 'key KEY INPUT', such as 'key space fire'");
    parsed = parsed && key_parse(span_of(words.items[0]), &key.key, error) &&
             ARRAY_TRY_PUSH(design->keys, error, key);
    if (parsed)
        ARRAY_LAST(design->keys)->port = text_copy(words.items[1]);
    strings_free(&words);
    return parsed;
}

static bool parse_line(Design *design, const Lines *lines, Error *error)
{
    static const char *const words[] = {"input",  "link", "output",  "part",
                                        "within", "key",  "latency", "inside"};
    Span rest = span_trim(text_before_comment(lines->line));
    const Span word = span_take_word(&rest);
    if (!word.size)
        return true;
    for (LinkKind kind = LINE_INPUT; kind <= LINE_OUTPUT; kind++)
        if (span_is(word, words[kind]))
            return parse_link(design, lines->number, kind, rest, error);
    if (span_is(word, "part"))
        return parse_part(design, lines->number, rest, error);
    if (span_is(word, "within"))
        return parse_within(design, lines->number, rest, error);
    if (span_is(word, "latency"))
        return parse_latency(design, lines->number, rest, error);
    if (span_is(word, "inside"))
        return parse_inside(design, lines->number, rest, error);
    if (span_is(word, "key"))
        return parse_key(design, lines->number, rest, error);

    char *unknown = span_copy(word);
    Suggestion suggestion = {.word = unknown};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        suggestion_consider(&suggestion, words[i]);
    free(unknown);
    return fail_input(
        error, "unknown word '%.*s'%s", SHOW(word),
        *suggestion.hint
            ? suggestion.hint
            : "; a line starts with part, link, input, output, key, latency, inside or within");
}

static bool parse_heading(const Design *design, Lines *lines, Error *error)
{
    Span version;
    if (!take_heading(lines, &version) || !version.size)
        return design_fail(design, MAX(lines->number, 1), error,
                           "a design starts with the line 'wwsim design 1'");
    if (!span_is(version, "1"))
        return design_fail(design, lines->number, error,
                           "this design is version %.*s, and this wwsim reads version 1",
                           SHOW(version));
    return true;
}

static bool has_output(const Design *design)
{
    for (size_t i = 0; i < design->links.count; i++)
        if (design->links.items[i].kind == LINE_OUTPUT)
            return true;
    return false;
}

// A hull that has no `at` keeps its own coordinates.
static bool find_hull(Design *design, Error *error)
{
    Suggestion suggestion = {.word = design->inside};
    for (size_t i = 0; i < design->parts.count; i++) {
        PartLine *part = &design->parts.items[i];
        suggestion_consider(&suggestion, part->name);
        if (strcmp(part->name, design->inside) == 0) {
            design->hull = i + 1;
            part->fixed = true;
            return true;
        }
    }
    return design_fail(
        design, design->inside_line, error, "there is no part '%s'%s", design->inside,
        *suggestion.hint ? suggestion.hint : "; add one, as in 'part hull rover.vox bare'");
}

bool design_parse(const char *path, Span text, Design *design, Error *error)
{
    *design = (Design){path};
    if (text.size > DESIGN_MOST_BYTES)
        return design_fail(design, 1, error, "over the limit of %d bytes in a design",
                           DESIGN_MOST_BYTES);
    if (!text_check_plain(text, error))
        return design_blame(design, 1, error);
    Lines lines = lines_of(text);
    if (!parse_heading(design, &lines, error))
        return false;
    bool parsed = true;
    while (lines_next(&lines)) {
        Error later;
        if (!parse_line(design, &lines, parsed ? error : &later) && parsed) {
            text_blame_odd_blank(lines.line, error);
            parsed = design_blame(design, lines.number, error);
        }
    }
    if (parsed && !design->parts.count && !design->links.count)
        return design_fail(design, lines.number, error,
                           "the design has no part; add a line such as 'part gate xor'");
    if (parsed && design->latency && !has_output(design))
        return design_fail(design, design->latency_line, error, "a latency needs an output");
    return parsed && (!design->inside || find_hull(design, error));
}

bool design_add_options(Design *design, const Confines *confines, Error *error)
{
    const char *hull = confines->hull_path;
    const PortPlaces *places = &confines->places;
    if (hull && design->inside)
        return design_fail(design, design->inside_line, error,
                           "the design has a hull already, so it takes no --inside");
    if (hull) {
        ARRAY_PUSH(design->parts, part_line_of_hull(hull));
        design->inside = text_copy(hull);
        design->hull = design->parts.count;
    }
    for (size_t i = 0; i < places->count; i++)
        if (!places_put(&design->places, places->items[i], error))
            return false;
    return true;
}

void design_free(Design *design)
{
    free(design->inside);
    places_free(&design->places);
    for (size_t i = 0; i < design->parts.count; i++)
        part_line_free(&design->parts.items[i]);
    for (size_t i = 0; i < design->links.count; i++) {
        free(design->links.items[i].from);
        strings_free(&design->links.items[i].to);
    }
    for (size_t i = 0; i < design->keys.count; i++)
        free(design->keys.items[i].port);
    ARRAY_FREE(design->keys);
    ARRAY_FREE(design->parts);
    ARRAY_FREE(design->links);
}

uint64_t design_first_coordinate(const Design *design)
{
    for (size_t i = 0; i < design->parts.count; i++)
        if (design->parts.items[i].fixed)
            return design->parts.items[i].line;
    return design->within_line;
}
