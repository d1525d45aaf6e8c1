#include "synth/design/audit.h"

#include "circuit/ports.h"
#include "circuit/topology.h"
#include "synth/bench.h"

#include "synth/product.h"
#include <inttypes.h>

enum {
    AFTERMATH = 16 // generations after the last arrival, by which the wire must be quiet
};

// The new wire, and the cells at which its links start and end as ports. A tap stands for its port.
static bool draw_alone(const Schematic *schematic, const Wires *wires, Circuit *alone, Map *taps,
                       Error *error)
{
    for (size_t i = 0; i < wires->cells.count; i++)
        circuit_set(alone, wires->cells.items[i], CELL_CONDUCTOR);
    for (uint32_t pin = 0; pin < schematic->pins.count; pin++) {
        const PortDirection role = schematic->pins.items[pin].role;
        const Escape *escape = &wires->escapes[pin];
        if (!role)
            continue;
        const Vec3 at = escape->is_tap ? escape->end : pin_position(schematic, pin);
        circuit_set(alone, at, role == PORT_OUT ? CELL_HEAD : CELL_CONDUCTOR);
        if (escape->is_tap)
            map_put(taps, vec3_key(at), true);
        if (!circuit_append_port(alone, (Port){pin_name(schematic, pin), at, role}, error))
            return false;
    }
    return circuit_check(alone, error);
}

static bool strays(const Circuit *alone, const Circuit *components, Vec3 at)
{
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 near = vec3_add(at, vec3_around(i));
        if (circuit_get(components, near) != CELL_EMPTY && circuit_get(alone, near) == CELL_EMPTY)
            return true;
    }
    return false;
}

static bool check_contacts(const Wires *wires, const Circuit *alone, const Circuit *components,
                           const Map *taps, Error *error)
{
    for (size_t i = 0; i < wires->cells.count; i++) {
        const Vec3 at = wires->cells.items[i];
        if (circuit_color(components, at) ||
            (!map_get(taps, vec3_key(at)) && strays(alone, components, at)))
            return fail_system(error, "new wire touches a part at %d,%d,%d" BUG_IN_WWSIM, XYZ(at));
    }
    size_t nets = 0;
    for (size_t i = 0; i < alone->ports.count; i++)
        nets += alone->ports.items[i].direction == PORT_OUT;
    Topology topology;
    bool apart = topology_survey(&topology, alone, 0, error);
    if (apart && topology.pieces != nets)
        apart = fail_system(error, "%zu nets were drawn as %u pieces" BUG_IN_WWSIM, nets,
                            topology.pieces);
    topology_free(&topology);
    return apart;
}

static bool fires_only_at(const Bench *bench, const char *name, int64_t generation)
{
    const Trace *trace =
        sim_trace(bench->sim, names_find(&sim_layout(bench->sim)->port_names, name));
    return trace_total(trace) == 1 && trace_firing(trace, 0) == (uint64_t)generation;
}

static bool check_delays(const Schematic *schematic, const Bench *bench, Error *error)
{
    int64_t longest = 0;
    for (size_t i = 0; i < schematic->links.count; i++)
        longest = MAX(longest, link_delay(schematic, &schematic->links.items[i]));
    if (!sim_advance(bench->sim, (uint64_t)longest + AFTERMATH, error))
        return false;
    for (size_t i = 0; i < schematic->links.count; i++) {
        const Link *link = &schematic->links.items[i];
        const int64_t delay = link_delay(schematic, link);
        if (!fires_only_at(bench, pin_name(schematic, link->from), 0) ||
            !fires_only_at(bench, pin_name(schematic, link->to), delay))
            return fail_system(error,
                               "%s -> %s was not drawn with its delay of %" PRId64 BUG_IN_WWSIM,
                               LINK_NAMES(schematic, link), delay);
    }
    return true;
}

bool audit_wires(const Schematic *schematic, const Wires *wires, const Circuit *components,
                 Error *error)
{
    if (!schematic->links.count)
        return true;
    Circuit *alone = circuit_create(components->size);
    Map taps = {0};
    Bench bench = {0};
    const bool sound = draw_alone(schematic, wires, alone, &taps, error) &&
                       check_contacts(wires, alone, components, &taps, error) &&
                       bench_open(&bench, alone, error) && check_delays(schematic, &bench, error);
    bench_close(&bench);
    map_free(&taps);
    circuit_destroy(alone);
    if (!sound)
        return fail_within(error, "%s: ", schematic->design->path);
    return true;
}
