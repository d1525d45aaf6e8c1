#include "synth/design/part_line.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "os/command_line.h"
#include "os/paths.h"

static const Option signal_option[] = {
    {"signal", 0, "NAME", "keep this wire's name", option_texts, offsetof(VerilogSources, signals)},
    {0},
};

static const OptionGroup part_groups[] = {
    {"Loading", load_option_table, offsetof(PartOptions, loading)},
    {"Verilog", source_options, offsetof(PartOptions, verilog)},
    {"Signals", signal_option, offsetof(PartOptions, verilog)},
    {0},
};

static bool parse_at(PartLine *part, Span value, Error *error)
{
    if (part->fixed)
        return fail_input(error, "it is given twice");
    part->fixed = true;
    return parse_position(value, &part->at, error) && limits_check_position(part->at, error);
}

static bool parse_turn(PartLine *part, Span value, Error *error)
{
    static const char *const angles[] = {"90", "180", "270"};
    int32_t axis;
    const bool has_axis = value.size && parse_axis((Span){value.at, 1}, &axis, error);
    Orientation turned = part->orientation;
    for (size_t i = 0; has_axis && i < COUNT_OF(angles); i++) {
        orientation_turn(&turned, axis);
        if (span_is(span_from(value, 1), angles[i])) {
            part->orientation = turned;
            part->is_turned = true;
            return true;
        }
    }
    return fail_input(error, "'%.*s' is not an axis and 90, 180 or 270, such as z90", SHOW(value));
}

static bool parse_mirror(PartLine *part, Span value, Error *error)
{
    int32_t axis;
    if (!parse_axis(value, &axis, error))
        return false;
    orientation_mirror(&part->orientation, axis);
    part->is_turned = true;
    return true;
}

static bool parse_crop(PartLine *part, Span value, Error *error)
{
    if (part->cropped)
        return fail_input(error, "it is given twice");
    part->cropped = true;
    return parse_box(value, &part->crop, error);
}

static bool parse_latency(PartLine *part, Span value, Error *error)
{
    if (part->latency)
        return fail_input(error, "it is given twice");
    return parse_count_within(value, 1, DESIGN_MOST_DELAY, &part->latency, error);
}

static const struct {
    const char *word, *example;
    bool (*parse)(PartLine *part, Span value, Error *error);
} modifiers[] = {
    {"at", "10,0,0", parse_at},      {"turn", "z90", parse_turn},
    {"mirror", "y", parse_mirror},   {"crop", "0,0,0..9,9,0", parse_crop},
    {"latency", "9", parse_latency},
};

// People leave blanks after commas and around "..", so a value goes on for as long as those join
// it.
static char *take_value(const Strings *words, size_t *index)
{
    char *value = text_copy(words->items[(*index)++]);
    while (*index < words->count && *value) {
        const char *next = words->items[*index];
        if (!strchr(",.", value[strlen(value) - 1]) && *next != ',' && *next != '.')
            break;
        char *longer = memory_format("%s%s", value, next);
        free(value);
        value = longer;
        ++*index;
    }
    return value;
}

static bool parse_modifier(PartLine *part, const Strings *words, size_t *index, Error *error)
{
    const char *word = words->items[(*index)++];
    if (strcmp(word, "quiet") == 0) {
        part->quiet = true;
        return true;
    }
    if (strcmp(word, "bare") == 0) {
        part->is_bare = true;
        return true;
    }
    Suggestion suggestion = {.word = word};
    suggestion_consider(&suggestion, "bare");
    suggestion_consider(&suggestion, "quiet");
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        suggestion_consider(&suggestion, modifiers[i].word);
        if (strcmp(word, modifiers[i].word) != 0)
            continue;
        if (*index == words->count)
            return fail_input(error, "'%s' needs a value, as in '%s %s'", word, word,
                              modifiers[i].example);
        char *value = take_value(words, index);
        const bool parsed = modifiers[i].parse(part, span_of(value), error);
        free(value);
        if (!parsed)
            return fail_within(error, "%s: ", word);
        return true;
    }
    return fail_input(error, "unknown word '%s'%s", word,
                      *suggestion.hint ? suggestion.hint
                                       : "; after its source a part takes at, turn, mirror, crop, "
                                         "quiet, bare, latency and loading options");
}

static void make_key(PartLine *part, const CommandLine *line)
{
    TextStream key;
    FILE *stream = text_stream_open(&key);
    text_write_word(stream, part->label);
    for (size_t i = 0; i < line->options.count; i++) {
        fprintf(stream, " --%s ", line->options.items[i].option->name);
        if (line->options.items[i].text)
            text_write_word(stream, line->options.items[i].text);
    }
    part->key = text_stream_close(&key);
}

static bool parse_display(PartLine *part, const CommandLine *line, size_t *index, Error *error)
{
    part->is_display = display_find_kind(part->label, &part->display);
    if (part->is_display && line->options.count)
        return fail_input(error, "a %s takes no --%s", part->label,
                          line->options.items[0].option->name);
    if (!part->is_display || part->display.kind != DISPLAY_MATRIX)
        return true;
    return display_parse_size(line->operands.count ? line->operands.items[(*index)++] : "",
                              &part->display, error);
}

static bool check_verilog_options(const char *design_path, PartLine *part, Error *error)
{
    VerilogSources *verilog = &part->options->verilog;
    paths_put_beside(design_path, &verilog->include_folders);
    return verilog_check_sources(verilog, &(Strings){&part->label, 1}, "a part", error);
}

static bool parse_rest(const char *design_path, PartLine *part, const Strings *words,
                       CommandLine *line, Error *error)
{
    part->orientation = ORIENTATION_UNCHANGED;
    part->options = NEW(PartOptions);
    part->options->loading.beside = design_path;
    if (!command_line_parse(part_groups, (const char *const *)words->items + 2, words->count - 2,
                            part->options, line, error))
        return false;
    make_key(part, line);
    size_t index = 0;
    if (!parse_display(part, line, &index, error) ||
        !check_verilog_options(design_path, part, error))
        return false;
    while (index < line->operands.count)
        if (!parse_modifier(part, &line->operands, &index, error))
            return false;
    return true;
}

static bool parse_words(const char *design_path, const Strings *words, PartLine *part, Error *error)
{
    if (words->count < 2 || !*words->items[0] || !*words->items[1])
        return fail_input(error, "write 'part NAME SOURCE', such as 'part gate xor'");
    part->name = text_copy(words->items[0]);
    part->label = text_copy(words->items[1]);
    if (strpbrk(part->label, "./"))
        part->path = path_beside(design_path, part->label);
    if (strchr(part->name, '.') || !text_is_one_line(part->name))
        return fail_input(error, "a part's name is one line of text with no dot, unlike '%s'",
                          part->name);
    CommandLine line = {0};
    const bool parsed = parse_rest(design_path, part, words, &line, error);
    command_line_free(&line);
    return parsed;
}

bool part_line_parse(const char *design_path, Span text, PartLine *part, Error *error)
{
    Strings words = {0};
    const bool parsed =
        text_split(text, &words, error) && parse_words(design_path, &words, part, error);
    strings_free(&words);
    return parsed;
}

PartLine part_line_of_hull(const char *path)
{
    return (PartLine){.name = memory_format("the hull"),
                      text_copy(path),
                      text_copy(path),
                      memory_format("--inside"),
                      NEW(PartOptions),
                      .fixed = true,
                      .is_bare = true,
                      .orientation = ORIENTATION_UNCHANGED};
}

void part_line_free(PartLine *part)
{
    if (part->options)
        options_release(part_groups, part->options);
    free(part->options);
    free(part->name);
    free(part->path);
    free(part->label);
    free(part->key);
}
