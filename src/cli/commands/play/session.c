#include "cli/commands/play/session.h"

#include "cli/commands/play/screen.h"
#include "cli/commands/play/terminal.h"
#include "os/clock.h"

#include <inttypes.h>
#include <math.h>

#define FRAME_SECONDS (1.0 / 30)
#define BATCH_SECONDS 0.01 // for which keys may have to wait
#define MOST_LAG_SECONDS 0.25
#define RATE_SECONDS 1.0
#define LEAST_SPEED 0.1
#define MOST_BATCH UINT64_C(100000) // a key that goes down ends all skipping of cycles

typedef struct {
    Machine *machine;
    SessionOptions options;
    bool has_started, is_paused, has_quit;
    double down_until[KEY_CODES]; // or 0

    double clock, next_frame;
    double due;     // cycles that the clock has asked for, and that have not been run
    uint64_t batch; // cycles that take about BATCH_SECONDS
    struct {
        double since, cycles;
        bool has_lagged;
        double speed; // in the last interval if that fell short, or else 0
    } reached;
} Session;

static bool is_bound(const Session *session, Key key)
{
    const Panel *panel = &session->machine->circuit->debug.panel;
    for (size_t i = 0; i < panel->keys.count; i++)
        if (panel->keys.items[i].key == key)
            return true;
    return false;
}

static void write_status(const Session *session, FILE *stream)
{
    const Machine *machine = session->machine;
    const char *unit = machine->period > 1 ? "cycle" : "generation";
    const double speed = session->options.speed, reached = session->reached.speed;
    fprintf(stream, "%s %" PRIu64 ", ", unit, sim_generation(machine->sim) / machine->period);
    if (session->is_paused)
        fputs("paused\n", stream);
    else if (!session->has_started)
        fputs("starting\n", stream);
    else if (speed == SESSION_MOST_SPEED && reached == 0)
        fputs("at full speed\n", stream);
    else if (speed == SESSION_MOST_SPEED)
        fprintf(stream, "at full speed: %.0f a second\n", reached);
    else if (reached > 0)
        fprintf(stream, "reaching %.*f of %.10g a second\n", reached < 10, reached, speed);
    else
        fprintf(stream, "%.10g a second\n", speed);
}

static bool draw(const Session *session, Error *error)
{
    const Panel *panel = &session->machine->circuit->debug.panel;
    TextStream footer;
    write_status(session, text_stream_open(&footer));
    for (size_t i = 0; i < panel->keys.count; i++)
        fprintf(footer.stream, "%s: %s%s", key_name(panel->keys.items[i].key).text,
                panel->keys.items[i].port, i + 1 < panel->keys.count ? "  " : "\n");
    fprintf(footer.stream, "Enter: pause  + -: speed  %s: quit\n",
            is_bound(session, 'q') ? "Esc" : "q");
    char *text = text_stream_close(&footer), *printable = text_printable(span_of(text));
    char *screen =
        screen_fit(session->machine, (size_t)terminal_rows(), terminal_takes_utf8(), printable);
    const bool shown = terminal_show(screen, error);
    free(screen);
    free(printable);
    free(text);
    return shown;
}

static void restart_measuring(Session *session, double speed)
{
    session->reached.since = clock_seconds();
    session->reached.cycles = 0;
    session->reached.has_lagged = false;
    session->reached.speed = speed;
}

static void change_speed(Session *session, double factor)
{
    double *speed = &session->options.speed;
    if (factor < 1 && session->reached.speed > 0)
        *speed = ceil(session->reached.speed);
    *speed = fmin(fmax(*speed * factor, LEAST_SPEED), SESSION_MOST_SPEED);
    session->due = 0;
    restart_measuring(session, 0);
}

// A terminal does not say when a key goes up. It repeats one that is held, which keeps it down
// here.
static void take_stroke(Session *session, Keystroke stroke)
{
    Machine *machine = session->machine;
    const int32_t character = stroke.character;
    if (keypad_press(&machine->keypad, machine->circuit, stroke.key)) {
        session->down_until[stroke.key] = clock_seconds() + session->options.hold;
        if (session->options.hold == 0)
            keypad_release(&machine->keypad, stroke.key);
    } else if (stroke.key == 'q' || character == TERMINAL_ESCAPE || character == TERMINAL_HUNG_UP) {
        session->has_quit = true;
    } else if (character == '\n' || character == '\r') {
        session->is_paused = !session->is_paused;
        restart_measuring(session, 0);
    } else if (character == '+' || character == '=' || character == '-') {
        change_speed(session, character == '-' ? 0.5 : 2);
    }
}

static void release_keys(Session *session)
{
    for (int32_t key = 0; key < KEY_CODES; key++) {
        if (session->down_until[key] > 0 && session->down_until[key] <= session->clock) {
            keypad_release(&session->machine->keypad, (Key)key);
            session->down_until[key] = 0;
        }
    }
}

// What a slow machine could not run is dropped, so that it never races to catch up.
static void follow_clock(Session *session)
{
    const double now = clock_seconds(), speed = session->is_paused ? 0 : session->options.speed;
    const double due = session->due + (now - session->clock) * speed;
    session->due = fmin(due, 1 + MOST_LAG_SECONDS * speed);
    session->reached.has_lagged |= session->due < due;
    session->clock = now;
    const double seconds = now - session->reached.since;
    if (seconds >= RATE_SECONDS)
        restart_measuring(session,
                          session->reached.has_lagged ? session->reached.cycles / seconds : 0);
}

static bool run_batch(Session *session, Error *error)
{
    Machine *machine = session->machine;
    const uint64_t cycles = MIN((uint64_t)session->due, session->batch);
    const uint64_t cycle = sim_generation(machine->sim) / machine->period;
    const uint64_t target = MIN((cycle + cycles) * machine->period, session->options.last);
    if (!cycles || session->is_paused)
        return true;
    if (!machine_advance(machine, target, error))
        return false;
    // In its first cycle an engine may take seconds to read the circuit, which is not its speed.
    if (!session->has_started) {
        session->has_started = true;
        session->clock = clock_seconds();
        restart_measuring(session, 0);
    }
    session->due -= (double)cycles;
    session->reached.cycles += (double)cycles;
    const double seconds = clock_seconds() - session->clock;
    if (seconds > BATCH_SECONDS)
        session->batch = MAX((uint64_t)((double)cycles * BATCH_SECONDS / seconds), 1);
    else if (cycles == session->batch)
        session->batch = MIN(2 * cycles, MOST_BATCH);
    return true;
}

static bool take_turn(Session *session, Keystrokes *strokes, Error *error)
{
    if (clock_seconds() >= session->next_frame) {
        session->next_frame = clock_seconds() + FRAME_SECONDS;
        if (!draw(session, error))
            return false;
    }
    const bool is_behind = session->due >= 1 && !session->is_paused;
    if (!terminal_wait(is_behind ? 0 : BATCH_SECONDS, strokes, error))
        return false;
    for (size_t i = 0; i < strokes->count; i++)
        take_stroke(session, strokes->items[i]);
    follow_clock(session);
    const bool ran = session->has_quit || run_batch(session, error);
    release_keys(session);
    return ran;
}

bool session_play(Machine *machine, SessionOptions options, Error *error)
{
    Session session = {machine, options, .clock = clock_seconds(), .due = 1, .batch = 1};
    Keystrokes strokes = {0};
    restart_measuring(&session, 0);
    bool played = terminal_open(error);
    while (played && !session.has_quit && sim_generation(machine->sim) < options.last)
        played = take_turn(&session, &strokes, error);
    terminal_close();
    ARRAY_FREE(strokes);
    return played;
}
