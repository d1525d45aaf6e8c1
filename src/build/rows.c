#include "build/rows.h"

#include "base/random.h"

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

bool rows_create(Rows *rows, size_t most, bool shuffled, Error *error)
{
    const bool exhaustive = !shuffled && rows->inputs < 32 && (size_t)1 << rows->inputs <= most;
    rows->count = exhaustive ? (size_t)1 << rows->inputs : most;
    rows->bits = memory_try(rows->count, rows->inputs + rows->outputs + 1, error);
    Random random = {0};
    for (size_t row = 0; rows->bits && row < rows->count; row++)
        for (size_t i = 0; i < rows->inputs; i++)
            rows_at(rows, row)[i] = exhaustive ? row >> i & 1 : random_bit(row, i, &random);
    return rows->bits != NULL;
}

void rows_free(Rows *rows)
{
    free(rows->bits);
    rows->bits = NULL;
}
