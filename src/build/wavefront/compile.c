#include "build/wavefront/compile.h"

#include "build/rows_write.h"
#include "build/wavefront/fanout.h"
#include "build/wavefront/floorplan.h"
#include "build/wavefront/fold.h"
#include "circuit/limits.h"

#include <inttypes.h>

enum {
    SLENDERNESS = 4, // how many times longer than wide a circuit may be before it is folded again
    MOST_ESTIMATED_CELLS = 30 * 1000 * 1000,
    LISTED_ROWS = 16,
    LEAST_ROWS = 64,
    MOST_ROWS = 4096,
    CHECKED_NODES = 4 * 1000 * 1000, // times rows
};

// With n legs in a square, the length falls as 1/n and the width grows as the root of n.
static int32_t choose_legs(const Logic *logic, const NodeSchedule *schedule)
{
    if (logic->registers)
        return 2;
    const double width = LANE_PITCH * floorplan_side(schedule->most_lanes) + LANE_PITCH;
    const double ratio = schedule->length / (SLENDERNESS * width);
    int32_t legs = 1;
    while ((double)legs * legs * legs < ratio * ratio)
        legs++;
    return legs;
}

static bool check_size(const NodeSchedule *schedule, Error *error)
{
    uint64_t cells = 0;
    for (size_t i = 1; i < schedule->list.count; i++) {
        const ScheduledNode *scheduled = &schedule->list.items[i];
        cells += (uint64_t)scheduled[-1].lanes * (uint64_t)(scheduled->time - scheduled[-1].time);
    }
    if (cells > MOST_ESTIMATED_CELLS)
        return fail_input(error,
                          "with up to %u signals at once, the circuit would take about %" PRIu64
                          " cells, which is over the limit of %d",
                          schedule->most_lanes, cells, MOST_ESTIMATED_CELLS);
    return true;
}

static bool write_tests(const Netlist *netlist, const Logic *logic, const Product *product,
                        Error *error)
{
    const size_t most = MIN(MAX(CHECKED_NODES / logic->nodes.count, LEAST_ROWS), MOST_ROWS);
    Rows rows;
    const bool written =
        netlist_make_rows(netlist, most, logic->registers, &rows, error) &&
        rows_write(product->circuit, &rows, TITLE_OF_NETLIST, product->tests, error);
    if (written)
        rows_write_run(product->circuit, &rows, LISTED_ROWS, TITLE_OF_FIRINGS,
                       product->timed_tests);
    rows_free(&rows);
    return written;
}

// Times depend on places and places on times, so the schedule is drawn up twice.
static NodeSchedule plan(Logic *logic)
{
    NodeSchedule rough = schedule_create(logic);
    floorplan_choose(logic, &rough);
    ARRAY_FREE(rough.list);
    fanout_add_relays(logic);
    return schedule_create(logic);
}

bool wavefront_compile(const Netlist *netlist, Product *product, Error *error)
{
    if (netlist->inputs.count + netlist->outputs.count > LIMIT_PORTS)
        return fail_input(error, "over the limit of %d ports", LIMIT_PORTS);
    Logic logic = logic_map(netlist);
    product->gates = logic.gates;
    product->registers = logic.registers;
    NodeSchedule schedule = plan(&logic);
    Layout layout = {0};
    if (check_size(&schedule, error) &&
        layout_create(&layout, &logic, &schedule, choose_legs(&logic, &schedule), product, error))
        product->circuit = fold_layout(&layout, &logic, netlist, error);
    const bool built =
        product->circuit && (!product->tests || write_tests(netlist, &logic, product, error));
    layout_free(&layout);
    ARRAY_FREE(schedule.list);
    logic_free(&logic);
    return built;
}
