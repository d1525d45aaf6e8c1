#include "page/manifest.h"

#include "circuit/bus.h"
#include "circuit/ports.h"
#include "page/pack/frame_logic.h"

#include <jansson.h>

enum {
    MACHINE_CYCLES_A_SECOND = 1000,
    LEAST_USUAL_SPEED = 10, // generations a second
    SECONDS_TO_WATCH = 6,   // one answer, or one test
};

static json_t *describe_text(const char *text)
{
    if (!text)
        return json_null();
    char *printable = text_printable(span_of(text));
    json_t *string = json_string(printable);
    free(printable);
    return string;
}

static json_t *describe_generation(uint64_t generation)
{
    return generation == PAGE_NEVER ? json_null() : json_integer((json_int_t)generation);
}

static json_t *describe_ports(const Circuit *circuit)
{
    const bool has_directions = ports_have_directions(&circuit->ports);
    Probes probes = probes_list(circuit);
    json_t *ports = json_array();
    for (size_t i = 0; i < circuit->ports.count; i++) {
        const Port *port = &circuit->ports.items[i];
        json_array_append_new(ports,
                              json_pack("{ss si sb sb sb}", "name", port->name, "probe",
                                        probes.of_port.items[i], "isInput",
                                        port_faces(port, has_directions, PORT_IN), "isOutput",
                                        port_faces(port, has_directions, PORT_OUT), "isLabelled",
                                        !has_directions || !port_is_inner(port)));
    }
    probes_free(&probes);
    return ports;
}

static json_t *describe_bus(const Circuit *circuit, const Bus *bus)
{
    json_t *ports = json_array();
    for (uint32_t place = 0; place < bus_width(bus); place++) {
        const size_t port = bus_port(circuit, bus, place);
        json_array_append_new(ports,
                              port == NAME_MISSING ? json_null() : json_integer((json_int_t)port));
    }
    return json_pack("{ss so}", "name", bus->name, "ports", ports);
}

static bool add_buses(json_t *manifest, const Circuit *circuit, Error *error)
{
    Buses buses = {0};
    Names names = {0};
    const bool listed = bus_list(circuit, &buses, &names, error);
    json_t *list = json_array();
    for (size_t i = 0; i < buses.count && listed; i++)
        json_array_append_new(list, describe_bus(circuit, &buses.items[i]));
    json_object_set_new(manifest, "buses", list);
    ARRAY_FREE(buses);
    names_free(&names);
    return listed;
}

static bool add_text(json_t *manifest, const Circuit *circuit, TextNames names, Error *error)
{
    TextOutput text;
    if (!text_output_find(circuit, names, &text, error))
        return false;
    Bus bus;
    json_object_set_new(
        manifest, "text",
        text.bus.width && bus_find(circuit, text.bus.name, &bus)
            ? json_pack("{so si}", "bus", describe_bus(circuit, &bus), "strobe", (int)text.strobe)
            : json_null());
    return true;
}

static json_t *describe_displays(const Panel *panel)
{
    json_t *displays = json_array();
    for (size_t i = 0; i < panel->displays.count; i++) {
        const Display *display = &panel->displays.items[i];
        json_array_append_new(displays,
                              json_pack("{so ss si si si}", "name", describe_text(display->name),
                                        "kind", display_kind_names[display->shape.kind], "width",
                                        display->shape.width, "height", display->shape.height,
                                        "firstPixel", (int)display->first_pixel));
    }
    return displays;
}

static json_t *describe_keys(const Circuit *circuit)
{
    const Panel *panel = &circuit->debug.panel;
    json_t *keys = json_array();
    for (size_t i = 0; i < panel->keys.count; i++) {
        const size_t port = names_find(&circuit->port_names, panel->keys.items[i].port);
        if (port != NAME_MISSING)
            json_array_append_new(keys, json_pack("{ss si}", "key",
                                                  key_name(panel->keys.items[i].key).text, "port",
                                                  (int)port));
    }
    return keys;
}

// In generations a second, and null for as fast as it can. A machine is there to be used, and any
// other circuit to be watched.
static json_t *describe_speed(const Circuit *circuit, const PageOptions *options, bool prints)
{
    const Panel *panel = &circuit->debug.panel;
    const double period = (double)timing_period(&circuit->timing);
    if (options->speed > 0)
        return isinf(options->speed) ? json_null() : json_real(options->speed * period);
    if (options->last == PAGE_NEVER && circuit->timing.of[TIMING_CYCLE] &&
        (panel->displays.count || panel->keys.count || prints))
        return json_real(MACHINE_CYCLES_A_SECOND * period);
    const uint64_t watched = options->last == PAGE_NEVER ? circuit->timing.of[TIMING_LATENCY]
                                                         : options->last - circuit->generation;
    const uint64_t speed = roundup(watched / SECONDS_TO_WATCH, LEAST_USUAL_SPEED);
    return json_real((double)MAX(speed, LEAST_USUAL_SPEED));
}

char *manifest_describe(const Circuit *circuit, const PageOptions *options, Error *error)
{
    json_t *manifest = memory_check(json_pack(
        "{so so so sI so so sI sb sI so so so}", "title", describe_text(options->title), "caption",
        describe_text(options->caption), "report", describe_text(options->report), "first",
        (json_int_t)circuit->generation, "last", describe_generation(options->last), "failure",
        describe_generation(options->failure), "period",
        (json_int_t)timing_period(&circuit->timing), "isClocked",
        circuit->timing.of[TIMING_CYCLE] != 0, "cells",
        (json_int_t)census_wire(circuit_census(circuit)), "ports", describe_ports(circuit),
        "displays", describe_displays(&circuit->debug.panel), "keys", describe_keys(circuit)));
    char *text = NULL;
    if (add_buses(manifest, circuit, error) && add_text(manifest, circuit, options->text, error)) {
        const bool prints = !json_is_null(json_object_get(manifest, "text"));
        json_object_set_new(manifest, "speed", describe_speed(circuit, options, prints));
        text = memory_check(json_dumps(manifest, JSON_COMPACT));
    }
    json_decref(manifest);
    return text;
}
