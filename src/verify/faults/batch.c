#include "verify/faults/batch.h"

#include "verify/faults/fault_sim.h"
#include "verify/faults/firings.h"
#include "verify/faults/state_checks.h"
#include "verify/script/play.h"

typedef struct {
    uint32_t node;
    LaneFirings firings;
    LaneFirings idle; // with no rows, for a strict table
} Probe;

typedef struct {
    const FaultTest *fault_test;
    const Table *table;
    FaultSim sim;
    uint64_t generation;
    ARRAY(Probe) probes;
    uint32_t *probe_of_port;
    Electrons marked;
    uint64_t marked_generation;
    Lanes began_quiet;
    Verdicts *verdicts;
    Error *error;
} FaultBatch;

static uint32_t node_of(const FaultBatch *batch, size_t port)
{
    return wiring_node(&batch->sim.wiring, batch->fault_test->circuit->ports.items[port].at);
}

static Probe *probe_of(const FaultBatch *batch, size_t port)
{
    return &batch->probes.items[batch->probe_of_port[port] - 1];
}

// Moves running copies to a verdict, and returns whether any still run.
static bool retire(FaultBatch *batch, Lanes lanes, Lanes *verdict)
{
    Lanes *running = &batch->sim.running;
    *verdict = lanes_or(*verdict, lanes_and(lanes, *running));
    *running = lanes_without(*running, lanes);
    return lanes_any(*running);
}

static bool catch_lanes(FaultBatch *batch, Lanes failing)
{
    return retire(batch, failing, &batch->verdicts->caught);
}

static bool record(FaultBatch *batch)
{
    const FaultSim *sim = &batch->sim;
    for (size_t i = 0; i < batch->probes.count; i++) {
        Probe *probe = &batch->probes.items[i];
        if (sim->nodes[probe->node].slots[sim->heads] &&
            !firings_add(&probe->firings, batch->generation,
                         fault_sim_in_state(sim, probe->node, CELL_HEAD), batch->error))
            return false;
    }
    return true;
}

static bool pulse(void *subject, size_t port)
{
    FaultBatch *batch = subject;
    const uint32_t node = node_of(batch, port);
    if (!catch_lanes(batch, lanes_not(fault_sim_in_state(&batch->sim, node, CELL_CONDUCTOR))))
        return false;
    fault_sim_excite(&batch->sim, node, batch->sim.running);
    return true;
}

// Each generation is recorded as it is left, and before it is observed, so pulses are in time.
static bool run(void *subject, uint64_t until)
{
    FaultBatch *batch = subject;
    for (; batch->generation < until && !fault_sim_is_quiet(&batch->sim); batch->generation++) {
        if (!record(batch))
            return false;
        batch->sim.step(&batch->sim);
    }
    batch->generation = until;
    return true;
}

static bool run_until(void *subject, const Step *step, uint64_t *reached)
{
    FaultBatch *batch = subject;
    FaultSim *sim = &batch->sim;
    const uint32_t node = node_of(batch, step->signal.ports[0]);
    const uint64_t last = batch->generation + step->number;
    while (batch->generation < last && !fault_sim_is_quiet(sim)) {
        if (!run(batch, batch->generation + 1))
            return false;
        const Lanes fired = lanes_and(fault_sim_in_state(sim, node, CELL_HEAD), sim->running);
        *reached = batch->generation;
        if (2 * lanes_count(fired) >= lanes_count(sim->running))
            return retire(batch, lanes_not(fired), &batch->verdicts->postponed);
        retire(batch, fired, &batch->verdicts->postponed);
    }
    return catch_lanes(batch, LANES_ALL);
}

// It is an error to cut where there is no wire, so that too fails a test.
static bool edit(void *subject, Edit kind, Box box)
{
    FaultBatch *batch = subject;
    Cells cells = {0};
    bool goes_on =
        record(batch) && circuit_list_wire(batch->sim.all_wire, box, &cells, batch->error);
    if (goes_on) {
        const Lanes had_wire = fault_sim_edit(&batch->sim, kind, &cells);
        goes_on = kind == EDIT_WIRE || catch_lanes(batch, lanes_not(had_wire));
    }
    ARRAY_FREE(cells);
    return goes_on;
}

static bool judge_claim(void *subject, const Claim *claim)
{
    FaultBatch *batch = subject;
    return catch_lanes(batch, firings_failing(&probe_of(batch, claim->port)->firings, claim));
}

static bool observe(void *subject, const Step *step)
{
    FaultBatch *batch = subject;
    const size_t port = step->signal.ports[0];
    if (step_reads_firings(step) && step->since > batch->generation)
        return catch_lanes(batch, LANES_ALL);
    if (step_reads_firings(step))
        return record(batch) && claims_of_step(step, batch->generation, judge_claim, batch);
    if (step->kind == EXPECT_CELL)
        return catch_lanes(batch, lanes_not(fault_sim_in_state(&batch->sim, node_of(batch, port),
                                                               (Cell)step->number)));
    if (batch->fault_test->ports_only || step->kind == EXPECT_EQUIVALENT)
        return true;
    Lanes failing;
    return state_check(&batch->sim, step, &failing, batch->error) && catch_lanes(batch, failing);
}

// Judges a strict table's firings before `generation`, and forgets them, so that a long table takes
// no more memory than a short one.
static bool settle_firings(FaultBatch *batch, const Series *series, uint64_t generation)
{
    const Table *table = batch->table;
    Lanes stray = LANES_NONE;
    for (size_t pin = table->strict ? 0 : table->input_pins; pin < table->pins.count; pin++) {
        Probe *probe = probe_of(batch, table->pins.items[pin].port);
        const size_t settled = firings_count_before(&probe->firings, generation);
        for (size_t i = 0; i < settled && table->strict; i++) {
            const LaneFiring *firing = &probe->firings.items[i];
            const uint64_t at = firing->generation;
            if (!series_explains(table, series, pin, at))
                stray = lanes_or(
                    stray, lanes_without(firing->lanes, firings_within(&probe->idle, at, at)));
        }
        firings_drop_first(&probe->firings, settled);
    }
    return catch_lanes(batch, stray);
}

static bool observe_row(void *subject, const Series *series, size_t row)
{
    FaultBatch *batch = subject;
    const Table *table = batch->table;
    const uint64_t entered = series_entry(table, series, row);
    return record(batch) && claims_of_row(table, row, entered, judge_claim, batch) &&
           settle_firings(batch, series, entered + table->windows.first);
}

static bool rewind_to_mark(void *subject)
{
    FaultBatch *batch = subject;
    fault_sim_restore(&batch->sim, &batch->marked);
    batch->generation = batch->marked_generation;
    for (size_t i = 0; i < batch->probes.count; i++)
        batch->probes.items[i].firings.count = 0;
    return true;
}

static bool mark(void *subject)
{
    FaultBatch *batch = subject;
    batch->marked_generation = batch->generation;
    batch->began_quiet = lanes_not(fault_sim_with_heads(&batch->sim));
    return fault_sim_save(&batch->sim, &batch->marked, batch->error);
}

static bool observe_idle(void *subject)
{
    FaultBatch *batch = subject;
    if (!record(batch))
        return false;
    for (size_t i = 0; i < batch->probes.count; i++) {
        Probe *probe = &batch->probes.items[i];
        probe->idle = probe->firings;
        probe->firings = (LaneFirings){0};
    }
    return true;
}

static bool observe_strictly(void *subject, const Series *series)
{
    FaultBatch *batch = subject;
    if (!record(batch) || !settle_firings(batch, series, series->end + 1))
        return false;
    return batch->fault_test->ports_only ||
           catch_lanes(batch, lanes_and(batch->began_quiet, fault_sim_with_heads(&batch->sim)));
}

static bool add_probe(void *context, size_t port, uint64_t since)
{
    FaultBatch *batch = context;
    if (batch->probe_of_port[port])
        return true;
    batch->probe_of_port[port] = (uint32_t)batch->probes.count + 1;
    return ARRAY_TRY_PUSH(batch->probes, batch->error, (Probe){node_of(batch, port)});
}

// The circuit, with every conductor that a fault or the test will add.
static Circuit *gather_wire(const FaultTest *fault_test, const FaultList *fault_list,
                            const uint32_t *faults, size_t count, Error *error)
{
    Circuit *all_wire = circuit_copy(fault_test->circuit, error);
    bool gathered = all_wire != NULL;
    for (size_t i = 0; i < count && gathered && fault_list->kind == FAULT_SHORT; i++)
        gathered = circuit_edit(all_wire, EDIT_WIRE,
                                box_of_cell(fault_list->sites.items[faults[i]]), error);
    for (size_t i = 0; i < fault_test->test->steps.count && gathered; i++) {
        const Step *step = &fault_test->test->steps.items[i];
        if (step->kind == STEP_WIRE)
            gathered = circuit_edit(all_wire, EDIT_WIRE, step->box, error);
    }
    if (gathered)
        return all_wire;
    circuit_destroy(all_wire);
    return NULL;
}

static bool prepare(FaultBatch *batch, const FaultList *fault_list, const uint32_t *faults,
                    size_t count)
{
    const FaultTest *fault_test = batch->fault_test;
    Circuit *all_wire = gather_wire(fault_test, fault_list, faults, count, batch->error);
    if (!all_wire || !fault_sim_create(&batch->sim, fault_test->circuit, all_wire,
                                       fault_test->instruction_set, batch->error))
        return false;
    Cells cells = {0};
    size_t lane = 0;
    for (; lane < count && fault_list_cells(fault_list, faults[lane], &cells, batch->error);
         lane++) {
        lanes_add(&batch->sim.running, lane);
        for (size_t i = 0; i < cells.count; i++)
            fault_sim_damage(&batch->sim, lane, cells.items[i]);
    }
    ARRAY_FREE(cells);
    batch->probe_of_port = memory_zeroed(fault_test->circuit->ports.count + 1, sizeof(uint32_t));
    return lane == count && test_visit_reads(fault_test->test, add_probe, batch);
}

bool batch_judge(const FaultTest *fault_test, const FaultList *fault_list, const uint32_t *faults,
                 size_t count, Verdicts *verdicts, Error *error)
{
    static const SubjectClass class = {
        .pulse = pulse,
        .run = run,
        .run_until = run_until,
        .edit = edit,
        .observe = observe,
        .observe_row = observe_row,
        .mark = mark,
        .rewind = rewind_to_mark,
        .observe_idle = observe_idle,
        .observe_strictly = observe_strictly,
    };
    *verdicts = (Verdicts){LANES_NONE, LANES_NONE};
    error->kind = ERROR_NONE;
    FaultBatch batch = {fault_test, &fault_test->test->table, .verdicts = verdicts, .error = error};
    if (prepare(&batch, fault_list, faults, count))
        play_test(fault_test->test, &class, &batch, &(uint64_t){0});
    for (size_t i = 0; i < batch.probes.count; i++) {
        ARRAY_FREE(batch.probes.items[i].firings);
        ARRAY_FREE(batch.probes.items[i].idle);
    }
    ARRAY_FREE(batch.probes);
    ARRAY_FREE(batch.marked);
    free(batch.probe_of_port);
    fault_sim_free(&batch.sim);
    return !error->kind;
}
