#include "verify/trial/trial.h"

#include "circuit/limits.h"

#include <inttypes.h>

void trial_report(Trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(trial->report, "%s:%" PRIu64 ": ", trial->path, trial->line);
    vfprintf(trial->report, format, arguments);
    va_end(arguments);
}

void trial_restart(Trial *trial, const Circuit *state)
{
    sim_restore(trial->sim, state);
    sim_trace_present(trial->sim);
}

bool trial_pulse(Trial *trial, const Signal *signal, uint64_t value)
{
    Sim *sim = trial->sim;
    const uint64_t now = sim->circuit->generation;
    if (value && !sim_sync(sim, &trial->error))
        return false;
    for (uint32_t i = 0; i < signal->width; i++) {
        if (!signal_bit(signal, value, i))
            continue;
        const Port *port = &sim->circuit->ports.items[signal->ports[i]];
        const Cell cell = circuit_get(sim->circuit, port->at);
        if (cell != CELL_CONDUCTOR)
            return trial_fail(
                trial, "cannot pulse %s at generation %" PRIu64 ": expected conductor, actual %s\n",
                port->name, now, cell_name(cell));
        circuit_set(sim->circuit, port->at, CELL_HEAD);
        sim_electrons_changed(sim);
        // Other ports may name the same cell.
        for (size_t other = 0; other < sim->circuit->ports.count; other++)
            if (vec3_equal(sim->circuit->ports.items[other].at, port->at) &&
                !trace_fired(&sim->trace, other, now, now))
                trace_add(&sim->trace, now, other);
    }
    return true;
}

static bool cut(Circuit *circuit, Box box, Error *error)
{
    bool found = false;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        if (box_holds(box, cursor.at)) {
            circuit_set(circuit, cursor.at, CELL_EMPTY);
            found = true;
        }
    }
    if (found)
        return true;
    Vec3 nearest;
    return circuit_nearest_wire(circuit, box.low, &nearest)
               ? fail_input(error,
                            "there is no wire to cut there; the nearest wire cell is %d,%d,%d",
                            XYZ(nearest))
               : fail_input(error, "there is no wire left to cut");
}

static bool lay_wire(Circuit *circuit, Box box, Error *error)
{
    for (int32_t z = box.low.z; z <= box.high.z; z++)
        for (int32_t y = box.low.y; y <= box.high.y; y++)
            for (int32_t x = box.low.x; x <= box.high.x; x++)
                if (circuit_get(circuit, vec3(x, y, z)) == CELL_EMPTY)
                    circuit_set(circuit, vec3(x, y, z), CELL_CONDUCTOR);
    return limits_check_bricks(circuit->bricks.count + circuit->overfull, error);
}

static bool run_step(Trial *trial, const Step *step)
{
    Sim *sim = trial->sim;
    if (step->kind == STEP_PULSE)
        return trial_pulse(trial, &step->signal, step->number);
    if (step->kind == STEP_RUN)
        return sim_advance(sim, sim->circuit->generation + step->number, &trial->error);
    if (step->kind >= EXPECT_FIRES_AT)
        return trial_expect(trial, step);

    if (!sim_sync(sim, &trial->error))
        return false;
    sim_wire_changed(sim);
    return (step->kind == STEP_CUT ? cut : lay_wire)(sim->circuit, step->box, &trial->error);
}

bool trial_run(Trial *trial, const Circuit *circuit)
{
    const Test *test = trial->test;
    trial->line = test->line;
    trial_restart(trial, circuit);
    for (size_t i = 0; i < test->steps.count; i++) {
        trial->line = test->steps.items[i].line;
        if (!run_step(trial, &test->steps.items[i]))
            return false;
    }
    return !test->is_table || trial_table(trial);
}
