#include "sim/decompose.h"

#include "base/numbers.h"
#include "circuit/split.h"
#include "os/clock.h"

#define SPLIT_SECONDS_A_CELL 120e-9

enum {
    MOST_PULSES = 1 << 10 // over a bridge, until they repeat
};

// One side of a bridge. Sides 2 * i and 2 * i + 1 are those of bridge i.
typedef struct {
    uint32_t member;
    uint32_t near; // a probe of that member; the next is the far cell
    bool sends;    // as of the member's last run
} Side;

// A partition, and what joins it to the others.
typedef struct {
    Cells probes;
    Indices sides;
    Partition partition;
    bool is_current; // nothing that it receives has changed since that run
} Member;

typedef struct {
    Partition *whole;
    uint64_t target;
    double deadline;
    Cells recorded;   // the cells whose firings are wanted
    Indices channels; // of each, in the whole's recorder
    Network network;
    Map uncut;
} Attempt;

typedef struct {
    Attempt *attempt;
    Division division;
    Subcircuits subcircuits;
    Member *members; // by partition
    Side *sides;
} Split;

// The member that a recorded cell is in, or NO_PARTITION.
static uint32_t recorded_member(const Split *split, size_t cell)
{
    const Network *network = &split->attempt->network;
    const uint32_t junction = network->pinned_junctions[cell];
    return junction == NO_JUNCTION
               ? NO_PARTITION
               : split->division.partition_of[network->chain_cell_count + junction];
}

static bool add_probe(const Split *split, uint32_t number, Vec3 at, Error *error)
{
    return ARRAY_TRY_PUSH(split->members[number].probes, error,
                          vec3_subtract(at, split->subcircuits.items[number].box.low));
}

// A member's probes are two for each of its sides, and then its recorded cells in order.
static bool split_create(Split *split, const Map *uncut, Error *error)
{
    const Attempt *attempt = split->attempt;
    const Circuit *circuit = attempt->whole->driver.circuit;
    const Division *division = &split->division;
    if (!division_create(&split->division, circuit, &attempt->network, uncut, error) ||
        (uncut ? !division->bridges.count : division->partitions < 2) ||
        !circuit_split(circuit, &attempt->network, division, &split->subcircuits, error))
        return false;
    split->members = memory_try(division->partitions, sizeof(Member), error);
    split->sides = memory_try(2 * division->bridges.count, sizeof(Side), error);
    if (!split->members || !split->sides)
        return false;

    for (uint32_t i = 0; i < 2 * division->bridges.count; i++) {
        const Bridge *bridge = &division->bridges.items[i / 2];
        const uint32_t number = bridge->partitions[i % 2];
        split->sides[i] = (Side){number, (uint32_t)split->members[number].probes.count};
        ARRAY_PUSH(split->members[number].sides, i);
        if (!add_probe(split, number, bridge->cells[i % 2], error) ||
            !add_probe(split, number, bridge->cells[1 - i % 2], error))
            return false;
    }
    for (size_t i = 0; i < attempt->recorded.count; i++)
        if (recorded_member(split, i) != NO_PARTITION &&
            !add_probe(split, recorded_member(split, i), attempt->recorded.items[i], error))
            return false;
    return true;
}

static void split_free(Split *split)
{
    for (size_t i = 0; split->members && i < split->subcircuits.count; i++) {
        partition_free(&split->members[i].partition);
        ARRAY_FREE(split->members[i].probes);
        ARRAY_FREE(split->members[i].sides);
    }
    free(split->members);
    free(split->sides);
    subcircuits_free(&split->subcircuits);
    division_free(&split->division);
}

// The search whose period, if it has found one, is that of the partition with its inlets.
static const PeriodSearch *final_cycle(const Partition *partition)
{
    return partition->driven_cycle.steps.unit ? &partition->driven_cycle : &partition->own_cycle;
}

static const Trace *near_trace(const Split *split, const Side *side)
{
    return &split->members[side->member].partition.recorder.channels[side->near].trace;
}

// Returns false, since the split can then go no further.
static bool leave_uncut(const Split *split, uint32_t side)
{
    map_put(&split->attempt->uncut, vec3_key(split->division.bridges.items[side / 2].cells[0]), 1);
    return false;
}

// From `settled` on, all the pulses that it receives repeat with `period`, or have ceased.
static bool connect_inlets(const Split *split, Member *member)
{
    uint64_t settled = 0, period = 1;
    for (size_t i = 0; i < member->sides.count; i++) {
        const Side *sender = &split->sides[member->sides.items[i] ^ 1];
        if (!sender->sends)
            continue;
        const Trace *pulses = near_trace(split, sender);
        const PeriodSearch *cycle = final_cycle(&split->members[sender->member].partition);
        const uint64_t last = trace_firing(pulses, trace_total(pulses) - 1);
        const bool repeats = cycle->period && last > cycle->since;
        if (trace_count_before(pulses, repeats ? cycle->since + cycle->period : last) > MOST_PULSES)
            return leave_uncut(split, member->sides.items[i]);
        settled = MAX(settled, repeats ? cycle->since : last);
        period = common_period(period, repeats ? cycle->period : 1);
        ARRAY_PUSH(member->partition.inlets, (Inlet){2 * (uint32_t)i + 1, 2 * (uint32_t)i, pulses});
    }
    // A period that is too long to count is never reached.
    if (period != 1)
        period_search_restart(&member->partition.driven_cycle, period ? settled + 1 : UINT64_MAX,
                              (PeriodSteps){MAX(period, 1), 1, 1});
    return true;
}

static bool start_member(const Split *split, uint32_t number, Error *error)
{
    Member *member = &split->members[number];
    const RunOptions *whole = &split->attempt->whole->options;
    RunOptions options = {whole->choice, whole->engine_options};
    options.choice.cpu_only = true;
    options.choice.listener = NULL;
    options.engine_options.probes = member->probes.items;
    options.engine_options.probe_count = member->probes.count;

    Circuit *circuit = circuit_copy(split->subcircuits.items[number].circuit, error);
    if (!circuit)
        return false;
    partition_free(&member->partition);
    if (!partition_create(&member->partition, circuit, &options, error))
        return false;
    for (uint32_t probe = 0; probe < member->probes.count; probe++)
        if (probe % 2 == 0 || probe >= 2 * member->sides.count)
            recorder_watch(&member->partition.recorder, probe, 0);
    member->partition.watch_changed = true;
    return connect_inlets(split, member);
}

static bool run_member(const Split *split, uint32_t number, double deadline, Error *error)
{
    Member *member = &split->members[number];
    Partition *partition = &member->partition;
    bool running = start_member(split, number, error);
    while (running && partition_generation(partition) < split->attempt->target)
        running =
            clock_seconds() < deadline && partition_step(partition, split->attempt->target, error);
    for (size_t i = 0; i < partition->inlets.count; i++)
        if (partition->inlets.items[i].is_two_way)
            leave_uncut(split, member->sides.items[partition->inlets.items[i].near / 2]);
    if (!running || !driver_close_engines(&partition->driver, error))
        return false;

    member->is_current = true;
    for (size_t i = 0; i < member->sides.count; i++) {
        Side *side = &split->sides[member->sides.items[i]];
        const Side *other = &split->sides[member->sides.items[i] ^ 1];
        const bool sends = !other->sends && trace_total(near_trace(split, side));
        if (sends || side->sends)
            split->members[other->member].is_current = false;
        side->sends = sends;
    }
    return true;
}

static bool run_until_agreed(const Split *split, double deadline, Error *error)
{
    const uint32_t count = split->division.partitions;
    for (uint32_t number = 0, current = 0; current < count; number = (number + 1) % count) {
        current = split->members[number].is_current ? current + 1 : 0;
        if (!current && !run_member(split, number, deadline, error))
            return false;
    }
    return true;
}

static bool join_traces(const Split *split, Error *error)
{
    const Attempt *attempt = split->attempt;
    uint32_t joined[MOST_PARTITIONS] = {0}; // recorded cells, by member
    for (size_t i = 0; i < attempt->recorded.count; i++) {
        const uint32_t number = recorded_member(split, i);
        if (number == NO_PARTITION)
            continue;
        const Member *member = &split->members[number];
        const Channel *channel =
            &member->partition.recorder.channels[2 * member->sides.count + joined[number]++];
        if (!trace_append(&attempt->whole->recorder.channels[attempt->channels.items[i]].trace,
                          &channel->trace, error))
            return false;
    }
    return true;
}

static bool join(const Split *split, Error *error)
{
    Partition *whole = split->attempt->whole;
    Driver *driver = &whole->driver;
    uint64_t period = 1, computed = 0;
    circuit_clear_electrons(driver->circuit);
    for (size_t i = 0; i < split->subcircuits.count; i++) {
        const Partition *partition = &split->members[i].partition;
        circuit_join_electrons(driver->circuit, partition->driver.circuit,
                               split->subcircuits.items[i].box.low);
        period = common_period(period, final_cycle(partition)->period);
        computed = MAX(computed, driver_computed(&partition->driver));
    }
    driver_electrons_changed(driver);
    driver->computed[driver->selector.running] += computed;
    whole->advanced += split->attempt->target - partition_generation(whole);
    driver->circuit->generation = split->attempt->target;

    period = whole->own_cycle.period ? whole->own_cycle.period : period;
    partition_forget_cycle(whole);
    whole->own_cycle.period = period;
    return join_traces(split, error);
}

// Until the partitions are joined, whatever goes wrong leaves the whole able to go on.
static bool run_split(Attempt *attempt, const Map *uncut, double deadline, Error *error)
{
    Split split = {attempt};
    Error ignored;
    const bool reached =
        split_create(&split, uncut, &ignored) && run_until_agreed(&split, deadline, &ignored);
    const bool sound = !reached || join(&split, error);
    split_free(&split);
    return sound;
}

static bool run_attempt(Attempt *attempt, Error *error)
{
    const Partition *whole = attempt->whole;
    const Recorder *recorder = &whole->recorder;
    for (size_t i = 0; i < recorder->watched.count; i++) {
        const uint32_t probe = recorder->watched.items[i];
        if (recorder->channels[probe].since <= attempt->target &&
            (!ARRAY_TRY_PUSH(attempt->channels, error, probe) ||
             !ARRAY_TRY_PUSH(attempt->recorded, error,
                             whole->options.engine_options.probes[probe])))
            return false;
    }
    const NetworkOptions options = {attempt->recorded.items, attempt->recorded.count,
                                    .pins_electrons = true, .shortest = 2};
    if (!network_create(&attempt->network, whole->driver.circuit, &options, &(Error){0}))
        return true;

    // The pieces alone get a quarter of the time, and their bridges the rest.
    bool sound = run_split(attempt, NULL, (3 * clock_seconds() + attempt->deadline) / 4, error);
    for (size_t known = SIZE_MAX; sound && partition_generation(whole) < attempt->target &&
                                  known != attempt->uncut.count &&
                                  clock_seconds() < attempt->deadline;) {
        known = attempt->uncut.count;
        sound = run_split(attempt, &attempt->uncut, attempt->deadline, error);
    }
    return sound;
}

bool decompose_advance(Partition *whole, uint64_t target, double deadline, Error *error)
{
    Attempt attempt = {whole, target, deadline};
    const bool sound = driver_read(&whole->driver, error) && run_attempt(&attempt, error);
    ARRAY_FREE(attempt.recorded);
    ARRAY_FREE(attempt.channels);
    network_free(&attempt.network);
    map_free(&attempt.uncut);
    return sound;
}

bool decompose_try(Partition *whole, uint64_t target, Error *error)
{
    Driver *driver = &whole->driver;
    const uint64_t computed = driver_computed(driver), period = whole->own_cycle.period;
    if (whole->options.choice.no_skip || whole->options.streams_traces || !computed)
        return true;
    const uint64_t ahead = MIN(target - partition_generation(whole), period ? period : UINT64_MAX);
    // A failed attempt must not make the run look slower, and so earn the next one more time.
    const double pace =
        (driver->step_seconds - driver->selector.partitions.wasted) / (double)computed;
    const double left = pace * (double)ahead,
                 slice = selector_partition_slice(&driver->selector, left);
    if (slice == 0)
        return true;

    const double start = clock_seconds();
    const double split =
        SPLIT_SECONDS_A_CELL * (double)census_wire(circuit_census(driver->circuit));
    const bool fits = split < slice && selector_affords_split(&driver->selector, left, split);
    if (fits && !decompose_advance(whole, target, start + slice, error))
        return false;
    const double seconds = clock_seconds() - start;
    selector_record_partitions(&driver->selector, seconds, partition_generation(whole) == target);
    driver->step_seconds += seconds;
    return true;
}
