#include "engines/simd/beams.h"

enum {
    ROWS = BRICK_AREA, // of a beam; row 8 * c + b is that bit of a slice
    BRICKS_A_TASK = 4096,
    BRICKS_AHEAD = 12, // that are on their way into the cache
};

static size_t matrix_size(const Beams *beams)
{
    return ROWS * beams->grid->shape.strips;
}

// A counting sort.
static bool sort_bricks(Beams *beams, Error *error)
{
    const Circuit *circuit = beams->circuit;
    uint32_t *beam_of = memory_try(circuit->bricks.count, sizeof *beam_of, error);
    if (!beam_of)
        return false;
    const uint8_t b = beams->grid->shape.order.axis[1], c = beams->grid->shape.order.axis[2];
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Vec3 *at = &circuit->bricks.items[i].origin;
        beam_of[i] = (uint32_t)((size_t)at->on[c] / BRICK_SIDE * beams->along_b +
                                (size_t)at->on[b] / BRICK_SIDE);
        beams->items[beam_of[i]].count++;
    }
    uint32_t end = 0;
    for (Beam *beam = beams->items; beam < beams->items + beams->count; beam++) {
        end += beam->count;
        beam->first = end;
    }
    for (size_t i = circuit->bricks.count; i > 0; i--)
        beams->bricks[--beams->items[beam_of[i - 1]].first] = (uint32_t)i - 1;
    free(beam_of);
    return true;
}

bool beams_create(Beams *beams, Circuit *circuit, SimdGrid *grid, const PlaneLayout *layout,
                  Error *error)
{
    const Vec3 size = axis_order_apply(grid->shape.order, circuit->size);
    *beams = (Beams){circuit, grid, layout, .along_b = howmany((size_t)size.y, BRICK_SIDE)};
    beams->count = beams->along_b * howmany((size_t)size.z, BRICK_SIDE);
    beams->tasks = MIN(circuit->bricks.count / BRICKS_A_TASK + 1,
                       MIN(beams->count, (size_t)pool_threads(grid->pool)));
    beams->items = memory_try(beams->count, sizeof(Beam), error);
    beams->bricks = memory_try(circuit->bricks.count + BRICKS_AHEAD, sizeof(uint32_t), error);
    beams->matrices = memory_try(beams->tasks * matrix_size(beams), sizeof(WordPair), error);
    if (!beams->items || !beams->bricks || !beams->matrices)
        return false;
    return sort_bricks(beams, error);
}

void beams_free(Beams *beams)
{
    free(beams->items);
    free(beams->bricks);
    free(beams->matrices);
}

// Bricks lie in the order in which the file had them, so the processor cannot foresee the next.
static inline Brick *fetch_brick(const Beams *beams, const Beam *beam, uint32_t i)
{
    Brick *bricks = beams->circuit->bricks.items;
    brick_prefetch(&bricks[beams->bricks[beam->first + i + BRICKS_AHEAD]]);
    return &bricks[beams->bricks[beam->first + i]];
}

// That of any of its bricks.
static Vec3 beam_origin(const Beams *beams, const Beam *beam)
{
    return beams->circuit->bricks.items[beams->bricks[beam->first]].origin;
}

// The matrices of all strips lie interleaved, so a step runs through consecutive words. If
// only the lowest `bits` of each word are in use, the rows beyond so many become zero, and are
// passed over from then on.
static void transpose(WordPair *matrix, size_t strips, int32_t bits)
{
    const WordPair *end = matrix + ROWS * strips;
    uint64_t quarter = UINT32_MAX;
    for (int32_t side = ROWS / 2; side; side /= 2, quarter ^= quarter << side) {
        const size_t run = (size_t)side * strips;
        for (WordPair *near = matrix; near < end; near += 2 * run) {
            for (size_t i = 0; i < run; i++) {
                WordPair pair[] = {near[i], near[run + i]};
                exchange_bits(&pair[0], &pair[1], side, quarter);
                near[i] = pair[0];
                near[run + i] = pair[1];
            }
        }
        if (side >= bits)
            end = matrix + run;
    }
}

// With its axes in this order, the layers of a brick are slices of its beam.
static AxisOrder slicing_order(const Beams *beams)
{
    const uint8_t *axis = beams->grid->shape.order.axis;
    return (AxisOrder){{axis[1], axis[2], axis[0]}};
}

// The word of each row's first strip, or 0 if the row is outside the grid. Word 0 is padding.
static void find_rows(const Beams *beams, const Beam *beam, size_t words[ROWS])
{
    const uint8_t b = beams->grid->shape.order.axis[1], c = beams->grid->shape.order.axis[2];
    const Vec3 origin = beam_origin(beams, beam),
               left = vec3_subtract(beams->circuit->size, origin);
    const uint64_t *along_b = beams->layout->term[b] + origin.on[b],
                   *along_c = beams->layout->term[c] + origin.on[c];
    memset(words, 0, ROWS * sizeof *words);
    for (int32_t layer = 0; layer < MIN(left.on[c], BRICK_SIDE); layer++)
        for (int32_t row = 0; row < MIN(left.on[b], BRICK_SIDE); row++)
            words[layer * BRICK_SIDE + row] = (along_b[row] + along_c[layer]) / 64;
}

static size_t strip_stride(const Beams *beams)
{
    return 2 * beams->grid->kernel->lanes;
}

// Gives the low and high planes of each row and strip.
static void read_bricks(const Beams *beams, const Beam *beam, WordPair *matrix)
{
    const AxisOrder order = slicing_order(beams);
    const bool is_flat = beams->circuit->size.z == 1 && order.axis[1] == AXIS_Z;
    memset(matrix, 0, matrix_size(beams) * sizeof *matrix);
    for (uint32_t i = 0; i < beam->count; i++) {
        const Brick *brick = fetch_brick(beams, beam, i);
        WordPair *slices = matrix + brick->origin.on[order.axis[2]];
        if (is_flat)
            brick_slice_flat(brick, order.axis[2], slices);
        else
            brick_turn(brick, order, slices);
    }
    transpose(matrix, beams->grid->shape.strips, beams->grid->shape.flat ? BRICK_SIDE : ROWS);
}

// A row with no such cell is left alone, so that its pages need never exist.
INLINE void write_plane(const Beams *beams, Beam *beam, const WordPair *matrix, PlaneKind kind,
                        uint64_t *plane)
{
    const size_t strips = beams->grid->shape.strips, stride = strip_stride(beams);
    size_t words[ROWS];
    find_rows(beams, beam, words);
    for (int32_t row = 0; row < ROWS; row++, matrix += strips) {
        uint64_t any = 0;
        for (size_t strip = 0; strip < strips && words[row]; strip++)
            any |= plane_cells(matrix[strip][0], matrix[strip][1], kind);
        if (!any)
            continue;
        beam->holds |= (uint8_t)(1 << kind);
        for (size_t strip = 0; strip < strips; strip++)
            plane[words[row] + strip * stride] =
                plane_cells(matrix[strip][0], matrix[strip][1], kind);
    }
}

static bool has_electrons(const Beams *beams, const Beam *beam)
{
    for (uint32_t i = 0; i < beam->count; i++)
        if (brick_has_electrons(fetch_brick(beams, beam, i)))
            return true;
    return false;
}

static bool matrix_has_electrons(const Beams *beams, const WordPair *matrix)
{
    const size_t rows = beams->grid->shape.flat ? BRICK_SIDE : ROWS;
    for (size_t i = 0; i < rows * beams->grid->shape.strips; i++)
        if (matrix[i][0] != matrix[i][1])
            return true;
    return false;
}

static void pack(const Beams *beams, Beam *beam, WordPair *matrix)
{
    const SimdGrid *grid = beams->grid;
    beam->holds = 0;
    if (beams->has_packed_wire && !has_electrons(beams, beam))
        return;
    read_bricks(beams, beam, matrix);
    if (!beams->has_packed_wire)
        write_plane(beams, beam, matrix, PLANE_WIRE, grid->wire);
    if (matrix_has_electrons(beams, matrix)) {
        write_plane(beams, beam, matrix, PLANE_HEADS, grid->heads[grid->now]);
        write_plane(beams, beam, matrix, PLANE_TAILS, grid->heads[1 - grid->now]);
    }
}

static bool is_live(const Beams *beams, const Beam *beam)
{
    const SimdGrid *grid = beams->grid;
    const SimdPatch patch = simd_brick_patch(&grid->shape, beam_origin(beams, beam));
    for (size_t band = patch.first_band; band <= patch.last_band; band++)
        if ((grid->live[0][band] | grid->live[1][band]) & patch.tiles)
            return true;
    return false;
}

static void unpack(const Beams *beams, Beam *beam, WordPair *matrix)
{
    if (!is_live(beams, beam)) {
        for (uint32_t i = 0; i < beam->count; i++)
            brick_clear_electrons(fetch_brick(beams, beam, i));
        return;
    }
    const SimdGrid *grid = beams->grid;
    const size_t strips = grid->shape.strips, stride = strip_stride(beams);
    const uint64_t *heads = grid->heads[grid->now], *tails = grid->heads[1 - grid->now];
    memset(matrix, 0, matrix_size(beams) * sizeof *matrix);
    size_t words[ROWS];
    find_rows(beams, beam, words);
    for (size_t row = 0; row < ROWS; row++)
        for (size_t strip = 0, word = words[row]; word && strip < strips; strip++, word += stride)
            matrix[row * strips + strip] = (WordPair){heads[word], tails[word]};
    transpose(matrix, strips, ROWS);
    const AxisOrder order = slicing_order(beams);
    for (uint32_t i = 0; i < beam->count; i++) {
        Brick *brick = fetch_brick(beams, beam, i);
        brick_set_turned_electrons(brick, order, matrix + brick->origin.on[order.axis[2]]);
    }
}

typedef void BeamVisitor(const Beams *beams, Beam *beam, WordPair *matrix);

typedef struct {
    const Beams *beams;
    BeamVisitor *visit;
} Visit;

static void visit_share(void *context, size_t task)
{
    const Visit *visit = context;
    const Beams *beams = visit->beams;
    const size_t end = (task + 1) * beams->count / beams->tasks;
    for (size_t i = task * beams->count / beams->tasks; i < end; i++)
        if (beams->items[i].count)
            visit->visit(beams, &beams->items[i], beams->matrices + task * matrix_size(beams));
}

static void visit_beams(const Beams *beams, BeamVisitor *visit)
{
    pool_run(beams->grid->pool, beams->tasks, visit_share, &(Visit){beams, visit});
}

// Beams share the words of a set of tiles, so this is done on one thread.
static void mark_tiles(const Beams *beams, PlaneKind kind, uint64_t *tiles)
{
    for (const Beam *beam = beams->items; beam < beams->items + beams->count; beam++)
        if (beam->holds >> kind & 1)
            simd_mark_brick(&beams->grid->shape, beam_origin(beams, beam), tiles);
}

void beams_pack(Beams *beams)
{
    const SimdGrid *grid = beams->grid;
    visit_beams(beams, pack);
    beams->has_packed_wire = true;
    mark_tiles(beams, PLANE_WIRE, grid->wired);
    mark_tiles(beams, PLANE_HEADS, grid->live[grid->now]);
    mark_tiles(beams, PLANE_TAILS, grid->live[1 - grid->now]);
}

void beams_unpack(Beams *beams)
{
    visit_beams(beams, unpack);
}
