#include "viewer/playback.h"

#include "build/open.h"
#include "circuit/limits.h"
#include "os/clock.h"

#define STEPPING_SECONDS 0.03
#define SETTLING_SECONDS 0.1

static const double speeds[] = {1, 2, 5, 10, 20, 60, 200, 1e3, 1e4, 1e5, 1e6};

enum {
    FIRST_PACE = 3,
    TYPICAL_GENERATIONS = 10 * 1000, // for auto
};

static bool has_time(void *context, Sim *sim)
{
    return clock_seconds() < ((const Playback *)context)->deadline;
}

static void owe(Playback *playback, uint64_t from, uint64_t generations)
{
    playback->target = MIN(from + generations, LIMIT_GENERATION);
}

// On failure the old circuit stays.
static bool take_circuit(Playback *playback, Circuit *circuit, Error *error)
{
    Circuit *copy = circuit_copy(circuit, error);
    Sim *sim = copy ? sim_create(copy, &playback->options.sim, error) : NULL;
    if (!sim) {
        circuit_destroy(circuit);
        return false;
    }
    sim_destroy(playback->sim);
    circuit_destroy(playback->as_loaded);
    playback->as_loaded = circuit;
    playback->sim = sim;
    playback->circuit = sim_layout(sim);
    playback->change = CHANGED_CIRCUIT;
    owe(playback, circuit->generation, playback->options.first_steps);
    return true;
}

bool playback_begin(Playback *playback, const PlaybackOptions *options, Circuit *circuit,
                    FileStamp stamp, Error *error)
{
    *playback =
        (Playback){*options, .pace = FIRST_PACE, .loaded_stamp = stamp, .seen_stamp = stamp};
    playback->options.sim.observer = has_time;
    playback->options.sim.observer_context = playback;
    playback->options.sim.run.expected_generations = MAX(options->first_steps, TYPICAL_GENERATIONS);
    return take_circuit(playback, circuit, error) &&
           open_plan_sources(&playback->sources, options->path, error);
}

void playback_free(Playback *playback)
{
    sim_destroy(playback->sim);
    circuit_destroy(playback->as_loaded);
    file_plan_free(&playback->sources);
}

void playback_toggle(Playback *playback)
{
    playback->playing = !playback->playing;
    playback->target = playback->circuit->generation;
    playback->clock = clock_seconds();
    playback->due = 1;
}

void playback_step(Playback *playback)
{
    if (playback->playing)
        playback_toggle(playback);
    owe(playback, playback->target, 1);
}

void playback_change_speed(Playback *playback, int32_t notches)
{
    playback->pace = MIN(MAX(playback->pace + notches, 0), (int32_t)COUNT_OF(speeds) - 1);
}

double playback_speed(const Playback *playback)
{
    return speeds[playback->pace];
}

static void note_electrons(Playback *playback)
{
    playback->change = MAX(playback->change, CHANGED_ELECTRONS);
}

bool playback_reset(Playback *playback, Error *error)
{
    playback->playing = false;
    owe(playback, playback->as_loaded->generation, playback->options.first_steps);
    note_electrons(playback);
    return sim_restore(playback->sim, playback->as_loaded, error);
}

bool playback_pulse(Playback *playback, Vec3 at, Error *error)
{
    note_electrons(playback);
    return sim_pulse(playback->sim, at, error);
}

bool playback_is_behind(const Playback *playback)
{
    return playback->circuit->generation < playback->target;
}

bool playback_advance(Playback *playback, Error *error)
{
    const double now = clock_seconds();
    if (playback->playing) {
        // What a slow machine could not step is dropped, so that it never races to catch up.
        playback->due += MIN(now - playback->clock, 0.5) * playback_speed(playback);
        const uint64_t whole = (uint64_t)playback->due;
        playback->due -= (double)whole;
        playback->clock = now;
        if (!playback_is_behind(playback))
            owe(playback, playback->target, whole);
    }
    if (!playback_is_behind(playback))
        return true;
    playback->deadline = now + STEPPING_SECONDS;
    note_electrons(playback);
    return sim_advance(playback->sim, playback->target, error) && sim_cells(playback->sim, error);
}

bool playback_file_changed(Playback *playback)
{
    const FileStamp stamp = file_plan_stamp(&playback->sources);
    if (stamp != playback->seen_stamp) {
        playback->seen_stamp = stamp;
        playback->seen_since = clock_seconds();
    }
    return stamp != playback->loaded_stamp &&
           clock_seconds() - playback->seen_since >= SETTLING_SECONDS;
}

bool playback_reload(Playback *playback, Strings *warnings, Error *error)
{
    const char *path = playback->options.path;
    file_plan_free(&playback->sources);
    if (!open_plan_sources(&playback->sources, path, error))
        return false;
    playback->loaded_stamp = playback->seen_stamp = file_plan_stamp(&playback->sources);
    Loaded loaded = {0};
    bool whole = open_circuit(path, playback->options.loading, &loaded, error) &&
                 load_require_wire(path, &loaded, error);
    if (whole) {
        whole = take_circuit(playback, loaded.circuit, error);
        loaded.circuit = NULL;
        strings_append(warnings, &loaded.warnings);
        strings_append(warnings, &loaded.near_misses);
    }
    loaded_free(&loaded);
    return whole;
}
