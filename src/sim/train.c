#include "sim/train.h"

uint64_t train_next(const Train *train, uint64_t since)
{
    const size_t count = train->firings.count;
    uint64_t skipped = 0;
    size_t low = 0;
    if (train->repeated && since > train->firings.items[count - 1]) {
        skipped = roundup(since - train->firings.items[count - 1], train->period);
        low = count - train->repeated;
    }
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (train->firings.items[middle] + skipped < since)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count ? train->firings.items[low] + skipped : UINT64_MAX;
}

uint64_t train_settled(const Train *train)
{
    if (!train->firings.count)
        return 0;
    return train->firings.items[train->firings.count - MAX(train->repeated, 1)];
}

bool train_equal(const Train *a, const Train *b)
{
    if (a->firings.count != b->firings.count || a->repeated != b->repeated ||
        a->period != b->period)
        return false;
    return !a->firings.count ||
           memcmp(a->firings.items, b->firings.items, a->firings.count * sizeof(uint64_t)) == 0;
}
