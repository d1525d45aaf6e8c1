#include "verify/proof/directions.h"

#include "verify/proof/survey.h"

enum {
    MOST_EXHAUSTED_PORTS = 6,
    GAPS_AN_AXIS = 3,
    MOST_PHASES = 64,
    MOST_RUNNING_CELLS = 20000, // of a circuit that runs by itself and names no port
};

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
    survey_list_ports(guess->circuit, &protocol);
    uint32_t cost = 0;
    bool sound = !protocol_outputs(&protocol) || survey_measure(survey, &protocol, &cost);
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

static bool wait_until_settled(Circuit *circuit, uint64_t *cycle, double deadline, Error *error)
{
    Survey survey = {0};
    *cycle = 0;
    bool sound = true;
    if (census_wire(circuit_census(circuit)) <= MOST_RUNNING_CELLS) {
        sound = survey_open(&survey, circuit, 0, deadline, error);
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

bool directions_guess(Circuit *circuit, const Indices *ports, bool may_wait, double deadline,
                      Error *error)
{
    Guess guess = {circuit, ports, memory_zeroed(ports->count + 1, sizeof(bool)),
                   memory_zeroed(ports->count + 1, sizeof(bool)), INT64_MAX};
    const Census census = circuit_census(circuit);
    uint64_t phases = 1;
    bool sound = !may_wait || !(census.heads + census.tails) ||
                 wait_until_settled(circuit, &phases, deadline, error);
    for (uint64_t phase = 0; phase < MIN(phases, MOST_PHASES) && sound; phase++) {
        Survey survey;
        sound = survey_open(&survey, circuit, may_wait ? 0 : circuit->timing.of[TIMING_CYCLE],
                            deadline, error);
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
