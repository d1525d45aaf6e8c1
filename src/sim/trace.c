#include "sim/trace.h"

#include <sys/param.h>

void trace_add(Trace *trace, uint64_t generation, size_t probe)
{
    ARRAY_PUSH(trace->firings, (Firing){generation, probe});
    trace->recorded++;
}

void trace_clear(Trace *trace)
{
    trace->firings.count = trace->repeats.count = 0;
}

void trace_free(Trace *trace)
{
    ARRAY_FREE(trace->firings);
    ARRAY_FREE(trace->repeats);
}

static size_t first_firing_since(const Trace *trace, uint64_t since)
{
    size_t low = 0, high = trace->firings.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (trace->firings.items[middle].generation < since)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The first repetition of `firing`, counted from 1, that is not before `since`.
static uint64_t first_cycle_since(const Repeat *repeat, const Firing *firing, uint64_t since)
{
    return since > firing->generation ? howmany(since - firing->generation, repeat->period) : 1;
}

uint64_t trace_count(const Trace *trace, size_t probe, uint64_t since)
{
    uint64_t count = 0;
    for (size_t i = first_firing_since(trace, since); i < trace->firings.count; i++)
        count += trace->firings.items[i].probe == probe;
    for (size_t r = 0; r < trace->repeats.count; r++) {
        const Repeat *repeat = &trace->repeats.items[r];
        for (size_t i = repeat->first; i < repeat->end; i++) {
            const uint64_t cycle = first_cycle_since(repeat, &trace->firings.items[i], since);
            if (trace->firings.items[i].probe == probe && cycle <= repeat->cycles)
                count += repeat->cycles - cycle + 1;
        }
    }
    return count;
}

// Looks at the listed firings only up to generation `until`.
static uint64_t find_next(const Trace *trace, size_t probe, uint64_t since, uint64_t until)
{
    uint64_t next = UINT64_MAX;
    for (size_t i = first_firing_since(trace, since);
         i < trace->firings.count && trace->firings.items[i].generation <= until &&
         next == UINT64_MAX;
         i++)
        if (trace->firings.items[i].probe == probe)
            next = trace->firings.items[i].generation;
    for (size_t r = 0; r < trace->repeats.count; r++) {
        const Repeat *repeat = &trace->repeats.items[r];
        for (size_t i = repeat->first; i < repeat->end; i++) {
            const Firing *firing = &trace->firings.items[i];
            const uint64_t cycle = first_cycle_since(repeat, firing, since);
            if (firing->probe == probe && cycle <= repeat->cycles)
                next = MIN(next, firing->generation + cycle * repeat->period);
        }
    }
    return next;
}

uint64_t trace_next(const Trace *trace, size_t probe, uint64_t since)
{
    return find_next(trace, probe, since, UINT64_MAX);
}

bool trace_fired(const Trace *trace, size_t probe, uint64_t first, uint64_t last)
{
    return find_next(trace, probe, first, last) <= last;
}
