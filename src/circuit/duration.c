#include "circuit/duration.h"

#include <ctype.h>
#include <inttypes.h>

static bool parse_unresolved(Span text, Duration *duration, Error *error)
{
    duration->given = true;
    duration->in_cycles =
        text.size > 1 && text.at[text.size - 1] == 'c' && isdigit((uint8_t)text.at[text.size - 2]);
    text.size -= duration->in_cycles;
    return parse_count(text, &duration->count, error);
}

bool option_duration(const char *text, void *field, Error *error)
{
    return parse_unresolved(span_of(text), field, error);
}

bool duration_of_cycle(const Timing *timing, uint64_t *generations, Error *error)
{
    *generations = timing->of[timing->of[TIMING_CYCLE] ? TIMING_CYCLE : TIMING_SPACING];
    if (!*generations)
        return fail_input(error, "the circuit records no cycle and no spacing, so it has no cycles "
                                 "to count; give one with --timing cycle=N");
    return true;
}

static bool count_generations(Duration duration, const Timing *timing, uint64_t *generations,
                              Error *error)
{
    uint64_t unit = 1;
    if (duration.in_cycles && !duration_of_cycle(timing, &unit, error))
        return false;
    if (duration.count > PARSE_MOST_COUNT / unit)
        return fail_input(error, "%" PRIu64 "c is over the limit of %" PRIu64 " generations",
                          duration.count, PARSE_MOST_COUNT);
    *generations = duration.count * unit;
    return true;
}

bool duration_resolve(Duration duration, const char *option, const Timing *timing,
                      uint64_t *generations, Error *error)
{
    return count_generations(duration, timing, generations, error) ||
           fail_within(error, "%s: ", option);
}

bool duration_resolve_within(Duration duration, const char *option, const Timing *timing,
                             uint64_t most, uint64_t *generations, Error *error)
{
    if (!duration_resolve(duration, option, timing, generations, error))
        return false;
    if (duration.given && (!*generations || *generations > most))
        return fail_input(error, "%s: %" PRIu64 " is not a whole number from 1 to %" PRIu64, option,
                          *generations, most);
    return true;
}

bool duration_parse(Span text, const Timing *timing, uint64_t *generations, Error *error)
{
    Duration duration;
    return parse_unresolved(text, &duration, error) &&
           count_generations(duration, timing, generations, error);
}

bool duration_parse_range(Span text, const Timing *timing, Range *generations, Error *error)
{
    Span first, last;
    Duration ends[2];
    parse_split_range(text, &first, &last);
    if (!parse_unresolved(first, &ends[0], error) || !parse_unresolved(last, &ends[1], error))
        return fail_input(error, "'%.*s' is not a number A or a range A..B", SHOW(text));
    if (!count_generations(ends[0], timing, &generations->first, error) ||
        !count_generations(ends[1], timing, &generations->last, error))
        return false;
    if (generations->first > generations->last)
        return fail_input(error, "the range %.*s runs backwards", SHOW(text));
    return true;
}

bool timing_override_set(TimingOverride *override, Span name, Span value, Error *error)
{
    TimingFigure figure;
    if (!timing_parse_figure(name, &figure, error))
        return false;
    if (override->of[figure].given)
        return fail_input(error, "%s is given twice", timing_names[figure]);
    if (!parse_unresolved(value, &override->of[figure], error))
        return fail_within(error, "%s: ", timing_names[figure]);
    return override->of[figure].count ||
           fail_input(error, "%s must be at least 1", timing_names[figure]);
}

bool timing_override(Timing *timing, const TimingOverride *override, Error *error)
{
    for (TimingFigure figure = TIMING_LATENCY; figure < TIMING_FIGURES; figure++)
        if (override->of[figure].given && !override->of[figure].in_cycles)
            timing->of[figure] = override->of[figure].count;
    const Timing unit = *timing;
    for (TimingFigure figure = TIMING_LATENCY; figure < TIMING_FIGURES; figure++)
        if (override->of[figure].in_cycles &&
            !duration_resolve(override->of[figure], timing_names[figure], &unit,
                              &timing->of[figure], error))
            return false;
    return true;
}
