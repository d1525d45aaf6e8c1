#include "viewer/playback.h"

#include "circuit/controls.h"
#include "circuit/limits.h"
#include "os/clock.h"

#define LEAST_STEPPING_SECONDS 0.02
#define MOST_STEPPING_SECONDS 0.25
#define MOST_LAG_SECONDS 0.5
#define RATE_SECONDS 1.0
#define SECONDS_A_KEPT_STATE 0.2
#define EYE_SPEED 60
#define SETTLING_SECONDS 0.1

static const double speeds[] = {1, 2, 5, 10, 20, 60, 200, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};

enum {
    FIRST_PACE = 3,
    EXPOSED_A_FRAME = 48,            // generations, when there are more than can be looked at
    TYPICAL_GENERATIONS = 10 * 1000, // for auto
};

static bool has_time(void *context, Sim *sim)
{
    return clock_seconds() < ((const Playback *)context)->deadline;
}

static void set_target(Playback *playback, uint64_t from, uint64_t generations)
{
    playback->target = MIN(from + generations, LIMIT_GENERATION);
}

static const Circuit *as_loaded(const Playback *playback)
{
    return playback->input.loaded.circuit;
}

static void start_over(Playback *playback)
{
    history_clear(&playback->history);
    keypad_free(&playback->keypad);
    set_target(playback, as_loaded(playback)->generation, playback->first_steps);
}

bool playback_count_first_steps(const PlaybackOptions *options, const ViewInput *input,
                                uint64_t *steps, Error *error)
{
    *steps = input->replay.first;
    return !options->first_steps.given ||
           duration_resolve(options->first_steps, "--steps or --from",
                            &input->loaded.circuit->timing, steps, error);
}

// On failure the old one stays, and `input` is still the caller's.
static bool take_input(Playback *playback, ViewInput *input, Error *error)
{
    uint64_t first_steps;
    if (!playback_count_first_steps(&playback->options, input, &first_steps, error))
        return false;
    const Strings *keys = playback->options.keys;
    if (keys->count && !keys_bind_options(input->loaded.circuit, keys, error))
        return false;
    SimOptions options = playback->options.sim;
    options.probes_ports |= input->loaded.circuit->debug.panel.keys.count > 0;
    options.stimuli = &input->replay.stimuli;
    options.observer = has_time;
    options.observer_context = playback;
    options.run.expected_generations = MAX(first_steps, TYPICAL_GENERATIONS);
    Sim *sim = sim_create_from_copy(input->loaded.circuit, &options, error);
    if (!sim)
        return false;
    sim_destroy(playback->sim);
    view_input_free(&playback->input);
    playback->input = *input;
    *input = (ViewInput){0};
    playback->first_steps = first_steps;
    playback->sim = sim;
    playback->circuit = sim_layout(sim);
    playback->change = CHANGED_FILE;
    start_over(playback);
    return true;
}

bool playback_begin(Playback *playback, const PlaybackOptions *options, ViewInput *input,
                    FileStamp stamp, Error *error)
{
    *playback =
        (Playback){*options, .pace = FIRST_PACE, .loaded_stamp = stamp, .seen_stamp = stamp};
    return take_input(playback, input, error) &&
           view_input_plan(&options->source, &playback->sources, error);
}

void playback_free(Playback *playback)
{
    sim_destroy(playback->sim);
    history_clear(&playback->history);
    keypad_free(&playback->keypad);
    view_input_free(&playback->input);
    file_plan_free(&playback->sources);
}

static void restart_measuring(Playback *playback, double speed)
{
    playback->reached.since = clock_seconds();
    playback->reached.from = playback->circuit->generation;
    playback->reached.speed = speed;
}

static void note_change(Playback *playback)
{
    playback->change = MAX(playback->change, CHANGED_CELLS);
}

void playback_toggle(Playback *playback)
{
    playback->playing = !playback->playing;
    playback->target = playback->circuit->generation;
    playback->clock = clock_seconds();
    playback->due = 1;
    restart_measuring(playback, 0);
}

void playback_step(Playback *playback)
{
    if (playback->playing)
        playback_toggle(playback);
    set_target(playback, playback->target, 1);
}

bool playback_can_step_back(const Playback *playback)
{
    const uint64_t now = playback->circuit->generation;
    return now > as_loaded(playback)->generation && history_reaches(&playback->history, now - 1);
}

bool playback_step_back(Playback *playback, Error *error)
{
    playback->playing = false;
    playback->target = MIN(playback->target, playback->circuit->generation) - 1;
    note_change(playback);
    keypad_free(&playback->keypad);
    const Circuit *state = history_rewind(&playback->history, playback->target);
    if (state)
        return sim_resume(playback->sim, state, error);
    return sim_restore(playback->sim, as_loaded(playback), error);
}

void playback_change_speed(Playback *playback, int32_t notches)
{
    playback->pace = MIN(MAX(playback->pace + notches, 0), (int32_t)COUNT_OF(speeds) - 1);
    restart_measuring(playback, 0);
}

double playback_speed(const Playback *playback)
{
    return speeds[playback->pace];
}

bool playback_outruns_eye(const Playback *playback)
{
    return playback->playing && playback_speed(playback) >= EYE_SPEED;
}

bool playback_reset(Playback *playback, Error *error)
{
    playback->playing = false;
    start_over(playback);
    note_change(playback);
    return sim_restore(playback->sim, as_loaded(playback), error);
}

bool playback_pulse(Playback *playback, Vec3 at, Error *error)
{
    const Circuit *circuit = playback->circuit;
    const uint64_t cycle = circuit->timing.of[TIMING_CYCLE];
    for (size_t i = 0; i < circuit->ports.count && cycle && circuit->generation % cycle; i++) {
        const Port *port = &circuit->ports.items[i];
        if (port->direction == PORT_IN && vec3_equal(port->at, at)) {
            keypad_press_port(&playback->keypad, i);
            return true;
        }
    }
    note_change(playback);
    if (!sim_pulse(playback->sim, at, error) || !sim_cells(playback->sim, error))
        return false;
    return history_keep(&playback->history, playback->circuit, true, error);
}

bool playback_was_clicked(const Playback *playback)
{
    bool clicked = playback->history.has_lost_click;
    for (size_t i = 0; i < playback->history.count; i++)
        clicked |= playback->history.is_click[i];
    return clicked;
}

bool playback_is_behind(const Playback *playback)
{
    return playback->circuit->generation < playback->target;
}

// What a slow machine could not step is dropped, so that it never races to catch up.
static void set_target_for_playing(Playback *playback, double seconds)
{
    const uint64_t now = playback->circuit->generation, end = playback->input.replay.last;
    playback->due += seconds * playback_speed(playback);
    const uint64_t whole = (uint64_t)playback->due;
    playback->due -= (double)whole;
    const uint64_t most = (uint64_t)(MOST_LAG_SECONDS * playback_speed(playback)) + 1;
    set_target(playback, now, MIN(playback->target - now + whole, most));
    // A replay pauses where its test ends.
    if (now < end && playback->target >= end) {
        playback->target = end;
        playback->playing = false;
    }
}

static void measure_speed(Playback *playback)
{
    const double seconds = clock_seconds() - playback->reached.since;
    const uint64_t now = playback->circuit->generation;
    if (seconds >= RATE_SECONDS)
        restart_measuring(playback, (double)(now - MIN(playback->reached.from, now)) / seconds);
}

static bool step_exposed(Playback *playback, Exposure *exposure, double seconds, Error *error)
{
    Sim *sim = playback->sim;
    const uint64_t exposed = playback->playing ? EXPOSED_A_FRAME : exposure->length;
    if (playback->target - sim_generation(sim) > exposed &&
        !keypad_advance(&playback->keypad, sim, playback->target - exposed, error))
        return false;
    if (!playback->playing && playback->target - sim_generation(sim) > exposed)
        return true;
    const uint64_t last = MIN(sim_generation(sim) + exposed, playback->target);
    playback->deadline = clock_seconds() + seconds / 2;
    do {
        if (!keypad_pulse(&playback->keypad, sim, error) ||
            !exposure_advance(exposure, sim, sim_generation(sim) + 1, error))
            return false;
    } while (sim_generation(sim) < last && has_time(playback, sim));
    return true;
}

static bool step(Playback *playback, Exposure *exposure, double seconds, Error *error)
{
    const double start = clock_seconds();
    playback->deadline = start + seconds;
    note_change(playback);
    const uint64_t pulses = playback->keypad.pulses;
    const bool stepped =
        exposure ? step_exposed(playback, exposure, seconds, error)
                 : keypad_advance(&playback->keypad, playback->sim, playback->target, error);
    if (!stepped || !sim_cells(playback->sim, error))
        return false;
    if (playback->keypad.pulses != pulses)
        return history_begin_again(&playback->history, playback->circuit, error);
    playback->seconds_since_kept += clock_seconds() - start;
    if (playback->seconds_since_kept < SECONDS_A_KEPT_STATE)
        return true;
    playback->seconds_since_kept = 0;
    return history_keep(&playback->history, playback->circuit, false, error);
}

// Stepping gets as long as the last frame took to draw, so a slow renderer does not starve it.
bool playback_advance(Playback *playback, Exposure *exposure, Error *error)
{
    const double now = clock_seconds(), drawing = now - playback->stepped_until;
    if (playback->playing) {
        set_target_for_playing(playback, MIN(now - playback->clock, MOST_LAG_SECONDS));
        playback->clock = now;
    }
    const double seconds = MIN(MAX(drawing, LEAST_STEPPING_SECONDS), MOST_STEPPING_SECONDS);
    if (playback_is_behind(playback) && !step(playback, exposure, seconds, error))
        return false;
    playback->stepped_until = clock_seconds();
    measure_speed(playback);
    return true;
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
    const PlaybackOptions *options = &playback->options;
    file_plan_free(&playback->sources);
    if (!view_input_plan(&options->source, &playback->sources, error))
        return false;
    playback->loaded_stamp = playback->seen_stamp = file_plan_stamp(&playback->sources);
    ViewInput input = {0};
    const bool reloaded = view_input_load(&options->source, &options->sim, &input, error) &&
                          take_input(playback, &input, error);
    if (reloaded)
        strings_append(warnings, &playback->input.loaded.warnings);
    view_input_free(&input);
    return reloaded;
}
