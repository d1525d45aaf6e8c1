#include "sim/sampler.h"

#include "base/wide.h"

bool sampler_create(Sampler *sampler, const Readout *readout, const Circuit *circuit, Error *error)
{
    // An input may yet be pulsed at the present generation, so a row is never complete at its
    // start.
    *sampler = (Sampler){readout, timing_period(&circuit->timing), .lag = 1};
    if (!circuit->timing.of[TIMING_CYCLE] && !circuit->timing.of[TIMING_SPACING])
        return fail_input(error, "the circuit records no cycle and no spacing, so it has no cycles "
                                 "to read; give one with --timing cycle=N");
    sampler->cycle = howmany(circuit->generation, sampler->period);
    sampler->queues = memory_try(readout->taps.count, sizeof *sampler->queues, error);
    sampler->first_word = memory_try(readout->signals.count + 1, sizeof(size_t), error);
    if (!sampler->queues || !sampler->first_word)
        return false;
    for (size_t i = 0; i < readout->taps.count; i++) {
        sampler->lag = MAX(sampler->lag, readout->taps.items[i].delay);
        sampler->queues[i].stray = UINT64_MAX;
    }
    for (size_t i = 0; i < readout->signals.count; i++)
        sampler->first_word[i + 1] =
            sampler->first_word[i] + wide_words(inner_signal_width(&readout->signals.items[i]));
    sampler->row = memory_try(sampler->first_word[readout->signals.count], sizeof(uint64_t), error);
    return sampler->row != NULL;
}

void sampler_free(Sampler *sampler)
{
    for (size_t i = 0; sampler->queues && i < sampler->readout->taps.count; i++)
        ARRAY_FREE(sampler->queues[i].cycles);
    free(sampler->queues);
    free(sampler->first_word);
    free(sampler->row);
    *sampler = (Sampler){0};
}

bool sampler_watch(const Sampler *sampler, Sim *sim, Error *error)
{
    for (size_t i = 0; i < sampler->readout->taps.count; i++)
        if (tap_has_cell(&sampler->readout->taps.items[i]) &&
            !sim_watch(sim, sim_layout(sim)->ports.count + i, 0, error))
            return false;
    return true;
}

static void drop_read_cycles(TapQueue *queue)
{
    if (!queue->next || 2 * queue->next < queue->cycles.count)
        return;
    queue->cycles.count -= queue->next;
    memmove(queue->cycles.items, queue->cycles.items + queue->next,
            queue->cycles.count * sizeof *queue->cycles.items);
    queue->next = 0;
}

// A firing at the generation of the last collection may be seen again.
static bool collect_tap(const Sampler *sampler, const Tap *tap, const Trace *trace, TapQueue *queue,
                        Error *error)
{
    drop_read_cycles(queue);
    const uint64_t since = MAX(sampler->cycle * sampler->period + tap->delay, sampler->reached);
    const uint64_t total = trace_total(trace);
    for (uint64_t number = trace_count_before(trace, since); number < total; number++) {
        const uint64_t generation = trace_firing(trace, number);
        const uint64_t cycle = (generation - tap->delay) / sampler->period;
        if (cycle * sampler->period + tap->delay != generation)
            queue->stray = MIN(queue->stray, generation);
        else if ((!queue->cycles.count || *ARRAY_LAST(queue->cycles) < cycle) &&
                 !ARRAY_TRY_PUSH(queue->cycles, error, cycle))
            return false;
    }
    return true;
}

bool sampler_collect(Sampler *sampler, const Sim *sim, Error *error)
{
    const size_t ports = sim_layout(sim)->ports.count;
    for (size_t i = 0; i < sampler->readout->taps.count; i++) {
        const Tap *tap = &sampler->readout->taps.items[i];
        if (tap_has_cell(tap) &&
            !collect_tap(sampler, tap, sim_trace(sim, ports + i), &sampler->queues[i], error))
            return false;
    }
    sampler->reached = sim_generation(sim);
    return true;
}

void sampler_read_row(Sampler *sampler)
{
    const Readout *readout = sampler->readout;
    memset(sampler->row, 0, sampler->first_word[readout->signals.count] * sizeof *sampler->row);
    for (size_t column = 0; column < readout->signals.count; column++) {
        const InnerSignal *signal = &readout->signals.items[column];
        uint64_t *words = sampler_value(sampler, column);
        for (size_t bit = inner_signal_width(signal), tap = signal->first_tap; bit--; tap++) {
            TapQueue *queue = &sampler->queues[tap];
            const bool was_head = queue->next < queue->cycles.count &&
                                  queue->cycles.items[queue->next] == sampler->cycle;
            queue->next += was_head;
            words[bit / WIDE_WORD_BITS] |=
                (uint64_t)(was_head != tap_is_inverted(&readout->taps.items[tap]))
                << bit % WIDE_WORD_BITS;
        }
    }
    sampler->cycle++;
}

void sampler_skip_to(Sampler *sampler, uint64_t cycle)
{
    sampler->cycle = cycle;
    for (size_t i = 0; i < sampler->readout->taps.count; i++) {
        TapQueue *queue = &sampler->queues[i];
        while (queue->next < queue->cycles.count && queue->cycles.items[queue->next] < cycle)
            queue->next++;
    }
}
