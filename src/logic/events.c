#include "logic/events.h"

#include "base/inline.h"

INLINE void flip(const EventSim *sim, uint32_t number)
{
    SignalState *signals = sim->signals.items;
    uint64_t *stale = sim->stale;
    const uint32_t *reader = sim->readers + signals[number].first_reader,
                   *end = sim->readers + signals[number + 1].first_reader;
    signals[number].value ^= true;
    for (; reader < end; reader++) {
        const uint32_t target = *reader / 8;
        signals[target].row ^= (uint8_t)(1 << *reader % 8);
        stale[target / 64] |= UINT64_C(1) << target % 64;
    }
}

static void assign(const EventSim *sim, uint32_t number, bool value)
{
    if (sim->signals.items[number].value != value)
        flip(sim, number);
}

void events_set(EventSim *sim, size_t input, bool value)
{
    assign(sim, 1 + (uint32_t)input, value);
}

INLINE bool look_up(const SignalState *signal)
{
    return signal->table >> signal->row & 1;
}

// Settles the tables from one signal up to before another, and perhaps a few more.
INLINE void settle(const EventSim *sim, uint32_t first, uint32_t end)
{
    uint64_t *stale = sim->stale;
    for (uint32_t word = first / 64; 64 * word < end; word++) {
        while (stale[word]) {
            const uint32_t number = 64 * word + (uint32_t)__builtin_ctzll(stale[word]);
            stale[word] &= stale[word] - 1;
            if (look_up(&sim->signals.items[number]) != sim->signals.items[number].value)
                flip(sim, number);
        }
    }
}

static uint32_t number_at(const EventSim *sim, const EventTaps *taps)
{
    uint32_t number = 0;
    for (size_t i = 0; i < taps->count; i++)
        number |= (uint32_t)events_tap(sim, taps->items[i]) << i;
    return number;
}

static void read_word(const EventSim *sim, EventRead *read)
{
    const uint32_t word = sim->memories.items[read->memory].items[number_at(sim, &read->address)];
    for (uint32_t changes = word ^ read->word; changes; changes &= changes - 1)
        flip(sim, read->first_bit + (uint32_t)__builtin_ctz(changes));
    read->word = word;
}

void events_evaluate(EventSim *sim)
{
    uint32_t first = sim->first_table;
    for (size_t i = 0; i < sim->reads.count; i++) {
        EventRead *read = &sim->reads.items[i];
        settle(sim, first, read->first_bit);
        read_word(sim, read);
        first = read->first_bit;
    }
    settle(sim, first, sim->first_next);
}

static void store_word(EventSim *sim, size_t memory, uint32_t address, uint32_t word)
{
    uint32_t *stored = &sim->memories.items[memory].items[address];
    const uint64_t place = hash_mix((uint64_t)memory << 32 | address);
    sim->memory_hash += hash_mix(place + word) - hash_mix(place + *stored);
    *stored = word;
}

static void write_word(EventSim *sim, const EventWrite *write)
{
    uint32_t mask = 0;
    for (size_t i = 0; i < write->enables.count; i++)
        mask |= events_tap(sim, write->enables.items[i].tap) ? write->enables.items[i].mask : 0;
    if (!mask)
        return;
    const uint32_t address = number_at(sim, &write->address),
                   old = sim->memories.items[write->memory].items[address];
    store_word(sim, write->memory, address, (old & ~mask) | (number_at(sim, &write->data) & mask));
}

INLINE bool *entered_in(const EventSim *sim, const ShiftRing *ring, uint32_t cycle)
{
    return &sim->ring_bits.items[ring->first + (cycle & ring->mask)];
}

// Returns the bit that leaves it.
INLINE bool turn_ring(const EventSim *sim, const ShiftRing *ring, bool entering)
{
    const bool leaving = *entered_in(sim, ring, sim->cycle - ring->length);
    *entered_in(sim, ring, sim->cycle) = entering;
    return leaving;
}

// The changes are listed first, since one register may be the next value of another.
void events_clock(EventSim *sim)
{
    for (size_t i = 0; i < sim->writes.count; i++)
        write_word(sim, &sim->writes.items[i]);
    const SignalState *signals = sim->signals.items;
    uint32_t *changing = sim->changing.items;
    size_t count = 0;
    for (size_t word = sim->first_next / 64; 64 * word < sim->signals.count; word++) {
        for (uint64_t stale = sim->stale[word]; stale; stale &= stale - 1) {
            const size_t number = 64 * word + (size_t)__builtin_ctzll(stale);
            changing[count] = sim->next_targets.items[number - sim->first_next];
            count += look_up(&signals[number]) != signals[changing[count]].value;
        }
        sim->stale[word] = 0;
    }
    for (size_t i = 0; i < sim->rings.count; i++) {
        const ShiftRing *ring = &sim->rings.items[i];
        changing[count] = ring->target;
        count += turn_ring(sim, ring, events_tap(sim, ring->source)) != signals[ring->target].value;
    }
    for (size_t i = 0; i < count; i++)
        flip(sim, changing[i]);
    sim->cycle++;
}

// After registers have been changed other than by the clock.
static void mark_next_values(const EventSim *sim)
{
    for (size_t number = sim->first_next; number + 1 < sim->signals.count; number++)
        sim->stale[number / 64] |= UINT64_C(1) << number % 64;
}

INLINE bool outcome_tap(uint64_t outcome, EventTap tap)
{
    return (outcome >> literal_node(tap) ^ literal_is_inverted(tap)) & 1;
}

static uint64_t run_outcomes(EventSim *sim, uint64_t cycles, EventTap stop)
{
    uint32_t sources = 0;
    for (uint32_t number = 0; number < sim->first_table; number++)
        sources |= (uint32_t)sim->signals.items[number].value << number;
    uint64_t done = 0;
    for (; done < cycles; done++, sim->cycle++) {
        const uint64_t outcome = sim->outcomes[sources / 2];
        if (outcome_tap(outcome, stop))
            break;
        sources = (uint32_t)(outcome >> EVENTS_OUTCOME_SIGNALS);
        for (size_t i = 0; i < sim->rings.count; i++) {
            const ShiftRing *ring = &sim->rings.items[i];
            const bool entering = outcome_tap(outcome, ring->source);
            sources |= (uint32_t)turn_ring(sim, ring, entering) << ring->target;
        }
    }
    for (uint32_t number = sim->first_register; number < sim->first_table; number++)
        assign(sim, number, sources >> number & 1);
    mark_next_values(sim);
    return done;
}

uint64_t events_run(EventSim *sim, uint64_t cycles, EventTap stop)
{
    for (uint32_t number = 1; number < sim->first_register; number++)
        assign(sim, number, false);
    if (sim->outcomes)
        return run_outcomes(sim, cycles, stop);
    for (uint64_t done = 0; done < cycles; done++) {
        events_evaluate(sim);
        if (events_tap(sim, stop))
            return done;
        events_clock(sim);
    }
    return cycles;
}

static bool *ring_bit(const EventSim *sim, RegisterPlace place)
{
    return entered_in(sim, &sim->rings.items[place.ring - 1], sim->cycle - 1 - place.place);
}

bool events_register(const EventSim *sim, size_t number)
{
    const RegisterPlace place = sim->places.items[number];
    return place.ring ? *ring_bit(sim, place) : sim->signals.items[place.place].value;
}

bool events_load(EventSim *sim, const bool *registers)
{
    for (size_t i = 0; i < sim->places.count; i++) {
        if (sim->places.items[i].ring)
            *ring_bit(sim, sim->places.items[i]) = registers[i];
        else
            assign(sim, sim->places.items[i].place, registers[i]);
    }
    mark_next_values(sim);
    for (size_t i = 0; i < sim->places.count; i++)
        if (events_register(sim, i) != registers[i])
            return false;
    return true;
}

void events_load_memory(EventSim *sim, size_t memory, const uint32_t *words)
{
    for (uint32_t address = 0; address < sim->memories.items[memory].count; address++)
        store_word(sim, memory, address, words[address]);
}

const uint32_t *events_memory(const EventSim *sim, size_t memory)
{
    return sim->memories.items[memory].items;
}

void events_copy_state(const EventSim *sim, const LogicRun *run)
{
    const Logic *logic = run->logic;
    for (size_t i = 0; i < logic->registers.count; i++)
        run->values[literal_node(logic->registers.items[i].value)] = events_register(sim, i);
    for (size_t i = 0; i < logic->memories.count; i++) {
        uint64_t *stored = run->stored[i];
        for (size_t address = 0; address < sim->memories.items[i].count; address++)
            for (uint32_t bit = 0; bit < logic->memories.items[i].width; bit++)
                *stored++ = events_memory(sim, i)[address] >> bit & 1;
    }
}

// Gives each of 64 a bit of its own, though not in their order.
static uint64_t pack_bits(const bool *bits)
{
    uint64_t eights[8], word = 0;
    memcpy(eights, bits, sizeof eights);
    for (size_t i = 0; i < COUNT_OF(eights); i++)
        word |= eights[i] << i;
    return word;
}

uint64_t events_fingerprint(const EventSim *sim)
{
    bool *bits = sim->lined_up;
    size_t count = 0;
    for (uint32_t number = sim->first_register; number < sim->first_table; number++)
        bits[count++] = sim->signals.items[number].value;
    for (size_t i = 0; i < sim->rings.count; i++) {
        const ShiftRing *ring = &sim->rings.items[i];
        const uint32_t oldest = sim->cycle - ring->length,
                       before_seam = MIN(ring->length, (~oldest & ring->mask) + 1);
        memcpy(bits + count, entered_in(sim, ring, oldest), before_seam);
        memcpy(bits + count + before_seam, entered_in(sim, ring, 0), ring->length - before_seam);
        count += ring->length;
    }
    uint64_t hash = sim->memory_hash;
    for (size_t i = 0; i < count; i += 64)
        hash = hash_mix(hash + pack_bits(bits + i));
    return hash;
}

static void free_memories(EventSim *sim)
{
    for (size_t i = 0; i < sim->memories.count; i++)
        ARRAY_FREE(sim->memories.items[i]);
    ARRAY_FREE(sim->memories);
    for (size_t i = 0; i < sim->reads.count; i++)
        ARRAY_FREE(sim->reads.items[i].address);
    ARRAY_FREE(sim->reads);
    for (size_t i = 0; i < sim->writes.count; i++) {
        ARRAY_FREE(sim->writes.items[i].address);
        ARRAY_FREE(sim->writes.items[i].data);
        ARRAY_FREE(sim->writes.items[i].enables);
    }
    ARRAY_FREE(sim->writes);
}

void events_free(EventSim *sim)
{
    free_memories(sim);
    ARRAY_FREE(sim->signals);
    free(sim->readers);
    free(sim->outcomes);
    free(sim->stale);
    free(sim->lined_up);
    ARRAY_FREE(sim->next_targets);
    ARRAY_FREE(sim->changing);
    ARRAY_FREE(sim->rings);
    ARRAY_FREE(sim->ring_bits);
    ARRAY_FREE(sim->places);
    ARRAY_FREE(sim->taps);
}
