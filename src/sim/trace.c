#include "sim/trace.h"

// The last repeat that starts before a generation and is not after a firing, or NULL.
static const Repeat *find_repeat(const Trace *trace, uint64_t generation, uint64_t number)
{
    size_t low = 0, high = trace->repeats.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const Repeat *repeat = &trace->repeats.items[middle];
        if (repeat->start < generation && repeat->first <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &trace->repeats.items[low - 1] : NULL;
}

// How many firings are not listed, up to the end of a repeat, which may be NULL.
static uint64_t unlisted_through(const Repeat *repeat)
{
    return repeat ? repeat_end(repeat) - repeat->listed_before : 0;
}

uint64_t trace_total(const Trace *trace)
{
    return trace->listed.count +
           unlisted_through(trace->repeats.count ? ARRAY_LAST(trace->repeats) : NULL);
}

static size_t count_listed_before(const Trace *trace, uint64_t generation)
{
    size_t low = 0, high = trace->listed.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (trace->listed.items[middle] < generation)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t trace_count_before(const Trace *trace, uint64_t generation)
{
    const Repeat *repeat = generation ? find_repeat(trace, generation - 1, UINT64_MAX) : NULL;
    if (!repeat || generation - repeat->start > repeat->cycles * repeat->period)
        return count_listed_before(trace, generation) + unlisted_through(repeat);
    const uint64_t cycles = (generation - 2 - repeat->start) / repeat->period + 1;
    return cycles * repeat->count + trace_count_before(trace, generation - cycles * repeat->period);
}

uint64_t trace_firing(const Trace *trace, uint64_t number)
{
    if (number >= trace_total(trace))
        return UINT64_MAX;
    const Repeat *repeat = find_repeat(trace, UINT64_MAX, number);
    if (!repeat || number >= repeat_end(repeat))
        return trace->listed.items[number - unlisted_through(repeat)];
    const uint64_t cycles = (number - repeat->first) / repeat->count + 1;
    return cycles * repeat->period + trace_firing(trace, number - cycles * repeat->count);
}

// How many firings in a row, from `first` up to `end`, are followed by the next `gap` later.
static uint64_t count_beats(const Trace *trace, uint64_t first, uint64_t end, uint64_t gap)
{
    uint64_t number = first;
    while (number < end) {
        const Repeat *repeat = find_repeat(trace, UINT64_MAX, number);
        if (!repeat || number + 1 >= repeat_end(repeat)) {
            if (trace_firing(trace, number + 1) - trace_firing(trace, number) != gap)
                break;
            number++;
            continue;
        }
        // The gaps within a repeat are those of the cycle before it.
        const uint64_t phase = (number - repeat->first) % repeat->count;
        const uint64_t left = MIN(end, repeat_end(repeat) - 1) - number;
        const uint64_t length = MIN(left, repeat->count - phase);
        const uint64_t source = repeat->first - repeat->count + phase;
        const uint64_t beats = count_beats(trace, source, source + length, gap);
        number += beats == repeat->count ? left : beats;
        if (beats < length)
            break;
    }
    return number - first;
}

uint64_t trace_end_of_beat(const Trace *trace, uint64_t since, uint64_t gap)
{
    const uint64_t first = trace_count_before(trace, since);
    return trace_firing(trace, first + count_beats(trace, first, trace_total(trace) - 1, gap));
}

uint64_t trace_first_difference(const Trace *a, const Trace *b, uint64_t since)
{
    uint64_t in_a = trace_count_before(a, since), in_b = trace_count_before(b, since);
    while (in_a < trace_total(a) && trace_firing(a, in_a) == trace_firing(b, in_b)) {
        in_a++;
        in_b++;
    }
    return MIN(trace_firing(a, in_a), trace_firing(b, in_b));
}

bool trace_add(Trace *trace, uint64_t generation, Error *error)
{
    if (trace->listed.count && trace_firing(trace, trace_total(trace) - 1) == generation)
        return true;
    return ARRAY_TRY_PUSH(trace->listed, error, generation);
}

bool trace_repeat(Trace *trace, uint64_t now, uint64_t period, uint64_t cycles, Error *error)
{
    const Repeat repeat = {now,
                           period,
                           cycles,
                           trace_count_since(trace, now - period + 1),
                           trace_total(trace),
                           trace->listed.count};
    return !repeat.count || !cycles || ARRAY_TRY_PUSH(trace->repeats, error, repeat);
}

bool trace_append(Trace *trace, const Trace *later, Error *error)
{
    for (size_t i = 0, listed = 0; i <= later->repeats.count; i++) {
        const Repeat *repeat = i < later->repeats.count ? &later->repeats.items[i] : NULL;
        for (; listed < (repeat ? repeat->listed_before : later->listed.count); listed++)
            if (!ARRAY_TRY_PUSH(trace->listed, error, later->listed.items[listed]))
                return false;
        if (repeat && !trace_repeat(trace, repeat->start, repeat->period, repeat->cycles, error))
            return false;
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
