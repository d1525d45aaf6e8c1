#include "page/player/agenda.h"

void agenda_free(Agenda *agenda)
{
    ARRAY_FREE(agenda->stimuli);
    ARRAY_FREE(agenda->trains);
}

void agenda_add(Agenda *agenda, Stimulus stimulus)
{
    ARRAY_PUSH(agenda->stimuli, stimulus);
    Stimulus *place = ARRAY_LAST(agenda->stimuli);
    for (; place > agenda->stimuli.items && place[-1].generation > stimulus.generation; place--)
        *place = place[-1];
    *place = stimulus;
}

void agenda_end_trains(Agenda *agenda, uint32_t port, uint64_t now)
{
    for (size_t i = 0; i < agenda->stimuli.count; i++) {
        Stimulus *train = &agenda->stimuli.items[i];
        if (train->port == port && train->last == STIMULUS_ENDLESS)
            train->last = MAX(train->generation, now);
    }
}

void agenda_cut(Agenda *agenda, uint64_t generation)
{
    Stimuli *stimuli = &agenda->stimuli;
    while (stimuli->count && ARRAY_LAST(*stimuli)->generation >= generation)
        stimuli->count--;
    for (size_t i = 0; i < stimuli->count; i++)
        stimuli->items[i].last = MIN(stimuli->items[i].last, generation - 1);
    agenda_rewind(agenda);
}

uint64_t agenda_next(const Agenda *agenda, uint64_t now)
{
    const Stimulus *stimuli = agenda->stimuli.items;
    uint64_t next =
        agenda->next < agenda->stimuli.count ? stimuli[agenda->next].generation : UINT64_MAX;
    for (size_t i = 0; i < agenda->trains.count; i++) {
        const uint64_t pulse = stimulus_next_of_train(&stimuli[agenda->trains.items[i]], now + 1);
        next = MIN(next, pulse);
    }
    return next;
}

void agenda_take(Agenda *agenda, uint64_t now, Stimuli *due)
{
    const Stimulus *stimuli = agenda->stimuli.items;
    for (; agenda->next < agenda->stimuli.count && stimuli[agenda->next].generation <= now;
         agenda->next++) {
        if (stimuli[agenda->next].every)
            ARRAY_PUSH(agenda->trains, (uint32_t)agenda->next);
        else if (stimuli[agenda->next].generation == now)
            ARRAY_PUSH(*due, stimuli[agenda->next]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < agenda->trains.count; i++) {
        const Stimulus *train = &stimuli[agenda->trains.items[i]];
        const uint64_t next = stimulus_next_of_train(train, now);
        if (next == now)
            ARRAY_PUSH(*due, *train);
        if (next != UINT64_MAX)
            agenda->trains.items[kept++] = agenda->trains.items[i];
    }
    agenda->trains.count = kept;
}

void agenda_rewind(Agenda *agenda)
{
    agenda->next = agenda->trains.count = 0;
}
