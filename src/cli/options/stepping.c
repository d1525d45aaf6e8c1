#include "cli/options/stepping.h"

#include "base/parse.h"
#include "circuit/limits.h"
#include "cli/console.h"

#include <inttypes.h>
#include <string.h>

bool option_engine(const char *text, void *field, Error *error)
{
    const EngineClass **engine = field;
    *engine = engine_find(text);
    if (*engine || strcmp(text, "auto") == 0)
        return true;
    Suggestion suggestion = {.word = text};
    for (size_t i = 0; i < ENGINE_COUNT; i++)
        suggestion_consider(&suggestion, engine_classes[i]->name);
    return fail_input(error, "'%s' is not one of " ENGINE_NAMES "%s", text, suggestion.hint);
}

const Option engine_choice_options[] = {
    {"engine", 0, ENGINE_NAMES, "what steps the circuit (default auto, which picks the fastest)",
     option_engine, offsetof(EngineArguments, engine)},
    {"verbose", 'v', NULL, "say which engine runs, and why", option_flag,
     offsetof(EngineArguments, verbose)},
    {0},
};

const Option engine_tuning_options[] = {
    {"device", 0, "N", "use this GL device, as 'wwsim engines' numbers them", option_count,
     offsetof(EngineArguments, device)},
    {"threads", 0, "N", "CPU threads (default: all that this process may use)", option_threads,
     offsetof(EngineArguments, threads)},
    {"memory", 0, "SIZE",
     "the most that an engine takes, such as 512M or 2G (default: half of what this process may "
     "use)",
     option_bytes, offsetof(EngineArguments, memory)},
    {"no-skip", 0, NULL, "compute every generation, even when the state is known to repeat",
     option_flag, offsetof(EngineArguments, no_skip)},
    {0},
};

const Option span_options[] = {
    {"steps", 'n', "N",
     "generations to advance (default 0); 1e9, 1_000 and 2^20 are accepted, and 200c is 200 cycles",
     option_duration, offsetof(SpanArguments, steps)},
    {"until", 0, "G", "advance to absolute generation G, to resume from a saved state",
     option_duration, offsetof(SpanArguments, until)},
    {"every", 0, "K", "write outputs at the start, at multiples of K and at the end",
     option_duration, offsetof(SpanArguments, every)},
    PULSE_OPTION(offsetof(SpanArguments, pulses)),
    {0},
};

bool stepping_check_span(const SpanArguments *span, Error *error)
{
    if (span->steps.given && span->until.given)
        return fail_input(error, "give --steps or --until, not both");
    if (!span->every.given || span->every.count)
        return true;
    return fail_input(error, "--every: 0 is not a whole number from 1 up");
}

bool stepping_resolve_span(const SpanArguments *arguments, const char *path, const Loaded *loaded,
                           RunSpan *span, Error *error)
{
    const Timing *timing = &loaded->circuit->timing;
    uint64_t steps, until;
    if (!duration_resolve(arguments->steps, "--steps", timing, &steps, error) ||
        !duration_resolve(arguments->until, "--until", timing, &until, error) ||
        !duration_resolve(arguments->every, "--every", timing, &span->every, error))
        return false;
    span->first = loaded->circuit->generation;
    span->last = arguments->until.given ? until : span->first + steps;
    if (arguments->until.given && !loaded->has_generation)
        return fail_input(error, "--until: %s records no generation; use --steps", path);
    if (span->last < span->first)
        return fail_input(error, "--until: %s is already at generation %" PRIu64 ", past %" PRIu64,
                          path, span->first, span->last);
    if (span->last <= LIMIT_GENERATION)
        return true;
    return fail_input(error, "--steps: generation %" PRIu64 " is over the limit of %" PRIu64,
                      span->last, LIMIT_GENERATION);
}

void stepping_warn_of_late_pulses(const Sim *sim, uint64_t last)
{
    if (sim_last_stimulus(sim) > last)
        console_warn(
            "a --pulse comes after the last generation, and is never given; raise --steps");
}

void stepping_warn_of_untimely_pulses(const Strings *texts, const Circuit *circuit)
{
    const uint64_t cycle = circuit->timing.of[TIMING_CYCLE];
    Stimuli pulses = {0};
    const bool parsed = cycle && stimuli_parse_pulses(texts, circuit, &pulses, &(Error){0});
    for (size_t i = 0; parsed && i < pulses.count; i++) {
        const Port *port = &circuit->ports.items[pulses.items[i].port];
        const uint64_t generation = pulses.items[i].generation;
        if (port->direction != PORT_IN || generation % cycle == 0)
            continue;
        console_warn("--pulse: %s at generation %" PRIu64 " is off the circuit's cycle of %" PRIu64
                     ", and may be lost; %s@%" PRIu64 " is on it",
                     port->name, generation, cycle, port->name,
                     roundup(generation, cycle) - circuit->generation);
        break;
    }
    ARRAY_FREE(pulses);
}

static void announce(void *context, const Engine *engine, const char *reason)
{
    console_note("engine %s on %s%s%s: %s", engine->class->name, engine->device,
                 engine->route ? " through " : "", engine->route ? engine->route : "", reason);
}

SimOptions stepping_sim_options(const EngineArguments *arguments, Pool *pool)
{
    const char *kernel = getenv("WWSIM_SIMD");
    const int32_t device = (int32_t)MIN(arguments->device.value, INT32_MAX);
    const EngineChoice choice = {.named = arguments->engine,
                                 .no_skip = arguments->no_skip,
                                 .listener = arguments->verbose ? announce : NULL};
    const EngineOptions options = {.pool = pool,
                                   .device = arguments->device.given ? device : GL_ANY_DEVICE,
                                   .memory = arguments->memory,
                                   .instruction_set = kernel && *kernel ? kernel : NULL};
    return (SimOptions){.run = {choice, options}};
}
