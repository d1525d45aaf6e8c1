// A circuit in motion in a page. It is plain C, so the unit tests run it without a browser.
//
// The `graph` engine can do everything. Where the page has the circuit's logic, that takes over
// at the start of a frame whenever whole frames lie ahead, and hands back for a part of a frame, a
// pulse off the clock, an edit or a failed guard. Both go by way of the circuit's cells.
#pragma once

#include "engines/engine.h"
#include "page/pack/package.h"
#include "page/player/agenda.h"
#include "page/player/frame_run.h"
#include "render/exposure.h"

// Which have the present electrons: one of these, or more.
enum {
    STATE_IN_CIRCUIT = 1,
    STATE_IN_GRAPH = 2,
    STATE_IN_LOGIC = 4,
};

typedef struct {
    const Circuit *start;
    Circuit *circuit; // its generation and wire are always right
    uint32_t state;
    Probes probes;
    Agenda script, presses; // what came with the page, and what its user has done
    Stimuli due;

    Engine *graph; // NULL until it is needed
    Indices watched;
    Batch batch;

    const FrameLogic *frames;
    FrameRun logic;
    uint64_t entered_at, retry_at; // when the logic last took over, and may next be tried
    uint64_t wait;                 // frames; it doubles while the logic keeps handing back

    Exposure exposure;   // is kept up if it has a length
    ProbeEvents firings; // in order of time, perhaps twice each; the caller empties the list
} Player;

// The package, the logic and `player` must stay where they are. Free it whatever the result.
bool player_create(Player *player, const Package *package, const FrameLogic *frames, Error *error);
void player_free(Player *player);

// Goes towards `target`. It ends early at the deadline, or when `firings` has grown long.
bool player_advance(Player *player, uint64_t target, double deadline, Error *error);
// The circuit with its present electrons, or NULL.
const Circuit *player_cells(Player *player, Error *error);
// The same, but the bits in its banks may be those of an earlier generation.
const Circuit *player_glance(Player *player, Error *error);

// A pulse or a train of pulses, from now on or later. Within a generation it follows the script.
bool player_press(Player *player, Stimulus stimulus, Error *error);
// Goes back to `state`, which is the start or a copy of player_cells. The presses before the
// generation `forget_from` will happen again, and the others are dropped.
bool player_restore(Player *player, const Circuit *state, uint64_t forget_from, Error *error);
