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

static uint32_t take_base(Span *digits)
{
    if (span_take_prefix(digits, "0x") || span_take_prefix(digits, "0X"))
        return 16;
    if (span_take_prefix(digits, "0b") || span_take_prefix(digits, "0B"))
        return 2;
    return 10;
}

bool signal_parse_value(const Signal *signal, Span text, uint64_t *value, Error *error)
{
    Span digits = text;
    const uint32_t base = take_base(&digits);
    if (!parse_digits(digits, base, value))
        return fail_input(
            error, "'%.*s' is not a value of at most 64 bits, such as 6, 0x6 or 0b110", SHOW(text));
    if (signal->width < BUS_MOST_PORTS && *value >> signal->width)
        return fail_input(error, "%.*s is too wide for '%s', which has %u bit%s", SHOW(text),
                          signal->name, signal->width, text_plural(signal->width));
    return true;
}
