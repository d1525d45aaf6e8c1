#include "build/design/bench.h"
#include "base/parse.h"

bool bench_open(Bench *bench, const Circuit *circuit, Error *error)
{
    *bench = (Bench){pool_create(1)};
    const SimOptions options = {
        .run = {.choice = {.named = &engine_graph, .no_skip = true},
                .engine_options = {.pool = bench->pool},
                .cycle_patience = PARSE_MOST_COUNT},
        .probes_ports = true,
    };
    Circuit *copy = circuit_copy(circuit, error);
    bench->sim = copy ? sim_create(copy, &options, error) : NULL;
    if (!bench->sim)
        return false;
    for (size_t port = 0; port < circuit->ports.count; port++)
        if (!sim_watch(bench->sim, port, 0, error))
            return false;
    return true;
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
