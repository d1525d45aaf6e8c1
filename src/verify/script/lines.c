#include "verify/script/lines.h"

#include "circuit/duration.h"
#include "circuit/ports.h"
#include "circuit/readout.h"

enum {
    MOST_PORTS_LISTED = 12
};

bool line_fail_unknown(const Line *line, const char *word, const char *const *known)
{
    Suggestion suggestion = {.word = word};
    for (; *known; known++)
        suggestion_consider(&suggestion, *known);
    return fail_input(line->error, "unknown word '%s'%s", word, suggestion.hint);
}

static bool fail_unknown_port(const Line *line, const char *name)
{
    const Fixture *fixture = line->fixture;
    const Ports *ports = &fixture->circuit->ports;
    const DebugInfo *debug = &fixture->circuit->debug;
    if (readout_find_signal(fixture->circuit, name, &(InnerSignal){0}))
        return fail_input(line->error,
                          "'%s' is an inner signal, and may only stand after '->' in a table's "
                          "header, or in 'expect %s is VALUE at G'",
                          name, name);
    if (!ports->count)
        return fail_input(
            line->error, "unknown port '%s'; the circuit has none, so add 'port NAME X,Y,Z'", name);
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < fixture->buses.count; i++)
        suggestion_consider(&suggestion, fixture->buses.items[i].name);
    for (size_t i = 0; i < ports->count; i++)
        suggestion_consider(&suggestion, ports->items[i].name);
    for (size_t i = 0; i < debug->signals.count; i++)
        suggestion_consider(&suggestion, debug->signals.items[i].name);
    error_set(line->error, ERROR_INPUT, "unknown port%s '%s'%s",
              debug->signals.count ? " or signal" : "", name, suggestion.hint);
    if (*suggestion.hint || debug->signals.count || ports->count > MOST_PORTS_LISTED)
        return false;
    error_append(line->error, "; the circuit has:");
    for (size_t i = 0; i < ports->count; i++)
        error_append(line->error, " %s", ports->items[i].name);
    return false;
}

// The name must outlast the line.
static bool keep_name(const Line *line, Signal *signal)
{
    Names *kept = &line->fixture->other_names;
    const size_t known = names_find(kept, signal->name);
    signal->name = known == NAME_MISSING ? names_add(kept, signal->name, line->error)
                                         : kept->list.items[known];
    return signal->name != NULL;
}

bool line_find_signal(const Line *line, const char *name, Signal *signal)
{
    const Fixture *fixture = line->fixture;
    const Port *port = ports_find(fixture->circuit, name);
    if (port) {
        *signal = (Signal){port->name, 1, {(uint16_t)(port - fixture->circuit->ports.items)}};
        return true;
    }
    const size_t bus = names_find(&fixture->bus_names, name);
    if (bus < fixture->buses.count) {
        *signal = fixture->buses.items[bus];
        return true;
    }
    Bus of_circuit;
    if (!bus_find(fixture->circuit, name, &of_circuit))
        return fail_unknown_port(line, name);
    return signal_of_bus(fixture->circuit, &of_circuit, signal, line->error) &&
           keep_name(line, signal);
}

bool line_find_output(const Line *line, const char *name, Signal *signal)
{
    Circuit *circuit = line->fixture->circuit;
    InnerSignal inner;
    if (!readout_is_port(circuit, name) &&
        names_find(&line->fixture->bus_names, name) == NAME_MISSING &&
        readout_find_signal(circuit, name, &inner))
        return signal_of_inner(circuit, &inner, signal, line->error) && keep_name(line, signal);
    if (!line_find_signal(line, name, signal))
        return false;
    for (uint32_t i = 0; i < signal->width; i++)
        if (signal->ports[i] == SIGNAL_NO_PORT)
            return fail_input(line->error, "bit %u of '%s' has no port, so it cannot be read",
                              signal->width - 1 - i, name);
    return true;
}

bool line_find_port(const Line *line, const char *name, Signal *signal)
{
    if (!line_find_signal(line, name, signal))
        return false;
    if (!ports_find(line->fixture->circuit, name))
        return fail_input(line->error, "'%s' is a bus, and a single port is needed here", name);
    return true;
}

bool line_parse_generations(const Line *line, const char *word, uint64_t *generations)
{
    return duration_parse(span_of(word), &line->fixture->circuit->timing, generations, line->error);
}

bool line_parse_window(const Line *line, const char *word, Range *generations)
{
    return duration_parse_range(span_of(word), &line->fixture->circuit->timing, generations,
                                line->error);
}

bool line_parse_value(const Line *line, const char *word, const Signal *signal, uint64_t *value)
{
    return signal_parse_value(signal, span_of(word), value, line->error);
}
