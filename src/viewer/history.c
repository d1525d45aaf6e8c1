#include "viewer/history.h"

void history_clear(History *history)
{
    while (history->count)
        circuit_destroy(history->states[--history->count]);
    history->has_lost_click = false;
}

static void drop_oldest(History *history)
{
    circuit_destroy(history->states[0]);
    history->has_lost_click |= history->is_click[0];
    history->count--;
    for (size_t i = 0; i < history->count; i++) {
        history->states[i] = history->states[i + 1];
        history->is_click[i] = history->is_click[i + 1];
    }
}

bool history_keep(History *history, const Circuit *state, bool is_click, Error *error)
{
    Circuit *copy = circuit_copy(state, error);
    if (!copy)
        return false;
    if (history->count && history->states[history->count - 1]->generation == state->generation) {
        circuit_destroy(history->states[--history->count]);
        is_click |= history->is_click[history->count];
    }
    if (history->count == HISTORY_LENGTH)
        drop_oldest(history);
    history->is_click[history->count] = is_click;
    history->states[history->count++] = copy;
    return true;
}

bool history_begin_again(History *history, const Circuit *state, Error *error)
{
    history_clear(history);
    history->has_lost_click = history_keep(history, state, true, error);
    return history->has_lost_click;
}

const Circuit *history_rewind(History *history, uint64_t generation)
{
    while (history->count && history->states[history->count - 1]->generation > generation)
        circuit_destroy(history->states[--history->count]);
    return history->count ? history->states[history->count - 1] : NULL;
}
