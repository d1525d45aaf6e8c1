#include "circuit/readout.h"

#include "base/parse.h"
#include "circuit/bus.h"
#include "circuit/contents.h"
#include "circuit/ports.h"
#include "circuit/taps.h"

// The place of a bit in a signal, from the left. It may be outside.
static int64_t place_of(const InnerSignal *signal, int32_t index)
{
    const int64_t offset = (int64_t)index - signal->left;
    return signal->left > signal->right ? -offset : offset;
}

static bool find_bits(const DebugInfo *debug, const char *name, InnerSignal *bits)
{
    const char *bracket = strrchr(name, '[');
    if (!bracket || name[strlen(name) - 1] != ']')
        return false;
    const Span range = {bracket + 1, strlen(bracket) - 2};
    Span right = range;
    const Span left = span_take_until(&right, ":");
    if (!parse_int32(left, &bits->left) ||
        !parse_int32(left.size < range.size ? right : left, &bits->right))
        return false;
    const size_t number =
        names_find_span(&debug->signal_names, (Span){name, (size_t)(bracket - name)});
    if (number == NAME_MISSING)
        return false;
    const InnerSignal *whole = &debug->signals.items[number];
    const int64_t first = place_of(whole, bits->left), last = place_of(whole, bits->right);
    bits->first_tap = whole->first_tap + (size_t)first;
    return first >= 0 && first <= last && last < inner_signal_width(whole);
}

bool readout_find_signal(const Circuit *circuit, const char *name, InnerSignal *signal)
{
    const size_t number = names_find(&circuit->debug.signal_names, name);
    if (number != NAME_MISSING)
        *signal = circuit->debug.signals.items[number];
    signal->name = name;
    return number != NAME_MISSING || find_bits(&circuit->debug, name, signal);
}

bool readout_is_port(const Circuit *circuit, const char *name)
{
    const Port *port = ports_find(circuit, name);
    Bus bus;
    if (!port && !bus_find(circuit, name, &bus))
        return false;
    const size_t first = port ? NAME_MISSING : bus_port(circuit, &bus, 0);
    if (first != NAME_MISSING)
        port = &circuit->ports.items[first];
    return !port || !port_is_inner(port) || !readout_find_signal(circuit, name, &(InnerSignal){0});
}

static bool tap_port(const Circuit *circuit, const Port *port, Tap *tap, Error *error)
{
    const uint64_t latency = circuit->timing.of[TIMING_LATENCY];
    if (!port->direction)
        return fail_input(error,
                          "the port '%s' is neither an input nor an output, so it has no time in "
                          "a cycle at which to be read",
                          port->name);
    if (port->direction == PORT_OUT && (!latency || latency > UINT32_MAX))
        return fail_input(error,
                          "the output '%s' needs a latency below 2^32 to be read after; give one "
                          "with --timing latency=N",
                          port->name);
    *tap = (Tap){TAP_HEAD, port->at, port->direction == PORT_OUT ? (uint32_t)latency : 0};
    return true;
}

// A bit of an input may lack a port, as a clock does, and is then 0.
static bool tap_bus(const Circuit *circuit, const Bus *bus, Tap *taps, Error *error)
{
    bool has_gap = false, has_output = false;
    for (uint32_t place = 0; place < bus_width(bus); place++) {
        const size_t number = bus_port(circuit, bus, place);
        const Port *port = number == NAME_MISSING ? NULL : &circuit->ports.items[number];
        if (port && !tap_port(circuit, port, &taps[place], error))
            return false;
        has_gap |= !port;
        has_output |= port && port->direction == PORT_OUT;
    }
    if (has_gap && has_output)
        return fail_input(error, "a bit of '%s' has no port, so it cannot be read", bus->name);
    return true;
}

static bool add_bus(Readout *readout, const Circuit *circuit, const Bus *bus, Error *error)
{
    Tap *taps = memory_try(bus_width(bus), sizeof *taps, error);
    const bool added = taps && tap_bus(circuit, bus, taps, error) &&
                       debug_add_signal(readout, bus->name, bus->left, bus->right, taps, error);
    free(taps);
    return added;
}

// The memory in banks that has this name, or a word of this name; or NULL.
static const MemoryRecord *find_banked(const Circuit *circuit, const char *name)
{
    const char *bracket = strrchr(name, '[');
    char *whole = span_copy((Span){name, bracket ? (size_t)(bracket - name) : strlen(name)});
    const MemoryRecord *memory = contents_find(circuit, whole, &(Error){0});
    free(whole);
    return memory && memory->storage == STORAGE_BANKS ? memory : NULL;
}

static bool fail_unknown(const Circuit *circuit, const char *name, Error *error)
{
    const MemoryRecord *memory = find_banked(circuit, name);
    if (memory)
        return fail_input(
            error,
            "the words of '%s' are in banks, and are not signals; read them with 'wwsim run "
            "--dump %s=FILE', or declare it with (* ram_style = \"logic\" *)",
            memory->name, memory->name);
    const DebugInfo *debug = &circuit->debug;
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < circuit->ports.count; i++)
        suggestion_consider(&suggestion, circuit->ports.items[i].name);
    for (size_t i = 0; i < circuit->buses.count; i++)
        suggestion_consider(&suggestion, circuit->buses.items[i].name);
    for (size_t i = 0; i < debug->signals.count; i++) {
        const char *path = debug->signals.items[i].name, *dot = strrchr(path, '.');
        if (dot && strcmp(dot + 1, name) == 0)
            return fail_input(error, "there is no port or signal '%s'; did you mean '%s'?", name,
                              path);
        suggestion_consider(&suggestion, path);
    }
    const char *advice = debug->signals.count
                             ? "; 'wwsim info' lists the signals, and 'wwsim build --signal' adds "
                               "a wire to them"
                             : "; the circuit records no signals";
    return fail_input(error, "there is no port or signal '%s'%s", name,
                      *suggestion.hint ? suggestion.hint : advice);
}

static bool add_new(Readout *readout, const Circuit *circuit, const char *name, Error *error)
{
    const bool is_port = readout_is_port(circuit, name);
    const Port *port = ports_find(circuit, name);
    Tap tap;
    if (is_port && port)
        return tap_port(circuit, port, &tap, error) &&
               debug_add_signal(readout, name, 0, 0, &tap, error);
    Bus bus;
    if (is_port && bus_find(circuit, name, &bus))
        return add_bus(readout, circuit, &bus, error);
    InnerSignal signal;
    if (!readout_find_signal(circuit, name, &signal))
        return fail_unknown(circuit, name, error);
    return debug_add_signal(readout, name, signal.left, signal.right,
                            &circuit->debug.taps.items[signal.first_tap], error);
}

bool readout_add(Readout *readout, const Circuit *circuit, const char *name, size_t *column,
                 Error *error)
{
    *column = MIN(names_find(&readout->signal_names, name), readout->signals.count);
    if (*column < readout->signals.count)
        return true;
    return add_new(readout, circuit, name, error) &&
           taps_check_wire(circuit, readout, ARRAY_LAST(readout->signals), error);
}

bool readout_add_matching(Readout *readout, const Circuit *circuit, const char *pattern,
                          Error *error)
{
    size_t column, found = 0;
    if (readout_is_port(circuit, pattern) ||
        readout_find_signal(circuit, pattern, &(InnerSignal){0}))
        return readout_add(readout, circuit, pattern, &column, error);
    char *words = memory_format("%s[*]", pattern);
    bool added = true;
    for (size_t i = 0; i < circuit->debug.signals.count && added; i++) {
        const char *name = circuit->debug.signals.items[i].name;
        if (!text_matches(pattern, name) && !text_matches(words, name))
            continue;
        added = readout_add(readout, circuit, name, &column, error);
        found++;
    }
    free(words);
    return found ? added : fail_unknown(circuit, pattern, error);
}

bool readout_add_ports(Readout *readout, const Circuit *circuit, Error *error)
{
    PortBuses buses;
    bool added = port_buses_create(&buses, circuit, error);
    for (PortDirection direction = PORT_IN; direction < PORT_DIRECTIONS; direction++) {
        for (size_t i = 0; i < circuit->ports.count && added; i++) {
            const Port *port = &circuit->ports.items[i];
            const char *name = buses.of_port[i] ? buses.of_port[i]->name : port->name;
            if (port->direction == direction)
                added = readout_add(readout, circuit, name, &(size_t){0}, error);
        }
    }
    port_buses_free(&buses);
    return added;
}
