#include "engines/simd/sweep.h"

enum {
    CACHE_BYTES = 768 << 10, // what a front should fit in: a core's level 2
    SHALLOWEST_ROUND = 8,    // a front too large for that still saves trips to main memory
    DEEPEST_ROUND = 16,
    LEAST_SHARE_WORDS = 2048, // a generation; less is not worth another thread's attention
    LEAST_SHARE_BANDS = 4,
};

typedef struct {
    const SimdGrid *grid;
    size_t generations;
    size_t shares;
    size_t edge[POOL_MOST_THREADS + 1]; // share i is the bands from edge[i] up to edge[i + 1]
} Round;

static void step_band(const Round *round, size_t band, size_t generation)
{
    const SimdGrid *grid = round->grid;
    const size_t now = (grid->now + generation) % 2, next = 1 - now;
    const uint64_t *live = grid->live[now] + band;
    const uint64_t near = live[-1] | live[0] | live[1];
    // A tile with tails and no head nearby is stepped too, to clear them.
    const uint64_t tiles =
        ((near | near << 1 | near >> 1) & grid->wired[band]) | grid->live[next][band];
    if (!tiles)
        return;

    const SimdStep step = {&grid->shape, grid->neighborhood, grid->wire, grid->heads[now],
                           grid->heads[next]};
    grid->live[next][band] = grid->kernel->step(&step, band, tiles);
    for (size_t i = grid->first_probe[band]; i < grid->first_probe[band + 1]; i++)
        if (plane_bit(grid->heads[next], grid->probes[i].address))
            grid->probes[i].fired |= UINT32_C(1) << generation;
}

static void sweep_share(void *context, size_t share)
{
    const Round *round = context;
    const size_t first = round->edge[share], end = round->edge[share + 1];
    const bool narrows = round->shares > 1;
    for (size_t front = first; front < end + round->generations - 1; front++) {
        for (size_t generation = 0; generation < round->generations; generation++) {
            if (front < first + generation + (narrows ? generation : 0))
                break;
            if (front < end + (narrows ? 0 : generation))
                step_band(round, front - generation, generation);
        }
    }
}

// The wedge after the last share has its other half before the first.
static void fill_wedge(void *context, size_t share)
{
    const Round *round = context;
    const size_t end = round->edge[share + 1], next = round->edge[(share + 1) % round->shares];
    for (size_t generation = 1; generation < round->generations; generation++) {
        for (size_t band = end - generation; band < end; band++)
            step_band(round, band, generation);
        for (size_t band = next; band < next + generation; band++)
            step_band(round, band, generation);
    }
}

static size_t live_tiles(const SimdGrid *grid, size_t band)
{
    return popcount(grid->live[0][band] | grid->live[1][band]);
}

// Gives each share about as many live tiles, and room for the wedges at both its edges.
static void place_edges(Round *round, size_t all_tiles)
{
    const SimdGrid *grid = round->grid;
    const size_t least = 2 * round->generations;
    size_t band = grid->first, tiles = 0;
    round->edge[0] = grid->first;
    for (size_t share = 1; share < round->shares; share++) {
        const size_t earliest = round->edge[share - 1] + least,
                     latest = grid->end - (round->shares - share) * least;
        while (band < earliest || (band < latest && tiles < all_tiles * share / round->shares))
            tiles += live_tiles(grid, band++);
        round->edge[share] = band;
    }
    round->edge[round->shares] = grid->end;
}

size_t simd_sweep(SimdGrid *grid, uint64_t most)
{
    while (grid->first < grid->end && !live_tiles(grid, grid->first))
        grid->first++;
    while (grid->first < grid->end && !live_tiles(grid, grid->end - 1))
        grid->end--;
    if (grid->first == grid->end)
        return most;
    size_t tiles = 0;
    for (size_t band = grid->first; band < grid->end; band++)
        tiles += live_tiles(grid, band);
    const size_t bands = grid->end - grid->first, words = tiles * simd_tile_words(&grid->shape);

    Round round;
    round.grid = grid;
    round.shares = MIN(MIN(words / LEAST_SHARE_WORDS, bands / LEAST_SHARE_BANDS),
                       (size_t)pool_threads(grid->pool));
    round.shares = MAX(round.shares, 1);
    const size_t cached_bands = CACHE_BYTES * bands / MAX(words * PLANES * sizeof(uint64_t), 1);
    round.generations = MIN(MIN(MAX(cached_bands, SHALLOWEST_ROUND), DEEPEST_ROUND), most);
    if (round.shares > 1)
        round.generations = MIN(round.generations, bands / (2 * round.shares));

    // A signal crosses a band in no less than two generations, but may be about to leave one.
    const size_t spread = round.generations / 2 + 1;
    grid->first -= MIN(spread, grid->first);
    grid->end = MIN(grid->end + spread, grid->shape.bands);
    place_edges(&round, tiles);
    pool_run(grid->pool, round.shares, sweep_share, &round);
    if (round.shares > 1)
        pool_run(grid->pool, round.shares, fill_wedge, &round);
    grid->now = (grid->now + round.generations) % 2;
    return round.generations;
}
