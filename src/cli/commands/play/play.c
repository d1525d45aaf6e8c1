#include "circuit/controls.h"
#include "circuit/limits.h"
#include "cli/commands/play/screen.h"
#include "cli/commands/play/session.h"
#include "cli/commands/play/terminal.h"
#include "cli/console.h"
#include "cli/options/input.h"
#include "cli/options/stepping.h"

#define DEFAULT_SPEED 1000
#define DEFAULT_HOLD_SECONDS 0.1
#define EXPECTED_CYCLES 1000000 // for auto

typedef struct {
    bool given;
    double seconds;
} Hold;

typedef struct {
    double speed;
    Hold hold;
    Strings keys;
    TextNames text;
    SpanArguments span;
    LoadOptions loading;
    EngineArguments engine;
} PlayArguments;

static bool option_speed(const char *text, void *field, Error *error)
{
    *(double *)field = SESSION_MOST_SPEED;
    return strcmp(text, "max") == 0 ||
           parse_real_within(span_of(text), 0.1, SESSION_MOST_SPEED, field, error);
}

static bool option_hold(const char *text, void *field, Error *error)
{
    Hold *hold = field;
    hold->given = true;
    return parse_real_within(span_of(text), 0, 10, &hold->seconds, error);
}

#define FIELD(name) offsetof(PlayArguments, name)

static const Option play_options[] = {
    KEY_OPTION(FIELD(keys)),
    {"speed", 0, "N", "cycles a second, or max (default 1000)", option_speed, FIELD(speed)},
    {"hold", 0, "SECONDS", "how long a keystroke holds its key down; 0 is one cycle (default 0.1)",
     option_hold, FIELD(hold)},
    {"text", 0, "BUS", "show this output as text (default char, if there is one)", option_text,
     FIELD(text.bus)},
    {"when", 0, "PORT", "the output that prints a byte of that text (default print)", option_text,
     FIELD(text.strobe)},
    {"steps", 'n', "N", "end after so many generations; with no terminal, run them at full speed",
     option_duration, FIELD(span.steps)},
    PULSE_OPTION(FIELD(span.pulses)),
    {0},
};

static bool load(const PlayArguments *arguments, const char *path, Loaded *loaded, uint64_t *last,
                 Error *error)
{
    RunSpan span;
    if (!input_check_alone(path, error) || !input_load(path, &arguments->loading, loaded, error) ||
        !keys_bind_options(loaded->circuit, &arguments->keys, error) ||
        !stepping_resolve_span(&arguments->span, path, loaded, &span, error))
        return false;
    if (!arguments->span.steps.given && !terminal_is_present())
        return fail_input(error, "play needs a terminal as its standard input and output; without "
                                 "one, --steps N prints what the circuit shows after N");
    stepping_warn_of_untimely_pulses(&arguments->span.pulses, loaded->circuit);
    *last = arguments->span.steps.given ? span.last : LIMIT_GENERATION;
    return true;
}

static bool play(const PlayArguments *arguments, Loaded *loaded, uint64_t last, Pool *pool,
                 Error *error)
{
    Circuit *circuit = loaded->circuit;
    loaded->circuit = NULL;
    SimOptions options = stepping_sim_options(&arguments->engine, pool);
    options.pulses = &arguments->span.pulses;
    options.run.expected_generations =
        MIN(last - circuit->generation, EXPECTED_CYCLES * timing_period(&circuit->timing));
    const SessionOptions session = {
        arguments->speed > 0 ? arguments->speed : DEFAULT_SPEED,
        arguments->hold.given ? arguments->hold.seconds : DEFAULT_HOLD_SECONDS, last};
    Machine machine;
    const bool played = machine_create(&machine, circuit, options, arguments->text, error) &&
                        (terminal_is_present() ? session_play(&machine, session, error)
                                               : machine_advance(&machine, last, error));
    if (played) {
        char *screen = screen_describe(&machine, SCREEN_PLAIN, SIZE_MAX);
        fputs(screen, stdout);
        free(screen);
    }
    machine_free(&machine);
    return played;
}

static ExitCode execute(void *context, const CommandLine *line)
{
    const PlayArguments *arguments = context;
    Pool *pool = pool_create(arguments->engine.threads);
    Loaded loaded = {0};
    uint64_t last;
    Error error;
    const bool done = load(arguments, line->operands.items[0], &loaded, &last, &error) &&
                      play(arguments, &loaded, last, pool, &error);
    loaded_free(&loaded);
    pool_destroy(pool);
    return done ? EXIT_DONE : console_fail(&error);
}

const Command command_play = {
    .name = "play",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run a circuit in the terminal, with its displays and keys",
    .groups = (const OptionGroup[]){{"Playing", play_options, 0},
                                    ENGINE_OPTIONS(PlayArguments),
                                    LOADING_OPTIONS(PlayArguments),
                                    {0}},
    .examples =
        (const Example[]){
            {"wwsim play decimal-counter.wwd --key space=tick --hold 0 --speed 60 -n 300c",
             "For five seconds, count each press of the space bar."},
            {0},
        },
    .arguments_size = sizeof(PlayArguments),
    .run = execute,
};
