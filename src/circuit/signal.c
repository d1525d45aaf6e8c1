#include "circuit/signal.h"

#include "base/parse.h"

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

bool signal_parse_value(const Signal *signal, Span text, uint64_t *value, Error *error)
{
    if (!parse_value(text, value, error))
        return false;
    if (signal->width < BUS_MOST_PORTS && *value >> signal->width)
        return fail_input(error, "%.*s is too wide for '%s', which has %u bit%s", SHOW(text),
                          signal->name, signal->width, text_plural(signal->width));
    for (uint32_t bit = 0; bit < signal->width; bit++)
        if (*value >> bit & 1 && signal->ports[signal->width - 1 - bit] == SIGNAL_NO_PORT)
            return fail_input(error,
                              "%.*s sets bit %u of '%s', which has no port; a clock has none, so "
                              "leave its bit 0",
                              SHOW(text), bit, signal->name);
    return true;
}
