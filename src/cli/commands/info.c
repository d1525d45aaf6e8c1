#include "circuit/bus.h"
#include "circuit/color_census.h"
#include "circuit/topology.h"
#include "cli/console.h"
#include "cli/options/input.h"
#include "cli/summary.h"
#include "formats/color_review.h"

#include <inttypes.h>

enum {
    MOST_IN_TEXT = 40, // colours, signals, and wire ends
    MOST_IN_JSON = 10000,
    ENDS_A_LINE = 5,
};

typedef struct {
    LoadOptions loading;
    bool json;
} InfoArguments;

static const char *meaning(const Circuit *circuit, Color color)
{
    return scheme_role(scheme_state(&circuit->scheme, color));
}

static json_t *port_names(const Circuit *circuit, PortDirection direction)
{
    json_t *names = json_array();
    for (size_t i = 0; i < circuit->ports.count; i++)
        if (circuit->ports.items[i].direction == direction)
            json_array_append_new(names, json_string(circuit->ports.items[i].name));
    return names;
}

static json_t *bus_ports(const Circuit *circuit, const Bus *bus)
{
    json_t *names = json_array();
    for (uint32_t place = 0; place < bus_width(bus); place++) {
        const size_t port = bus_port(circuit, bus, place);
        json_array_append_new(names, port == NAME_MISSING
                                         ? json_null()
                                         : json_string(circuit->ports.items[port].name));
    }
    return names;
}

static json_t *signals_by_name(const DebugInfo *debug)
{
    json_t *signals = json_object();
    for (size_t i = 0; i < debug->signals.count; i++) {
        const InnerSignal *signal = &debug->signals.items[i];
        json_object_set_new(signals, signal->name,
                            json_pack("{sI si si}", "width", (json_int_t)inner_signal_width(signal),
                                      "left", signal->left, "right", signal->right));
    }
    return signals;
}

static json_t *json_memories(const DebugInfo *debug)
{
    json_t *memories = json_object();
    for (size_t i = 0; i < debug->memories.count; i++) {
        const MemoryRecord *memory = &debug->memories.items[i];
        json_object_set_new(
            memories, memory->name,
            json_pack("{sI sI si ss sI}", "width", (json_int_t)memory->packing.width, "depth",
                      (json_int_t)memory->packing.depth, "first", memory->packing.first, "storage",
                      storage_names[memory->storage], "banks", (json_int_t)memory->banks.count));
    }
    return memories;
}

static void add_panel(json_t *json, const Panel *panel)
{
    json_t *displays = json_object(), *keys = json_object();
    for (size_t i = 0; i < panel->displays.count; i++) {
        const DisplayShape shape = panel->displays.items[i].shape;
        json_object_set_new(displays, panel->displays.items[i].name,
                            json_pack("{ss si si}", "kind", display_kind_names[shape.kind], "width",
                                      shape.width, "height", shape.height));
    }
    for (size_t i = 0; i < panel->keys.count; i++) {
        const CharacterName key = key_name(panel->keys.items[i].key);
        if (!json_object_get(keys, key.text))
            json_object_set_new(keys, key.text, json_array());
        json_array_append_new(json_object_get(keys, key.text),
                              json_string(panel->keys.items[i].port));
    }
    json_object_set_new(json, "displays", displays);
    json_object_set_new(json, "keys", keys);
}

static void add_interface(json_t *json, const Circuit *circuit)
{
    json_t *buses = json_object();
    for (size_t i = 0; i < circuit->buses.count; i++)
        json_object_set_new(buses, circuit->buses.items[i].name,
                            bus_ports(circuit, &circuit->buses.items[i]));
    json_object_set_new(json, "buses", buses);
    json_object_set_new(json, "signals", signals_by_name(&circuit->debug));
    json_object_set_new(json, "memories", json_memories(&circuit->debug));
    add_panel(json, &circuit->debug.panel);
    json_object_set_new(json, "inputs", port_names(circuit, PORT_IN));
    json_object_set_new(json, "outputs", port_names(circuit, PORT_OUT));
    json_object_set_new(json, "timing", summary_json_timing(&circuit->timing));
}

static void print_json(const Loaded *loaded, const ColorCensus *colors, const Topology *topology)
{
    const Circuit *circuit = loaded->circuit;
    json_t *color_list = json_array(), *ports = json_object(), *ends = json_array();
    for (size_t i = 0; i < MIN(colors->count, MOST_IN_JSON); i++) {
        const ColorCount entry = colors->items[i];
        json_array_append_new(color_list,
                              json_pack("{ss+ ss sI}", "color", "#", color_name(entry.color).text,
                                        "meaning", meaning(circuit, entry.color), "voxels",
                                        (json_int_t)entry.voxels));
    }
    for (size_t i = 0; i < circuit->ports.count; i++)
        json_object_set_new(ports, circuit->ports.items[i].name,
                            summary_json_position(circuit->ports.items[i].at));
    for (size_t i = 0; i < topology->ends.count; i++)
        json_array_append_new(ends, summary_json_position(topology->ends.items[i]));

    json_t *json = summary_json(circuit);
    json_object_update_new(
        json,
        memory_check(json_pack("{ss so so sI sI so}", "format", loaded->format->name, "colors",
                               color_list, "ports", ports, "pieces", (json_int_t)topology->pieces,
                               "end_count", (json_int_t)topology->end_count, "ends", ends)));
    add_interface(json, circuit);
    summary_print_json(json, stdout);
}

static void print_colors(const Loaded *loaded, const ColorCensus *colors)
{
    printf("colours       %zu\n", colors->count);
    for (size_t i = 0, scenery_shown = 0; i < colors->count; i++) {
        const ColorCount entry = colors->items[i];
        const uint32_t number = palette_number(&loaded->circuit->palette, entry.color);
        if (!scheme_state(&loaded->circuit->scheme, entry.color) && scenery_shown++ >= MOST_IN_TEXT)
            continue;
        printf("  #%-9s  %-9s %10" PRIu64, color_name(entry.color).text,
               meaning(loaded->circuit, entry.color), entry.voxels);
        if (number)
            printf("  palette number %u", number);
        putchar('\n');
    }
}

static void print_ends(const Topology *topology)
{
    printf("wire ends     %" PRIu64 "\n", topology->end_count);
    for (size_t i = 0; i < topology->ends.count; i++)
        printf("  %d,%d,%d%s", XYZ(topology->ends.items[i]),
               (i + 1) % ENDS_A_LINE == 0 || i + 1 == topology->ends.count ? "\n" : "");
    if (topology->end_count > topology->ends.count)
        printf("  and %" PRIu64 " more; --json lists up to %d\n",
               topology->end_count - topology->ends.count, MOST_IN_JSON);
}

static void print_ports(const Circuit *circuit)
{
    printf("ports         %zu\n", circuit->ports.count);
    for (size_t i = 0; i < circuit->ports.count; i++) {
        const Port *port = &circuit->ports.items[i];
        printf("  %-11s %d,%d,%d%s%s\n", port->name, XYZ(port->at), port->direction ? " " : "",
               direction_name(port->direction));
    }
    for (size_t i = 0; i < circuit->buses.count; i++) {
        const Bus *bus = &circuit->buses.items[i];
        printf("%-13s %s[%d:%d]\n", i ? "" : "buses", bus->name, bus->left, bus->right);
    }
    if (!timing_is_recorded(&circuit->timing))
        return;
    fputs("timing       ", stdout);
    timing_write(&circuit->timing, ' ', stdout);
    putchar('\n');
}

static void print_signals(const DebugInfo *debug)
{
    if (debug->signals.count)
        printf("signals       %zu\n", debug->signals.count);
    for (size_t i = 0; i < MIN(debug->signals.count, MOST_IN_TEXT); i++) {
        const InnerSignal *signal = &debug->signals.items[i];
        printf("  %s", signal->name);
        if (signal->left || signal->right)
            printf(" [%d:%d]", signal->left, signal->right);
        putchar('\n');
    }
    if (debug->signals.count > MOST_IN_TEXT)
        printf("  and %zu more; --json lists them all\n", debug->signals.count - MOST_IN_TEXT);
}

static void print_memories(const DebugInfo *debug)
{
    for (size_t i = 0; i < debug->memories.count; i++) {
        const MemoryRecord *memory = &debug->memories.items[i];
        const WordPacking *packing = &memory->packing;
        printf("%-13s %s [%d:%" PRId64 "]: %u word%s of %u bit%s, in ", i ? "" : "memories",
               memory->name, packing->first, (int64_t)packing->first + packing->depth - 1,
               packing->depth, text_plural(packing->depth), packing->width,
               text_plural(packing->width));
        if (memory->storage == STORAGE_BANKS)
            printf("%zu bank%s\n", memory->banks.count, text_plural(memory->banks.count));
        else
            puts(storage_names[memory->storage]);
    }
}

static void print_panel(const Panel *panel)
{
    for (size_t i = 0; i < panel->displays.count; i++) {
        const Display *display = &panel->displays.items[i];
        printf("%-13s %s: %s", i ? "" : "displays", display->name,
               display_kind_names[display->shape.kind]);
        if (display->shape.kind == DISPLAY_MATRIX)
            printf(" %dx%d", display->shape.width, display->shape.height);
        putchar('\n');
    }
    for (size_t i = 0; i < panel->keys.count; i++)
        printf("%-13s %s: %s\n", i ? "" : "keys", key_name(panel->keys.items[i].key).text,
               panel->keys.items[i].port);
}

static void print_text(const Loaded *loaded, const ColorCensus *colors, const Topology *topology)
{
    const Circuit *circuit = loaded->circuit;
    printf("format        %s\nsize          %dx%dx%d\ngeneration    %" PRIu64
           "\nneighborhood  %u\ncells         ",
           loaded->format->name, XYZ(circuit->size), circuit->generation, circuit->neighborhood);
    summary_print_counts(circuit, stdout);
    putchar('\n');
    print_colors(loaded, colors);
    print_ports(circuit);
    print_signals(&circuit->debug);
    print_memories(&circuit->debug);
    print_panel(&circuit->debug.panel);
    printf("pieces        %u\n", topology->pieces);
    print_ends(topology);
}

static void print_all(const InfoArguments *arguments, const char *path, const Loaded *loaded,
                      const ColorCensus *colors, const Topology *topology)
{
    if (arguments->json)
        print_json(loaded, colors, topology);
    else
        print_text(loaded, colors, topology);
    Error error;
    if (!load_require_wire(path, loaded, &error))
        console_print(arguments->json ? stderr : stdout, "\n%s\n", error.message);
}

static bool describe(const InfoArguments *arguments, const char *path, const Loaded *loaded,
                     Error *error)
{
    ColorCensus colors;
    if (!color_census(loaded->circuit, &colors, error))
        return false;
    Topology topology;
    const bool surveyed = topology_survey(&topology, loaded->circuit,
                                          arguments->json ? MOST_IN_JSON : MOST_IN_TEXT, error);
    if (surveyed)
        print_all(arguments, path, loaded, &colors, &topology);
    topology_free(&topology);
    ARRAY_FREE(colors);
    return surveyed;
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const InfoArguments *arguments = context;
    const char *path = line->operands.items[0];
    Loaded loaded = {0};
    Error error;
    const bool read = input_check_alone(path, &error) &&
                      input_load_any(path, &arguments->loading, &loaded, &error);
    console_warn_all(&loaded.doubts);
    const bool described = read && describe(arguments, path, &loaded, &error);
    loaded_free(&loaded);
    return described ? EXIT_DONE : console_fail(&error);
}

static const Option options[] = {
    {"json", 0, NULL, "print one JSON object", option_flag, offsetof(InfoArguments, json)},
    {0},
};

const Command command_info = {
    .name = "info",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Show a circuit's size, colours, ports, signals, memories, pieces and wire ends",
    .groups = (const OptionGroup[]){{"Output", options, 0}, LOADING_OPTIONS(InfoArguments), {0}},
    .examples =
        (const Example[]){
            {"wwsim info crossing.vox", "See what each colour means, and where ports could go."},
            {"wwsim info crossing.vox --json", "The same for a script."},
            {0},
        },
    .arguments_size = sizeof(InfoArguments),
    .run = execute,
};
