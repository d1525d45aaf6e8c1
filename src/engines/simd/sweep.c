#include "engines/simd/sweep.h"

enum {
    CACHE_BYTES = 768 << 10, // what a front should fit in: a core's level 2
    SHALLOWEST_ROUND = 8,    // a front too large for that still saves trips to main memory
    DEEPEST_ROUND = 16,
    LARGEST_WHOLE_FRONT = 2 * CACHE_BYTES,
    LEAST_SHARE_WORDS = 2048, // a generation; less is not worth another thread's attention
    LEAST_SHARE_BANDS = 4,
};

typedef struct {
    const SimdGrid *grid;
    size_t generations;
    size_t shares;
    size_t window;                      // in tiles
    size_t edge[POOL_MOST_THREADS + 1]; // share i is the bands from edge[i] up to edge[i + 1]
} Round;

static void step_band(const Round *round, size_t band, size_t generation, uint64_t window)
{
    const SimdGrid *grid = round->grid;
    const size_t now = (grid->now + generation) % 2, next = 1 - now;
    const uint64_t *live = grid->live[now] + band;
    const uint64_t near = live[-1] | live[0] | live[1];
    // A tile with tails and no head nearby is stepped too, to clear them.
    const uint64_t tiles =
        (((near | near << 1 | near >> 1) & grid->wired[band]) | grid->live[next][band]) & window;
    if (!tiles)
        return;

    const SimdStep step = {&grid->shape, grid->neighborhood, grid->wire, grid->heads[now],
                           grid->heads[next]};
    grid->live[next][band] =
        (grid->live[next][band] & ~tiles) | grid->kernel->step(&step, band, tiles);
    for (size_t i = grid->first_probe[band]; i < grid->first_probe[band + 1]; i++)
        if (tiles >> grid->probes[i].place.tile & 1 &&
            plane_bit(grid->heads[next], grid->probes[i].address))
            grid->probes[i].fired |= UINT32_C(1) << generation;
}

// The tiles before a window's edge, which moves back by one a generation.
static uint64_t tiles_before(size_t edge, size_t generation)
{
    if (edge <= generation)
        return 0;
    return edge - generation >= 64 ? UINT64_MAX : (UINT64_C(1) << (edge - generation)) - 1;
}

static void sweep_window(const Round *round, size_t share, size_t first_tile)
{
    uint64_t windows[DEEPEST_ROUND];
    for (size_t generation = 0; generation < round->generations; generation++)
        windows[generation] = tiles_before(first_tile + round->window, generation) &
                              ~tiles_before(first_tile, generation);

    const size_t first = round->edge[share], end = round->edge[share + 1];
    const bool narrows = round->shares > 1;
    for (size_t front = first; front < end + round->generations - 1; front++) {
        for (size_t generation = 0; generation < round->generations; generation++) {
            if (front < first + generation + (narrows ? generation : 0))
                break;
            if (front < end + (narrows ? 0 : generation))
                step_band(round, front - generation, generation, windows[generation]);
        }
    }
}

static void sweep_share(void *context, size_t share)
{
    const Round *round = context;
    const size_t end = round->grid->shape.tiles_a_band + round->generations - 1;
    for (size_t first_tile = 0; first_tile < end; first_tile += round->window)
        sweep_window(round, share, first_tile);
}

// The wedge after the last share has its other half before the first.
static void fill_wedge(void *context, size_t share)
{
    const Round *round = context;
    const size_t end = round->edge[share + 1], next = round->edge[(share + 1) % round->shares];
    for (size_t generation = 1; generation < round->generations; generation++) {
        for (size_t band = end - generation; band < end; band++)
            step_band(round, band, generation, UINT64_MAX);
        for (size_t band = next; band < next + generation; band++)
            step_band(round, band, generation, UINT64_MAX);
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

// `band_bytes` is the mean of what is live in a band.
static size_t choose_window(const Round *round, size_t band_bytes)
{
    const SimdShape *shape = &round->grid->shape;
    if (round->grid->forced_window)
        return round->grid->forced_window;
    const size_t bands = round->generations + 2;
    if (bands * band_bytes <= LARGEST_WHOLE_FRONT)
        return shape->tiles_a_band + round->generations;
    const size_t tile_bytes = simd_tile_words(shape) * PLANES * sizeof(uint64_t);
    // A window narrower than its slant would fetch most tiles again in the next pass.
    return MAX(CACHE_BYTES / (bands * tile_bytes), round->generations);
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
    const size_t band_bytes = MAX(words * PLANES * sizeof(uint64_t) / bands, 1);
    const size_t cached_bands = CACHE_BYTES / band_bytes;
    round.generations = MIN(MIN(MAX(cached_bands, SHALLOWEST_ROUND), DEEPEST_ROUND), most);
    if (round.shares > 1)
        round.generations = MIN(round.generations, bands / (2 * round.shares));
    round.window = choose_window(&round, band_bytes);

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
