// The calls that step circuits, and say what fired.
#include "api/sampling.h"
#include "circuit/limits.h"
#include "engines/stack.h"
#include "os/clock.h"

#include <inttypes.h>
#include <math.h>

static bool choose_probes(wwsim_circuit *circuit, const size_t *ports, size_t count, Error *error)
{
    if (!handle_check(circuit, error) || (count && !check_given(ports, error)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!handle_check_port(circuit, ports[i], error))
            return false;
    bool *chosen = memory_try(circuit->probes.count, sizeof *chosen, error);
    if (!chosen)
        return false;
    for (size_t i = 0; i < count; i++)
        chosen[ports[i]] = true;
    for (size_t port = 0; port < circuit->probes.count; port++) {
        PortFirings *probe = &circuit->probes.items[port];
        circuit->probes_changed |= probe->is_chosen != chosen[port];
        probe->is_chosen = chosen[port];
    }
    free(chosen);
    return true;
}

EXPORTED wwsim_status wwsim_probe(wwsim_circuit *circuit, const size_t *ports, size_t count)
{
    Error error;
    return call_finish(circuit, choose_probes(circuit, ports, count, &error), NULL, &error);
}

// An engine may lose what it has learned when its probes change, so they are set only then.
static bool begin_recording(wwsim_circuit *circuit, Error *error)
{
    if (!circuit->probes_changed)
        return sim_restart_traces(circuit->sim, error);
    circuit->probes_changed = false;
    sim_unwatch_all(circuit->sim);
    for (size_t port = 0; port < circuit->probes.count; port++)
        if (circuit->probes.items[port].is_chosen && !sim_watch(circuit->sim, port, 0, error))
            return false;
    return sampling_watch(circuit, error);
}

static void end_recording(wwsim_circuit *circuit)
{
    const uint64_t now = sim_generation(circuit->sim);
    for (size_t port = 0; port < circuit->probes.count; port++) {
        PortFirings *probe = &circuit->probes.items[port];
        const Trace *trace = sim_trace(circuit->sim, port);
        probe->first = trace_count_before(trace, probe->counted_until);
        probe->count = probe->is_chosen ? trace_total(trace) - probe->first : 0;
        if (probe->count && trace_fired(trace, now, now))
            probe->counted_until = now + 1;
    }
}

static bool step(wwsim_circuit *circuit, uint64_t generations, double seconds, Error *error)
{
    if (!handle_check(circuit, error))
        return false;
    const uint64_t now = sim_generation(circuit->sim);
    if (generations > LIMIT_GENERATION - now)
        return fail_input(error, "%" PRIu64 " more generations would pass the limit of %" PRIu64,
                          generations, LIMIT_GENERATION);
    if (!sampling_check(circuit, now + generations, error))
        return false;
    // An engine that was named may refuse the circuit, which is then still whole.
    if (circuit->settings.engine && generations && !sim_start(circuit->sim, error))
        return false;
    circuit->deadline = seconds > 0 ? clock_seconds() + seconds : INFINITY;
    const bool stepped = begin_recording(circuit, error) &&
                         sim_advance(circuit->sim, now + generations, error) &&
                         sampling_collect(circuit, error);
    if (stepped)
        end_recording(circuit);
    return handle_note(circuit, stepped);
}

EXPORTED wwsim_status wwsim_step(wwsim_circuit *circuit, uint64_t generations, double seconds)
{
    CALL_BEGIN(circuit);
    Error error;
    return call_finish(circuit, step(circuit, generations, seconds, &error), NULL, &error);
}

static bool list_firings(const wwsim_circuit *circuit, size_t port, uint64_t *generations,
                         size_t capacity, uint64_t *count, Error *error)
{
    if (!handle_check_port(circuit, port, error) || !check_given(count, error))
        return false;
    if (capacity && !check_given(generations, error))
        return false;
    const PortFirings *probe = &circuit->probes.items[port];
    if (!probe->is_chosen)
        return fail_input(error, "port number %zu is not probed; call wwsim_probe first", port);
    *count = probe->count;
    for (uint64_t i = 0; i < MIN(probe->count, capacity); i++)
        generations[i] = trace_firing(sim_trace(circuit->sim, port), probe->first + i);
    return true;
}

EXPORTED wwsim_status wwsim_firings(const wwsim_circuit *circuit, size_t port,
                                    uint64_t *generations, size_t capacity, uint64_t *count)
{
    Error error;
    const bool listed = list_firings(circuit, port, generations, capacity, count, &error);
    return call_finish(circuit, listed, NULL, &error);
}

static bool check_stack(const Stack *stack, int32_t neighborhood, Error *error)
{
    if (neighborhood != NEIGHBORS_26 && neighborhood != NEIGHBORS_18 && neighborhood != NEIGHBORS_6)
        return fail_input(error, "the neighborhood %d is not 26, 18 or 6", neighborhood);
    if (!check_size(stack->size, error))
        return false;
    const uint64_t volume = vec3_volume(stack->size);
    if (volume > STACK_MOST_CELLS)
        return fail_input(error,
                          "%dx%dx%d is over the limit of %d cells; step such circuits singly",
                          XYZ(stack->size), STACK_MOST_CELLS);
    if (stack->count > SIZE_MAX / volume || stack->generations > LIMIT_GENERATION)
        return fail_input(error, "there are too many circuits or generations");
    return !stack->count || check_states(stack->cells, stack->count * volume, error);
}

static bool list_probes(const Stack *stack, const wwsim_vector *probes, size_t count, Cells *cells,
                        Error *error)
{
    if (count && !(check_given(probes, error) && check_given(stack->fired, error)))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_inside(stack->size, vec3_of(probes[i]), vec3(1, 1, 1), error) ||
            !ARRAY_TRY_PUSH(*cells, error, vec3_of(probes[i])))
            return false;
    return true;
}

EXPORTED wwsim_status wwsim_step_many(uint8_t *cells, size_t count, wwsim_vector size,
                                      int32_t neighborhood, uint64_t generations,
                                      const wwsim_vector *probes, size_t probe_count,
                                      uint8_t *fired)
{
    CALL_BEGIN(NULL);
    Error error;
    Stack stack = {.count = count, .size = vec3_of(size), .generations = generations};
    stack.cells = cells;
    stack.fired = fired;
    bool stepped = check_stack(&stack, neighborhood, &error) &&
                   list_probes(&stack, probes, probe_count, &stack.probes, &error);
    if (stepped) {
        stack.neighborhood = (Neighborhood)neighborhood;
        Pool *pool = pool_create(0);
        stepped = stack_step(&stack, pool, &error);
        pool_destroy(pool);
    }
    ARRAY_FREE(stack.probes);
    return call_finish(NULL, stepped, NULL, &error);
}
