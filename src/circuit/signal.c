#include "circuit/signal.h"

#include "base/parse.h"
#include "circuit/ports.h"

bool signal_of_bus(const Circuit *circuit, const Bus *bus, Signal *signal, Error *error)
{
    if (bus_width(bus) > BUS_MOST_PORTS)
        return fail_input(error,
                          "the bus '%s' has %u bits, and a number at most %d; name its ports",
                          bus->name, bus_width(bus), BUS_MOST_PORTS);
    *signal = (Signal){bus->name, bus_width(bus)};
    for (uint32_t place = 0; place < signal->width; place++)
        signal->ports[place] = (uint16_t)MIN(bus_port(circuit, bus, place), SIGNAL_NO_PORT);
    return true;
}

static char *name_tap(const DebugInfo *debug, size_t tap)
{
    const InnerSignal *owner = debug->signals.items;
    while (owner->first_tap + inner_signal_width(owner) <= tap)
        owner++;
    const char *kind = tap_is_inverted(&debug->taps.items[tap]) ? "inverted tap" : "tap";
    if (!owner->left && !owner->right)
        return memory_format("%s of %s", kind, owner->name);
    const Bus bits = {owner->name, owner->left, owner->right};
    return memory_format("%s of %s[%d]", kind, owner->name,
                         bus_index(&bits, (uint32_t)(tap - owner->first_tap)));
}

static bool place_tap(Circuit *circuit, size_t tap, uint16_t *port, Error *error)
{
    char *name = name_tap(&circuit->debug, tap);
    const Port *twin = ports_find(circuit, name);
    const bool placed = twin && !twin->is_tap
                            ? fail_input(error, "the name '%s' is given twice", name)
                            : ports_place(circuit, name, circuit->debug.taps.items[tap].at, error);
    if (placed) {
        *port = (uint16_t)names_find(&circuit->port_names, name);
        circuit->ports.items[*port].is_tap = true;
    }
    free(name);
    return placed;
}

bool signal_of_inner(Circuit *circuit, const InnerSignal *inner, Signal *signal, Error *error)
{
    const uint32_t width = inner_signal_width(inner);
    if (width > BUS_MOST_PORTS)
        return fail_input(error,
                          "the signal '%s' has %u bits, and a number at most %d; name a part of "
                          "it, as in NAME[31:0]",
                          inner->name, width, BUS_MOST_PORTS);
    *signal = (Signal){inner->name, width, .is_inner = true, inner->first_tap};
    for (uint32_t place = 0; place < width; place++) {
        const Tap *tap = &circuit->debug.taps.items[inner->first_tap + place];
        signal->inverted = signal->inverted << 1 | tap_is_inverted(tap);
        signal->ports[place] = SIGNAL_NO_PORT;
        if (tap_has_cell(tap) &&
            !place_tap(circuit, inner->first_tap + place, &signal->ports[place], error))
            return false;
    }
    return true;
}

bool signal_parse_value(const Signal *signal, Span text, uint64_t *value, Error *error)
{
    if (!parse_value(text, value, error))
        return false;
    if (signal->width < BUS_MOST_PORTS && *value >> signal->width)
        return fail_input(error, "%.*s is too wide for '%s', which has %u bit%s", SHOW(text),
                          signal->name, signal->width, text_plural(signal->width));
    for (uint32_t bit = 0; bit < signal->width && !signal->is_inner; bit++)
        if (*value >> bit & 1 && signal->ports[signal->width - 1 - bit] == SIGNAL_NO_PORT)
            return fail_input(error,
                              "%.*s sets bit %u of '%s', which has no port; a clock has none, so "
                              "leave its bit 0",
                              SHOW(text), bit, signal->name);
    return true;
}
