#include "synth/place/fold.h"

#include "base/numbers.h"
#include "circuit/limits.h"
#include "circuit/ports.h"
#include "synth/cells/gates.h"

enum {
    CLOCK_PERIOD = 6,
    CLOCK_PLANES = 4,    // that its ring takes, before plane 0
    PORT_STUB = 3,       // beyond the apex
    CYCLE_MULTIPLE = 12, // which suits the clocks of the library's parts
};

typedef struct {
    int32_t first, last; // planes
    Vec3 origin;         // of its first plane
    int32_t heading;     // along x
    Vec3 way, aside;     // of the turn after it
} Leg;

typedef struct {
    const Layout *layout;
    const Netlist *netlist;
    ARRAY(Leg) legs;
    int32_t slant; // cells of a turn before its apex

    // It is drawn twice: with no circuit to find the bounds, and then for real.
    Circuit *circuit;
    Box bounds;
    uint64_t cells;
    Vec3 *port_cells[2]; // of each gate, as an input and as an output
} Folder;

static Vec3 leg_cell(const Leg *leg, int32_t plane, GridPoint at)
{
    return vec3_add(leg->origin, vec3(leg->heading * (plane - leg->first), at.u, at.v));
}

// Step 0 is the leg's last cell, and step 2 * slant + 2 the next leg's first.
static Vec3 turn_cell(const Folder *folder, const Leg *leg, int32_t step, GridPoint at)
{
    const int32_t apex = folder->slant + 1, aside = MIN(MAX(step - apex + 1, 0), 2);
    Vec3 cell = leg_cell(leg, leg->last + apex - abs(step - apex), at);
    cell = vec3_add(cell, vec3_scale(leg->way, step));
    return vec3_add(cell, vec3_scale(leg->aside, aside));
}

static int32_t turn_length(const Folder *folder)
{
    return 2 * folder->slant + 1;
}

// The legs snake through a square, seen along x. Steps aside alternate, so that they do not add up.
static void arrange_legs(Folder *folder)
{
    const int32_t columns = (int32_t)square_root_up(folder->legs.count);
    Vec3 signs = vec3(1, 1, 1);
    for (int32_t i = 0; i < (int32_t)folder->legs.count; i++) {
        Leg *leg = &folder->legs.items[i];
        leg->heading = i % 2 ? -1 : 1;
        if (i)
            leg->origin = turn_cell(folder, leg - 1, turn_length(folder) + 1, (GridPoint){0});
        const bool rises = i % columns == columns - 1 && !folder->netlist->registers;
        const bool returns = i / columns % 2 || (folder->netlist->registers && i);
        leg->way = rises ? vec3(0, 0, 1) : vec3(0, returns ? -1 : 1, 0);
        const int32_t axis = rises ? AXIS_Y : AXIS_Z;
        leg->aside.on[axis] = signs.on[axis];
        signs.on[axis] = -signs.on[axis];
    }
}

static void plan_legs(Folder *folder)
{
    const Layout *layout = folder->layout;
    int32_t first = folder->netlist->registers ? 0 : -CLOCK_PLANES;
    for (size_t i = 0; i <= layout->folds.count; i++) {
        const int32_t last =
            i < layout->folds.count ? layout->folds.items[i] : layout->grid.top + 2;
        ARRAY_PUSH(folder->legs, (Leg){first, last});
        first = last + 1;
    }
    if (folder->netlist->registers) {
        Leg *out = &folder->legs.items[0], *back = &folder->legs.items[1];
        const int32_t longer = MAX(out->last + 2, back->last - back->first + 1);
        const int32_t length =
            roundup(longer + turn_length(folder), CYCLE_MULTIPLE / 2) - turn_length(folder);
        out->first = out->last + 1 - length;
        back->last = back->first - 1 + length;
    }
    arrange_legs(folder);
}

static void put(Folder *folder, Vec3 at, Cell cell)
{
    if (folder->circuit) {
        circuit_set(folder->circuit, vec3_subtract(at, folder->bounds.low), cell);
    } else {
        box_include(&folder->bounds, at);
        folder->cells++;
    }
}

static void draw_turn(Folder *folder, const Leg *leg, GridPoint at, int32_t first, int32_t last)
{
    for (int32_t step = first; step <= last; step++)
        put(folder, turn_cell(folder, leg, step, at), CELL_CONDUCTOR);
}

// Returns the stub's end.
static Vec3 draw_stub(Folder *folder, Vec3 at)
{
    for (int32_t i = 0; i < PORT_STUB; i++) {
        at.x--;
        put(folder, at, CELL_CONDUCTOR);
    }
    return at;
}

// What a gate has in the turn that closes the ring. A register's electron starts as far from the
// first plane as the inputs do.
static void draw_closing_turn(Folder *folder, uint32_t number)
{
    const Gate *gate = &folder->netlist->gates.items[number];
    const Leg *leg = ARRAY_LAST(folder->legs);
    const GridPoint at = folder->layout->tracks[number].at;
    const int32_t slant = folder->slant;
    if (gate->kind == GATE_REGISTER)
        draw_turn(folder, leg, at, 1, turn_length(folder));
    if (gate->kind == GATE_REGISTER && gate->initial) {
        put(folder, turn_cell(folder, leg, slant + 2 - PORT_STUB, at), CELL_HEAD);
        put(folder, turn_cell(folder, leg, slant + 1 - PORT_STUB, at), CELL_TAIL);
    }
    if (gate->kind == GATE_INPUT) {
        draw_turn(folder, leg, at, slant + 2, turn_length(folder));
        folder->port_cells[0][number] = draw_stub(folder, turn_cell(folder, leg, slant + 2, at));
    }
    if (gate->is_output) {
        draw_turn(folder, leg, at, 1, slant);
        folder->port_cells[1][number] = draw_stub(folder, turn_cell(folder, leg, slant, at));
    }
}

// Its head starts level with the inputs.
static void draw_clock(Folder *folder, GridPoint at)
{
    static const GridPoint ring[CLOCK_PERIOD] = {{0, 0}, {1, 1}, {2, 1}, {3, 0}, {2, -1}, {1, -1}};
    for (int32_t i = 0; i < CLOCK_PERIOD; i++)
        put(folder,
            leg_cell(folder->legs.items, ring[i].u - CLOCK_PLANES,
                     (GridPoint){at.u + ring[i].v, at.v}),
            cell_from_bits(i == 0, i == CLOCK_PERIOD - 1));
}

static void draw_track(Folder *folder, uint32_t number)
{
    const Gate *gate = &folder->netlist->gates.items[number];
    const Track *track = &folder->layout->tracks[number];
    const Leg *start = folder->legs.items, *end = ARRAY_LAST(folder->legs);
    const int32_t first =
        gate_is_source(gate) && gate->kind != GATE_CLOCK ? start->first : track->first;
    for (const Leg *leg = start; leg <= end; leg++) {
        for (int32_t plane = MAX(first, leg->first); plane <= MIN(track->last, leg->last); plane++)
            put(folder, leg_cell(leg, plane, track->at), CELL_CONDUCTOR);
        if (leg != end && first <= leg->last && track->last > leg->last)
            draw_turn(folder, leg, track->at, 1, turn_length(folder));
    }
    folder->port_cells[0][number] = leg_cell(start, start->first, track->at);
    folder->port_cells[1][number] = leg_cell(end, end->last, track->at);
    if (gate->kind == GATE_CLOCK)
        draw_clock(folder, track->at);
    if (folder->netlist->registers)
        draw_closing_turn(folder, number);
}

static void draw_all(Folder *folder)
{
    const RoutingGrid *grid = &folder->layout->grid;
    const Leg *leg = folder->legs.items;
    for (size_t i = 0; i < grid->cells.count; i++) {
        const Vec3 cell = grid->cells.items[i];
        while (cell.x > leg->last)
            leg++;
        put(folder, leg_cell(leg, cell.x, (GridPoint){cell.y, cell.z}), CELL_CONDUCTOR);
    }
    for (uint32_t number = 0; number < folder->netlist->gates.count; number++)
        draw_track(folder, number);
}

static bool add_ports(const Folder *folder, const Indices *gates, const Strings *names,
                      PortDirection direction, Error *error)
{
    for (size_t i = 0; i < gates->count; i++) {
        const Vec3 at = folder->port_cells[direction == PORT_OUT][gates->items[i]];
        if (ports_find(folder->circuit, names->items[i]))
            return fail_input(error, "two ports would both be called '%s'", names->items[i]);
        if (!ports_place(folder->circuit, names->items[i], vec3_subtract(at, folder->bounds.low),
                         error))
            return false;
        ports_direct(folder->circuit, names->items[i], direction);
    }
    return true;
}

static Timing find_timing(const Folder *folder)
{
    const uint64_t turn = (uint64_t)turn_length(folder);
    const uint64_t length = (uint64_t)(ARRAY_LAST(folder->legs)->last - folder->legs.items->first) +
                            (folder->legs.count - 1) * turn;
    if (folder->netlist->registers) {
        const uint64_t cycle = length + turn + 1;
        return (Timing){{cycle + 2 * (uint64_t)PORT_STUB - 2, cycle, cycle}};
    }
    for (size_t i = 0; i < folder->netlist->gates.count; i++)
        if (folder->netlist->gates.items[i].kind == GATE_CLOCK)
            return (Timing){{length, CLOCK_PERIOD, CLOCK_PERIOD}};
    return (Timing){{length, GATE_SPACING}};
}

// Where a cell of the layout is in the circuit, and when a row's electrons pass it.
static Tap locate(const Folder *folder, int32_t plane, GridPoint at)
{
    const Leg *first = folder->legs.items, *leg = first;
    while (plane > leg->last)
        leg++;
    const int32_t entry = folder->netlist->registers ? folder->slant + PORT_STUB : 0;
    return (Tap){
        TAP_HEAD, vec3_subtract(leg_cell(leg, plane, at), folder->bounds.low),
        (uint32_t)(entry + plane - first->first + (int32_t)(leg - first) * turn_length(folder))};
}

static Tap find_tap(const Folder *folder, Literal literal)
{
    const Literal image = literal_image(folder->netlist->images.items, literal);
    if (!literal_node(image))
        return (Tap){image ? TAP_ONE : TAP_ZERO};
    const Track *track = &folder->layout->tracks[gate_of_literal(image)];
    Tap tap = locate(folder, track->first, track->at);
    tap.kind = literal_is_inverted(image) ? TAP_NO_HEAD : TAP_HEAD;
    return tap;
}

static bool record_signals(const Folder *folder, const Logic *logic, Error *error)
{
    bool recorded = true;
    for (size_t i = 0; i < logic->nets.count && recorded; i++) {
        const Net *net = &logic->nets.items[i];
        Tap *taps = memory_zeroed(net->bits.count, sizeof *taps);
        for (size_t place = 0; place < net->bits.count; place++)
            taps[place] = find_tap(folder, net->bits.items[place]);
        recorded = debug_add_signal(&folder->circuit->debug, net->name, net->left, net->right, taps,
                                    error);
        free(taps);
    }
    return recorded;
}

// Only the labels that some gate has become regions. Gates with none are in the top module.
static bool record_regions(const Folder *folder, const Logic *logic, Error *error)
{
    DebugInfo *debug = &folder->circuit->debug;
    uint32_t *regions = memory_zeroed(logic->labels.count + 1, sizeof *regions); // plus one
    bool recorded = true;
    for (size_t i = 0; i < folder->layout->borders.count && logic->labels.count && recorded; i++) {
        const BorderCell *border = &folder->layout->borders.items[i];
        if (!regions[border->label]) {
            const Label *label = border->label ? &logic->labels.items[border->label - 1] : NULL;
            recorded = debug_add_region(debug, label ? label->module : "",
                                        label ? label->signal : "", error);
            regions[border->label] = (uint32_t)debug->regions.count;
        }
        recorded =
            recorded && ARRAY_TRY_PUSH(debug->marks, error,
                                       (RegionMark){locate(folder, border->plane, border->at).at,
                                                    regions[border->label] - 1});
    }
    free(regions);
    return recorded;
}

static bool draw(Folder *folder, const Logic *logic, Error *error)
{
    draw_all(folder);
    if (!limits_check_cells(folder->cells, error) ||
        !limits_check_side(AXIS_X, (uint64_t)box_size(folder->bounds).x, error))
        return false;
    folder->circuit = circuit_create(box_size(folder->bounds));
    folder->circuit->timing = find_timing(folder);
    draw_all(folder);
    return circuit_check(folder->circuit, error) &&
           add_ports(folder, &folder->netlist->inputs, &logic->input_names, PORT_IN, error) &&
           add_ports(folder, &folder->netlist->outputs, &logic->output_names, PORT_OUT, error) &&
           record_signals(folder, logic, error) && record_regions(folder, logic, error);
}

Circuit *fold_layout(const Layout *layout, const Netlist *netlist, const Logic *logic, Error *error)
{
    Folder folder = {layout, netlist, .slant = layout->grid.width / 2 + 1, .bounds = box_empty()};
    for (size_t i = 0; i < 2; i++)
        folder.port_cells[i] = memory_zeroed(netlist->gates.count, sizeof(Vec3));
    plan_legs(&folder);
    const bool drawn = draw(&folder, logic, error);
    ARRAY_FREE(folder.legs);
    for (size_t i = 0; i < 2; i++)
        free(folder.port_cells[i]);
    if (drawn)
        return folder.circuit;
    circuit_destroy(folder.circuit);
    return NULL;
}
