// The calls that name signals, and read them cycle by cycle.
#include "api/sampling.h"

#include "circuit/taps.h"

enum {
    MOST_WAITING_BITS = 1 << 26
};

EXPORTED wwsim_status wwsim_count_signals(const wwsim_circuit *circuit, size_t *count)
{
    Error error;
    const bool valid = handle_check(circuit, &error) && check_given(count, &error);
    if (valid)
        *count = sim_layout(circuit->sim)->debug.signals.count;
    return call_finish(circuit, valid, NULL, &error);
}

static bool get_signal(const wwsim_circuit *circuit, size_t number, wwsim_signal *signal,
                       Error *error)
{
    if (!handle_check(circuit, error) || !check_given(signal, error))
        return false;
    const DebugInfo *debug = &sim_layout(circuit->sim)->debug;
    if (!check_number("signal", number, debug->signals.count, error))
        return false;
    const InnerSignal *own = &debug->signals.items[number];
    *signal = (wwsim_signal){own->name, own->left, own->right};
    return true;
}

EXPORTED wwsim_status wwsim_get_signal(const wwsim_circuit *circuit, size_t number,
                                       wwsim_signal *signal)
{
    Error error;
    return call_finish(circuit, get_signal(circuit, number, signal, &error), NULL, &error);
}

static bool list_columns(const Circuit *layout, const char *const *names, size_t count,
                         Readout *readout, Error *error)
{
    if (count && !check_given(names, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t column;
        if (!check_given(names[i], error) ||
            !readout_add(readout, layout, names[i], &column, error))
            return false;
        if (column != i)
            return fail_input(error, "the name '%s' is given twice", names[i]);
    }
    return true;
}

// A Sim's probes are fixed, so it is made anew. On success the handle has both of the others.
static bool restart(wwsim_circuit *circuit, const Readout *readout, Sampler *sampler, Error *error)
{
    if (readout->signals.count &&
        !sampler_create(sampler, readout, sim_layout(circuit->sim), error))
        return false;
    Circuit *copy = handle_copy_cells(circuit, error);
    if (!copy || !handle_restart(circuit, copy, readout, error))
        return false;
    circuit->readout = *readout;
    circuit->sampler = *sampler;
    circuit->sampler.readout = &circuit->readout;
    return true;
}

EXPORTED wwsim_status wwsim_sample(wwsim_circuit *circuit, const char *const *names, size_t count,
                                   uint32_t *widths)
{
    CALL_BEGIN(circuit);
    Error error;
    Readout readout = {0};
    Sampler sampler = {0};
    const bool began = handle_check(circuit, &error) &&
                       list_columns(sim_layout(circuit->sim), names, count, &readout, &error) &&
                       restart(circuit, &readout, &sampler, &error);
    for (size_t i = 0; i < readout.signals.count && began && widths; i++)
        widths[i] = inner_signal_width(&readout.signals.items[i]);
    if (!began) {
        sampler_free(&sampler);
        debug_free(&readout);
    }
    return call_finish(circuit, began, NULL, &error);
}

static bool is_sampling(const wwsim_circuit *circuit)
{
    return circuit->readout.signals.count;
}

static bool take_rows(wwsim_circuit *circuit, uint64_t *rows, size_t capacity, size_t *count,
                      Error *error)
{
    if (!handle_check(circuit, error) || !check_given(count, error) ||
        (capacity && !check_given(rows, error)))
        return false;
    if (!is_sampling(circuit))
        return fail_input(error, "nothing is sampled; call wwsim_sample first");
    Sampler *sampler = &circuit->sampler;
    const size_t words = sampler->first_word[circuit->readout.signals.count];
    for (*count = 0; *count < capacity && sampler_has_row(sampler); ++*count, rows += 1 + words) {
        rows[0] = sampler->cycle;
        sampler_read_row(sampler);
        memcpy(rows + 1, sampler->row, words * sizeof *rows);
    }
    return true;
}

EXPORTED wwsim_status wwsim_take_rows(wwsim_circuit *circuit, uint64_t *rows, size_t capacity,
                                      size_t *count)
{
    Error error;
    return call_finish(circuit, take_rows(circuit, rows, capacity, count, &error), NULL, &error);
}

bool sampling_check(const wwsim_circuit *circuit, uint64_t last, Error *error)
{
    const Readout *readout = &circuit->readout;
    for (size_t i = 0; i < readout->signals.count; i++)
        if (!taps_check_wire(sim_layout(circuit->sim), readout, &readout->signals.items[i], error))
            return false;
    if (is_sampling(circuit) &&
        sampler_end_at(&circuit->sampler, last) >
            circuit->sampler.cycle + MOST_WAITING_BITS / readout->taps.count)
        return fail_input(error,
                          "over %d sampled bits would be waiting; take shorter steps, and call "
                          "wwsim_take_rows between them",
                          MOST_WAITING_BITS);
    return true;
}

bool sampling_watch(const wwsim_circuit *circuit, Error *error)
{
    return !is_sampling(circuit) || sampler_watch(&circuit->sampler, circuit->sim, error);
}

bool sampling_collect(wwsim_circuit *circuit, Error *error)
{
    return !is_sampling(circuit) || sampler_collect(&circuit->sampler, circuit->sim, error);
}
