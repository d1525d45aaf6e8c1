// The circuit that the viewer shows: its file, its simulation, and how fast it plays.
#pragma once

#include "circuit/duration.h"
#include "render/exposure.h"
#include "sim/keypad.h"
#include "verify/view_input.h"
#include "viewer/history.h"

typedef struct {
    ViewSource source;
    SimOptions sim;
    Duration first_steps; // taken after each load and reset; by default, up to a replayed row
    const Strings *keys;  // as --key gives them
} PlaybackOptions;

// What the renderer has yet to hear of, in rising order of work.
typedef enum {
    CHANGED_NOTHING,
    CHANGED_CELLS,
    CHANGED_FILE,
} Change;

typedef struct {
    PlaybackOptions options;
    ViewInput input;      // with the circuit as loaded
    uint64_t first_steps; // in generations
    Sim *sim;
    const Circuit *circuit; // the Sim's; its cells are up to date between calls
    Change change;
    History history;
    Keypad keypad;
    double seconds_since_kept; // of stepping

    bool playing;
    int32_t pace;    // an index into the speeds
    uint64_t target; // the generation to step to
    double due;      // the fraction of a generation that playing has added
    double clock, deadline, stepped_until;
    struct {
        double since;
        uint64_t from;
        double speed; // 0 until it is known
    } reached;

    FilePlan sources; // the file, and whatever it names
    FileStamp loaded_stamp, seen_stamp;
    double seen_since;
} Playback;

bool playback_count_first_steps(const PlaybackOptions *options, const ViewInput *input,
                                uint64_t *steps, Error *error);
// `playback` must stay where it is. Takes over `input`, which was loaded no earlier than `stamp`.
// Free it whatever the result.
bool playback_begin(Playback *playback, const PlaybackOptions *options, ViewInput *input,
                    FileStamp stamp, Error *error);
void playback_free(Playback *playback);

void playback_toggle(Playback *playback);
void playback_step(Playback *playback);
bool playback_can_step_back(const Playback *playback);
bool playback_step_back(Playback *playback, Error *error);
void playback_change_speed(Playback *playback, int32_t notches);
// The generations a second that are asked for.
double playback_speed(const Playback *playback);
// Whether single electrons would only flicker.
bool playback_outruns_eye(const Playback *playback);
bool playback_reset(Playback *playback, Error *error);
// Makes a wire cell a head: now, or at the next tick if it is the input of a circuit with a clock.
bool playback_pulse(Playback *playback, Vec3 at, Error *error);
// Whether a click or a key has had a part in the present state.
bool playback_was_clicked(const Playback *playback);

bool playback_is_behind(const Playback *playback);
// Steps towards the target, for no longer than a window can wait. It adds the last generations
// to `exposure`, unless that is NULL.
bool playback_advance(Playback *playback, Exposure *exposure, Error *error);

// Whether a source differs from what was last loaded, and has stopped changing.
bool playback_file_changed(Playback *playback);
// On failure the old circuit stays.
bool playback_reload(Playback *playback, Strings *warnings, Error *error);
