// The circuit that the viewer shows: its file, its simulation, and how fast it plays.
#pragma once

#include "formats/file_plan.h"
#include "formats/reader.h"
#include "sim/sim.h"

typedef struct {
    const char *path;
    const LoadOptions *loading;
    SimOptions sim;
    uint64_t first_steps; // taken after each load and reset
} PlaybackOptions;

// What the renderer has yet to hear of, in rising order of work.
typedef enum {
    CHANGED_NOTHING,
    CHANGED_ELECTRONS,
    CHANGED_CIRCUIT,
} Change;

typedef struct {
    PlaybackOptions options;
    Circuit *as_loaded;
    Sim *sim;
    const Circuit *circuit; // the Sim's; its cells are up to date between calls
    Change change;

    bool playing;
    int32_t pace;    // an index into the speeds
    uint64_t target; // the generation that is owed
    double due;      // the fraction of a generation that playing has added
    double clock, deadline;

    FilePlan sources; // the file, and a design's parts
    FileStamp loaded_stamp, seen_stamp;
    double seen_since;
} Playback;

// `playback` must stay where it is. Takes over `circuit`, which was loaded no earlier than `stamp`.
// Free it whatever the result.
bool playback_begin(Playback *playback, const PlaybackOptions *options, Circuit *circuit,
                    FileStamp stamp, Error *error);
void playback_free(Playback *playback);

void playback_toggle(Playback *playback);
void playback_step(Playback *playback);
void playback_change_speed(Playback *playback, int32_t notches);
// Generations a second.
double playback_speed(const Playback *playback);
bool playback_reset(Playback *playback, Error *error);
// Makes a wire cell a head.
bool playback_pulse(Playback *playback, Vec3 at, Error *error);

bool playback_is_behind(const Playback *playback);
// Steps towards what is owed, for no longer than a window can wait.
bool playback_advance(Playback *playback, Error *error);

// Whether a source differs from what was last loaded, and has stopped changing.
bool playback_file_changed(Playback *playback);
// On failure the old circuit stays.
bool playback_reload(Playback *playback, Strings *warnings, Error *error);
