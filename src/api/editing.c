// The calls that read and change cells and ports.
#include "api/handle.h"
#include "circuit/limits.h"
#include "circuit/ports.h"

EXPORTED wwsim_status wwsim_get_info(const wwsim_circuit *circuit, wwsim_info *info)
{
    Error error;
    const bool valid = handle_check(circuit, &error) && check_given(info, &error);
    if (valid) {
        const Circuit *layout = sim_layout(circuit->sim);
        *info = (wwsim_info){.size = vector_of(layout->size),
                             .neighborhood = (int32_t)layout->neighborhood,
                             .generation = sim_generation(circuit->sim),
                             .latency = layout->timing.of[TIMING_LATENCY],
                             .spacing = layout->timing.of[TIMING_SPACING],
                             .cycle = layout->timing.of[TIMING_CYCLE],
                             .ports = layout->ports.count};
    }
    return call_finish(circuit, valid, NULL, &error);
}

EXPORTED wwsim_status wwsim_get_port(const wwsim_circuit *circuit, size_t number, wwsim_port *port)
{
    Error error;
    const bool valid = handle_check_port(circuit, number, &error) && check_given(port, &error);
    if (valid) {
        const Port *own = &sim_layout(circuit->sim)->ports.items[number];
        *port = (wwsim_port){own->name, vector_of(own->at), (wwsim_direction)own->direction};
    }
    return call_finish(circuit, valid, NULL, &error);
}

static bool find_port(const wwsim_circuit *circuit, const char *name, size_t *number, Error *error)
{
    if (!handle_check(circuit, error) || !check_given(name, error) || !check_given(number, error))
        return false;
    *number = names_find(&sim_layout(circuit->sim)->port_names, name);
    return *number != NAME_MISSING || fail_input(error, "there is no port '%s'", name);
}

EXPORTED wwsim_status wwsim_find_port(const wwsim_circuit *circuit, const char *name,
                                      size_t *number)
{
    Error error;
    return call_finish(circuit, find_port(circuit, name, number, &error), NULL, &error);
}

static bool place_port(Circuit *cells, const wwsim_port *port, Error *error)
{
    if (!check_given(port->name, error))
        return false;
    if ((uint32_t)port->direction >= PORT_DIRECTIONS)
        return fail_input(error, "%d is not a direction", (int)port->direction);
    if (!check_inside(cells->size, vec3_of(port->at), vec3(1, 1, 1), error))
        return false;
    if (!ports_place(cells, port->name, vec3_of(port->at), error))
        return false;
    ports_direct(cells, port->name, (PortDirection)port->direction);
    return true;
}

// A Sim's probes are fixed, so it is made anew.
static bool set_ports(wwsim_circuit *circuit, const wwsim_port *ports, size_t count, Error *error)
{
    if (count && !check_given(ports, error))
        return false;
    Circuit *copy = handle_copy_cells(circuit, error);
    if (!copy)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!place_port(copy, &ports[i], error)) {
            circuit_destroy(copy);
            return false;
        }
    }
    return handle_restart(circuit, copy, NULL, error);
}

EXPORTED wwsim_status wwsim_set_ports(wwsim_circuit *circuit, const wwsim_port *ports, size_t count)
{
    CALL_BEGIN(circuit);
    Error error;
    return call_finish(circuit, set_ports(circuit, ports, count, &error), NULL, &error);
}

static bool find_box(const wwsim_circuit *circuit, Vec3 origin, Vec3 size, Box *box, Error *error)
{
    if (!handle_check(circuit, error) || !check_size(size, error) ||
        !check_inside(sim_layout(circuit->sim)->size, origin, size, error))
        return false;
    *box = box_move(box_of_size(size), origin);
    return limits_check_dense(size, error);
}

EXPORTED wwsim_status wwsim_read(wwsim_circuit *circuit, wwsim_vector origin, wwsim_vector size,
                                 uint8_t *cells)
{
    CALL_BEGIN(circuit);
    Error error;
    Box box;
    const bool valid = find_box(circuit, vec3_of(origin), vec3_of(size), &box, &error) &&
                       check_given(cells, &error);
    const Circuit *present = valid ? handle_cells(circuit, &error) : NULL;
    if (present)
        circuit_read(present, box, cells);
    return call_finish(circuit, present != NULL, NULL, &error);
}

EXPORTED wwsim_status wwsim_write(wwsim_circuit *circuit, wwsim_vector origin, wwsim_vector size,
                                  const uint8_t *cells)
{
    CALL_BEGIN(circuit);
    Error error;
    Box box;
    const bool valid = find_box(circuit, vec3_of(origin), vec3_of(size), &box, &error) &&
                       check_states(cells, vec3_volume(vec3_of(size)), &error);
    const bool written = valid && handle_note(circuit, sim_write(circuit->sim, box, cells, &error));
    return call_finish(circuit, written, NULL, &error);
}

static bool parse_pulses(const Circuit *layout, const char *const *names, size_t count,
                         Stimuli *pulses, Error *error)
{
    if (count && !check_given(names, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_given(names[i], error) || !stimuli_parse_signal(names[i], layout, pulses, error))
            return false;
    for (size_t i = 0; i < pulses->count; i++) {
        const Port *port = &layout->ports.items[pulses->items[i].port];
        if (circuit_get(layout, port->at) == CELL_EMPTY)
            return fail_input(error, "the wire of port '%s' is gone", port->name);
    }
    return true;
}

static bool pulse(wwsim_circuit *circuit, const char *const *names, size_t count, Stimuli *pulses,
                  Error *error)
{
    if (!handle_check(circuit, error))
        return false;
    const Circuit *layout = sim_layout(circuit->sim);
    if (!parse_pulses(layout, names, count, pulses, error))
        return false;
    for (size_t i = 0; i < pulses->count; i++) {
        const Vec3 at = layout->ports.items[pulses->items[i].port].at;
        if (!handle_note(circuit, sim_pulse(circuit->sim, at, error)))
            return false;
    }
    return true;
}

EXPORTED wwsim_status wwsim_pulse(wwsim_circuit *circuit, const char *const *names, size_t count)
{
    CALL_BEGIN(circuit);
    Error error;
    Stimuli pulses = {0};
    const bool pulsed = pulse(circuit, names, count, &pulses, &error);
    ARRAY_FREE(pulses);
    return call_finish(circuit, pulsed, NULL, &error);
}
