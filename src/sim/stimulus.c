#include "sim/stimulus.h"

#include "circuit/duration.h"
#include "circuit/signal.h"

#include <ctype.h>

typedef struct {
    const Circuit *circuit;
    Stimuli *pulses;
    Stimulus timing; // of the pulses that are added
    Error *error;
} Parser;

static bool fail_unknown(const Parser *parser, const char *name)
{
    const Ports *ports = &parser->circuit->ports;
    if (!ports->count)
        return fail_input(parser->error,
                          "the circuit has no ports; name a wire cell with --port NAME=X,Y,Z");
    if (bus_find(parser->circuit, name, &(Bus){0}))
        return fail_input(parser->error, "'%s' is a bus, and needs a value, as in %s=1", name,
                          name);
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < ports->count; i++)
        suggestion_consider(&suggestion, ports->items[i].name);
    return fail_input(parser->error, "there is no port '%s'%s", name, suggestion.hint);
}

static bool find_port(const Circuit *circuit, const char *name, Signal *signal)
{
    const size_t port = names_find(&circuit->port_names, name);
    *signal = (Signal){name, 1, {(uint16_t)port}};
    return port != NAME_MISSING;
}

static bool find_signal(const Parser *parser, const char *name, Signal *signal)
{
    if (find_port(parser->circuit, name, signal))
        return true;
    Bus bus;
    if (!bus_find(parser->circuit, name, &bus))
        return fail_unknown(parser, name);
    return signal_of_bus(parser->circuit, &bus, signal, parser->error);
}

// It may cut `item` short.
static bool add_item(const Parser *parser, char *item)
{
    Signal signal;
    uint64_t value = 1;
    if (!find_port(parser->circuit, item, &signal)) {
        char *equals = text_find_last(item, '=');
        if (!equals)
            return fail_unknown(parser, item);
        *equals = '\0';
        if (!find_signal(parser, item, &signal))
            return false;
        if (!signal_parse_value(&signal, span_of(equals + 1), &value, parser->error))
            return false;
    }
    Stimulus pulse = parser->timing;
    for (uint32_t i = 0; i < signal.width; i++) {
        pulse.port = signal.ports[i];
        if (signal_bit(&signal, value, i))
            ARRAY_PUSH(*parser->pulses, pulse);
    }
    return true;
}

static bool parse_times(Parser *parser, Span text)
{
    const Circuit *circuit = parser->circuit;
    Stimulus *timing = &parser->timing;
    Span first, last;
    parse_split_range(text, &first, &last);
    Range range = {0};
    const bool is_train = first.size < text.size, is_endless = is_train && !last.size;
    if (is_train && !is_endless
            ? !duration_parse_range(text, &circuit->timing, &range, parser->error)
            : !duration_parse(first, &circuit->timing, &range.first, parser->error))
        return false;
    timing->generation = circuit->generation + range.first;
    if (!is_train)
        return true;
    if (!duration_of_cycle(&circuit->timing, &timing->every, parser->error))
        return false;
    timing->last =
        is_endless ? STIMULUS_ENDLESS
                   : circuit->generation + range.last - (range.last - range.first) % timing->every;
    return true;
}

// A port's own name may hold '@' or ','.
static bool add_list(Parser *parser, char *list)
{
    char *at = text_find_last(list, '@');
    if (at && (isdigit((uint8_t)at[1]) || !find_port(parser->circuit, list, &(Signal){0}))) {
        *at = '\0';
        if (!parse_times(parser, span_of(at + 1)))
            return false;
    }
    if (find_port(parser->circuit, list, &(Signal){0}))
        return add_item(parser, list);
    for (char *comma; (comma = text_find_last(list, ','));) {
        *comma = '\0';
        if (!add_item(parser, comma + 1))
            return false;
    }
    return add_item(parser, list);
}

static int compare_pulses(const void *a, const void *b)
{
    const Stimulus *first = a, *second = b;
    const int order = compare_numbers(first->generation, second->generation);
    return order ? order : compare_numbers(first->port, second->port);
}

bool stimuli_parse_signal(const char *text, const Circuit *circuit, Stimuli *pulses, Error *error)
{
    const Parser parser = {circuit, pulses, {circuit->generation}, error};
    char *item = span_copy(span_of(text));
    const bool added = add_item(&parser, item);
    free(item);
    return added;
}

static bool parse_pulse(const char *text, const Circuit *circuit, Stimuli *pulses, Error *error)
{
    Parser parser = {circuit, pulses, {circuit->generation}, error};
    char *list = span_copy(span_of(text));
    const bool added = add_list(&parser, list);
    free(list);
    return added;
}

bool stimuli_parse_pulses(const Strings *texts, const Circuit *circuit, Stimuli *pulses,
                          Error *error)
{
    for (size_t i = 0; i < texts->count; i++)
        if (!parse_pulse(texts->items[i], circuit, pulses, error))
            return fail_within(error, "--pulse %s: ", texts->items[i]);
    ARRAY_SORT(*pulses, compare_pulses);
    return true;
}

bool stimuli_merge(Stimuli *stimuli, const Stimuli *added, Error *error)
{
    if (!ARRAY_TRY_RESERVE(*stimuli, stimuli->count + added->count, error))
        return false;
    size_t own = stimuli->count;
    stimuli->count += added->count;
    for (size_t rest = added->count; rest;) {
        Stimulus *place = &stimuli->items[own + rest - 1];
        if (own && stimuli->items[own - 1].generation > added->items[rest - 1].generation)
            *place = stimuli->items[--own];
        else
            *place = added->items[--rest];
    }
    return true;
}

uint64_t stimulus_next_of_train(const Stimulus *train, uint64_t since)
{
    if (since <= train->generation)
        return train->generation;
    const uint64_t next = train->generation + roundup(since - train->generation, train->every);
    return next <= train->last ? next : UINT64_MAX;
}
