#include "extract/period.h"

enum {
    GUESSING_GENERATIONS = 4000,
    GUESSING_WORK = 100 * 1000,
    LONGEST_GAP = 512,
};

typedef struct {
    int64_t *latest;                         // by node: the time of its latest event, plus one
    uint64_t counts[LONGEST_GAP + 1], total; // of the gaps between two events of a node
} Gaps;

static Literal note_gap(void *context, Event event, int64_t time)
{
    Gaps *gaps = context;
    const int64_t gap = time + 1 - gaps->latest[event.node];
    if (gaps->latest[event.node] && gap <= LONGEST_GAP) {
        gaps->counts[gap]++;
        gaps->total++;
    }
    gaps->latest[event.node] = time + 1;
    return event.literal;
}

// Some cells of a gate fire at several phases, so a few gaps may be of any length.
static uint64_t find_common_gap(const Gaps *gaps)
{
    for (uint64_t period = LONGEST_GAP; period >= FRAME_LEAST_PERIOD && gaps->total; period--) {
        uint64_t multiples = 0;
        for (uint64_t gap = period; gap <= LONGEST_GAP; gap += period)
            multiples += gaps->counts[gap];
        if (10 * multiples >= 9 * gaps->total)
            return period;
    }
    return 0;
}

// A chain that is used both ways makes this run wrong, which can only spoil the guess.
bool frames_guess_period(const Circuit *circuit, uint64_t *period, Error *error)
{
    Logic constants = logic_create();
    Symbolic *symbolic = NEW(Symbolic);
    Gaps gaps = {0};
    if (symbolic_create(symbolic, circuit, &(Cells){0}, &constants, error))
        gaps.latest = memory_try(symbolic->network.junctions + 2 * symbolic->network.chains.count,
                                 sizeof *gaps.latest, error);
    const bool ran = gaps.latest != NULL;
    if (ran) {
        symbolic->filter = note_gap;
        symbolic->filter_context = &gaps;
        symbolic_load(symbolic);
        while (symbolic->now < GUESSING_GENERATIONS && symbolic->work < GUESSING_WORK)
            symbolic_step(symbolic);
    }
    *period = find_common_gap(&gaps);
    free(gaps.latest);
    symbolic_free(symbolic);
    free(symbolic);
    logic_free(&constants);
    return ran;
}

uint64_t frames_recorded_period(const Circuit *circuit)
{
    const Timing *timing = &circuit->timing;
    if (!timing->of[TIMING_CYCLE] && !timing->of[TIMING_SPACING])
        return 0;
    return timing->of[TIMING_CYCLE] >= FRAME_LEAST_PERIOD ? timing->of[TIMING_CYCLE]
                                                          : timing_period(timing);
}

double frames_expected_seconds(const Circuit *circuit, uint64_t wire)
{
    // A circuit with long frames is mostly plain wire.
    const uint64_t period = frames_recorded_period(circuit);
    const double a_cell = period >= FRAME_LONG_PERIOD ? 300e-9 : 3e-6;
    return 2e-3 + (double)wire * a_cell +
           (double)panel_firings(&circuit->debug.panel, period) * 300e-9;
}
