// Presses a circuit's inputs in step with its clock. However briefly an input is pressed, it is
// pulsed once, and for as long as it is held it is pulsed in every cycle.
#pragma once

#include "sim/sim.h"

typedef struct {
    size_t port;
    uint32_t presses;     // that have not had their pulse
    bool keys[KEY_CODES]; // that hold it down
} KeypadInput;

// All zeroes is one on which nothing is pressed.
typedef struct {
    ARRAY(KeypadInput) inputs;
    uint64_t pulses; // so far
} Keypad;

// Also lets go of everything.
void keypad_free(Keypad *keypad);

void keypad_press_port(Keypad *keypad, size_t port);
// Presses and holds the key's inputs. False if the circuit has no such key.
bool keypad_press(Keypad *keypad, const Circuit *circuit, Key key);
void keypad_release(Keypad *keypad, Key key);

// Gives the pulses that are due, if a cycle starts now. The Sim must advance before the next call.
bool keypad_pulse(Keypad *keypad, Sim *sim, Error *error);
// As sim_advance. It pulses in the cycles that start before `target`, the present one included.
bool keypad_advance(Keypad *keypad, Sim *sim, uint64_t target, Error *error);
