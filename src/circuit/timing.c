#include "circuit/timing.h"

#include "base/parse.h"

#include <inttypes.h>

const char *const timing_names[TIMING_FIGURES] = {"latency", "spacing", "cycle"};

const char *direction_name(PortDirection direction)
{
    static const char *const names[PORT_DIRECTIONS] = {"", "in", "out"};
    return names[direction];
}

bool direction_parse(Span word, PortDirection *direction, Error *error)
{
    for (*direction = PORT_IN; *direction < PORT_DIRECTIONS; ++*direction)
        if (span_is(word, direction_name(*direction)))
            return true;
    return fail_input(error, "a port's direction is 'in' or 'out', not '%.*s'", SHOW(word));
}

static TimingFigure find_figure(Span name)
{
    TimingFigure figure = TIMING_LATENCY;
    while (figure < TIMING_FIGURES && !span_is(name, timing_names[figure]))
        figure++;
    return figure;
}

bool timing_is_figure(Span name)
{
    return find_figure(name) < TIMING_FIGURES;
}

bool timing_parse_figure(Span name, TimingFigure *figure, Error *error)
{
    *figure = find_figure(name);
    if (*figure == TIMING_FIGURES)
        return fail_input(error, "'%.*s' is not latency, spacing or cycle", SHOW(name));
    return true;
}

bool timing_set(Timing *timing, Span name, Span value, Error *error)
{
    TimingFigure figure;
    if (!timing_parse_figure(name, &figure, error))
        return false;
    if (timing->of[figure])
        return fail_input(error, "%s is given twice", timing_names[figure]);
    if (!parse_count(value, &timing->of[figure], error))
        return fail_within(error, "%s: ", timing_names[figure]);
    if (!timing->of[figure])
        return fail_input(error, "%s must be at least 1", timing_names[figure]);
    return true;
}

bool timing_is_recorded(const Timing *timing)
{
    return timing->of[TIMING_LATENCY] || timing->of[TIMING_SPACING] || timing->of[TIMING_CYCLE];
}

uint64_t timing_period(const Timing *timing)
{
    const uint64_t cycle = MAX(timing->of[TIMING_CYCLE], 1);
    return roundup(MAX(timing->of[TIMING_SPACING], cycle), cycle);
}

void timing_write(const Timing *timing, char joint, FILE *stream)
{
    for (TimingFigure figure = TIMING_LATENCY; figure < TIMING_FIGURES; figure++)
        if (timing->of[figure])
            fprintf(stream, " %s%c%" PRIu64, timing_names[figure], joint, timing->of[figure]);
}
