#include "sim/recorder.h"

enum {
    MOST_CYCLE_FIRINGS = 1 << 24
};

bool recorder_create(Recorder *recorder, size_t probes, Error *error)
{
    *recorder = (Recorder){memory_try(probes, sizeof(Channel), error)};
    if (!recorder->channels)
        return false;
    recorder->channel_count = probes;
    // An engine holds on to the list, so it must never move.
    return ARRAY_TRY_RESERVE(recorder->watched, probes, error);
}

void recorder_free(Recorder *recorder)
{
    for (size_t i = 0; i < recorder->channel_count; i++) {
        trace_free(&recorder->channels[i].trace);
        trace_free(&recorder->channels[i].cycle);
    }
    free(recorder->channels);
    ARRAY_FREE(recorder->watched);
}

static Channel *watched_channel(const Recorder *recorder, size_t index)
{
    return &recorder->channels[recorder->watched.items[index]];
}

void recorder_watch(Recorder *recorder, uint32_t probe, uint64_t since)
{
    Channel *channel = &recorder->channels[probe];
    if (channel->watched) {
        channel->since = MIN(channel->since, since);
        return;
    }
    recorder_forget_cycle(recorder);
    channel->watched = true;
    channel->since = since;
    ARRAY_PUSH(recorder->watched, probe);
}

void recorder_unwatch_all(Recorder *recorder)
{
    recorder_clear(recorder);
    recorder_forget_cycle(recorder);
    for (size_t i = 0; i < recorder->watched.count; i++)
        watched_channel(recorder, i)->watched = false;
    recorder->watched.count = 0;
}

void recorder_clear(Recorder *recorder)
{
    for (size_t i = 0; i < recorder->watched.count; i++)
        trace_clear(&watched_channel(recorder, i)->trace);
}

bool recorder_add(Recorder *recorder, uint32_t probe, uint64_t generation, Error *error)
{
    Channel *channel = &recorder->channels[probe];
    if (!channel->watched)
        return true;
    const bool in_cycle = generation > recorder->cycle_start && generation <= recorder->cycle_end;
    if (in_cycle && ++recorder->cycle_firings <= MOST_CYCLE_FIRINGS &&
        !trace_add(&channel->cycle, generation - recorder->cycle_start, error))
        return false;
    return generation < channel->since || trace_add(&channel->trace, generation, error);
}

void recorder_learn_cycle(Recorder *recorder, uint64_t now, uint64_t period)
{
    recorder->cycle_start = now;
    recorder->cycle_end = now + period;
}

void recorder_forget_cycle(Recorder *recorder)
{
    for (size_t i = 0; i < recorder->watched.count && recorder->cycle_firings; i++)
        trace_clear(&watched_channel(recorder, i)->cycle);
    recorder->cycle_end = recorder->cycle_firings = 0;
}

bool recorder_knows_cycle(const Recorder *recorder, uint64_t now)
{
    if (!recorder->watched.count)
        return true;
    return recorder->cycle_end && now >= recorder->cycle_end &&
           recorder->cycle_firings <= MOST_CYCLE_FIRINGS;
}

bool recorder_skip_cycles(Recorder *recorder, uint64_t now, uint64_t cycles, Error *error)
{
    if (!recorder->cycle_firings)
        return true;
    const uint64_t period = recorder->cycle_end - recorder->cycle_start;
    const uint64_t phase = (now - recorder->cycle_start) % period;
    for (size_t i = 0; i < recorder->watched.count; i++) {
        Channel *channel = watched_channel(recorder, i);
        if (now + cycles * period < channel->since)
            continue;
        // The first cycle is listed, starting from the present phase, and the others repeat it.
        const size_t count = channel->cycle.listed.count;
        const size_t first = trace_count_before(&channel->cycle, phase + 1);
        for (size_t k = first; k < first + count; k++) {
            const uint64_t offset = channel->cycle.listed.items[k % count] + k / count * period;
            if (!trace_add(&channel->trace, now - phase + offset, error))
                return false;
        }
        if (!trace_repeat(&channel->trace, now + period, period, cycles - 1, error))
            return false;
    }
    return true;
}
