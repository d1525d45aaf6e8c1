#include "circuit/signal.h"

#include "base/parse.h"

static bool gather_ports(const Circuit *circuit, const char *format, Signal *signal)
{
    uint16_t ascending[BUS_MOST_PORTS + 1];
    for (signal->width = 0; signal->width < COUNT_OF(ascending); signal->width++) {
        char *name = memory_format(format, signal->name, signal->width);
        const size_t port = names_find(&circuit->port_names, name);
        free(name);
        if (port == NAME_MISSING)
            break;
        ascending[signal->width] = (uint16_t)port;
    }
    if (signal->width > BUS_MOST_PORTS)
        return false;
    for (uint32_t i = 0; i < signal->width; i++)
        signal->ports[i] = ascending[signal->width - 1 - i];
    return signal->width > 0;
}

bool signal_of_numbered_ports(const Circuit *circuit, const char *name, Signal *signal)
{
    *signal = (Signal){name};
    return gather_ports(circuit, "%s[%u]", signal) || gather_ports(circuit, "%s%u", signal);
}

bool signal_parse_value(const Signal *signal, Span text, uint64_t *value, Error *error)
{
    if (!parse_value(text, value, error))
        return false;
    if (signal->width < BUS_MOST_PORTS && *value >> signal->width)
        return fail_input(error, "%.*s is too wide for '%s', which has %u bit%s", SHOW(text),
                          signal->name, signal->width, text_plural(signal->width));
    return true;
}
