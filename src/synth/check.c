#include "synth/check.h"

#include "synth/bench.h"

#include <inttypes.h>

static bool pulse(const Bench *bench, size_t port, Error *error)
{
    const Port *input = &sim_layout(bench->sim)->ports.items[port];
    Cell cell;
    if (!sim_cell(bench->sim, input->at, &cell, error))
        return false;
    if (cell != CELL_CONDUCTOR)
        return fail_system(error, "an electron blocks the input %s at generation %" PRIu64,
                           input->name, sim_generation(bench->sim));
    return sim_pulse(bench->sim, input->at, error);
}

static bool fail_at(const Bench *bench, size_t port, uint64_t generation, Error *error)
{
    return fail_system(
        error, "%s should %sfire at generation %" PRIu64,
        sim_layout(bench->sim)->ports.items[port].name,
        trace_fired(sim_trace(bench->sim, port), generation, generation) ? "not " : "", generation);
}

static bool judge_output(const Check *check, const Bench *bench, size_t port, Error *error)
{
    const Timing *timing = &sim_layout(bench->sim)->timing;
    const Trace *trace = sim_trace(bench->sim, port);
    uint64_t due = timing->of[TIMING_LATENCY], silent_from = 0;
    for (size_t row = 0; row < check->vectors.count; row++, due += timing_period(timing)) {
        if (check->kind == CHECK_OF_NETLIST && trace_next(trace, silent_from) < due)
            return fail_at(bench, port, trace_next(trace, silent_from), error);
        if (trace_fired(trace, due, due) != vectors_at(&check->vectors, row)[port])
            return fail_at(bench, port, due, error);
        silent_from = due + 1;
    }
    return true;
}

static bool run_vectors(const Check *check, const Bench *bench, Error *error)
{
    const Vectors *vectors = &check->vectors;
    const Timing *timing = &sim_layout(bench->sim)->timing;
    for (size_t row = 0; row < vectors->count; row++) {
        if (!sim_advance(bench->sim, row * timing_period(timing), error))
            return false;
        for (size_t port = 0; port < vectors->inputs; port++)
            if (vectors_at(vectors, row)[port] && !pulse(bench, port, error))
                return false;
    }
    if (!sim_advance(bench->sim, sim_generation(bench->sim) + timing->of[TIMING_LATENCY], error))
        return false;
    for (size_t i = 0; i < vectors->outputs; i++)
        if (!judge_output(check, bench, vectors->inputs + i, error))
            return false;
    return true;
}

static bool run_links(const Check *check, const Bench *bench, Error *error)
{
    const Ports *ports = &sim_layout(bench->sim)->ports;
    for (size_t port = 0; port < ports->count; port++)
        if (ports->items[port].direction == PORT_IN && !pulse(bench, port, error))
            return false;
    if (!sim_advance(bench->sim, check->generations, error))
        return false;
    for (size_t i = 0; i < check->links.count; i++) {
        const PortTrace *link = &check->links.items[i];
        const uint64_t wrong =
            trace_first_difference(&link->trace, sim_trace(bench->sim, link->port), 0);
        if (wrong != UINT64_MAX)
            return fail_at(bench, link->port, wrong, error);
    }
    return true;
}

bool check_run(const Check *check, const Circuit *circuit, Error *error)
{
    Bench bench;
    const bool passed =
        bench_open(&bench, circuit, error) &&
        (check->kind == CHECK_OF_LINKS ? run_links : run_vectors)(check, &bench, error);
    bench_close(&bench);
    return passed || fail_within(error, "the circuit failed its check, and was not written: ");
}

void check_free(Check *check)
{
    vectors_free(&check->vectors);
    for (size_t i = 0; i < check->links.count; i++)
        trace_free(&check->links.items[i].trace);
    ARRAY_FREE(check->links);
}
