#include "synth/place/fold.h"

#include "circuit/limits.h"
#include "circuit/ports.h"
#include "synth/origins.h"
#include "synth/place/legs.h"

enum {
    CLOCK_PERIOD = 6
};

typedef struct {
    const Layout *layout;
    const Netlist *netlist;
    Legs legs;

    // It is drawn twice: with no circuit to find the bounds, and then for real.
    Circuit *circuit;
    Box bounds;
    uint64_t cells;
    Vec3 *port_cells[2]; // of each gate, as an input and as an output
} Folder;

static void put(Folder *folder, Vec3 at, Cell cell)
{
    if (folder->circuit) {
        circuit_set(folder->circuit, vec3_subtract(at, folder->bounds.low), cell);
    } else {
        box_include(&folder->bounds, at);
        folder->cells++;
    }
}

static void put_in_layout(void *context, Vec3 at)
{
    Folder *folder = context;
    put(folder, leg_cell(legs_find(&folder->legs, at.x), at.x, (GridPoint){at.y, at.z}),
        CELL_CONDUCTOR);
}

static void draw_turn(Folder *folder, const Leg *leg, GridPoint at, int32_t first, int32_t last)
{
    for (int32_t step = first; step <= last; step++)
        put(folder, legs_turn_cell(&folder->legs, leg, step, at), CELL_CONDUCTOR);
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

// At the start of a cycle, a register's electron is as far from the first plane as the inputs are.
static RegisterCells find_register_cells(const Folder *folder, uint32_t gate)
{
    const Legs *legs = &folder->legs;
    const GridPoint at = folder->layout->tracks[gate].at;
    const int32_t step = legs->slant + 2 - PORT_STUB;
    return (RegisterCells){legs_turn_cell(legs, ARRAY_LAST(legs->list), step, at),
                           legs_turn_cell(legs, ARRAY_LAST(legs->list), step - 1, at)};
}

// What a gate has in the turn that closes the ring.
static void draw_closing_turn(Folder *folder, uint32_t number)
{
    const Gate *gate = &folder->netlist->gates.items[number];
    const Leg *leg = ARRAY_LAST(folder->legs.list);
    const GridPoint at = folder->layout->tracks[number].at;
    const int32_t slant = folder->legs.slant;
    if (gate->kind == GATE_REGISTER)
        draw_turn(folder, leg, at, 1, legs_turn_length(&folder->legs));
    if (gate->kind == GATE_REGISTER && gate->initial) {
        put(folder, find_register_cells(folder, number).head, CELL_HEAD);
        put(folder, find_register_cells(folder, number).tail, CELL_TAIL);
    }
    if (gate->kind == GATE_INPUT) {
        draw_turn(folder, leg, at, slant + 2, legs_turn_length(&folder->legs));
        folder->port_cells[0][number] =
            draw_stub(folder, legs_turn_cell(&folder->legs, leg, slant + 2, at));
    }
    if (gate->is_output) {
        draw_turn(folder, leg, at, 1, slant);
        folder->port_cells[1][number] =
            draw_stub(folder, legs_turn_cell(&folder->legs, leg, slant, at));
    }
}

// Its head starts level with the inputs.
static void draw_clock(Folder *folder, GridPoint at)
{
    static const GridPoint ring[CLOCK_PERIOD] = {{0, 0}, {1, 1}, {2, 1}, {3, 0}, {2, -1}, {1, -1}};
    for (int32_t i = 0; i < CLOCK_PERIOD; i++)
        put(folder,
            leg_cell(folder->legs.list.items, ring[i].u - CLOCK_PLANES,
                     (GridPoint){at.u + ring[i].v, at.v}),
            cell_from_bits(i == 0, i == CLOCK_PERIOD - 1));
}

// Draws the detour that follows a plane of the track, if one does. Returns the track's next plane.
static int32_t draw_detour(Folder *folder, const Track *track, int32_t plane)
{
    for (size_t i = 0; i < folder->layout->stalls.count; i++) {
        const Stall *stall = &folder->layout->stalls.items[i];
        if (access_detour_plane(stall, track->at) == plane && track->first <= stall->since) {
            access_draw_detour(stall, track->at, put_in_layout, folder);
            return plane + DETOUR_PLANES;
        }
    }
    return plane + 1;
}

static void draw_track(Folder *folder, uint32_t number)
{
    const Gate *gate = &folder->netlist->gates.items[number];
    const Track *track = &folder->layout->tracks[number];
    const Leg *start = folder->legs.list.items, *end = ARRAY_LAST(folder->legs.list);
    const int32_t first =
        gate_is_source(gate) && gate->kind != GATE_CLOCK ? start->first : track->first;
    for (const Leg *leg = start; leg <= end; leg++) {
        for (int32_t plane = MAX(first, leg->first); plane <= MIN(track->last, leg->last);
             plane = draw_detour(folder, track, plane))
            put(folder, leg_cell(leg, plane, track->at), CELL_CONDUCTOR);
        if (leg != end && first <= leg->last && track->last > leg->last)
            draw_turn(folder, leg, track->at, 1, legs_turn_length(&folder->legs));
    }
    folder->port_cells[0][number] = leg_cell(start, start->first, track->at);
    folder->port_cells[1][number] = leg_cell(end, end->last, track->at);
    if (gate->kind == GATE_CLOCK)
        draw_clock(folder, track->at);
    if (folder->legs.is_ring)
        draw_closing_turn(folder, number);
}

typedef struct {
    Folder *folder;
    const Bank *bank;
} BankDrawing;

static void put_in_bank(void *context, Vec3 at)
{
    const BankDrawing *drawing = context;
    put_in_layout(drawing->folder, bank_to_circuit(drawing->bank, at));
}

// Where it is before the circuit is moved to its bounds.
static Bank fold_bank(const Folder *folder, const BankSite *site)
{
    Bank bank = site->bank;
    const int32_t plane = bank_box(&bank).high.x;
    bank.start += (uint32_t)(legs_time(&folder->legs, plane) - (plane - bank.origin.x));
    const Leg *leg = legs_find(&folder->legs, plane);
    bank.origin = leg_cell(leg, bank.origin.x, (GridPoint){bank.origin.y, bank.origin.z});
    bank.axes[AXIS_X].x = leg->heading;
    return bank;
}

static void draw_bank(Folder *folder, const BankSite *site)
{
    access_draw_leads(site, put_in_layout, folder);
    bank_layout_draw(&site->bank, put_in_bank, &(BankDrawing){folder, &site->bank});
    box_include(&folder->bounds, fold_bank(folder, site).origin);
}

static void draw_all(Folder *folder)
{
    const RoutingGrid *grid = &folder->layout->grid;
    for (size_t i = 0; i < grid->cells.count; i++)
        put_in_layout(folder, grid->cells.items[i]);
    for (size_t i = 0; i < folder->netlist->banks.count; i++)
        draw_bank(folder, &folder->layout->banks[i]);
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
    if (folder->legs.is_ring) {
        const uint64_t cycle = (uint64_t)legs_cycle(&folder->legs);
        return (Timing){{cycle + 2 * (uint64_t)PORT_STUB - 2, cycle, cycle}};
    }
    const uint64_t length = (uint64_t)legs_time(&folder->legs, ARRAY_LAST(folder->legs.list)->last);
    for (size_t i = 0; i < folder->netlist->gates.count; i++)
        if (folder->netlist->gates.items[i].kind == GATE_CLOCK)
            return (Timing){{length, CLOCK_PERIOD, CLOCK_PERIOD}};
    return (Timing){{length, GATE_SPACING}};
}

// Where a cell of the layout is in the circuit, and when a row's electrons pass it.
static Tap locate(const Folder *folder, int32_t plane, GridPoint at)
{
    const Vec3 cell = leg_cell(legs_find(&folder->legs, plane), plane, at);
    return (Tap){TAP_HEAD, vec3_subtract(cell, folder->bounds.low),
                 (uint32_t)legs_time(&folder->legs, plane)};
}

static Tap locate_gate(const void *context, uint32_t gate)
{
    const Folder *folder = context;
    return locate(folder, folder->layout->tracks[gate].first, folder->layout->tracks[gate].at);
}

static bool record_names(const Folder *folder, const Logic *logic, Error *error)
{
    DebugInfo *debug = &folder->circuit->debug;
    for (size_t i = 0; i < folder->layout->borders.count && logic->labels.count; i++) {
        const BorderCell *border = &folder->layout->borders.items[i];
        if (!ARRAY_TRY_PUSH(
                debug->marks, error,
                (RegionMark){locate(folder, border->plane, border->at).at, border->label}))
            return false;
    }
    return origins_record_regions(debug, logic, error) &&
           origins_record_signals(debug, logic, folder->netlist, locate_gate, folder, error);
}

static bool record_banks(const Folder *folder, Error *error)
{
    for (size_t i = 0; i < folder->netlist->banks.count; i++) {
        Bank bank = fold_bank(folder, &folder->layout->banks[i]);
        bank.origin = vec3_subtract(bank.origin, folder->bounds.low);
        uint32_t *rows = memory_zeroed(bank_rows(&bank), sizeof *rows);
        for (uint32_t bit = 0; bit < bank_rows(&bank) * BANK_WIDTH; bit++)
            rows[bit / BANK_WIDTH] |= (uint32_t)folder->netlist->banks.items[i].initial[bit]
                                      << bit % BANK_WIDTH;
        bank_write(&bank, folder->circuit, rows);
        free(rows);
        if (!ARRAY_TRY_PUSH(folder->circuit->debug.banks, error, bank))
            return false;
    }
    return true;
}

static void list_register_cells(const Folder *folder, const Logic *logic, Product *product)
{
    for (size_t i = 0; i < logic->registers.count; i++) {
        const Literal image =
            literal_image(folder->netlist->images.items, logic->registers.items[i].value);
        const RegisterCells cells = find_register_cells(folder, gate_of_literal(image));
        ARRAY_PUSH(product->register_cells,
                   (RegisterCells){vec3_subtract(cells.head, folder->bounds.low),
                                   vec3_subtract(cells.tail, folder->bounds.low)});
    }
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
    return circuit_check(folder->circuit, error) && record_banks(folder, error) &&
           add_ports(folder, &folder->netlist->inputs, &logic->input_names, PORT_IN, error) &&
           add_ports(folder, &folder->netlist->outputs, &logic->output_names, PORT_OUT, error) &&
           record_names(folder, logic, error);
}

bool fold_layout(const Layout *layout, const Netlist *netlist, const Logic *logic, Product *product,
                 Error *error)
{
    Folder folder = {layout, netlist, legs_plan(layout, netlist), .bounds = box_empty()};
    for (size_t i = 0; i < 2; i++)
        folder.port_cells[i] = memory_zeroed(netlist->gates.count, sizeof(Vec3));
    const bool drawn = draw(&folder, logic, error);
    if (drawn) {
        product->circuit = folder.circuit;
        list_register_cells(&folder, logic, product);
    } else {
        circuit_destroy(folder.circuit);
    }
    ARRAY_FREE(folder.legs.list);
    for (size_t i = 0; i < 2; i++)
        free(folder.port_cells[i]);
    return drawn;
}
