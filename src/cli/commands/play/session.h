// Plays a machine in the terminal: keeps its pace, hands it the keys, and draws it.
#pragma once

#include "cli/commands/play/machine.h"

#define SESSION_MOST_SPEED 1e9

typedef struct {
    double speed;  // cycles a second; SESSION_MOST_SPEED is as many as can be had
    double hold;   // seconds for which a keystroke holds its key down
    uint64_t last; // the generation at which it ends by itself
} SessionOptions;

// Until the player quits. The terminal is as it was afterwards, whatever the result.
bool session_play(Machine *machine, SessionOptions options, Error *error);
