#include "extract/frames.h"

#include "base/random.h"
#include "logic/reduce.h"
#include "os/clock.h"

enum {
    QUIET_FRAMES = 32,        // with no new event, after which the concrete run ends
    MOST_SEED_WORK = 1000000, // events
    SPARE_EVENTS = 64,
    SPARE_JUNCTIONS = 1000,
    MOST_NODES = 20 * 1000 * 1000,
};

typedef enum {
    OUTCOME_FOUND,
    OUTCOME_TWO_WAY,   // some chains must be pinned
    OUTCOME_OVERGROWN, // the live events are far more than the concrete run had
    OUTCOME_FAILED,
} Outcome;

typedef enum {
    GROW_MODESTLY,
    GROW_FREELY,
    GUARD, // against any event that the concrete run did not have
} Strategy;

typedef struct {
    const FrameOptions *options;
    Frames *frames;
    int64_t suppresses_until;
    bool guards;
    size_t most_events;
    uint32_t *latest_events; // by node, plus one: where the search for its next event starts
    Map verdicts;            // a literal -> whether it is always false, plus one
    bool has_changed;        // an event has been found, or is no longer constant
    Error *error;
} Extractor;

// The link in a node's list that leads to its event at that phase, or else to the next later one.
// Time only goes forwards, so this takes about one step, even for a clock that ticks all frame
// long.
static uint32_t *find_link(const Extractor *extractor, uint32_t node, uint64_t phase)
{
    LiveEvent *events = extractor->frames->events.items;
    uint32_t *latest = &extractor->latest_events[node];
    uint32_t *link = *latest && events[*latest - 1].phase < phase
                         ? &events[*latest - 1].next
                         : &extractor->frames->first_events[node];
    for (; *link && events[*link - 1].phase < phase; link = &events[*link - 1].next)
        *latest = *link;
    return link;
}

static LiveEvent *add_event(Extractor *extractor, uint32_t node, uint64_t phase)
{
    Frames *frames = extractor->frames;
    ARRAY_PUSH(frames->events, (LiveEvent){node, (uint32_t)phase, .is_guarded = extractor->guards});
    uint32_t *link = find_link(extractor, node, phase);
    ARRAY_LAST(frames->events)->next = *link;
    *link = (uint32_t)frames->events.count;
    extractor->has_changed = true;
    return ARRAY_LAST(frames->events);
}

// A clock asks the same of each of its ticks.
static bool is_never_true(Extractor *extractor, Literal literal)
{
    if (!map_get(&extractor->verdicts, literal))
        map_put(&extractor->verdicts, literal,
                1 + (uint64_t)reduces_to_false(extractor->frames->logic.nodes.items, literal));
    return map_get(&extractor->verdicts, literal) - 1;
}

static Literal filter_event(void *context, Event event, int64_t time)
{
    Extractor *extractor = context;
    Frames *frames = extractor->frames;
    const uint64_t phase = (uint64_t)time % frames->period;
    const bool is_junction = event.node < frames->symbolic.network.junctions;
    const bool in_first_frame = (uint64_t)time - is_junction < frames->period;
    const uint32_t found = *find_link(extractor, event.node, phase);
    LiveEvent *live = found && frames->events.items[found - 1].phase == phase
                          ? &frames->events.items[found - 1]
                          : NULL;
    // An event that cannot happen would bring a flood of others after it.
    if (!live && is_never_true(extractor, event.literal))
        return LITERAL_FALSE;
    if (!live && time >= extractor->suppresses_until)
        live = add_event(extractor, event.node, phase);
    if (live && !live->is_guarded) {
        if (in_first_frame)
            live->value = event.literal;
        return event.literal;
    }
    if (in_first_frame)
        ARRAY_PUSH(*(live ? &frames->guards : &frames->violations), event.literal);
    return LITERAL_FALSE;
}

// The events of the circuit's own electrons come first, and only those can be constant.
static void check_constants(Extractor *extractor)
{
    const Frames *frames = extractor->frames;
    for (size_t i = 0; i < frames->events.count && frames->events.items[i].first_slot == i + 1;
         i++) {
        LiveEvent *event = &frames->events.items[i];
        if (!event->is_constant)
            continue;
        const JunctionState *junction = &frames->symbolic.junctions[event->node];
        event->is_constant = (event->phase ? junction->tail : junction->head) == LITERAL_TRUE;
        extractor->has_changed |= !event->is_constant;
    }
}

// The density of pulses varies. With even odds, an adder's carry would hardly ever travel far, and
// a circuit would never be left alone for long.
static Literal random_pulse(size_t frame, size_t input, Random *random)
{
    static const uint64_t eighths[] = {4, 4, 1, 7};
    return random_next(random) % 8 <
           eighths[frame < 16 ? 0 : hash_mix(frame / 8 << 16 | input) % 4];
}

// With `random` the inputs are constants. Otherwise they are the logic's in the first frame, and
// new variables after that.
static void pulse_inputs(Extractor *extractor, Random *random)
{
    Frames *frames = extractor->frames;
    Symbolic *symbolic = &frames->symbolic;
    const size_t inputs = extractor->options->inputs;
    const size_t first = (size_t)symbolic->now / frames->period * inputs;
    Literal blocked = LITERAL_FALSE;
    for (size_t i = 0; i < inputs; i++) {
        while (!random && frames->logic.inputs.count <= first + i)
            logic_add_input(&frames->logic, "");
        const Literal pulse = random ? random_pulse(first / inputs, i, random)
                                     : frames->logic.inputs.items[first + i];
        blocked = logic_or(&frames->logic, blocked, symbolic_pulse(symbolic, i, pulse));
    }
    if (symbolic->now)
        return;
    frames->blocked = blocked;
    frames->first_heads.count = 0;
    for (size_t i = 0; i < extractor->options->cells.count; i++)
        ARRAY_PUSH(frames->first_heads, symbolic_head(symbolic, i));
}

// The concrete run seldom lights every pixel.
static size_t pixel_events(const Frames *frames)
{
    return panel_firings(&frames->symbolic.circuit->debug.panel, frames->period);
}

static bool is_within_limits(const Extractor *extractor)
{
    const Frames *frames = extractor->frames;
    const size_t share = extractor->options->most_nodes_a_junction;
    const size_t budget =
        share * (frames->symbolic.network.junctions + SPARE_JUNCTIONS) + pixel_events(frames);
    const size_t most = share ? MIN(budget, MOST_NODES) : MOST_NODES;
    if (frames->logic.nodes.count + frames->events.count > most)
        return fail_system(extractor->error, "its logic is over the limit of %zu nodes", most);
    if (clock_seconds() > extractor->options->deadline)
        return fail_system(extractor->error, "the time ran out while its logic was being read");
    return true;
}

static bool run_until(Extractor *extractor, int64_t end, Random *random)
{
    Symbolic *symbolic = &extractor->frames->symbolic;
    const int64_t period = (int64_t)extractor->frames->period;
    while (symbolic->now < end && extractor->frames->events.count <= extractor->most_events) {
        if (symbolic->now % period == 0)
            pulse_inputs(extractor, random);
        macros_answer(extractor->frames, random);
        symbolic_step(symbolic);
        if (symbolic->now % period == 0 && symbolic->now >= extractor->suppresses_until)
            check_constants(extractor);
        if (symbolic->now % 4 == 0 && !is_within_limits(extractor))
            return false;
    }
    return true;
}

static void add_slot(Frames *frames, uint32_t number, int64_t time, bool initial)
{
    LiveEvent *event = &frames->events.items[number];
    ARRAY_PUSH(frames->slots,
               (Slot){number, (int32_t)time, logic_add_register(&frames->logic, initial)});
    if (!event->first_slot)
        event->first_slot = (uint32_t)frames->slots.count;
}

// An event in a long chain is under way for several frames. Its slots go from the newest back.
static void add_slots(Frames *frames, uint32_t number)
{
    const LiveEvent *event = &frames->events.items[number];
    const Network *network = &frames->symbolic.network;
    const int64_t period = (int64_t)frames->period;
    if (event->node < network->junctions) {
        if (event->phase == 0 || event->phase == period - 1)
            add_slot(frames, number, event->phase ? -1 : 0, event->is_constant);
        return;
    }
    const int64_t length = network->chains.items[(event->node - network->junctions) / 2].length;
    for (int64_t time = event->phase - period; time >= -length - 1; time -= period)
        add_slot(frames, number, time, false);
}

static void add_own_electrons(Extractor *extractor)
{
    Frames *frames = extractor->frames;
    const Symbolic *symbolic = &frames->symbolic;
    for (size_t i = 0; i < symbolic->heads.count + symbolic->tails.count; i++) {
        const bool is_head = i < symbolic->heads.count;
        const uint32_t node =
            is_head ? symbolic->heads.items[i] : symbolic->tails.items[i - symbolic->heads.count];
        add_event(extractor, node, is_head ? 0 : frames->period - 1)->is_constant = true;
        add_slots(frames, (uint32_t)i);
    }
}

// It is over when nothing new has happened for longer than an electron can hide in a chain.
static bool run_concretely(Extractor *extractor, uint64_t most_work)
{
    Symbolic *symbolic = &extractor->frames->symbolic;
    const int64_t period = (int64_t)extractor->frames->period;
    int64_t patience = QUIET_FRAMES * period;
    for (size_t i = 0; i < symbolic->network.chains.count; i++)
        patience = MAX(patience, symbolic->network.chains.items[i].length + period);
    Random random = {0};
    for (int64_t last_change = 0;
         symbolic->now - last_change < patience && symbolic->work < most_work;) {
        extractor->has_changed = false;
        if (!run_until(extractor, symbolic->now + period, &random))
            return false;
        last_change = extractor->has_changed ? symbolic->now : last_change;
    }
    return true;
}

static Literal slot_value(const Frames *frames, const Slot *slot)
{
    return frames->events.items[slot->event].is_constant ? LITERAL_TRUE : slot->value;
}

static bool run_inductive_step(Extractor *extractor)
{
    Frames *frames = extractor->frames;
    for (uint32_t i = 0; i < frames->events.count; i++) {
        frames->events.items[i].value = LITERAL_FALSE;
        if (!frames->events.items[i].first_slot && !frames->events.items[i].is_guarded)
            add_slots(frames, i);
    }
    frames->guards.count = frames->violations.count = 0;
    symbolic_clear(&frames->symbolic);
    for (size_t i = 0; i < frames->slots.count; i++) {
        const Slot *slot = &frames->slots.items[i];
        symbolic_put(&frames->symbolic,
                     (Event){frames->events.items[slot->event].node, slot_value(frames, slot)},
                     slot->time);
    }
    extractor->has_changed = false;
    extractor->suppresses_until = FRAME_LEAD_IN;
    // More than one short frame finds more events in a round.
    return run_until(extractor, FRAME_LEAD_IN + MAX((int64_t)frames->period, FRAME_LEAD_IN), NULL);
}

static void connect_registers(Frames *frames)
{
    for (size_t i = 0; i < frames->slots.count; i++) {
        Slot *slot = &frames->slots.items[i];
        const LiveEvent *event = &frames->events.items[slot->event];
        const Literal next = event->first_slot == i + 1 ? event->value : slot[-1].value;
        logic_set_next(&frames->logic, slot->value, event->is_constant ? LITERAL_TRUE : next);
        slot->value = slot_value(frames, slot);
    }
}

static Outcome find_live_events(Extractor *extractor, Strategy strategy)
{
    Frames *frames = extractor->frames;
    Symbolic *symbolic = &frames->symbolic;
    symbolic_load(symbolic);
    add_own_electrons(extractor);
    if (!run_concretely(extractor, strategy == GUARD ? 8 * MOST_SEED_WORK : MOST_SEED_WORK))
        return OUTCOME_FAILED;
    // Where each gate works once in a frame, there are about as many events as nodes.
    const size_t nodes = symbolic->network.junctions + symbolic->network.chains.count;
    if (strategy == GROW_MODESTLY)
        extractor->most_events =
            MAX(frames->events.count + nodes, 2 * nodes) + pixel_events(frames) + SPARE_EVENTS;

    // The base of the induction is the lead-in, from the circuit as it is.
    symbolic_load(symbolic);
    if (!symbolic->two_way.count && !run_until(extractor, FRAME_LEAD_IN, NULL))
        return OUTCOME_FAILED;
    extractor->guards = strategy == GUARD;
    for (extractor->has_changed = true; frames->events.count <= extractor->most_events;) {
        if (symbolic->two_way.count)
            return OUTCOME_TWO_WAY;
        if (!extractor->has_changed) {
            connect_registers(frames);
            macros_connect(frames);
            return OUTCOME_FOUND;
        }
        if (!run_inductive_step(extractor))
            return OUTCOME_FAILED;
    }
    return OUTCOME_OVERGROWN;
}

static Outcome attempt(const Circuit *circuit, const FrameOptions *options, Strategy strategy,
                       const Macros *macros, Cells *pinned, Frames **found, Error *error)
{
    Frames *frames = NEW(Frames);
    frames->period = options->period;
    frames->logic = logic_create();
    frames->logic.reduces = true;
    frames->macros = *macros;
    macros_add_memories(frames);
    for (size_t i = 0; i < options->inputs; i++)
        logic_add_input(&frames->logic, "");

    Extractor extractor = {options, frames, .most_events = SIZE_MAX, .error = error};
    Outcome outcome = OUTCOME_FAILED;
    const Network *network = &frames->symbolic.network;
    if (symbolic_create(&frames->symbolic, macros->outside ? macros->outside : circuit, pinned,
                        &frames->logic, error)) {
        const size_t nodes = network->junctions + 2 * network->chains.count;
        frames->first_events = memory_try(nodes, sizeof(uint32_t), error);
        extractor.latest_events = memory_try(nodes, sizeof(uint32_t), error);
    }
    if (frames->first_events && extractor.latest_events) {
        frames->symbolic.filter = filter_event;
        frames->symbolic.filter_context = &extractor;
        outcome = find_live_events(&extractor, strategy);
        frames->symbolic.filter = NULL;
    }
    free(extractor.latest_events);
    map_free(&extractor.verdicts);
    if (outcome == OUTCOME_TWO_WAY && !symbolic_list_two_way(&frames->symbolic, pinned, error))
        outcome = OUTCOME_FAILED;
    if (outcome == OUTCOME_FOUND) {
        *found = frames;
        return outcome;
    }
    frames->macros = (Macros){0}; // the next attempt needs them
    frames_destroy(frames);
    return outcome;
}

// A pulse may come two generations after its cell last fired, when the next cell is still a tail.
// A chain would take it for a new electron, so the cells around an input are junctions too.
static bool list_pinned(const Circuit *circuit, const FrameOptions *options, Cells *pinned,
                        Error *error)
{
    bool listed = ARRAY_TRY_COPY(*pinned, options->cells, error);
    for (size_t i = 0; i < options->inputs && listed; i++)
        listed = circuit_list_wire(circuit, box_grow(box_of_cell(options->cells.items[i]), 1),
                                   pinned, error);
    return listed;
}

Frames *frames_extract(const Circuit *circuit, const FrameOptions *options, Error *error)
{
    if (options->period < FRAME_LEAST_PERIOD || options->period > FRAME_MOST_PERIOD) {
        error_set(error, ERROR_SYSTEM, "its inputs must come from %d to %d generations apart",
                  FRAME_LEAST_PERIOD, FRAME_MOST_PERIOD);
        return NULL;
    }
    const Strategy strategies[] = {options->needs_no_guards ? GROW_FREELY : GROW_MODESTLY, GUARD};
    Frames *frames = NULL;
    Cells pinned = {0};
    Macros macros = {0};
    const bool is_ready = list_pinned(circuit, options, &pinned, error) &&
                          macros_find(&macros, circuit, options->period, &pinned, error);
    Outcome outcome = is_ready ? OUTCOME_OVERGROWN : OUTCOME_FAILED;
    const size_t always_pinned = pinned.count;
    for (size_t i = 0; i < COUNT_OF(strategies) && outcome == OUTCOME_OVERGROWN; i++) {
        // What one strategy has wrongly found would mislead the next.
        pinned.count = always_pinned;
        do
            outcome = attempt(circuit, options, strategies[i], &macros, &pinned, &frames, error);
        while (outcome == OUTCOME_TWO_WAY);
    }
    ARRAY_FREE(pinned);
    if (!frames)
        macros_free(&macros);
    return frames;
}

void frames_destroy(Frames *frames)
{
    if (!frames)
        return;
    logic_free(&frames->logic);
    symbolic_free(&frames->symbolic);
    macros_free(&frames->macros);
    ARRAY_FREE(frames->events);
    free(frames->first_events);
    ARRAY_FREE(frames->slots);
    ARRAY_FREE(frames->first_heads);
    ARRAY_FREE(frames->guards);
    ARRAY_FREE(frames->violations);
    free(frames);
}
