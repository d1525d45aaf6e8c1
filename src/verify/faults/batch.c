#include "verify/faults/batch.h"

#include "verify/faults/fault_sim.h"
#include "verify/faults/firings.h"
#include "verify/faults/state_checks.h"
#include "verify/script/play.h"

typedef struct {
    LaneFirings firings;
    LaneFirings idle; // with no rows, for a strict table
} Record;

typedef struct {
    uint32_t node;
    Record *records; // by group
} BatchProbe;

typedef struct {
    const FaultTest *fault_test;
    const Table *table;
    FaultSim sim;
    uint64_t generation;
    int64_t horizon; // the last generation that is judged
    ARRAY(BatchProbe) probes;
    uint32_t *probe_of_port;

    FaultState marked;
    uint64_t marked_generation;
    Lanes *began_quiet; // by group, like the next
    Verdicts *verdicts;
    Error *error;
} FaultBatch;

// The groups in which a copy still runs.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name to declare
#define FOR_EACH_GROUP(i, batch)                                                                   \
    for (size_t i = 0; i < (batch)->sim.group_count; i++)                                          \
        if (lanes_any((batch)->sim.groups[i].running))
// NOLINTEND(bugprone-macro-parentheses)

static uint32_t node_of(const FaultBatch *batch, size_t port)
{
    return wiring_node(&batch->sim.good.wiring, batch->fault_test->circuit->ports.items[port].at);
}

static BatchProbe *probe_of(const FaultBatch *batch, size_t port)
{
    return &batch->probes.items[batch->probe_of_port[port] - 1];
}

static void retire(FaultGroup *group, Lanes lanes, Lanes *verdict)
{
    *verdict = lanes_or(*verdict, lanes_and(lanes, group->running));
    group->running = lanes_without(group->running, lanes);
}

static void catch_lanes(FaultBatch *batch, size_t group, Lanes failing)
{
    retire(&batch->sim.groups[group], failing, &batch->verdicts[group].caught);
}

static bool any_runs(const FaultBatch *batch)
{
    FOR_EACH_GROUP (i, batch)
        return true;
    return false;
}

static bool catch_all(FaultBatch *batch)
{
    FOR_EACH_GROUP (i, batch)
        catch_lanes(batch, i, LANES_ALL);
    return false;
}

static bool catch_other_states(FaultBatch *batch, uint32_t node, Cell state)
{
    FOR_EACH_GROUP (i, batch)
        catch_lanes(batch, i, lanes_not(group_in_state(&batch->sim.groups[i], node, state)));
    return any_runs(batch);
}

static bool record(FaultBatch *batch)
{
    const GoodMachine *good = &batch->sim.good;
    FOR_EACH_GROUP (i, batch) {
        const FaultGroup *group = &batch->sim.groups[i];
        for (size_t k = 0; k < batch->probes.count; k++) {
            const BatchProbe *probe = &batch->probes.items[k];
            const bool may_fire = good_has(good, probe->node, good->roles.heads) ||
                                  group->nodes[probe->node].slots[good->roles.heads];
            if (may_fire &&
                !firings_add(&probe->records[i].firings, batch->generation,
                             group_in_state(group, probe->node, CELL_HEAD), batch->error))
                return false;
        }
    }
    return true;
}

static bool pulse(void *subject, size_t port)
{
    FaultBatch *batch = subject;
    const uint32_t node = node_of(batch, port);
    if (!catch_other_states(batch, node, CELL_CONDUCTOR))
        return false;
    fault_sim_excite(&batch->sim, node);
    return true;
}

// Each generation is recorded as it is left, and before it is observed, so pulses are in time.
static bool run(void *subject, uint64_t until)
{
    FaultBatch *batch = subject;
    for (; batch->generation < until && !fault_sim_is_quiet(&batch->sim); batch->generation++) {
        if (!record(batch))
            return false;
        fault_sim_step(&batch->sim, batch->horizon - (int64_t)batch->generation - 1);
    }
    batch->generation = until;
    return true;
}

static bool run_until(void *subject, const Step *step, uint64_t *reached)
{
    FaultBatch *batch = subject;
    FaultGroup *groups = batch->sim.groups;
    const uint32_t node = node_of(batch, step->signal.ports[0]);
    const uint64_t last = batch->generation + step->number;
    while (batch->generation < last && !fault_sim_is_quiet(&batch->sim)) {
        if (!run(batch, batch->generation + 1))
            return false;
        size_t firing = 0, running = 0;
        FOR_EACH_GROUP (i, batch) {
            firing += lanes_count(
                lanes_and(group_in_state(&groups[i], node, CELL_HEAD), groups[i].running));
            running += lanes_count(groups[i].running);
        }
        const bool most_fire = 2 * firing >= running;
        FOR_EACH_GROUP (i, batch) {
            const Lanes fired = group_in_state(&groups[i], node, CELL_HEAD);
            retire(&groups[i], most_fire ? lanes_not(fired) : fired, &batch->verdicts[i].postponed);
        }
        *reached = batch->generation;
        if (most_fire)
            return true;
    }
    return catch_all(batch);
}

// It is an error to cut where there is no wire, so that too fails a test.
static bool edit(void *subject, Edit kind, Box box)
{
    FaultBatch *batch = subject;
    GoodMachine *good = &batch->sim.good;
    Cells cells = {0};
    Indices nodes = {0};
    const bool listed = record(batch) &&
                        circuit_list_wire(good->all_wire, box, &cells, batch->error) &&
                        ARRAY_TRY_RESERVE(nodes, cells.count, batch->error);
    for (size_t i = 0; i < cells.count && listed; i++)
        ARRAY_PUSH(nodes, wiring_node(&good->wiring, cells.items[i]));
    FOR_EACH_GROUP (i, batch) {
        const Lanes had_wire = group_edit(&batch->sim.groups[i], kind, &nodes);
        if (kind == EDIT_CUT)
            catch_lanes(batch, i, lanes_not(had_wire));
    }
    good_edit(good, kind, &nodes);
    ARRAY_FREE(cells);
    ARRAY_FREE(nodes);
    return listed && any_runs(batch);
}

static bool judge_claim(void *subject, const Claim *claim)
{
    FaultBatch *batch = subject;
    const Record *records = probe_of(batch, claim->port)->records;
    FOR_EACH_GROUP (i, batch)
        catch_lanes(batch, i, firings_failing(&records[i].firings, claim));
    return any_runs(batch);
}

static bool observe_cells(FaultBatch *batch, const Step *step)
{
    Lanes *failing = memory_zeroed(batch->sim.group_count, sizeof *failing);
    const bool checked = state_check(&batch->sim, step, failing, batch->error);
    FOR_EACH_GROUP (i, batch)
        catch_lanes(batch, i, failing[i]);
    free(failing);
    return checked && any_runs(batch);
}

static bool observe(void *subject, const Step *step)
{
    FaultBatch *batch = subject;
    if (step_reads_firings(step) && step->since > batch->generation)
        return catch_all(batch);
    if (step_reads_firings(step))
        return record(batch) && claims_of_step(step, batch->generation, judge_claim, batch);
    if (step->kind == EXPECT_CELL)
        return catch_other_states(batch, node_of(batch, step->signal.ports[0]), (Cell)step->number);
    return batch->fault_test->ports_only || step->kind == EXPECT_EQUIVALENT ||
           observe_cells(batch, step);
}

// The copies in which one of a pin's first firings is not explained.
static Lanes find_strays(const Table *table, const Series *series, size_t pin, const Record *record,
                         size_t firings)
{
    Lanes stray = LANES_NONE;
    for (size_t i = 0; i < firings; i++) {
        const LaneFiring *firing = &record->firings.items[i];
        const uint64_t at = firing->generation;
        if (!series_explains(table, series, pin, at))
            stray = lanes_or(stray,
                             lanes_without(firing->lanes, firings_within(&record->idle, at, at)));
    }
    return stray;
}

// Judges a strict table's firings before `generation`, and forgets them, so that a long table takes
// no more memory than a short one.
static bool settle_firings(FaultBatch *batch, const Series *series, uint64_t generation)
{
    const Table *table = batch->table;
    FOR_EACH_GROUP (i, batch) {
        for (size_t pin = table->strict ? 0 : table->input_pins; pin < table->pins.count; pin++) {
            Record *record = &probe_of(batch, table->pins.items[pin].port)->records[i];
            const size_t settled = firings_count_before(&record->firings, generation);
            if (table->strict)
                catch_lanes(batch, i, find_strays(table, series, pin, record, settled));
            firings_drop_first(&record->firings, settled);
        }
    }
    return any_runs(batch);
}

// Nothing travels faster than a cell a generation. So a cell that is further from the outputs than
// the horizon is from now cannot change what is judged, and its differences need not be followed.
// In a deep pipeline that leaves only a thin wave of rows. Where differences are dropped a copy
// looks like the good machine, which passes, so none is caught wrongly.
static bool begin_rows(void *subject, uint64_t start)
{
    FaultBatch *batch = subject;
    const Table *table = batch->table;
    const size_t rows = batch->fault_test->first_rows;
    if (!rows)
        return true;
    batch->horizon = (int64_t)(start + (rows - 1) * table->every + table->windows.last);
    Indices outputs = {0};
    for (size_t pin = table->input_pins; pin < table->pins.count; pin++)
        ARRAY_PUSH(outputs, node_of(batch, table->pins.items[pin].port));
    good_measure_distances(&batch->sim.good, &outputs);
    ARRAY_FREE(outputs);
    return true;
}

static bool observe_row(void *subject, const Series *series, size_t row)
{
    FaultBatch *batch = subject;
    const Table *table = batch->table;
    const uint64_t entered = series_entry(table, series, row);
    if (!record(batch) || !claims_of_row(table, row, entered, judge_claim, batch) ||
        !settle_firings(batch, series, entered + table->windows.first))
        return false;
    if (row + 1 != batch->fault_test->first_rows)
        return true;
    FOR_EACH_GROUP (i, batch)
        retire(&batch->sim.groups[i], LANES_ALL, &batch->verdicts[i].postponed);
    return false;
}

static bool rewind_to_mark(void *subject)
{
    FaultBatch *batch = subject;
    fault_sim_restore(&batch->sim, &batch->marked);
    batch->generation = batch->marked_generation;
    FOR_EACH_GROUP (i, batch)
        for (size_t k = 0; k < batch->probes.count; k++)
            batch->probes.items[k].records[i].firings.count = 0;
    return true;
}

static bool mark(void *subject)
{
    FaultBatch *batch = subject;
    batch->marked_generation = batch->generation;
    FOR_EACH_GROUP (i, batch)
        batch->began_quiet[i] = lanes_not(group_without_heads(&batch->sim.groups[i], 0));
    return fault_sim_save(&batch->sim, &batch->marked, batch->error);
}

static bool observe_idle(void *subject)
{
    FaultBatch *batch = subject;
    if (!record(batch))
        return false;
    FOR_EACH_GROUP (i, batch) {
        for (size_t k = 0; k < batch->probes.count; k++) {
            Record *record = &batch->probes.items[k].records[i];
            *record = (Record){.idle = record->firings};
        }
    }
    return true;
}

static bool observe_strictly(void *subject, const Series *series)
{
    FaultBatch *batch = subject;
    if (!record(batch) || !settle_firings(batch, series, series->end + 1))
        return false;
    if (batch->fault_test->ports_only)
        return true;
    FOR_EACH_GROUP (i, batch)
        catch_lanes(
            batch, i,
            lanes_and(batch->began_quiet[i], group_without_heads(&batch->sim.groups[i], 0)));
    return any_runs(batch);
}

static bool add_probe(void *context, size_t port, uint64_t since)
{
    FaultBatch *batch = context;
    if (batch->probe_of_port[port])
        return true;
    ARRAY_PUSH(batch->probes, (BatchProbe){node_of(batch, port),
                                           memory_zeroed(batch->sim.group_count, sizeof(Record))});
    batch->probe_of_port[port] = (uint32_t)batch->probes.count;
    return true;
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

static bool inject_faults(FaultBatch *batch, const FaultList *fault_list, const uint32_t *faults,
                          size_t count)
{
    Cells cells = {0};
    size_t copy = 0;
    for (; copy < count && fault_list_cells(fault_list, faults[copy], &cells, batch->error);
         copy++) {
        FaultGroup *group = &batch->sim.groups[copy / LANE_COUNT];
        lanes_add(&group->running, copy % LANE_COUNT);
        for (size_t i = 0; i < cells.count; i++)
            group_inject(group, copy % LANE_COUNT,
                         wiring_node(&batch->sim.good.wiring, cells.items[i]));
    }
    ARRAY_FREE(cells);
    return copy == count;
}

static bool prepare(FaultBatch *batch, const FaultList *fault_list, const uint32_t *faults,
                    size_t count)
{
    const FaultTest *fault_test = batch->fault_test;
    const size_t groups = howmany(count, LANE_COUNT);
    Circuit *all_wire = gather_wire(fault_test, fault_list, faults, count, batch->error);
    if (!all_wire || !fault_sim_create(&batch->sim, fault_test->circuit, all_wire, groups,
                                       fault_test->instruction_set, batch->error))
        return false;
    batch->began_quiet = memory_zeroed(groups, sizeof(Lanes));
    batch->probe_of_port = memory_zeroed(fault_test->circuit->ports.count + 1, sizeof(uint32_t));
    return inject_faults(batch, fault_list, faults, count) &&
           test_visit_reads(fault_test->test, add_probe, batch);
}

static void free_batch(FaultBatch *batch)
{
    for (size_t k = 0; k < batch->probes.count; k++) {
        Record *records = batch->probes.items[k].records;
        for (size_t i = 0; i < batch->sim.group_count; i++) {
            ARRAY_FREE(records[i].firings);
            ARRAY_FREE(records[i].idle);
        }
        free(records);
    }
    ARRAY_FREE(batch->probes);
    fault_state_free(&batch->marked);
    free(batch->began_quiet);
    free(batch->probe_of_port);
    fault_sim_free(&batch->sim);
}

// With a `run until`, the good machine might not keep the copies' clock, and so not pass.
bool batch_can_judge_first_rows(const Test *test)
{
    return test->table.rows > 1 && test->table.every && test->reached.first == test->reached.last;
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
        .begin_rows = begin_rows,
        .observe_row = observe_row,
        .mark = mark,
        .rewind = rewind_to_mark,
        .observe_idle = observe_idle,
        .observe_strictly = observe_strictly,
    };
    error->kind = ERROR_NONE;
    FaultBatch batch = {fault_test, &fault_test->test->table, .horizon = INT64_MAX,
                        .verdicts = verdicts, .error = error};
    if (prepare(&batch, fault_list, faults, count))
        play_test(fault_test->test, &class, &batch, &(uint64_t){0});
    free_batch(&batch);
    return !error->kind;
}
