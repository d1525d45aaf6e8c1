#include "sim/trace.h"

static uint64_t unlisted_in(const Repeat *repeat)
{
    return (repeat->end - repeat->first) * repeat->cycles;
}

static uint64_t all_unlisted(const Trace *trace)
{
    if (!trace->repeats.count)
        return 0;
    const Repeat *last = ARRAY_LAST(trace->repeats);
    return last->unlisted_before + unlisted_in(last);
}

// A repeat may end with firings that are not listed.
static uint64_t last_firing(const Trace *trace)
{
    const Repeat *repeat = trace->repeats.count ? ARRAY_LAST(trace->repeats) : NULL;
    const bool ends_in_repeat = repeat && repeat->end == trace->listed.count;
    return *ARRAY_LAST(trace->listed) + (ends_in_repeat ? repeat->cycles * repeat->period : 0);
}

bool trace_add(Trace *trace, uint64_t generation, Error *error)
{
    if (trace->listed.count && last_firing(trace) == generation)
        return true;
    return ARRAY_TRY_PUSH(trace->listed, error, generation);
}

bool trace_repeat(Trace *trace, size_t count, uint64_t period, uint64_t cycles, Error *error)
{
    if (!count || !cycles)
        return true;
    const size_t end = trace->listed.count;
    const Repeat repeat = {end - count, end, period, cycles, all_unlisted(trace)};
    return ARRAY_TRY_PUSH(trace->repeats, error, repeat);
}

bool trace_append(Trace *trace, const Trace *later, Error *error)
{
    const Repeat *repeat = later->repeats.items;
    for (size_t i = 0, repeats = 0; i < later->listed.count; i++) {
        if (!ARRAY_TRY_PUSH(trace->listed, error, later->listed.items[i]))
            return false;
        if (repeats == later->repeats.count || repeat->end != i + 1)
            continue;
        if (!trace_repeat(trace, repeat->end - repeat->first, repeat->period, repeat->cycles,
                          error))
            return false;
        repeat++;
        repeats++;
    }
    return true;
}

void trace_clear(Trace *trace)
{
    trace->listed.count = trace->repeats.count = 0;
}

void trace_free(Trace *trace)
{
    ARRAY_FREE(trace->listed);
    ARRAY_FREE(trace->repeats);
}

uint64_t trace_total(const Trace *trace)
{
    return trace->listed.count + all_unlisted(trace);
}

// The first of the listed firings from `low` up to `high` that is not before `generation`.
static size_t find_listed(const Trace *trace, size_t low, size_t high, uint64_t generation)
{
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (trace->listed.items[middle] < generation)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The last repeat whose listed firings are all among the first `count`, or NULL. The count is of
// all firings, or of the listed ones alone.
static const Repeat *find_repeat(const Trace *trace, uint64_t count, bool listed_only)
{
    size_t low = 0, high = trace->repeats.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const Repeat *repeat = &trace->repeats.items[middle];
        if (repeat->end + (listed_only ? 0 : repeat->unlisted_before) <= count)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &trace->repeats.items[low - 1] : NULL;
}

uint64_t trace_count_before(const Trace *trace, uint64_t generation)
{
    const size_t listed = find_listed(trace, 0, trace->listed.count, generation);
    const Repeat *repeat = find_repeat(trace, listed, true);
    if (!repeat)
        return listed;
    const uint64_t earlier = listed + repeat->unlisted_before;
    const uint64_t cycle = (generation - trace->listed.items[repeat->first]) / repeat->period;
    if (cycle == 0)
        return earlier;
    if (cycle > repeat->cycles)
        return earlier + unlisted_in(repeat);
    const size_t in_cycle =
        find_listed(trace, repeat->first, repeat->end, generation - cycle * repeat->period);
    return earlier + (cycle - 1) * (repeat->end - repeat->first) + (in_cycle - repeat->first);
}

uint64_t trace_firing(const Trace *trace, uint64_t number)
{
    if (number >= trace_total(trace))
        return UINT64_MAX;
    const Repeat *repeat = find_repeat(trace, number, false);
    if (!repeat)
        return trace->listed.items[number];
    const uint64_t beyond = number - repeat->end - repeat->unlisted_before;
    if (beyond >= unlisted_in(repeat))
        return trace->listed.items[repeat->end + beyond - unlisted_in(repeat)];
    const size_t length = repeat->end - repeat->first;
    return trace->listed.items[repeat->first + beyond % length] +
           (beyond / length + 1) * repeat->period;
}

static bool keeps_beat(const Trace *trace, uint64_t number, uint64_t gap)
{
    return trace_firing(trace, number + 1) - trace_firing(trace, number) == gap;
}

// Once a repeat has kept the beat for one whole cycle, it does so to its end.
uint64_t trace_end_of_beat(const Trace *trace, uint64_t since, uint64_t gap)
{
    const uint64_t first = trace_count_before(trace, since), last = trace_total(trace) - 1;
    uint64_t number = first;
    for (; number < last && keeps_beat(trace, number, gap); number++) {
        const Repeat *repeat = find_repeat(trace, number, false);
        if (!repeat || number - first < repeat->end - repeat->first)
            continue;
        const uint64_t end = repeat->end + repeat->unlisted_before + unlisted_in(repeat);
        number = MAX(number + 2, end) - 2;
    }
    return trace_firing(trace, number);
}
