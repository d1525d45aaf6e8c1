#include "verify/script/lines.h"

#include "circuit/ports.h"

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
    if (!ports->count)
        return fail_input(
            line->error, "unknown port '%s'; the circuit has none, so add 'port NAME X,Y,Z'", name);
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < fixture->buses.count; i++)
        suggestion_consider(&suggestion, fixture->buses.items[i].name);
    for (size_t i = 0; i < ports->count; i++)
        suggestion_consider(&suggestion, ports->items[i].name);
    return fail_input(line->error, "unknown port '%s'%s", name, suggestion.hint);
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
    if (bus >= fixture->buses.count)
        return fail_unknown_port(line, name);
    *signal = fixture->buses.items[bus];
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

static uint32_t take_base(Span *digits)
{
    if (span_take_prefix(digits, "0x") || span_take_prefix(digits, "0X"))
        return 16;
    if (span_take_prefix(digits, "0b") || span_take_prefix(digits, "0B"))
        return 2;
    return 10;
}

bool line_parse_value(const Line *line, const char *word, const Signal *signal, uint64_t *value)
{
    Span digits = span_of(word);
    const uint32_t base = take_base(&digits);
    if (!parse_digits(digits, base, value))
        return fail_input(line->error,
                          "'%s' is not a value of at most 64 bits, such as 6, 0x6 or 0b110", word);
    if (signal->width < BUS_MOST_PORTS && *value >> signal->width)
        return fail_input(line->error, "%s is too wide for '%s', which has %u bit%s", word,
                          signal->name, signal->width, text_plural(signal->width));
    return true;
}
