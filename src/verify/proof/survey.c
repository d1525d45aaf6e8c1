#include "verify/proof/survey.h"

#include "base/numbers.h"
#include "os/clock.h"
#include "synth/bench.h"

enum {
    MOST_HORIZON = 1 << 16, // generations
    MOST_EXHAUSTED_INPUTS = 5,
    MIXED_PATTERNS = 24,
};

// How unlikely each finding makes a choice of directions.
enum {
    COST_OF_LEAK = 1, // an input fires when it was not pulsed
    COST_OF_FORK =
        2, // there are several outputs; so that a plain junction is an OR, and not a fork
    COST_OF_SPREAD = 2, // an output answers sooner for some inputs than for others
    COST_OF_NO_USE = 5, // an input changes nothing, or an output never answers
    COST_OF_TICKING_INPUT = 20,
};

bool survey_open(Survey *survey, const Circuit *circuit, uint64_t cycle, double deadline,
                 Error *error)
{
    const uint64_t latency = circuit->timing.of[TIMING_LATENCY];
    const uint64_t longest_path =
        MAX(latency, MIN(census_wire(circuit_census(circuit)), MOST_HORIZON));
    *survey =
        (Survey){pool_create(1), .horizon = 2 * longest_path + 8, MAX(cycle, 1), deadline, error};
    Circuit *copy = circuit_copy(circuit, error);
    return copy && miter_create(&survey->miter, copy, cycle, bench_options(survey->pool), error);
}

void survey_close(Survey *survey)
{
    miter_free(&survey->miter);
    pool_destroy(survey->pool);
}

// With few inputs a pattern's number is its inputs. With more, they are the bench's.
static size_t count_patterns(size_t inputs)
{
    return inputs <= MOST_EXHAUSTED_INPUTS ? (size_t)1 << inputs
                                           : 2 + MIN(inputs, BENCH_LONE_INPUTS) + MIXED_PATTERNS;
}

static bool is_pulsed(size_t inputs, size_t pattern, size_t input)
{
    return inputs <= MOST_EXHAUSTED_INPUTS ? pattern >> input & 1
                                           : bench_pattern_has(inputs, pattern, input);
}

static bool run_pattern(const Survey *survey, const Protocol *protocol, size_t pattern)
{
    const Miter *miter = &survey->miter;
    const uint64_t end = miter->start->generation + survey->horizon;
    if (clock_seconds() > survey->deadline)
        return fail_system(survey->error, "the time ran out while it was being tried out; give its "
                                          "ports' directions, --latency and --cycle");
    Indices pulsed = {0};
    for (size_t i = 0; i < protocol->inputs; i++)
        if (is_pulsed(protocol->inputs, pattern, i) &&
            circuit_get(miter->start, miter->start->ports.items[protocol->ports.items[i]].at) !=
                CELL_EMPTY)
            ARRAY_PUSH(pulsed, protocol->ports.items[i]);
    const bool ran = miter_pulse(miter, pulsed.items, pulsed.count, survey->error) &&
                     sim_advance(miter->pulsed, end, survey->error) &&
                     sim_advance(miter->resting, end, survey->error);
    ARRAY_FREE(pulsed);
    return ran;
}

// Widens each output's window to its first answer, and returns a hash of the answers.
static uint64_t note_answers(const Survey *survey, const Protocol *protocol)
{
    const Miter *miter = &survey->miter;
    uint64_t hash = 0;
    for (size_t i = 0; i < protocol_outputs(protocol); i++) {
        const uint32_t port = protocol->ports.items[protocol->inputs + i];
        const uint64_t answer = protocol->inputs ? miter_first_change(miter, port)
                                                 : trace_next(sim_trace(miter->resting, port), 0);
        Range *window = &protocol->windows.items[i];
        if (answer != UINT64_MAX)
            *window = (Range){MIN(window->first, answer - miter->start->generation),
                              MAX(window->last, answer - miter->start->generation)};
        hash = hash_mix(hash + answer);
    }
    return hash;
}

static uint32_t cost_of_input(const Survey *survey, const Protocol *protocol, size_t input,
                              const uint64_t *answers)
{
    bool matters = protocol->inputs > MOST_EXHAUSTED_INPUTS;
    for (size_t pattern = 0; !matters && pattern < count_patterns(protocol->inputs); pattern++)
        matters = answers[pattern] != answers[pattern ^ (size_t)1 << input];
    const bool ticks = trace_total(sim_trace(survey->miter.resting, protocol->ports.items[input]));
    return (uint32_t)(!matters * COST_OF_NO_USE + ticks * COST_OF_TICKING_INPUT);
}

bool survey_measure(const Survey *survey, Protocol *protocol, uint32_t *cost)
{
    protocol->windows.count = 0;
    while (protocol->windows.count < protocol_outputs(protocol))
        ARRAY_PUSH(protocol->windows, (Range){UINT64_MAX, 0});
    uint64_t answers[2 + BENCH_LONE_INPUTS + MIXED_PATTERNS] = {0};
    bool *leaks = memory_zeroed(protocol->inputs + 1, sizeof *leaks), ran = true;
    for (size_t pattern = 0; pattern < count_patterns(protocol->inputs) && ran; pattern++) {
        ran = run_pattern(survey, protocol, pattern);
        answers[pattern] = note_answers(survey, protocol);
        for (size_t i = 0; i < protocol->inputs; i++)
            leaks[i] |= miter_first_change(&survey->miter, protocol->ports.items[i]) != UINT64_MAX;
    }
    *cost = protocol_outputs(protocol) > 1 ? COST_OF_FORK : 0;
    for (size_t i = 0; i < protocol->inputs; i++)
        *cost += leaks[i] * COST_OF_LEAK + cost_of_input(survey, protocol, i, answers);
    for (size_t i = 0; i < protocol->windows.count; i++) {
        const Range window = protocol->windows.items[i];
        if (window.first != window.last)
            *cost += window.first > window.last ? COST_OF_NO_USE : COST_OF_SPREAD;
    }
    free(leaks);
    return ran;
}

static bool note_cycle(Survey *survey, Sim *sim)
{
    uint64_t period;
    if (!sim_find_period(sim, sim_generation(sim) + 4 * survey->horizon, &period, survey->error))
        return false;
    const uint64_t cycle = common_period(survey->cycle, period);
    survey->cycle = cycle && cycle <= MOST_HORIZON ? cycle : survey->cycle;
    return true;
}

// Rows are then so far apart that each has settled before the next, and in step with any loop.
static bool measure_period(Survey *survey, Protocol *protocol)
{
    for (size_t pattern = 0; pattern < count_patterns(protocol->inputs); pattern++)
        if (!run_pattern(survey, protocol, pattern) || !note_cycle(survey, survey->miter.pulsed))
            return false;
    protocol->period = roundup(survey->horizon, MAX(survey->cycle, 1));
    return true;
}

// A window must not take in a second tick of a clock, or the answer to the next row. An output that
// never answers is read with the slowest of the others.
static bool settle_windows(const Survey *survey, Protocol *protocol)
{
    uint64_t slowest = 0;
    const uint64_t widest =
        survey->cycle > 1 ? MIN(survey->cycle, protocol->period) : protocol->period;
    for (Range *window = protocol->windows.items;
         window < protocol->windows.items + protocol->windows.count; window++) {
        if (window->first <= window->last && window->last - window->first >= widest)
            window->last = window->first;
        slowest = MAX(slowest, window->last);
    }
    for (Range *window = protocol->windows.items;
         window < protocol->windows.items + protocol->windows.count; window++)
        if (window->first > window->last)
            *window = (Range){slowest, slowest};
    return slowest || !protocol->inputs ||
           fail_input(
               survey->error,
               "the circuit records no latency, and no output answers its inputs; add --latency N");
}

void survey_list_ports(const Circuit *circuit, Protocol *protocol)
{
    protocol->ports.count = 0;
    for (PortDirection direction = PORT_IN; direction <= PORT_OUT; direction++) {
        protocol->inputs = protocol->ports.count;
        for (uint32_t port = 0; port < circuit->ports.count; port++)
            if (circuit->ports.items[port].direction == direction)
                ARRAY_PUSH(protocol->ports, port);
    }
}

bool survey_protocol(Circuit *circuit, Protocol *protocol, double deadline, Error *error)
{
    const Timing *timing = &circuit->timing;
    const uint64_t latency = timing->of[TIMING_LATENCY], cycle = timing->of[TIMING_CYCLE];
    *protocol =
        (Protocol){.period = cycle || timing->of[TIMING_SPACING] ? timing_period(timing) : 0};
    survey_list_ports(circuit, protocol);
    if (!protocol_outputs(protocol))
        return fail_input(error, "the circuit has no output; name one with --port NAME=X,Y,Z:out");
    while (protocol->windows.count < protocol_outputs(protocol))
        ARRAY_PUSH(protocol->windows, (Range){latency, latency});
    if (latency && protocol->period && circuit->generation % MAX(cycle, 1) == 0)
        return true;

    Survey survey;
    uint32_t cost;
    const bool surveyed = survey_open(&survey, circuit, cycle, deadline, error) &&
                          (protocol->period || measure_period(&survey, protocol)) &&
                          (latency || (survey_measure(&survey, protocol, &cost) &&
                                       settle_windows(&survey, protocol)));
    if (surveyed)
        circuit_restore_electrons(circuit, survey.miter.start);
    survey_close(&survey);
    return surveyed;
}
