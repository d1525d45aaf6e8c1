#include "synth/vectors.h"

#include "base/random.h"
#include "logic/simulate.h"

enum {
    ROWS_ALIKE = 32
};

// Even odds would hardly ever carry far, or hold a reset off for long. So each input has odds of
// its own, which change every so many rows.
static bool random_bit(size_t row, size_t input, Random *random)
{
    static const uint64_t sixteenths[] = {8, 8, 8, 8, 1, 15, 0, 16};
    const uint64_t odds = random_next(&(Random){row / ROWS_ALIKE << 32 | input});
    return random_next(random) % 16 < sixteenths[odds % COUNT_OF(sixteenths)];
}

bool vectors_create(Vectors *vectors, size_t most, bool shuffled, Error *error)
{
    const bool exhaustive =
        !shuffled && vectors->inputs < 32 && (size_t)1 << vectors->inputs <= most;
    vectors->count = exhaustive ? (size_t)1 << vectors->inputs : most;
    vectors->bits = memory_try(vectors->count, vectors->inputs + vectors->outputs + 1, error);
    Random random = {0};
    for (size_t row = 0; vectors->bits && row < vectors->count; row++)
        for (size_t i = 0; i < vectors->inputs; i++)
            vectors_at(vectors, row)[i] = exhaustive ? row >> i & 1 : random_bit(row, i, &random);
    return vectors->bits != NULL;
}

// One of the four numbers that belong to a stretch of rows: mostly to the present stretch, and
// otherwise to any before it. They are two pairs, each of which differs in one bit, so that a
// memory which ignores a bit of its address is found out.
static uint64_t recurring_number(size_t row, Random *random)
{
    enum {
        ADDRESS_BITS = 16
    };
    const uint64_t present = row / ROWS_ALIKE, choice = random_next(random);
    const uint64_t stretch = choice % 4 ? present : random_next(random) % (present + 1);
    const uint64_t pair = random_next(&(Random){2 * stretch + (choice >> 2 & 1)});
    return pair ^ (choice >> 3 & 1) << hash_mix(pair) % ADDRESS_BITS;
}

// The end of the inputs that are named as bits of the same bus as the first.
static size_t find_bus_end(const Strings *names, size_t first)
{
    const char *name = names->items[first];
    const size_t length = strcspn(name, "[");
    size_t end = first + 1;
    while (name[length] && end < names->count && strncmp(names->items[end], name, length + 1) == 0)
        end++;
    return end;
}

void vectors_revisit(const Vectors *vectors, const Strings *names)
{
    Random random = {0};
    for (size_t first = 0, end; first < names->count; first = end) {
        end = find_bus_end(names, first);
        for (size_t row = 0; row < vectors->count && end - first > 1; row++) {
            if (random_next(&random) % 4 == 0)
                continue;
            const uint64_t number = recurring_number(row, &random);
            for (size_t i = first; i < end; i++)
                vectors_at(vectors, row)[i] =
                    number >> strtoul(strrchr(names->items[i], '[') + 1, NULL, 10) % 64 & 1;
        }
    }
}

void vectors_answer(const Vectors *vectors, const Logic *logic)
{
    LogicRun run = logic_run_create(logic);
    for (size_t row = 0; row < vectors->count; row++) {
        bool *bits = vectors_at(vectors, row);
        for (size_t i = 0; i < vectors->inputs; i++)
            logic_run_set(&run, i, bits[i]);
        logic_run_evaluate(&run);
        for (size_t i = 0; i < vectors->outputs; i++)
            bits[vectors->inputs + i] = logic_run_value(&run, logic->outputs.items[i]) & 1;
        logic_run_clock(&run);
    }
    logic_run_free(&run);
}

bool vectors_of_logic(const Logic *logic, size_t most, bool shuffled, Vectors *vectors,
                      Error *error)
{
    *vectors = (Vectors){logic->inputs.count, logic->outputs.count};
    if (!vectors_create(vectors, most, shuffled || logic_has_state(logic), error))
        return false;
    if (logic->memories.count && logic_has_state(logic))
        vectors_revisit(vectors, &logic->input_names);
    vectors_answer(vectors, logic);
    return true;
}

Vectors vectors_blank(size_t inputs, size_t outputs, size_t count)
{
    return (Vectors){inputs, outputs, count, memory_zeroed(count + 1, inputs + outputs + 1)};
}

void vectors_free(Vectors *vectors)
{
    free(vectors->bits);
    vectors->bits = NULL;
}
