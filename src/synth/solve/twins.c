#include "synth/solve/twins.h"

#include "base/random.h"
#include "logic/memories.h"
#include "logic/simulate.h"

enum {
    SIGNATURE_CYCLES = 64
};

static uint64_t hash_write(const LogicRun *run, const MemoryWrite *write, uint64_t hash)
{
    uint64_t is_on = 0;
    for (size_t i = 0; i < write->enables.count; i++) {
        const uint64_t enable = logic_run_value(run, write->enables.items[i]);
        hash = hash_mix(hash_mix(hash + enable) +
                        (enable & logic_run_value(run, write->data.items[i])));
        is_on |= enable;
    }
    for (size_t i = 0; i < write->address.count; i++)
        hash = hash_mix(hash + (is_on & logic_run_value(run, write->address.items[i])));
    return hash;
}

// By memory: a hash of all that a random run writes to it.
static uint64_t *find_signatures(const Logic *logic)
{
    uint64_t *signatures = memory_zeroed(logic->memories.count, sizeof *signatures);
    LogicRun run = logic_run_create(logic);
    Random random = {0};
    for (size_t cycle = 0; cycle < SIGNATURE_CYCLES; cycle++) {
        for (size_t i = 0; i < logic->inputs.count; i++)
            logic_run_set(&run, i, random_next(&random));
        logic_run_evaluate(&run);
        for (size_t i = 0; i < logic->memories.count; i++)
            for (size_t k = 0; k < logic->memories.items[i].writes.count; k++)
                signatures[i] =
                    hash_write(&run, &logic->memories.items[i].writes.items[k], signatures[i]);
        logic_run_clock(&run);
    }
    logic_run_free(&run);
    return signatures;
}

static bool start_alike(const LogicMemory *a, const LogicMemory *b)
{
    return a->width == b->width && a->depth == b->depth && a->address_bits == b->address_bits &&
           a->first == b->first && a->writes.count == b->writes.count &&
           memcmp(a->initial, b->initial, memory_bits(a)) == 0;
}

// Of the memories that nothing tells apart, the first half are taken to be one side's, in the same
// order as the other side's.
uint32_t *twins_find(const Logic *logic)
{
    const LogicMemory *memories = logic->memories.items;
    uint64_t *signatures = find_signatures(logic);
    uint32_t *twins = memory_zeroed(logic->memories.count, sizeof *twins);
    Indices alike = {0};
    for (uint32_t i = 0; i < logic->memories.count; i++) {
        size_t place = alike.count = 0;
        for (uint32_t k = 0; k < logic->memories.count; k++) {
            if (signatures[k] != signatures[i] || !start_alike(&memories[k], &memories[i]))
                continue;
            place += k < i;
            ARRAY_PUSH(alike, k);
        }
        const size_t distance = howmany(alike.count, 2);
        twins[i] = place >= distance                ? alike.items[place - distance]
                   : place + distance < alike.count ? alike.items[place + distance]
                                                    : i;
    }
    ARRAY_FREE(alike);
    free(signatures);
    return twins;
}
