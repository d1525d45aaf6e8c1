#include "synth/bench.h"
#include "base/parse.h"

SimOptions bench_options(Pool *pool)
{
    return (SimOptions){.run = {.choice = {.named = &engine_graph, .no_skip = true},
                                .engine_options = {.pool = pool},
                                .cycle_patience = PARSE_MOST_COUNT},
                        .probes_ports = true};
}

size_t bench_affordable_rows(const Circuit *circuit, size_t wanted)
{
    enum {
        MOST_WORK = 500 * 1000 * 1000, // electrons times generations
    };
    const uint64_t row = circuit_census(circuit).heads * timing_period(&circuit->timing);
    return MIN(wanted, MAX(MOST_WORK / (row + 1), BENCH_FEW_ROWS));
}

bool bench_open(Bench *bench, const Circuit *circuit, Error *error)
{
    *bench = (Bench){pool_create(1)};
    const SimOptions options = bench_options(bench->pool);
    Circuit *copy = circuit_copy(circuit, error);
    bench->sim = copy ? sim_create(copy, &options, error) : NULL;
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
