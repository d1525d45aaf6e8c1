#include "api/handle.h"

#include "circuit/limits.h"
#include "os/clock.h"

#include <inttypes.h>

_Static_assert((int)WWSIM_HEAD == CELL_HEAD && (int)WWSIM_TAIL == CELL_TAIL &&
                   (int)WWSIM_CONDUCTOR == CELL_CONDUCTOR && (int)WWSIM_INPUT == PORT_IN &&
                   (int)WWSIM_OUTPUT == PORT_OUT,
               "wwsim.h numbers states and directions as the rest does");

static _Thread_local Error last_report;

EXPORTED const char *wwsim_version(void)
{
    return WWSIM_VERSION;
}

EXPORTED const char *wwsim_message(void)
{
    return last_report.message;
}

wwsim_status call_finish(const wwsim_circuit *circuit, bool worked, const Strings *warnings,
                         const Error *error)
{
    // A process that forks between calls would otherwise wait for threads that it does not have.
    if (circuit)
        pool_dismiss(circuit->pool);
    if (!worked) {
        last_report = *error;
        const bool is_whole = !circuit || !circuit->has_failed;
        return error->kind == ERROR_INPUT && is_whole ? WWSIM_BAD_INPUT : WWSIM_SYSTEM_FAILURE;
    }
    last_report.message[0] = '\0';
    for (size_t i = 0; warnings && i < warnings->count; i++)
        error_append(&last_report, i ? "\n%s" : "%s", warnings->items[i]);
    return WWSIM_OK;
}

wwsim_status call_abandon(wwsim_circuit *circuit)
{
    Error error;
    if (circuit)
        circuit->has_failed = true;
    return call_finish(circuit, fail_memory(&error), NULL, &error);
}

static bool has_time(void *context, Sim *sim)
{
    return clock_seconds() < ((const wwsim_circuit *)context)->deadline;
}

static void end_sampling(wwsim_circuit *circuit)
{
    sampler_free(&circuit->sampler);
    debug_free(&circuit->readout);
    circuit->readout = (Readout){0};
}

bool handle_restart(wwsim_circuit *circuit, Circuit *cells, const Readout *tapped, Error *error)
{
    const EngineSettings *settings = &circuit->settings;
    const SimOptions options = {
        .run.choice = {.named = settings->engine, .cpu_only = true},
        .run.engine_options = {.pool = circuit->pool, .memory = settings->memory},
        .probes_ports = true,
        .tapped = tapped,
        .observer = has_time,
        .observer_context = circuit,
    };
    Sim *sim = sim_create(cells, &options, error);
    if (!sim || !ARRAY_TRY_RESERVE(circuit->probes, sim_layout(sim)->ports.count, error)) {
        sim_destroy(sim);
        return false;
    }
    const Port *ports = sim_layout(sim)->ports.items;
    for (size_t port = 0; port < circuit->probes.count; port++) {
        PortFirings *probe = &circuit->probes.items[port];
        probe->count = 0;
        if (!vec3_equal(ports[port].at, sim_layout(circuit->sim)->ports.items[port].at))
            probe->counted_until = 0;
    }
    while (circuit->probes.count < sim_layout(sim)->ports.count)
        ARRAY_PUSH(circuit->probes, (PortFirings){0});
    sim_destroy(circuit->sim);
    circuit->sim = sim;
    circuit->probes_changed = true;
    end_sampling(circuit);
    return true;
}

wwsim_circuit *handle_create(Circuit *cells, EngineSettings settings, Error *error)
{
    wwsim_circuit *circuit = NEW(wwsim_circuit);
    *circuit = (wwsim_circuit){settings, pool_create(settings.threads)};
    if (handle_restart(circuit, cells, NULL, error))
        return circuit;
    wwsim_free(circuit);
    return NULL;
}

EXPORTED void wwsim_free(wwsim_circuit *circuit)
{
    if (!circuit)
        return;
    sim_destroy(circuit->sim);
    pool_destroy(circuit->pool);
    ARRAY_FREE(circuit->probes);
    end_sampling(circuit);
    free(circuit->source_path);
    loaded_free(&circuit->source);
    free(circuit);
}

bool handle_check(const wwsim_circuit *circuit, Error *error)
{
    if (!check_given(circuit, error))
        return false;
    return !circuit->has_failed || fail_system(error, "an earlier failure has spoilt this circuit");
}

bool handle_check_port(const wwsim_circuit *circuit, size_t port, Error *error)
{
    return handle_check(circuit, error) && check_number("port", port, circuit->probes.count, error);
}

bool handle_note(wwsim_circuit *circuit, bool worked)
{
    circuit->has_failed |= !worked;
    return worked;
}

const Circuit *handle_cells(wwsim_circuit *circuit, Error *error)
{
    if (!handle_check(circuit, error))
        return NULL;
    const Circuit *cells = sim_cells(circuit->sim, error);
    handle_note(circuit, cells != NULL);
    return cells;
}

Circuit *handle_copy_cells(wwsim_circuit *circuit, Error *error)
{
    const Circuit *cells = handle_cells(circuit, error);
    return cells ? circuit_copy(cells, error) : NULL;
}

bool check_number(const char *kind, size_t number, size_t count, Error *error)
{
    return number < count ||
           fail_input(error, "there is no %s number %zu, of %zu", kind, number, count);
}

bool check_size(Vec3 size, Error *error)
{
    for (int axis = 0; axis < AXES; axis++) {
        if (size.on[axis] < 1)
            return fail_input(error, "a size of %dx%dx%d holds no cell", XYZ(size));
        if (!limits_check_side(axis, (uint64_t)size.on[axis], error))
            return false;
    }
    return true;
}

bool check_inside(Vec3 whole, Vec3 origin, Vec3 size, Error *error)
{
    for (int axis = 0; axis < AXES; axis++)
        if (origin.on[axis] < 0 || origin.on[axis] > whole.on[axis] - size.on[axis])
            return fail_input(error, "%dx%dx%d at %d,%d,%d is not inside the circuit of %dx%dx%d",
                              XYZ(size), XYZ(origin), XYZ(whole));
    return true;
}

bool check_states(const uint8_t *cells, uint64_t count, Error *error)
{
    if (!check_given(cells, error))
        return false;
    for (uint64_t i = 0; i < count; i++)
        if (cells[i] >= CELL_STATES)
            return fail_input(error, "cell number %" PRIu64 " is %d, not a state from 0 to 3", i,
                              cells[i]);
    return true;
}
