#include "verify/proof/survey.h"

#include "base/numbers.h"
#include "base/random.h"
#include "os/clock.h"
#include "sim/miter.h"
#include "synth/bench.h"

enum {
    MOST_HORIZON = 1 << 16, // generations
    MOST_EXHAUSTED_INPUTS = 5,
    MOST_LONE_INPUTS = 32,
    MIXED_PATTERNS = 24,
    MOST_EXHAUSTED_PORTS = 6,
    GAPS_AN_AXIS = 3,
    MOST_PHASES = 64,
    MOST_SECONDS = 20,
    MOST_RUNNING_CELLS = 20000, // of a circuit that runs by itself and names no port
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

typedef struct {
    Pool *pool;
    Miter miter;
    uint64_t horizon; // by which any answer has come
    uint64_t cycle;   // of all that was seen to go on for ever
    double deadline;
    Error *error;
} Survey;

static bool survey_open(Survey *survey, const Circuit *circuit, uint64_t cycle, Error *error)
{
    const uint64_t latency = circuit->timing.of[TIMING_LATENCY];
    const uint64_t longest_path =
        MAX(latency, MIN(census_wire(circuit_census(circuit)), MOST_HORIZON));
    *survey = (Survey){pool_create(1), .horizon = 2 * longest_path + 8, MAX(cycle, 1),
                       clock_seconds() + MOST_SECONDS, error};
    Circuit *copy = circuit_copy(circuit, error);
    return copy && miter_create(&survey->miter, copy, cycle, bench_options(survey->pool), error);
}

static void survey_close(Survey *survey)
{
    miter_free(&survey->miter);
    pool_destroy(survey->pool);
}

// With few inputs a pattern's number is its inputs. With more, pattern 0 is no input and pattern 1
// all of them; then each comes alone, and then some together.
static size_t count_patterns(size_t inputs)
{
    return inputs <= MOST_EXHAUSTED_INPUTS ? (size_t)1 << inputs
                                           : 2 + MIN(inputs, MOST_LONE_INPUTS) + MIXED_PATTERNS;
}

static bool is_pulsed(size_t inputs, size_t pattern, size_t input)
{
    if (inputs <= MOST_EXHAUSTED_INPUTS)
        return pattern >> input & 1;
    if (pattern < 2 + MIN(inputs, MOST_LONE_INPUTS))
        return pattern == 1 || input + 2 == pattern;
    return random_next(&(Random){pattern << 32 | input}) & 1;
}

static bool run_pattern(const Survey *survey, const Protocol *protocol, size_t pattern)
{
    const Miter *miter = &survey->miter;
    const uint64_t end = miter->start->generation + survey->horizon;
    if (clock_seconds() > survey->deadline)
        return fail_input(
            survey->error,
            "it is too large to try out; give its ports' directions, --latency and --cycle");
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

// Sets the windows, which stay empty for an output that never answers.
static bool measure(const Survey *survey, Protocol *protocol, uint32_t *cost)
{
    protocol->windows.count = 0;
    while (protocol->windows.count < protocol_outputs(protocol))
        ARRAY_PUSH(protocol->windows, (Range){UINT64_MAX, 0});
    uint64_t answers[2 + MOST_LONE_INPUTS + MIXED_PATTERNS] = {0};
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

static void list_directed_ports(const Circuit *circuit, Protocol *protocol)
{
    protocol->ports.count = 0;
    for (PortDirection direction = PORT_IN; direction <= PORT_OUT; direction++) {
        protocol->inputs = protocol->ports.count;
        for (uint32_t port = 0; port < circuit->ports.count; port++)
            if (circuit->ports.items[port].direction == direction)
                ARRAY_PUSH(protocol->ports, port);
    }
}

bool survey_protocol(Circuit *circuit, Protocol *protocol, Error *error)
{
    const Timing *timing = &circuit->timing;
    const uint64_t latency = timing->of[TIMING_LATENCY], cycle = timing->of[TIMING_CYCLE];
    *protocol =
        (Protocol){.period = cycle || timing->of[TIMING_SPACING] ? timing_period(timing) : 0};
    list_directed_ports(circuit, protocol);
    if (!protocol_outputs(protocol))
        return fail_input(error, "the circuit has no output; name one with --port NAME=X,Y,Z:out");
    while (protocol->windows.count < protocol_outputs(protocol))
        ARRAY_PUSH(protocol->windows, (Range){latency, latency});
    if (latency && protocol->period && circuit->generation % MAX(cycle, 1) == 0)
        return true;

    Survey survey;
    uint32_t cost;
    const bool surveyed =
        survey_open(&survey, circuit, cycle, error) &&
        (protocol->period || measure_period(&survey, protocol)) &&
        (latency || (measure(&survey, protocol, &cost) && settle_windows(&survey, protocol)));
    if (surveyed)
        circuit_restore_electrons(circuit, survey.miter.start);
    survey_close(&survey);
    return surveyed;
}

// The best directions so far.
typedef struct {
    Circuit *circuit;
    const Indices *ports;
    bool *is_output, *best; // by place in `ports`
    int64_t least_score;
    Circuit *best_start;
} Guess;

// Of equally good choices, the best has the fewest outputs, and has them furthest to the right.
static bool try_directions(const Survey *survey, Guess *guess)
{
    int64_t rightness = 0;
    for (size_t i = 0; i < guess->ports->count; i++) {
        Port *port = &guess->circuit->ports.items[guess->ports->items[i]];
        port->direction = guess->is_output[i] ? PORT_OUT : PORT_IN;
        rightness += guess->is_output[i] ? 4 * (int64_t)port->at.x - port->at.y : 0;
    }
    Protocol protocol = {0};
    list_directed_ports(guess->circuit, &protocol);
    uint32_t cost = 0;
    bool sound = !protocol_outputs(&protocol) || measure(survey, &protocol, &cost);
    const int64_t score =
        ((int64_t)cost << 44) + ((int64_t)protocol_outputs(&protocol) << 32) - rightness;
    if (sound && protocol_outputs(&protocol) && score < guess->least_score) {
        guess->least_score = score;
        memcpy(guess->best, guess->is_output, guess->ports->count);
        circuit_destroy(guess->best_start);
        guess->best_start = circuit_copy(survey->miter.start, survey->error);
        sound = guess->best_start != NULL;
    }
    protocol_free(&protocol);
    return sound;
}

static int32_t coordinate(const Guess *guess, size_t place, int32_t axis)
{
    return guess->circuit->ports.items[guess->ports->items[place]].at.on[axis];
}

// The widest empty stretch between the ports along an axis that is narrower than `*width`. Returns
// where it ends.
static int32_t find_next_gap(const Guess *guess, int32_t axis, int32_t *width)
{
    int32_t widest = 0, end = 0;
    for (size_t i = 0; i < guess->ports->count; i++) {
        int32_t gap = INT32_MAX;
        for (size_t k = 0; k < guess->ports->count; k++)
            if (coordinate(guess, k, axis) < coordinate(guess, i, axis))
                gap = MIN(gap, coordinate(guess, i, axis) - coordinate(guess, k, axis));
        if (gap < *width && gap > widest) {
            widest = gap;
            end = coordinate(guess, i, axis);
        }
    }
    *width = widest;
    return end;
}

// With few ports every choice is tried. With more, the outputs are taken to lie on one side.
static bool try_all_directions(const Survey *survey, Guess *guess)
{
    const size_t count = guess->ports->count;
    bool sound = true;
    for (size_t choice = 0; count <= MOST_EXHAUSTED_PORTS && choice < (size_t)1 << count && sound;
         choice++) {
        for (size_t i = 0; i < count; i++)
            guess->is_output[i] = choice >> i & 1;
        sound = try_directions(survey, guess);
    }
    for (int32_t axis = 0; axis < AXES && count > MOST_EXHAUSTED_PORTS; axis++) {
        for (int32_t turn = 0, width = INT32_MAX, border = 0; turn < 2 * GAPS_AN_AXIS && sound;
             turn++) {
            border = turn % 2 ? border : find_next_gap(guess, axis, &width);
            for (size_t i = 0; i < count; i++)
                guess->is_output[i] = (coordinate(guess, i, axis) >= border) == (turn % 2);
            sound = try_directions(survey, guess);
        }
    }
    return sound;
}

static bool wait_until_settled(Circuit *circuit, uint64_t *cycle, Error *error)
{
    Survey survey = {0};
    *cycle = 0;
    bool sound = true;
    if (census_wire(circuit_census(circuit)) <= MOST_RUNNING_CELLS) {
        sound = survey_open(&survey, circuit, 0, error);
        Sim *sim = survey.miter.resting;
        sound = sound && sim_advance(sim, circuit->generation + survey.horizon, error) &&
                sim_find_period(sim, sim_generation(sim) + 4 * survey.horizon, cycle, error) &&
                sim_cells(sim, error);
        if (sound)
            circuit_restore_electrons(circuit, sim_layout(sim));
    }
    survey_close(&survey);
    return sound &&
           (*cycle || fail_input(error, "it is a machine that runs by itself, whose ports cannot "
                                        "be guessed; name them with --input and --output-port"));
}

bool survey_directions(Circuit *circuit, const Indices *ports, bool may_wait, Error *error)
{
    Guess guess = {circuit, ports, memory_zeroed(ports->count + 1, sizeof(bool)),
                   memory_zeroed(ports->count + 1, sizeof(bool)), INT64_MAX};
    const Census census = circuit_census(circuit);
    const double deadline = clock_seconds() + MOST_SECONDS;
    uint64_t phases = 1;
    bool sound =
        !may_wait || !(census.heads + census.tails) || wait_until_settled(circuit, &phases, error);
    for (uint64_t phase = 0; phase < MIN(phases, MOST_PHASES) && sound; phase++) {
        Survey survey;
        sound =
            survey_open(&survey, circuit, may_wait ? 0 : circuit->timing.of[TIMING_CYCLE], error);
        survey.deadline = deadline;
        sound = sound && try_all_directions(&survey, &guess) &&
                sim_restore(survey.miter.resting, circuit, error) &&
                sim_advance(survey.miter.resting, circuit->generation + 1, error) &&
                sim_cells(survey.miter.resting, error);
        if (sound && phase + 1 < phases)
            circuit_restore_electrons(circuit, sim_layout(survey.miter.resting));
        survey_close(&survey);
    }
    for (size_t i = 0; i < ports->count; i++)
        circuit->ports.items[ports->items[i]].direction = guess.best[i] ? PORT_OUT : PORT_IN;
    if (sound && guess.best_start)
        circuit_restore_electrons(circuit, guess.best_start);
    circuit_destroy(guess.best_start);
    free(guess.is_output);
    free(guess.best);
    return sound;
}
