#include "sim/dump.h"

#include "sim/sim.h"

bool dump_memory(const Circuit *circuit, const MemoryRecord *memory, Pool *pool, uint8_t *bytes,
                 Error *error)
{
    if (!contents_check(circuit, memory, error))
        return false;
    const uint64_t wait = contents_wait(circuit);
    if (!wait)
        return contents_read(circuit, memory, bytes, error);
    const SimOptions options = {.run = {.choice.cpu_only = true,
                                        .engine_options.pool = pool,
                                        .expected_generations = wait}};
    Sim *sim = sim_create_from_copy(circuit, &options, error);
    const Circuit *later =
        sim && sim_advance(sim, circuit->generation + wait, error) ? sim_cells(sim, error) : NULL;
    const bool read = later && contents_read(later, memory, bytes, error);
    sim_destroy(sim);
    return read;
}
