#include "sim/miter.h"

bool miter_create(Miter *miter, Circuit *circuit, uint64_t cycle, SimOptions options, Error *error)
{
    const uint64_t start = roundup(circuit->generation, MAX(cycle, 1));
    options.probes_ports = true;
    *miter = (Miter){.resting = sim_create(circuit, &options, error)};
    if (!miter->resting || !sim_advance(miter->resting, start, error) ||
        !sim_cells(miter->resting, error))
        return false;
    miter->start = circuit_copy(sim_layout(miter->resting), error);
    miter->pulsed = miter->start ? sim_create_from_copy(miter->start, &options, error) : NULL;
    return miter->pulsed && sim_watch_all(miter->pulsed, error) &&
           sim_watch_all(miter->resting, error);
}

void miter_free(Miter *miter)
{
    sim_destroy(miter->pulsed);
    sim_destroy(miter->resting);
    circuit_destroy(miter->start);
}

bool miter_pulse(const Miter *miter, const uint32_t *ports, size_t count, Error *error)
{
    bool pulsed = sim_restore(miter->pulsed, miter->start, error);
    for (size_t i = 0; i < count && pulsed; i++)
        pulsed = sim_pulse(miter->pulsed, miter->start->ports.items[ports[i]].at, error);
    return pulsed;
}

uint64_t miter_first_change(const Miter *miter, size_t port)
{
    return trace_first_difference(sim_trace(miter->pulsed, port), sim_trace(miter->resting, port),
                                  miter->start->generation + 1);
}
