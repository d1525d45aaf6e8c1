#include "sim/cascade.h"

#include "base/numbers.h"
#include "circuit/bridges.h"
#include "circuit/split.h"
#include "os/clock.h"
#include "sim/stage.h"

// One side of a bridge. Sides 2 * i and 2 * i + 1 are those of bridge i.
typedef struct {
    uint32_t part;
    Vec3 near, far; // in the part's own coordinates
    Train output;
} Side;

typedef struct {
    uint64_t target;
    const RunOptions *options;
    double deadline;
    Map *excluded;

    Division division;
    Parts starts, ends; // each stage, now and at the target
    ARRAY(Side) sides;
    bool *is_stale;   // by stage
    uint64_t *cycles; // likewise
} Cascade;

static bool prepare(Cascade *cascade, const Circuit *circuit, Error *error)
{
    const Division *division = &cascade->division;
    if (!division_create(&cascade->division, circuit, cascade->excluded, error))
        return false;
    if (!division->bridges.count || division->parts > MOST_PARTS)
        return false;
    if (!circuit_split(circuit, division->part_of, division->parts, &cascade->starts, error))
        return false;
    for (size_t i = 0; i < 2 * division->bridges.count; i++) {
        const Bridge *bridge = &division->bridges.items[i / 2];
        const Part *part = &cascade->starts.items[bridge->parts[i % 2]];
        const Side side = {bridge->parts[i % 2], vec3_subtract(bridge->cells[i % 2], part->box.low),
                           vec3_subtract(bridge->cells[1 - i % 2], part->box.low)};
        ARRAY_PUSH(cascade->sides, side);
        circuit_set(part->circuit, side.far, CELL_CONDUCTOR);
        if (!circuit_check(part->circuit, error))
            return false;
    }
    cascade->cycles = memory_zeroed(division->parts, sizeof(uint64_t));
    cascade->is_stale = memory_zeroed(division->parts, sizeof(bool));
    for (size_t i = 0; i < division->parts; i++) {
        ARRAY_PUSH(cascade->ends, (Part){cascade->starts.items[i].box});
        cascade->is_stale[i] = true;
    }
    return true;
}

static void exclude(const Cascade *cascade, size_t side)
{
    map_put(cascade->excluded, vec3_key(cascade->division.bridges.items[side / 2].cells[0]), true);
}

// Takes over the terminal's output. Fails if the bridge cannot be divided.
static bool publish(const Cascade *cascade, size_t number, Terminal *terminal)
{
    Side *side = &cascade->sides.items[number];
    if (!train_equal(&side->output, &terminal->output))
        cascade->is_stale[cascade->sides.items[number ^ 1].part] = true;
    ARRAY_FREE(side->output.firings);
    side->output = terminal->output;
    const bool two_way = side->output.firings.count && terminal->input->firings.count;
    if (two_way || terminal->overflowed)
        exclude(cascade, number);
    return !two_way;
}

static bool run_stage(const Cascade *cascade, uint32_t stage, Error *error)
{
    Part *end = &cascade->ends.items[stage];
    circuit_destroy(end->circuit);
    end->circuit = circuit_copy(cascade->starts.items[stage].circuit, error);
    if (!end->circuit)
        return false;
    const Side *sides = cascade->sides.items;
    StageRun run = {memory_zeroed(cascade->sides.count, sizeof(Terminal)), 0, cascade->target,
                    cascade->deadline};
    for (size_t i = 0; i < cascade->sides.count; i++)
        if (sides[i].part == stage)
            run.terminals[run.terminal_count++] =
                (Terminal){sides[i].near, sides[i].far, &sides[i ^ 1].output};
    cascade->is_stale[stage] = false;
    bool sound = stage_run(end->circuit, &run, cascade->options);
    for (size_t i = 0, terminal = 0; i < cascade->sides.count; i++)
        if (sides[i].part == stage)
            sound &= publish(cascade, i, &run.terminals[terminal++]);
    cascade->cycles[stage] = run.cycle;
    free(run.terminals);
    return sound;
}

static bool run_until_agreed(const Cascade *cascade, Error *error)
{
    const uint32_t count = cascade->division.parts;
    for (uint32_t stage = 0, fresh = 0; fresh < count; stage = (stage + 1) % count) {
        fresh = cascade->is_stale[stage] ? 0 : fresh + 1;
        if (cascade->is_stale[stage] && !run_stage(cascade, stage, error))
            return false;
    }
    return true;
}

static void adopt(const Cascade *cascade, Circuit *circuit, uint64_t *period)
{
    *period = 1;
    for (size_t i = 0; i < cascade->division.parts; i++)
        *period = common_period(*period, cascade->cycles[i]);
    for (const Side *side = cascade->sides.items;
         side < cascade->sides.items + cascade->sides.count; side++)
        circuit_set(cascade->ends.items[side->part].circuit, side->far, CELL_EMPTY);
    circuit_join_electrons(circuit, &cascade->ends);
    circuit->generation = cascade->target;
}

static void cascade_free(Cascade *cascade)
{
    for (size_t i = 0; i < cascade->sides.count; i++)
        ARRAY_FREE(cascade->sides.items[i].output.firings);
    ARRAY_FREE(cascade->sides);
    parts_free(&cascade->starts);
    parts_free(&cascade->ends);
    division_free(&cascade->division);
    free(cascade->is_stale);
    free(cascade->cycles);
}

bool cascade_advance(Circuit *circuit, uint64_t target, const RunOptions *options, double deadline,
                     uint64_t *period)
{
    Map excluded = {0};
    bool reached = false;
    for (size_t known = SIZE_MAX;
         !reached && excluded.count != known && clock_seconds() < deadline;) {
        known = excluded.count;
        Cascade cascade = {target, options, deadline, &excluded};
        Error error;
        reached = prepare(&cascade, circuit, &error) && run_until_agreed(&cascade, &error);
        if (reached)
            adopt(&cascade, circuit, period);
        cascade_free(&cascade);
    }
    map_free(&excluded);
    return reached;
}
