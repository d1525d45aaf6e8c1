#include "synth/vectors.h"

#include "base/random.h"
#include "logic/simulate.h"

// Even odds would hardly ever carry far, or hold a reset off for long. So each input has odds of
// its own, which change every so many rows.
static bool random_bit(size_t row, size_t input, Random *random)
{
    enum {
        ROWS_ALIKE = 32
    };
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
    if (!vectors_create(vectors, most, shuffled, error))
        return false;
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
