#include "sim/keypad.h"

void keypad_free(Keypad *keypad)
{
    ARRAY_FREE(keypad->inputs);
}

static KeypadInput *input_at(Keypad *keypad, size_t port)
{
    for (size_t i = 0; i < keypad->inputs.count; i++)
        if (keypad->inputs.items[i].port == port)
            return &keypad->inputs.items[i];
    ARRAY_PUSH(keypad->inputs, (KeypadInput){port});
    return ARRAY_LAST(keypad->inputs);
}

void keypad_press_port(Keypad *keypad, size_t port)
{
    input_at(keypad, port)->presses++;
}

bool keypad_press(Keypad *keypad, const Circuit *circuit, Key key)
{
    const Panel *panel = &circuit->debug.panel;
    bool is_bound = false;
    for (size_t i = 0; i < panel->keys.count; i++) {
        const size_t port = names_find(&circuit->port_names, panel->keys.items[i].port);
        if (panel->keys.items[i].key != key || port == NAME_MISSING)
            continue;
        KeypadInput *input = input_at(keypad, port);
        input->presses += !input->keys[key];
        input->keys[key] = is_bound = true;
    }
    return is_bound;
}

void keypad_release(Keypad *keypad, Key key)
{
    for (size_t i = 0; i < keypad->inputs.count; i++)
        keypad->inputs.items[i].keys[key] = false;
}

static bool is_due(const KeypadInput *input)
{
    return input->presses || memchr(input->keys, true, sizeof input->keys);
}

static bool has_due_input(const Keypad *keypad)
{
    for (size_t i = 0; i < keypad->inputs.count; i++)
        if (is_due(&keypad->inputs.items[i]))
            return true;
    return false;
}

// An input that has an electron already cannot take another.
bool keypad_pulse(Keypad *keypad, Sim *sim, Error *error)
{
    if (sim_generation(sim) % timing_period(&sim_layout(sim)->timing))
        return true;
    for (size_t i = 0; i < keypad->inputs.count; i++) {
        KeypadInput *input = &keypad->inputs.items[i];
        const Vec3 at = sim_layout(sim)->ports.items[input->port].at;
        Cell cell;
        if (!is_due(input))
            continue;
        if (!sim_cell(sim, at, &cell, error) ||
            (cell == CELL_CONDUCTOR && !sim_pulse(sim, at, error)))
            return false;
        input->presses -= input->presses > 0;
        keypad->pulses++;
    }
    return true;
}

bool keypad_advance(Keypad *keypad, Sim *sim, uint64_t target, Error *error)
{
    const uint64_t period = timing_period(&sim_layout(sim)->timing);
    while (sim_generation(sim) < target && has_due_input(keypad)) {
        const uint64_t now = sim_generation(sim), next = MIN(roundup(now + 1, period), target);
        if (!keypad_pulse(keypad, sim, error) || !sim_advance(sim, next, error))
            return false;
        if (sim_generation(sim) < next)
            return true;
    }
    return sim_advance(sim, target, error);
}
