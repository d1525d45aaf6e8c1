#include "synth/compile.h"

#include "circuit/limits.h"
#include "synth/cells/mapping.h"
#include "synth/place/fanout.h"
#include "synth/place/floorplan.h"
#include "synth/place/fold.h"

#include <inttypes.h>

enum {
    SLENDERNESS = 4, // how many times longer than wide a circuit may be before it is folded again
    MOST_ESTIMATED_CELLS = 30 * 1000 * 1000,
    LEAST_ROWS = 64,
    MOST_ROWS = 4096,
    CHECKED_NODES = 4 * 1000 * 1000, // times rows
};

// With n legs in a square, the length falls as 1/n and the width grows as the root of n.
static int32_t choose_legs(const Netlist *netlist, const GateSchedule *schedule)
{
    if (netlist->is_ring)
        return 2;
    const double width = TRACK_PITCH * floorplan_side(netlist, schedule->most_tracks) + TRACK_PITCH;
    const double ratio = schedule->length / (SLENDERNESS * width);
    int32_t legs = 1;
    while ((double)legs * legs * legs < ratio * ratio)
        legs++;
    return legs;
}

static bool check_size(const GateSchedule *schedule, Error *error)
{
    uint64_t cells = 0;
    for (size_t i = 1; i < schedule->list.count; i++) {
        const ScheduledGate *scheduled = &schedule->list.items[i];
        cells += (uint64_t)scheduled[-1].tracks * (uint64_t)(scheduled->time - scheduled[-1].time);
    }
    if (cells > MOST_ESTIMATED_CELLS)
        return fail_input(error,
                          "with up to %u signals at once, the circuit would take about %" PRIu64
                          " cells, which is over the limit of %d",
                          schedule->most_tracks, cells, MOST_ESTIMATED_CELLS);
    return true;
}

// The check runs the cells, where a stored 1 costs as much in each lap as a gate does in a cycle.
static bool prepare_check(const Logic *logic, const Circuit *circuit, Check *check, Error *error)
{
    const size_t laps =
        logic->memories.count ? timing_period(&circuit->timing) / BANK_LOOP_LENGTH : 0;
    const size_t cost = logic->nodes.count + circuit_census(circuit).heads * laps;
    const size_t most = MIN(MAX(CHECKED_NODES / cost, LEAST_ROWS), MOST_ROWS);
    *check = (Check){CHECK_OF_NETLIST};
    return vectors_of_logic(logic, most, logic->registers.count, &check->vectors, error);
}

// Times depend on places and places on times, so the schedule is drawn up twice.
static GateSchedule plan(Netlist *netlist)
{
    GateSchedule rough = schedule_create(netlist);
    floorplan_choose(netlist, &rough);
    ARRAY_FREE(rough.list);
    fanout_add_buffers(netlist);
    return schedule_create(netlist);
}

bool compile_logic(const Logic *logic, Product *product, Error *error)
{
    if (logic->inputs.count + logic->outputs.count > LIMIT_PORTS)
        return fail_input(error, "over the limit of %d ports", LIMIT_PORTS);
    Netlist netlist = netlist_map(logic);
    GateSchedule schedule = plan(&netlist);
    Layout layout = {0};
    const bool drawn = check_size(&schedule, error) &&
                       layout_create(&layout, &netlist, &schedule, choose_legs(&netlist, &schedule),
                                     product, error) &&
                       fold_layout(&layout, &netlist, logic, product, error);

    product->gates = netlist.logic_gates;
    product->registers = netlist.registers;
    layout_free(&layout);
    ARRAY_FREE(schedule.list);
    netlist_free(&netlist);
    return drawn && prepare_check(logic, product->circuit, &product->check, error);
}
