#include "circuit/controls.h"

#include "circuit/bus.h"
#include "circuit/ports.h"

#include <limits.h>

static bool takes_keys(const Circuit *circuit, const Port *port)
{
    return port->direction == PORT_IN || !ports_have_directions(&circuit->ports);
}

static bool check_port(const Circuit *circuit, const char *name, Error *error)
{
    const Port *port = ports_find(circuit, name);
    if (port && takes_keys(circuit, port))
        return true;
    if (port)
        return fail_input(error, "'%s' is not an input, so no key can pulse it", name);
    Bus bus;
    if (bus_find(circuit, name, &bus))
        return fail_input(error, "'%s' is a bus, and a key pulses one port, such as %s[%d]", name,
                          name, bus.right);
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < circuit->ports.count; i++)
        if (takes_keys(circuit, &circuit->ports.items[i]))
            suggestion_consider(&suggestion, circuit->ports.items[i].name);
    return fail_input(error, "there is no input '%s'%s", name, suggestion.hint);
}

bool keys_bind(Circuit *circuit, Key key, const char *port, Error *error)
{
    Panel *panel = &circuit->debug.panel;
    for (size_t i = 0; i < panel->keys.count; i++)
        if (panel->keys.items[i].key == key && strcmp(panel->keys.items[i].port, port) == 0)
            return true;
    return check_port(circuit, port, error) && panel_add_key(panel, key, port, error);
}

bool keys_bind_options(Circuit *circuit, const Strings *texts, Error *error)
{
    const Panel *panel = &circuit->debug.panel;
    for (size_t i = 0; i < panel->keys.count; i++)
        if (!check_port(circuit, panel->keys.items[i].port, error))
            return fail_within(error,
                               "the circuit's key %s: ", key_name(panel->keys.items[i].key).text);
    for (size_t i = 0; i < texts->count; i++) {
        Span port = span_of(texts->items[i]);
        const Span name = span_take_until(&port, "=");
        Key key;
        if (!port.size)
            return fail_input(error, "--key: '%s' is not KEY=PORT, such as space=fire",
                              texts->items[i]);
        if (!key_parse(name, &key, error) || !keys_bind(circuit, key, port.at, error))
            return fail_within(error, "--key: ");
    }
    return true;
}

static bool has_cell(const Vec3 *cells, size_t count, Vec3 at)
{
    for (size_t i = 0; i < count; i++)
        if (vec3_equal(cells[i], at))
            return true;
    return false;
}

// A search along the wire, half a period each way. The far end of a face lags too much to ask.
bool pixel_is_lit(const Circuit *circuit, const DisplayPixel *pixel)
{
    enum {
        SIDE = PIXEL_PERIOD + 1
    };
    Vec3 near[SIDE * SIDE * SIDE] = {pixel->probe};
    size_t count = 1, next = 0;
    for (int32_t distance = 0; distance <= PIXEL_PERIOD / 2; distance++) {
        for (const size_t end = count; next < end; next++) {
            const Cell cell = circuit_get(circuit, near[next]);
            if (cell == CELL_HEAD || cell == CELL_TAIL)
                return true;
            for (int32_t side = 0; side < AROUND && distance < PIXEL_PERIOD / 2; side++) {
                const Vec3 at = vec3_add(near[next], vec3_around(side));
                if (circuit_get(circuit, at) != CELL_EMPTY && !has_cell(near, count, at))
                    near[count++] = at;
            }
        }
    }
    return false;
}

static bool is_output(const Circuit *circuit, size_t port)
{
    return port < circuit->ports.count &&
           port_faces(&circuit->ports.items[port], ports_have_directions(&circuit->ports),
                      PORT_OUT);
}

static bool find_byte(const Circuit *circuit, const char *name, Signal *signal)
{
    Bus bus;
    bool is_fit = bus_find(circuit, name, &bus) && bus_width(&bus) <= CHAR_BIT &&
                  signal_of_bus(circuit, &bus, signal, &(Error){0});
    for (uint32_t place = 0; is_fit && place < signal->width; place++)
        is_fit = is_output(circuit, signal->ports[place]);
    return is_fit;
}

bool text_output_find(const Circuit *circuit, TextNames names, TextOutput *output, Error *error)
{
    if (!names.bus != !names.strobe)
        return fail_input(error, "--text and --when go together, as in --text char --when print");
    const bool has_bus = find_byte(circuit, names.bus ? names.bus : "char", &output->bus);
    output->strobe = names_find(&circuit->port_names, names.strobe ? names.strobe : "print");
    if (names.bus && !has_bus)
        return fail_input(error, "--text: '%s' is not an output bus of up to %d bits", names.bus,
                          CHAR_BIT);
    if (names.strobe && !is_output(circuit, output->strobe))
        return fail_input(error, "--when: '%s' is not an output of one bit", names.strobe);
    if (!has_bus || !is_output(circuit, output->strobe))
        *output = (TextOutput){0};
    return true;
}
