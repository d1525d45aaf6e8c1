// The dense CPU engine: three bit planes, stepped by the widest vectors that this CPU has.
#include "engines/engine.h"

#include "engines/simd/beams.h"
#include "engines/vector/instruction_set.h"
#include "os/pages.h"

#include <string.h>

typedef struct {
    Engine base;
    SimdGrid grid;
    PlaneLayout layout;
    Beams beams;
    uint64_t *memory; // the three planes
    size_t memory_bytes;
    uint64_t *tile_sets; // `wired` and both `live`
} Simd;

static bool choose_kernel(Simd *simd, Error *error)
{
    static const SimdKernel *const kernels[] = {KERNEL_BUILDS(simd_kernel)};
    InstructionSet set;
    if (!instruction_set_choose(simd->base.options.instruction_set, &set, error))
        return false;
    const int32_t threads = pool_threads(simd->grid.pool);
    simd->grid.kernel = kernels[set];
    snprintf(simd->base.device, sizeof simd->base.device, "CPU (%s, %d thread%s)",
             instruction_set_names[set], threads, text_plural((uint64_t)threads));
    return true;
}

static bool allocate_planes(Simd *simd, Error *error)
{
    enum {
        PAGE_WORDS = 512,
        STAGGER_WORDS = 176,
        BRICK_PLANE_WORDS = 8
    };
    SimdGrid *grid = &simd->grid;
    // Equal places in two planes must not share their low address bits, or loads wait for stores.
    const size_t stride = howmany(grid->shape.words, PAGE_WORDS) * PAGE_WORDS + STAGGER_WORDS;
    simd->memory_bytes = PLANES * stride * sizeof(uint64_t);
    if (!engine_require_memory(&simd->base, simd->memory_bytes, error))
        return false;
    void *memory = pages_create(simd->memory_bytes);
    if (!memory)
        return fail_system(error, "out of memory: the grid needs %zu MiB",
                           simd->memory_bytes >> 20);
    // A grid that is mostly empty is better off with small pages, most of which it never touches.
    if (simd->base.circuit->bricks.count * BRICK_PLANE_WORDS * 4 > stride)
        pages_advise_dense(memory, simd->memory_bytes);
    grid->wire = simd->memory = memory;
    grid->heads[0] = grid->wire + stride;
    grid->heads[1] = grid->wire + 2 * stride;

    const size_t set_size = grid->shape.bands + 2;
    grid->wired = simd->tile_sets = memory_try(PLANES * set_size, sizeof(uint64_t), error);
    grid->first_probe = memory_try(grid->shape.bands + 1, sizeof *grid->first_probe, error);
    grid->probes = memory_try(simd->base.options.probe_count, sizeof *grid->probes, error);
    if (!grid->wired || !grid->first_probe || !grid->probes)
        return false;
    grid->live[0] = grid->wired + set_size + 1;
    grid->live[1] = grid->wired + 2 * set_size + 1;
    return true;
}

static int compare_probes(const void *a, const void *b)
{
    return compare_numbers(((const SimdProbe *)a)->place.band, ((const SimdProbe *)b)->place.band);
}

static bool watch(Engine *engine, Error *error)
{
    Simd *simd = (Simd *)engine;
    SimdGrid *grid = &simd->grid;
    grid->probe_count = engine->watched.count;
    memset(grid->first_probe, 0, (grid->shape.bands + 1) * sizeof *grid->first_probe);
    for (size_t i = 0; i < grid->probe_count; i++) {
        const uint32_t number = engine->watched.items[i];
        const Vec3 at = engine->options.probes[number];
        grid->probes[i] =
            (SimdProbe){simd_place(&grid->shape, at), plane_address(&simd->layout, at), number};
        grid->first_probe[grid->probes[i].place.band + 1]++;
    }
    qsort(grid->probes, grid->probe_count, sizeof *grid->probes, compare_probes);
    for (size_t band = 0; band < grid->shape.bands; band++)
        grid->first_probe[band + 1] += grid->first_probe[band];
    return true;
}

// The tiles in and around the bricks that hold an electron, or all that hold a brick if there is no
// head. Without the memory to count them, all.
static size_t count_awake_tiles(const Workload *workload, const SimdShape *shape)
{
    uint64_t *live = memory_try(shape->bands + 2, sizeof *live, &(Error){0});
    if (!live)
        return shape->bands * shape->tiles_a_band;
    for (size_t i = 0; i < workload->circuit->bricks.count; i++) {
        const Brick *brick = &workload->circuit->bricks.items[i];
        if (!workload->census.heads || brick_has_electrons(brick))
            simd_mark_brick(shape, brick->origin, live + 1);
    }
    size_t tiles = 0;
    for (size_t band = 1; band <= shape->bands; band++) {
        const uint64_t near = live[band - 1] | live[band] | live[band + 1];
        tiles += MIN(popcount(near | near << 1 | near >> 1), shape->tiles_a_band);
    }
    free(live);
    return tiles;
}

static Forecast forecast(const Workload *workload)
{
    // Seconds on one core, rounded from the workloads of docs/performance.md.
    const double brick_setup = 50e-9, word_setup = 5e-9, word_step = 0.5e-9, fixed_step = 20e-9;
    const double tiles_woken_by_a_head = 6, least_thread_words = 1 << 12;

    const SimdShape shape = simd_shape(workload->circuit->size);
    const double tiles = MIN((double)count_awake_tiles(workload, &shape),
                             workload_heads(workload) * tiles_woken_by_a_head);
    const double words = MAX(tiles, 1) * (double)simd_tile_words(&shape);
    const double sharers = MAX(MIN(workload->threads, words / least_thread_words), 1);
    return (Forecast){(double)workload->circuit->bricks.count * brick_setup +
                          (double)shape.words * word_setup,
                      fixed_step + words * word_step / sharers};
}

static bool create(Engine *engine, Error *error)
{
    Simd *simd = (Simd *)engine;
    simd->grid = (SimdGrid){.shape = simd_shape(engine->circuit->size),
                            .neighborhood = engine->circuit->neighborhood,
                            .pool = engine->options.pool,
                            .forced_window = engine->options.tile_window};
    if (!choose_kernel(simd, error) || !allocate_planes(simd, error))
        return false;
    if (!simd_layout(&simd->grid.shape, simd->grid.kernel->lanes, engine->circuit->size,
                     &simd->layout, error))
        return false;
    return beams_create(&simd->beams, engine->circuit, &simd->grid, &simd->layout, error);
}

typedef uint64_t RowVisitor(const SimdGrid *grid, size_t first, size_t end);

// Sums what `visit` returns for each row of words in each tile that may hold an electron.
static uint64_t visit_live_rows(const SimdGrid *grid, RowVisitor *visit)
{
    const SimdShape *shape = &grid->shape;
    uint64_t sum = 0;
    for (size_t band = grid->first; band < grid->end; band++) {
        for (uint64_t tiles = grid->live[0][band] | grid->live[1][band]; tiles;
             tiles &= tiles - 1) {
            const SimdTile tile = simd_tile(shape, band, (size_t)__builtin_ctzll(tiles));
            for (size_t c = tile.c; c < tile.c_end; c++)
                sum += visit(grid, simd_word(shape, tile.b, c), simd_word(shape, tile.b_end, c));
        }
    }
    return sum;
}

static uint64_t clear_row(const SimdGrid *grid, size_t first, size_t end)
{
    for (size_t i = 0; i < COUNT_OF(grid->heads); i++)
        memset(grid->heads[i] + first, 0, (end - first) * sizeof(uint64_t));
    return 0;
}

static uint64_t fingerprint_row(const SimdGrid *grid, size_t first, size_t end)
{
    return planes_fingerprint(grid->heads[grid->now], grid->heads[1 - grid->now], first, end);
}

static bool write_electrons(Engine *engine, Error *error)
{
    Simd *simd = (Simd *)engine;
    SimdGrid *grid = &simd->grid;
    visit_live_rows(grid, clear_row);
    for (size_t i = 0; i < COUNT_OF(grid->live); i++)
        memset(grid->live[i], 0, grid->shape.bands * sizeof(uint64_t));
    beams_pack(&simd->beams);
    grid->first = 0;
    grid->end = grid->shape.bands;
    return true;
}

static bool read_electrons(Engine *engine, Error *error)
{
    beams_unpack(&((Simd *)engine)->beams);
    return true;
}

static Cell peek(Engine *engine, uint32_t probe)
{
    const Simd *simd = (Simd *)engine;
    const SimdGrid *grid = &simd->grid;
    const uint64_t address = plane_address(&simd->layout, engine->options.probes[probe]);
    return cell_from_bits(plane_bit(grid->heads[grid->now], address),
                          plane_bit(grid->heads[1 - grid->now], address));
}

static bool pulse(Engine *engine, uint32_t probe, Error *error)
{
    Simd *simd = (Simd *)engine;
    SimdGrid *grid = &simd->grid;
    const Vec3 at = engine->options.probes[probe];
    const SimdPlace place = simd_place(&grid->shape, at);
    plane_set_bit(grid->heads[grid->now], plane_address(&simd->layout, at));
    grid->live[grid->now][place.band] |= UINT64_C(1) << place.tile;
    grid->first = MIN(grid->first, place.band);
    grid->end = MAX(grid->end, place.band + 1);
    return true;
}

static bool advance(Engine *engine, Batch *batch, Error *error)
{
    SimdGrid *grid = &((Simd *)engine)->grid;
    do {
        const size_t generations = simd_sweep(grid, batch->generations - batch->done);
        for (SimdProbe *probe = grid->probes; probe < grid->probes + grid->probe_count; probe++)
            for (; probe->fired; probe->fired &= probe->fired - 1)
                batch_fire(batch, batch->done + 1 + (uint64_t)__builtin_ctz(probe->fired),
                           probe->number);
        batch->done += generations;
    } while (batch_continues(batch));
    return true;
}

static uint64_t fingerprint(Engine *engine)
{
    return visit_live_rows(&((Simd *)engine)->grid, fingerprint_row);
}

static void destroy(Engine *engine)
{
    Simd *simd = (Simd *)engine;
    pages_free(simd->memory, simd->memory_bytes);
    plane_layout_free(&simd->layout);
    beams_free(&simd->beams);
    free(simd->tile_sets);
    free(simd->grid.probes);
    free(simd->grid.first_probe);
}

const EngineClass engine_simd = {
    .name = "simd",
    .summary = "CPU, bit planes and threads",
    .size = sizeof(Simd),
    .forecast = forecast,
    .create = create,
    .write = write_electrons,
    .read = read_electrons,
    .peek = peek,
    .pulse = pulse,
    .watch = watch,
    .advance = advance,
    .fingerprint = fingerprint,
    .destroy = destroy,
};
