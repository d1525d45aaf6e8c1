#include "cli/options/protocol.h"

#include "circuit/bus.h"
#include "circuit/coordinates.h"
#include "circuit/ports.h"

#define FIELD(name) offsetof(ProtocolArguments, name)

const Option protocol_options[] = {
    {"input", 0, "P", "this port, bus or X,Y,Z is an input; repeatable", option_texts,
     FIELD(inputs)},
    {"output-port", 0, "P", "and this is an output; repeatable", option_texts, FIELD(outputs)},
    {"latency", 0, "N", "the outputs answer N generations after the inputs", option_duration,
     FIELD(latency)},
    {"cycle", 0, "N", "inputs come every N generations", option_duration, FIELD(cycle)},
    {0},
};

static bool direct(Circuit *circuit, const char *name, PortDirection direction, size_t number,
                   Error *error)
{
    if (ports_direct(circuit, name, direction))
        return true;
    Bus bus;
    if (bus_find(circuit, name, &bus)) {
        for (uint32_t place = 0; place < bus_width(&bus); place++)
            if (bus_port(circuit, &bus, place) != NAME_MISSING)
                circuit->ports.items[bus_port(circuit, &bus, place)].direction = direction;
        return true;
    }
    const char *equals = strrchr(name, '=');
    Vec3 at;
    if (!parse_position(span_of(equals ? equals + 1 : name), &at, &(Error){0}))
        return fail_input(error, "there is no port '%s'; a cell is written X,Y,Z or NAME=X,Y,Z",
                          name);
    char *given = equals ? span_copy((Span){name, (size_t)(equals - name)})
                         : memory_format("%s%zu", direction_name(direction), number + 1);
    const bool placed =
        ports_place(circuit, given, at, error) && ports_direct(circuit, given, direction);
    free(given);
    return placed;
}

bool protocol_arguments_apply(const ProtocolArguments *arguments, Circuit *circuit, Error *error)
{
    for (size_t i = 0; i < arguments->inputs.count; i++)
        if (!direct(circuit, arguments->inputs.items[i], PORT_IN, i, error))
            return fail_within(error, "--input: ");
    for (size_t i = 0; i < arguments->outputs.count; i++)
        if (!direct(circuit, arguments->outputs.items[i], PORT_OUT, i, error))
            return fail_within(error, "--output-port: ");
    if ((arguments->latency.given && !arguments->latency.count) ||
        (arguments->cycle.given && !arguments->cycle.count))
        return fail_input(error, "--latency and --cycle must be 1 or more");
    const TimingOverride override = {{[TIMING_LATENCY] = arguments->latency,
                                      [TIMING_SPACING] = arguments->cycle,
                                      [TIMING_CYCLE] = arguments->cycle}};
    return timing_override(&circuit->timing, &override, error);
}
