#include "extract/single_row.h"

#include "extract/symbolic.h"
#include "logic/simulate.h"
#include "os/clock.h"

enum {
    MOST_NODES = 20 * 1000 * 1000
};

typedef struct {
    const Protocol *protocol;
    Symbolic symbolic;
    Literal *outputs;
    Literal misbehaves;
    Literals unexplained; // firings of ports, by any pulse or window
} Row;

static void observe(Row *row)
{
    const Protocol *protocol = row->protocol;
    Logic *logic = row->symbolic.logic;
    const uint64_t now = (uint64_t)row->symbolic.now;
    for (size_t i = 0; i < protocol->ports.count; i++) {
        Literal head = symbolic_head(&row->symbolic, i);
        if (i >= protocol->inputs) {
            const size_t output = i - protocol->inputs;
            const Range window = protocol->windows.items[output];
            if (now >= window.first && now <= window.last) {
                row->outputs[output] = logic_or(logic, row->outputs[output], head);
                continue;
            }
        } else if (now == 0) {
            continue;
        }
        if (protocol->strict_for && head != LITERAL_FALSE)
            ARRAY_PUSH(row->unexplained, head);
    }
}

// A firing that happens with no input too is no stray.
static void forbid_strays(Row *row)
{
    Logic *logic = row->symbolic.logic;
    LogicRun idle = logic_run_create(logic);
    logic_run_evaluate(&idle);
    for (size_t i = 0; i < row->unexplained.count; i++)
        if (!logic_run_value(&idle, row->unexplained.items[i]))
            row->misbehaves = logic_or(logic, row->misbehaves, row->unexplained.items[i]);
    logic_run_free(&idle);
    if (!circuit_census(row->symbolic.circuit).heads)
        row->misbehaves = logic_or(logic, row->misbehaves, symbolic_any_head(&row->symbolic));
}

static bool simulate(Row *row, double deadline, Error *error)
{
    const Protocol *protocol = row->protocol;
    Symbolic *symbolic = &row->symbolic;
    Logic *logic = symbolic->logic;
    memset(row->outputs, 0, protocol_outputs(protocol) * sizeof *row->outputs);
    symbolic_load(symbolic);
    for (size_t i = 0; i < protocol->inputs; i++)
        row->misbehaves =
            logic_or(logic, row->misbehaves, symbolic_pulse(symbolic, i, logic->inputs.items[i]));

    const uint64_t end = MAX(protocol_latency(protocol), protocol->strict_for);
    for (observe(row); (uint64_t)symbolic->now < end; observe(row)) {
        if (logic->nodes.count + row->unexplained.count > MOST_NODES)
            return fail_system(error, "its logic is over the limit of %d nodes", MOST_NODES);
        if (symbolic->now % 16 == 0 && clock_seconds() > deadline)
            return fail_system(error, "the time ran out while its logic was being read");
        symbolic_step(symbolic);
    }
    if (protocol->strict_for)
        forbid_strays(row);
    row->outputs[protocol_outputs(protocol) + OUTPUT_MISBEHAVES] = row->misbehaves;
    return true;
}

bool single_row_extract(const Circuit *circuit, const Protocol *protocol, const Cells *cells,
                        double deadline, Logic *logic, Literal *outputs, Error *error)
{
    Cells pinned = {0};
    bool sound = ARRAY_TRY_COPY(pinned, *cells, error);
    for (size_t known = SIZE_MAX; sound && pinned.count != known;) {
        known = pinned.count;
        Row row = {protocol};
        row.outputs = outputs;
        sound = symbolic_create(&row.symbolic, circuit, &pinned, logic, error) &&
                simulate(&row, deadline, error) &&
                symbolic_list_two_way(&row.symbolic, &pinned, error);
        symbolic_free(&row.symbolic);
        ARRAY_FREE(row.unexplained);
    }
    ARRAY_FREE(pinned);
    return sound;
}
