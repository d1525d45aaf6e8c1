#include "engines/hashlife/clock.h"

#include "base/numbers.h"

enum {
    MOST_SAMPLES = 8,
    MOST_SAMPLED_LAYERS = 16, // in all the samples, since each is stepped many times
    LEAST_FACTOR = 5,         // three phases cost no more than a shorter step does
};

typedef struct {
    const RootGrid *roots;
    const Store *store;
    const NodeId *grid;
    Block *block;
} Survey;

static NodeId column_at(const Survey *survey, int32_t x, int32_t y)
{
    const RootGrid *roots = survey->roots;
    const int32_t side = TILE_SIDE << roots->level;
    if (x < 0 || y < 0 || x >= roots->width * side || y >= roots->height * side)
        return EMPTY_NODE;
    return roots_column(roots, survey->store, survey->grid, vec3(x, y, 0));
}

// Of the four blocks that hold a column, one has any small loop that passes through it.
static uint32_t find_period_around(const Survey *survey, Vec3 corner)
{
    uint32_t period = 0;
    for (int32_t place = 0; place < 4 && !period; place++) {
        NodeKey columns;
        for (int32_t i = 0; i < 4; i++)
            columns.quarters[i] = column_at(survey, corner.x + (i % 2 - place % 2) * TILE_SIDE,
                                            corner.y + (i / 2 - place / 2) * TILE_SIDE);
        period = block_period(survey->block, survey->store, columns);
    }
    return period;
}

// The longest step that is a multiple of the clock's greatest odd factor that fits in one.
static uint32_t suited_steps(uint64_t clock)
{
    for (uint32_t factor = BLOCK_STEPS - 1; factor >= LEAST_FACTOR; factor -= 2)
        if (clock % factor == 0)
            return BLOCK_STEPS / factor * factor;
    return BLOCK_STEPS;
}

static bool has_electrons(const Survey *survey, const Slab *slab)
{
    const Node *nodes = survey->store->nodes.items;
    NodeId layer = column_at(survey, slab->corner.x, slab->corner.y);
    while (layer != EMPTY_NODE && !tile_has_electrons(store_tile_of(survey->store, layer)))
        layer = nodes[layer].key.above;
    return layer != EMPTY_NODE;
}

uint32_t choose_block_steps(const RootGrid *roots, const Store *store, const NodeId *grid,
                            Block *block)
{
    const Survey survey = {roots, store, grid, block};
    const size_t most = MIN(MOST_SAMPLED_LAYERS / roots->deepest_column, MOST_SAMPLES);
    size_t live = 0;
    for (size_t i = 0; i < roots->slabs.count && most; i++)
        live += has_electrons(&survey, &roots->slabs.items[i]);
    const size_t samples = MIN(most, live);
    uint64_t clock = 0;
    size_t periodic = 0;
    for (size_t i = 0, passed = 0, taken = 0; taken < samples; i++) {
        const Slab *slab = &roots->slabs.items[i];
        if (!has_electrons(&survey, slab) || passed++ < taken * live / samples)
            continue;
        const uint32_t period = find_period_around(&survey, slab->corner);
        clock = common_divisor(clock, period);
        periodic += period > 0;
        taken++;
    }
    return 2 * periodic > samples ? suited_steps(clock) : BLOCK_STEPS;
}
