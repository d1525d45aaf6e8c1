#include "render/coloring.h"

#include "circuit/regions.h"
#include "circuit/topology.h"

#include <math.h>

#define UNREACHED UINT32_C(0x4a505a)

const char *const coloring_names[COLORINGS] = {"",      "state",    "layer", "piece",
                                               "delay", "activity", "module"};

// Pure yellow, blue and red are made for telling pixels apart, and look poor when lit. Black would
// not show at all.
Color coloring_of_state(const Scheme *scheme, Cell cell)
{
    static const Color for_classic[CELL_STATES] = {0, 0xff48b4ff, 0xffd83c18, 0xffe6a93c};
    const Color color = scheme->of[cell].items[0];
    if (color == named_schemes[0].of[cell])
        return for_classic[cell];
    return color_difference(color, COLOR_BLACK) < 0x50 ? color + 0x707070 : color;
}

static void begin_scale(Legend *legend, const char *quantity, int64_t first, int64_t last)
{
    static const Color rainbow[] = {0x5a48d0, 0x2f86e0, 0x22b8b0, 0x62c848,
                                    0xe0cc38, 0xf08830, 0xe04048};
    legend->is_scale = true;
    for (size_t i = 0; i < COUNT_OF(rainbow); i++)
        legend_add(legend, rainbow[i], "%s%ld", i ? "" : quantity, (long)(i ? last : first));
}

static void color_by_layer(const Circuit *circuit, Tints *tints, Legend *legend)
{
    const Box wire = circuit_wire_bounds(circuit);
    if (box_is_empty(wire))
        return;
    begin_scale(legend, "layer ", wire.low.z, wire.high.z);
    const double height = MAX(wire.high.z - wire.low.z, 1);
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);)
        ARRAY_PUSH(*tints, legend_blend(legend, (cursor.at.z - wire.low.z) / height));
}

// Of a piece or a module.
typedef struct {
    uint32_t number, cells;
} GroupSize;

static int compare_sizes(const void *a, const void *b)
{
    const GroupSize *first = a, *second = b;
    return first->cells != second->cells ? compare_numbers(second->cells, first->cells)
                                         : compare_numbers(first->number, second->number);
}

// Steps of the golden angle keep any few hues far apart.
static Color color_of_rank(uint32_t rank)
{
    const double hue = 0.7 + 2.399963 * rank, middle = rank / 8 % 2 ? 125 : 150;
    uint8_t rgba[4] = {0};
    for (int32_t channel = 0; channel < 3; channel++)
        rgba[channel] = (uint8_t)(middle + 95 * cos(hue - 2 * M_PI * channel / 3));
    return color_from_rgba(rgba);
}

static bool tint_pieces(const Topology *topology, size_t cells, Tints *tints, Legend *legend,
                        Error *error)
{
    enum {
        MOST_LISTED = 6
    };
    GroupSize *sizes = memory_try(topology->pieces + 1, sizeof *sizes, error);
    Color *colors = memory_try(topology->pieces + 1, sizeof *colors, error);
    if (sizes && colors) {
        for (size_t node = 0; node < cells; node++) {
            const uint32_t piece = topology->piece_of[node];
            sizes[piece] = (GroupSize){piece, sizes[piece].cells + 1};
        }
        qsort(sizes, topology->pieces, sizeof *sizes, compare_sizes);
        for (uint32_t rank = 0; rank < topology->pieces; rank++)
            colors[sizes[rank].number] = color_of_rank(rank);
        for (uint32_t rank = 0; rank < MIN(topology->pieces, MOST_LISTED); rank++)
            legend_add(legend, color_of_rank(rank), "%u cell%s", sizes[rank].cells,
                       text_plural(sizes[rank].cells));
        for (size_t node = 0; node < cells; node++)
            ARRAY_PUSH(*tints, colors[topology->piece_of[node]]);
    }
    free(sizes);
    free(colors);
    return tints->count == cells;
}

static bool color_by_piece(const Circuit *circuit, size_t cells, Tints *tints, Legend *legend,
                           Error *error)
{
    Topology topology;
    const bool colored = topology_survey(&topology, circuit, 0, error) &&
                         tint_pieces(&topology, cells, tints, legend, error);
    snprintf(legend->title, sizeof legend->title, "%u piece%s", topology.pieces,
             text_plural(topology.pieces));
    topology_free(&topology);
    return colored;
}

typedef struct {
    Names names;
    uint32_t *of_region;
    GroupSize *sizes;
    Color *colors;
} Modules;

static bool list_modules(Modules *modules, const DebugInfo *debug, Error *error)
{
    modules->of_region = memory_try(debug->regions.count, sizeof *modules->of_region, error);
    modules->sizes = memory_try(debug->regions.count, sizeof *modules->sizes, error);
    modules->colors = memory_try(debug->regions.count, sizeof *modules->colors, error);
    if (!modules->of_region || !modules->sizes || !modules->colors)
        return false;
    for (size_t i = 0; i < debug->regions.count; i++) {
        const char *name = region_module_name(&debug->regions.items[i]);
        const uint32_t number = (uint32_t)names_include(&modules->names, span_of(name));
        modules->of_region[i] = modules->sizes[number].number = number;
    }
    return true;
}

// A legend has to tell modules apart by colour alone, which takes more than hues can give.
static Color color_of_module(uint32_t rank)
{
    static const Color distinct[] = {0xe0a030, 0x30b8c8, 0xe040a8, 0x58c838, 0x4868f0, 0xe03830,
                                     0xd8d8d0, 0x9040d8, 0xf0e848, 0x207858, 0xf8a8b8, 0x8c5828,
                                     0xa8c8ff, 0xa0f0b8, 0x882048, 0x788090};
    return rank < COUNT_OF(distinct) ? distinct[rank] : color_of_rank(rank);
}

// A path that is too long for a key keeps its end.
static void add_module_key(Legend *legend, Color color, const char *path)
{
    enum {
        UTF8_FOLLOWER = 0x80,
        UTF8_KIND = 0xc0
    };
    const size_t room = sizeof legend->keys->text - 1;
    Span shown = span_of(path);
    const bool is_cut = shown.size > room;
    while (is_cut && (shown.size > room - strlen("..") || (*shown.at & UTF8_KIND) == UTF8_FOLLOWER))
        shown = span_from(shown, 1);
    legend_add(legend, color, "%s%s", is_cut ? ".." : "", shown.at);
}

static void tint_modules(const Modules *modules, const RegionMap *map, Tints *tints, Legend *legend)
{
    for (uint32_t node = 0; node < map->wiring.nodes; node++)
        if (map->of_node[node])
            modules->sizes[modules->of_region[map->of_node[node] - 1]].cells++;
    qsort(modules->sizes, modules->names.list.count, sizeof *modules->sizes, compare_sizes);
    uint32_t rank = 0;
    for (; rank < modules->names.list.count && modules->sizes[rank].cells; rank++) {
        const uint32_t module = modules->sizes[rank].number;
        modules->colors[module] = color_of_module(rank);
        if (rank < LEGEND_MOST_KEYS)
            add_module_key(legend, color_of_module(rank), modules->names.list.items[module]);
    }
    snprintf(legend->title, sizeof legend->title, "%u module%s", rank, text_plural(rank));
    for (uint32_t node = 0; node < map->wiring.nodes; node++) {
        const uint32_t region = map->of_node[node];
        ARRAY_PUSH(*tints, region ? modules->colors[modules->of_region[region - 1]] : UNREACHED);
    }
}

static bool color_by_module(const Circuit *circuit, Tints *tints, Legend *legend, Error *error)
{
    RegionMap map;
    Modules modules = {0};
    const bool ready =
        region_map_create(&map, circuit, error) && list_modules(&modules, &circuit->debug, error);
    if (ready)
        tint_modules(&modules, &map, tints, legend);
    names_free(&modules.names);
    free(modules.of_region);
    free(modules.sizes);
    free(modules.colors);
    region_map_free(&map);
    return ready;
}

// The inputs; or else the heads, as of a clock; or else the first port. Returns what they are.
static const char *find_sources(const Wiring *wiring, Indices *sources)
{
    const Circuit *circuit = wiring->circuit;
    for (size_t i = 0; i < circuit->ports.count; i++) {
        const Port *port = &circuit->ports.items[i];
        if (port->direction == PORT_IN && circuit_get(circuit, port->at) != CELL_EMPTY)
            ARRAY_PUSH(*sources, wiring_node(wiring, port->at));
    }
    if (sources->count)
        return "from the inputs";
    uint32_t node = 0;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor); node++)
        if (cursor.cell == CELL_HEAD)
            ARRAY_PUSH(*sources, node);
    if (sources->count)
        return "from the first heads";
    if (circuit->ports.count && circuit_get(circuit, circuit->ports.items[0].at) != CELL_EMPTY)
        ARRAY_PUSH(*sources, wiring_node(wiring, circuit->ports.items[0].at));
    return sources->count ? "from the first port" : "no input, head or port";
}

// A breadth-first search. For now a tint is a distance plus one. Returns the longest distance.
static uint32_t measure_distances(const Wiring *wiring, Indices *queue, Color *distances)
{
    for (size_t i = 0; i < queue->count; i++)
        distances[queue->items[i]] = 1;
    for (size_t i = 0; i < queue->count; i++) {
        const uint32_t node = queue->items[i], *neighbors = wiring_neighbors(wiring, node);
        for (uint32_t j = 0; j < wiring_degree(wiring, node); j++) {
            if (!distances[neighbors[j]]) {
                distances[neighbors[j]] = distances[node] + 1;
                ARRAY_PUSH(*queue, neighbors[j]);
            }
        }
    }
    return queue->count ? distances[*ARRAY_LAST(*queue)] - 1 : 0;
}

static bool color_by_delay(const Circuit *circuit, Tints *tints, Legend *legend, Error *error)
{
    Wiring wiring;
    Indices queue = {0};
    const bool ready = wiring_create(&wiring, circuit, error) && wiring_connect(&wiring, error) &&
                       ARRAY_TRY_RESERVE(queue, wiring.nodes + circuit->ports.count, error);
    if (ready) {
        snprintf(legend->title, sizeof legend->title, "%s:", find_sources(&wiring, &queue));
        tints->count = wiring.nodes;
        memset(tints->items, 0, tints->count * sizeof *tints->items);
        const uint32_t longest = measure_distances(&wiring, &queue, tints->items);
        begin_scale(legend, "delay ", 0, longest);
        for (Color *tint = tints->items; tint < tints->items + tints->count; tint++)
            *tint = *tint ? legend_blend(legend, (*tint - 1.0) / MAX(longest, 1)) : UNREACHED;
    }
    ARRAY_FREE(queue);
    wiring_free(&wiring);
    return ready;
}

static void color_by_activity(const Exposure *exposure, Tints *tints, Legend *legend)
{
    static const Color embers[] = {0x00525b6b, 0x14883838, 0x50e05c24, 0xa0ffa030, 0xffffd070};
    legend->is_scale = true;
    for (size_t i = 0; i < COUNT_OF(embers); i++)
        legend_add(legend, embers[i], i ? "busy" : "idle");
    float busiest = 1;
    for (uint32_t node = 0; node < exposure->wiring.nodes; node++)
        busiest = fmaxf(busiest, exposure_level(exposure, node));
    for (uint32_t node = 0; node < exposure->wiring.nodes; node++) {
        const float level = exposure_level(exposure, node);
        ARRAY_PUSH(*tints, level > 0 ? legend_blend(legend, sqrtf(level / busiest)) : embers[0]);
    }
}

int32_t coloring_legend_lines(ColorBy by)
{
    return by == COLOR_BY_MODULE ? LEGEND_MOST_LINES : 1;
}

bool coloring_compute(ColorBy by, const Circuit *circuit, const Exposure *exposure, Tints *tints,
                      Legend *legend, Error *error)
{
    tints->count = 0;
    *legend = (Legend){.more_lines = coloring_legend_lines(by) - 1};
    for (Cell cell = CELL_HEAD; cell < CELL_STATES && by == COLOR_BY_STATE; cell++)
        legend_add(legend, coloring_of_state(&circuit->scheme, cell), "%s", cell_name(cell));
    if (by <= COLOR_BY_STATE)
        return true;
    const size_t cells = census_wire(circuit_census(circuit));
    if (!ARRAY_TRY_RESERVE(*tints, cells, error))
        return false;
    if (by == COLOR_BY_PIECE)
        return color_by_piece(circuit, cells, tints, legend, error);
    if (by == COLOR_BY_MODULE)
        return color_by_module(circuit, tints, legend, error);
    if (by == COLOR_BY_DELAY)
        return color_by_delay(circuit, tints, legend, error);
    if (by == COLOR_BY_LAYER)
        color_by_layer(circuit, tints, legend);
    else
        color_by_activity(exposure, tints, legend);
    return true;
}
