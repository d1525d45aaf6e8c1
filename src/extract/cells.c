#include "extract/cells.h"

#define NOWHERE UINT32_MAX

enum {
    GUESSING_GENERATIONS = 4000,
    GUESSING_WORK = 100 * 1000,
    LONGEST_GAP = 512,
};

// Where an event's electron is, so many generations after it. A junction has only one end of it at
// a time, since the other is another event's.
typedef struct {
    Location head, tail;
} ElectronPlace;

static ElectronPlace place_of(const Network *network, uint32_t node, int64_t age)
{
    if (node < network->junctions) {
        const Location cell = network_junction(network, node);
        return (ElectronPlace){age == 0 ? cell : NOWHERE, age == 1 ? cell : NOWHERE};
    }
    const int64_t length = network->chains.items[(node - network->junctions) / 2].length;
    return (ElectronPlace){
        age >= 1 && age <= length
            ? network->cells[network_cell_along(network, node, (uint32_t)age - 1)]
            : NOWHERE,
        age >= 2 && age <= length + 1
            ? network->cells[network_cell_along(network, node, (uint32_t)age - 2)]
            : NOWHERE};
}

bool frames_read_state(const Frames *frames, const Circuit *circuit, bool *registers)
{
    Census unexplained = circuit_census(circuit);
    for (size_t i = 0; i < frames->slots.count; i++) {
        const Slot *slot = &frames->slots.items[i];
        const ElectronPlace place = place_of(&frames->symbolic.network,
                                             frames->events.items[slot->event].node, -slot->time);
        registers[i] = (place.head == NOWHERE || location_cell(circuit, place.head) == CELL_HEAD) &&
                       (place.tail == NOWHERE || location_cell(circuit, place.tail) == CELL_TAIL);
        if (slot->value == LITERAL_TRUE && !registers[i])
            return false;
        unexplained.heads -= registers[i] && place.head != NOWHERE;
        unexplained.tails -= registers[i] && place.tail != NOWHERE;
    }
    return !unexplained.heads && !unexplained.tails;
}

static void draw(const Frames *frames, uint32_t node, int64_t age, Circuit *circuit)
{
    const ElectronPlace place = place_of(&frames->symbolic.network, node, age);
    if (place.head != NOWHERE)
        location_add_electron(circuit, place.head, CELL_HEAD);
    if (place.tail != NOWHERE)
        location_add_electron(circuit, place.tail, CELL_TAIL);
}

void frames_write_cells(const Frames *frames, const LogicRun *run, uint64_t phase, Circuit *circuit)
{
    const Network *network = &frames->symbolic.network;
    circuit_clear_electrons(circuit);
    for (size_t i = 0; i < frames->slots.count; i++) {
        const Slot *slot = &frames->slots.items[i];
        if (logic_run_value(run, slot->value) & 1)
            draw(frames, frames->events.items[slot->event].node, (int64_t)phase - slot->time,
                 circuit);
    }
    for (size_t i = 0; i < frames->first_heads.count; i++)
        if (logic_run_value(run, frames->first_heads.items[i]) & 1)
            draw(frames, network->pinned_junctions[i], (int64_t)phase, circuit);
    for (size_t i = 0; i < frames->events.count; i++) {
        const LiveEvent *event = &frames->events.items[i];
        if ((event->phase || event->node >= network->junctions) &&
            logic_run_value(run, event->value) & 1)
            draw(frames, event->node, (int64_t)phase - event->phase, circuit);
    }
}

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
