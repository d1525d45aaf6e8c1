#include "synth/bench.h"
#include "base/parse.h"
#include "base/random.h"

enum {
    WORK_OF_TILE = 4000 // in each cycle, for the addresses and data that pass it
};

SimOptions bench_options(Pool *pool)
{
    return (SimOptions){.run = {.choice = {.named = &engine_graph, .no_skip = true},
                                .engine_options = {.pool = pool},
                                .cycle_patience = PARSE_MOST_COUNT},
                        .probes_ports = true};
}

size_t bench_affordable_rows(const Circuit *circuit, size_t wanted, uint64_t work)
{
    uint64_t row = circuit_census(circuit).heads * timing_period(&circuit->timing) + 1;
    for (size_t i = 0; i < circuit->debug.banks.count; i++)
        row += (uint64_t)bank_rows(&circuit->debug.banks.items[i]) * WORK_OF_TILE;
    return MIN(wanted, work / row);
}

bool bench_pattern_has(size_t inputs, size_t pattern, size_t input)
{
    if (pattern < 2 + MIN(inputs, BENCH_LONE_INPUTS))
        return pattern == 1 || input + 2 == pattern;
    return random_next(&(Random){pattern << 32 | input}) & 1;
}

bool bench_open(Bench *bench, const Circuit *circuit, Error *error)
{
    *bench = (Bench){pool_create(1)};
    const SimOptions options = bench_options(bench->pool);
    bench->sim = sim_create_from_copy(circuit, &options, error);
    return bench->sim && sim_watch_all(bench->sim, error);
}

void bench_close(Bench *bench)
{
    sim_destroy(bench->sim);
    pool_destroy(bench->pool);
}

bool bench_pulse(const Bench *bench, size_t port, Error *error)
{
    const Vec3 at = sim_layout(bench->sim)->ports.items[port].at;
    Cell cell;
    if (!sim_cell(bench->sim, at, &cell, error))
        return false;
    return cell != CELL_CONDUCTOR || sim_pulse(bench->sim, at, error);
}
