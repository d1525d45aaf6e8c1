#include "synth/design/inherit.h"

#include "circuit/contents.h"
#include "circuit/controls.h"
#include "circuit/limits.h"
#include "circuit/regions.h"
#include "circuit/topology.h"

// The design's own wire has the first region.
enum {
    LINKS_REGION
};

static bool shift(const void *by, Vec3 *at)
{
    *at = vec3_add(*at, *(const Vec3 *)by);
    return true;
}

static bool mark(DebugInfo *debug, Vec3 at, size_t region, Error *error)
{
    return ARRAY_TRY_PUSH(debug->marks, error, (RegionMark){at, (uint32_t)region});
}

// One cell of each piece of the part's wire that has no region yet.
static bool mark_pieces(const Component *part, const RegionMap *map, size_t region,
                        DebugInfo *debug, Error *error)
{
    Topology topology;
    bool *is_marked = topology_survey(&topology, part->circuit, 0, error)
                          ? memory_try(topology.pieces + 1, sizeof *is_marked, error)
                          : NULL;
    bool marked = is_marked != NULL;
    uint32_t node = 0;
    for (Cursor cursor = {0}; marked && circuit_next_wire(part->circuit, &cursor); node++) {
        if (!map->of_node[node] && !is_marked[topology.piece_of[node]])
            marked = mark(debug, vec3_add(part->at, cursor.at), region, error);
        is_marked[topology.piece_of[node]] = true;
    }
    free(is_marked);
    topology_free(&topology);
    return marked;
}

// Both sides of each place where new wire meets the part. The part's regions follow its `own`.
static bool mark_borders(const Component *part, const RegionMap *map, const Wires *wires,
                         size_t own, DebugInfo *debug, Error *error)
{
    const Box near = box_grow(component_box(part), 1);
    for (size_t i = 0; i < wires->cells.count; i++) {
        const Vec3 wire = wires->cells.items[i];
        for (int32_t side = 0; side < AROUND && box_holds(near, wire); side++) {
            const Vec3 at = vec3_add(wire, vec3_around(side));
            const Vec3 inner = vec3_subtract(at, part->at);
            if (circuit_get(part->circuit, inner) == CELL_EMPTY)
                continue;
            const size_t region = own + map->of_node[wiring_node(&map->wiring, inner)];
            if (!mark(debug, wire, LINKS_REGION, error) || !mark(debug, at, region, error))
                return false;
        }
    }
    return true;
}

// Words are read and set at the start of the design's cycle, which must also start one of the
// part's.
static DebugInfo names_to_inherit(const Schematic *schematic, const Component *part)
{
    DebugInfo names = part->circuit->debug;
    if (names.memories.count + names.banks.count && part->circuit->timing.of[TIMING_CYCLE] &&
        contents_wait(part->circuit)) {
        schematic_warn(schematic, part->line,
                       "%s was saved in the middle of a cycle, so its memories cannot be loaded or "
                       "dumped here; save it after whole cycles, as with -n 200c",
                       part->part->name);
        names.memories.count = names.banks.count = 0;
    }
    return names;
}

// A part's cycle 0 is the one in which the design's first inputs reach it.
static bool inherit_part(const Schematic *schematic, const Component *part, const Wires *wires,
                         DebugInfo *debug, Error *error)
{
    const size_t own = debug->regions.count;
    const DebugMove move = {shift, &part->at, part->part->name, (uint32_t)part->time};
    const DebugInfo names = names_to_inherit(schematic, part);
    RegionMap map = {0};
    const bool inherited = debug_add_region(debug, part->part->name, "", error) &&
                           debug_append(debug, &names, &move, error) &&
                           region_map_create(&map, part->circuit, error) &&
                           mark_pieces(part, &map, own, debug, error) &&
                           mark_borders(part, &map, wires, own, debug, error);
    region_map_free(&map);
    return inherited;
}

static bool has_names(const Schematic *schematic)
{
    for (size_t i = 0; i < schematic->components.count; i++)
        if (!debug_is_empty(&schematic->components.items[i].circuit->debug))
            return true;
    return schematic->design->keys.count;
}

// A file with more could not be read again.
static void drop_excess(const Schematic *schematic, DebugInfo *debug)
{
    if (debug->taps.count <= LIMIT_SIGNAL_BITS && debug->regions.count <= LIMIT_REGIONS &&
        debug->marks.count <= LIMIT_REGION_MARKS)
        return;
    schematic_warn(schematic, 1, "the parts' signals and modules are too many, and are left out");
    DebugInfo kept = {.panel = debug->panel};
    debug->panel = (Panel){0};
    debug_pass_memories(&kept, debug);
    debug_free(debug);
    *debug = kept;
}

bool inherit_names(const Schematic *schematic, const Wires *wires, Circuit *circuit, Error *error)
{
    const Design *design = schematic->design;
    DebugInfo *debug = &circuit->debug;
    // Regions alone are not worth a file that older versions cannot read.
    if (!has_names(schematic))
        return true;
    bool inherited = debug_add_region(debug, "", "", error);
    for (size_t i = 0; i < schematic->components.count && inherited; i++) {
        const Component *component = &schematic->components.items[i];
        inherited = component->part ? inherit_part(schematic, component, wires, debug, error)
                                    : mark(debug, component->at, LINKS_REGION, error);
    }
    drop_excess(schematic, debug);
    for (size_t i = 0; i < design->keys.count && inherited; i++) {
        const KeyLine *line = &design->keys.items[i];
        if (!keys_bind(circuit, line->key, line->port, error))
            return design_blame(design, line->line, error);
    }
    return inherited;
}
