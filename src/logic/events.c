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

// For very small logic, whose tables keep no rows.
static void look_up_all(EventSim *sim)
{
    SignalState *signals = sim->signals.items;
    const uint32_t first = sim->first_table, end = sim->end_of_tables;
    uint32_t combination = 0;
    for (uint32_t number = first; --number;)
        combination = 2 * combination + signals[number].value;
    uint32_t outcome = sim->outcomes[combination];
    for (uint32_t number = first; number < end; number++, outcome >>= 1)
        signals[number].value = outcome & 1;
    sim->next_values = outcome;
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
    if (sim->outcomes) {
        look_up_all(sim);
        return;
    }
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

// Returns the bit that leaves it.
INLINE bool turn_ring(const EventSim *sim, ShiftRing *ring)
{
    bool *oldest = &sim->ring_bits.items[ring->first + ring->oldest];
    const bool leaving = *oldest;
    *oldest = events_tap(sim, ring->source);
    ring->oldest = ring->oldest + 1 == ring->length ? 0 : ring->oldest + 1;
    return leaving;
}

static void clock_all(const EventSim *sim)
{
    SignalState *signals = sim->signals.items;
    uint32_t *leaving = sim->changing.items;
    for (size_t i = 0; i < sim->rings.count; i++)
        leaving[i] = turn_ring(sim, &sim->rings.items[i]);
    for (size_t i = 0; i < sim->next_targets.count; i++)
        signals[sim->next_targets.items[i]].value = sim->next_values >> i & 1;
    for (size_t i = 0; i < sim->rings.count; i++)
        signals[sim->rings.items[i].target].value = leaving[i];
}

// The changes are listed first, since one register may be the next value of another.
void events_clock(EventSim *sim)
{
    if (sim->outcomes) {
        clock_all(sim);
        return;
    }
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
        ShiftRing *ring = &sim->rings.items[i];
        changing[count] = ring->target;
        count += turn_ring(sim, ring) != signals[ring->target].value;
    }
    for (size_t i = 0; i < count; i++)
        flip(sim, changing[i]);
}

static bool *ring_bit(const EventSim *sim, RegisterPlace place)
{
    const ShiftRing *ring = &sim->rings.items[place.ring - 1];
    return &sim->ring_bits.items[ring->first +
                                 (ring->oldest + ring->length - 1 - place.place) % ring->length];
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
    for (size_t number = sim->first_next; number + 1 < sim->signals.count; number++)
        sim->stale[number / 64] |= UINT64_C(1) << number % 64;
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

typedef struct {
    uint64_t hash, bits;
} BitHash;

INLINE void hash_bit(BitHash *hash, bool bit)
{
    hash->bits = hash->bits << 1 | bit;
    if (hash->bits >> 63)
        *hash = (BitHash){hash_mix(hash->hash + hash->bits), 1};
}

uint64_t events_fingerprint(const EventSim *sim)
{
    BitHash hash = {sim->memory_hash, 1};
    for (uint32_t number = sim->first_register; number < sim->first_table; number++)
        hash_bit(&hash, sim->signals.items[number].value);
    for (size_t i = 0; i < sim->rings.count; i++) {
        const ShiftRing *ring = &sim->rings.items[i];
        const bool *bits = sim->ring_bits.items + ring->first;
        for (uint32_t k = ring->oldest; k < ring->length; k++)
            hash_bit(&hash, bits[k]);
        for (uint32_t k = 0; k < ring->oldest; k++)
            hash_bit(&hash, bits[k]);
    }
    return hash_mix(hash.hash + hash.bits);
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
    ARRAY_FREE(sim->next_targets);
    ARRAY_FREE(sim->changing);
    ARRAY_FREE(sim->rings);
    ARRAY_FREE(sim->ring_bits);
    ARRAY_FREE(sim->places);
    ARRAY_FREE(sim->taps);
}
