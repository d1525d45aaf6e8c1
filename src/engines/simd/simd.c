// The dense CPU engine: three bit planes, stepped by the widest vectors that this CPU has.
#include "engines/engine.h"

#include "engines/simd/sweep.h"
#include "os/clock.h"

#include <string.h>
#include <sys/mman.h>

typedef struct {
    Engine base;
    SimdGrid grid;
    PlaneLayout layout;
    uint64_t *memory; // the three planes
    size_t memory_bytes;
    uint64_t *tile_sets; // `wired` and both `live`
} Simd;

typedef struct {
    const char *name;
    const SimdKernel *kernel;
    bool supported;
} KernelChoice;

static bool choose_kernel(Simd *simd, Error *error)
{
    const KernelChoice choices[] = {
#if defined(__x86_64__)
        {"avx512", &simd_kernel_avx512, __builtin_cpu_supports("avx512f")},
        {"avx2", &simd_kernel_avx2, __builtin_cpu_supports("avx2")},
#endif
        {"portable", &simd_kernel_portable, true},
    };
    const char *forced = simd->base.options.simd_kernel;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (!choices[i].supported || (forced && strcmp(forced, choices[i].name) != 0))
            continue;
        const int32_t threads = pool_threads(simd->grid.pool);
        simd->grid.kernel = choices[i].kernel;
        snprintf(simd->base.device, sizeof simd->base.device, "CPU (%s, %d thread%s)",
                 choices[i].name, threads, text_plural((uint64_t)threads));
        return true;
    }
    return fail_system(error, "this CPU has no kernel '%s'; there are avx512, avx2 and portable",
                       forced ? forced : "");
}

static bool allocate_planes(Simd *simd, Error *error)
{
    enum {
        PAGE_WORDS = 512,
        STAGGER_WORDS = 176,
        HUGE_PAGE = 2 << 20,
        BRICK_PLANE_WORDS = 8
    };
    SimdGrid *grid = &simd->grid;
    // Equal places in two planes must not share their low address bits, or loads wait for stores.
    const size_t stride = howmany(grid->shape.words, PAGE_WORDS) * PAGE_WORDS + STAGGER_WORDS;
    simd->memory_bytes = PLANES * stride * sizeof(uint64_t);
    if (!engine_require_memory(simd->memory_bytes, error))
        return false;
    void *memory =
        mmap(NULL, simd->memory_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return fail_system(error, "out of memory: the grid needs %zu MiB",
                           simd->memory_bytes >> 20);
    // A grid that is mostly empty is better off with small pages, most of which it never touches.
    if (simd->memory_bytes > HUGE_PAGE &&
        simd->base.circuit->bricks.count * BRICK_PLANE_WORDS * 4 > stride)
        madvise(memory, simd->memory_bytes, MADV_HUGEPAGE);
    grid->wire = simd->memory = memory;
    grid->heads[0] = grid->wire + stride;
    grid->heads[1] = grid->wire + 2 * stride;

    const size_t set_size = grid->shape.bands + 2;
    grid->wired = simd->tile_sets = memory_zeroed(PLANES * set_size, sizeof(uint64_t));
    grid->live[0] = grid->wired + set_size + 1;
    grid->live[1] = grid->wired + 2 * set_size + 1;
    return true;
}

static int compare_probes(const void *a, const void *b)
{
    const size_t first = ((const SimdProbe *)a)->band, second = ((const SimdProbe *)b)->band;
    return (first > second) - (first < second);
}

static void create_probes(Simd *simd)
{
    SimdGrid *grid = &simd->grid;
    grid->probe_count = simd->base.options.probe_count;
    grid->probes = memory_zeroed(grid->probe_count, sizeof *grid->probes);
    grid->first_probe = memory_zeroed(grid->shape.bands + 1, sizeof *grid->first_probe);
    for (size_t i = 0; i < grid->probe_count; i++) {
        const Vec3 at = simd->base.options.probes[i];
        grid->probes[i] =
            (SimdProbe){simd_place(&grid->shape, at).band, plane_address(&simd->layout, at), i};
        grid->first_probe[grid->probes[i].band + 1]++;
    }
    qsort(grid->probes, grid->probe_count, sizeof *grid->probes, compare_probes);
    for (size_t band = 0; band < grid->shape.bands; band++)
        grid->first_probe[band + 1] += grid->first_probe[band];
}

// Fills a zeroed plane, and adds to `tiles` each tile that a brick with such cells overlaps.
static void pack(Simd *simd, PlaneKind kind, uint64_t *plane, uint64_t *tiles)
{
    const Circuit *circuit = simd->base.circuit;
    plane_pack(&simd->layout, circuit, kind, plane);
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        uint64_t any = 0;
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
            any |= brick_plane(brick, layer, kind);
        if (!any)
            continue;
        Vec3 corner;
        for (int axis = 0; axis < AXES; axis++)
            corner.on[axis] = MIN(brick->origin.on[axis] + BRICK_SIDE, circuit->size.on[axis]) - 1;
        const SimdPlace low = simd_place(&simd->grid.shape, brick->origin),
                        high = simd_place(&simd->grid.shape, corner);
        for (size_t band = low.band; band <= high.band; band++)
            tiles[band] |= (UINT64_C(2) << high.tile) - (UINT64_C(1) << low.tile);
    }
}

static bool create(Engine *engine, Error *error)
{
    Simd *simd = (Simd *)engine;
    simd->grid = (SimdGrid){.shape = simd_shape(engine->circuit->size),
                            .neighborhood = engine->circuit->neighborhood,
                            .pool = engine->options.pool};
    if (!choose_kernel(simd, error) || !allocate_planes(simd, error))
        return false;
    simd->layout = simd_layout(&simd->grid.shape, simd->grid.kernel->lanes, engine->circuit->size);
    pack(simd, PLANE_WIRE, simd->grid.wire, simd->grid.wired);
    create_probes(simd);
    return true;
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

static void write_electrons(Engine *engine)
{
    Simd *simd = (Simd *)engine;
    SimdGrid *grid = &simd->grid;
    visit_live_rows(grid, clear_row);
    for (size_t i = 0; i < COUNT_OF(grid->live); i++) {
        memset(grid->live[i], 0, grid->shape.bands * sizeof(uint64_t));
        pack(simd, i == grid->now ? PLANE_HEADS : PLANE_TAILS, grid->heads[i], grid->live[i]);
    }
    grid->first = 0;
    grid->end = grid->shape.bands;
}

static void read_electrons(Engine *engine)
{
    const Simd *simd = (Simd *)engine;
    const SimdGrid *grid = &simd->grid;
    planes_unpack(&simd->layout, grid->heads[grid->now], grid->heads[1 - grid->now],
                  engine->circuit, grid->pool);
}

static void advance(Engine *engine, Batch *batch)
{
    SimdGrid *grid = &((Simd *)engine)->grid;
    do {
        uint8_t *fired = grid->probe_count ? batch->fired + batch->done * grid->probe_count : NULL;
        batch->done += simd_sweep(grid, batch->generations - batch->done, fired);
    } while (batch->done < batch->generations && clock_seconds() < batch->deadline);
}

static uint64_t fingerprint(Engine *engine)
{
    return visit_live_rows(&((Simd *)engine)->grid, fingerprint_row);
}

static void destroy(Engine *engine)
{
    Simd *simd = (Simd *)engine;
    if (simd->memory)
        munmap(simd->memory, simd->memory_bytes);
    plane_layout_free(&simd->layout);
    free(simd->tile_sets);
    free(simd->grid.probes);
    free(simd->grid.first_probe);
}

const EngineClass engine_simd = {
    .name = "simd",
    .summary = "CPU, bit planes and threads",
    .size = sizeof(Simd),
    .create = create,
    .write = write_electrons,
    .read = read_electrons,
    .advance = advance,
    .fingerprint = fingerprint,
    .destroy = destroy,
};
