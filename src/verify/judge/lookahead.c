#include "verify/judge/lookahead.h"

// The copy calls the present generation 0.
static Sim *copy_sim(Sim *sim, SimOptions options, uint64_t generations, Error *error)
{
    const Circuit *now = sim_cells(sim, error);
    Circuit *circuit = now ? circuit_copy(now, error) : NULL;
    if (!circuit)
        return NULL;
    circuit->generation = 0;
    options.run.cycle_patience = 0;
    options.run.expected_generations = generations;
    return sim_create(circuit, &options, error);
}

bool lookahead_period(Sim *sim, SimOptions options, uint64_t wait, uint64_t multiple,
                      uint64_t *period, Error *error)
{
    options.probes_ports = false;
    Sim *copy = copy_sim(sim, options, wait + multiple, error);
    const bool found =
        copy && sim_advance(copy, wait, error) && sim_check_period(copy, multiple, period, error);
    sim_destroy(copy);
    return found;
}

// Runs of doubling length go at most twice as far as they need to.
static bool find_firing(Sim *copy, size_t port, uint64_t last, uint64_t *firing, Error *error)
{
    enum {
        FIRST_RUN = 4096
    };
    if (!sim_watch(copy, port, 0, error))
        return false;
    for (*firing = UINT64_MAX; *firing == UINT64_MAX && sim_generation(copy) < last;) {
        if (!sim_advance(copy, MIN(MAX(2 * sim_generation(copy), FIRST_RUN), last), error))
            return false;
        *firing = trace_next(sim_trace(copy, port), 1);
    }
    return true;
}

bool lookahead_firing(Sim *sim, SimOptions options, size_t port, uint64_t last, uint64_t *firing,
                      Error *error)
{
    const uint64_t now = sim_generation(sim);
    Sim *copy = copy_sim(sim, options, last - now, error);
    const bool searched = copy && find_firing(copy, port, last - now, firing, error);
    sim_destroy(copy);
    if (searched && *firing != UINT64_MAX)
        *firing += now;
    return searched;
}
