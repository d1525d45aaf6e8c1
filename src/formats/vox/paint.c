// Voxels that follow each other in a file mostly lie side by side. So each run of them within one
// layer of one brick is gathered in two words and stored at once. Only a run with scenery, an
// overlap or a new colour is drawn a voxel at a time.
#include "formats/vox/paint.h"

#include <inttypes.h>

enum {
    BRICK_CELLS = BRICK_AREA * BRICK_SIDE,
    LEAST_GATHERED = 4 * VOX_MODEL_SIDE // voxels of a model that repay its tables
};

// The low and the high plane of a brick's layer.
typedef uint64_t Planes __attribute__((vector_size(16)));

typedef struct {
    Circuit *circuit;
    const VoxFile *file;
    const VoxScene *scene;
    bool *used;
    // By index, the state in every cell. It is empty unless the colour is a state's first and has
    // been drawn singly, which is how each colour comes to be listed as used.
    Planes plain[PALETTE_SIZE];
    Planes only[BRICK_AREA]; // one cell of both planes
    uint64_t conflicts;
    Vec3 first_conflict;
} Painter;

static void use_color(Painter *painter, uint8_t index)
{
    const Scheme *scheme = &painter->circuit->scheme;
    const Color color = painter->file->palette[index];
    const Cell cell = scheme_state(scheme, color);
    painter->used[index] = true;
    if (cell != CELL_EMPTY && color == scheme->of[cell].items[0])
        painter->plain[index] = (Planes){cell & 1 ? UINT64_MAX : 0, cell & 2 ? UINT64_MAX : 0};
}

static void paint_singly(Painter *painter, const VoxInstance *instance, const uint8_t *voxel,
                         const uint8_t *end)
{
    Circuit *circuit = painter->circuit;
    for (; voxel < end && !circuit->refusal; voxel += VOX_VOXEL_BYTES) {
        const Color color = painter->file->palette[voxel[3]];
        if (!color)
            continue;
        const Vec3 at = vox_cell_of(painter->scene, instance, voxel);
        const Color old = circuit_set_color(circuit, at, color);
        if (!painter->used[voxel[3]])
            use_color(painter, voxel[3]);
        if (old && scheme_state(&circuit->scheme, old) != scheme_state(&circuit->scheme, color) &&
            !painter->conflicts++)
            painter->first_conflict = at;
    }
}

// A voxel's place is the sum of a term for each of its coordinates. Its lowest six bits are the
// cell's bit in a layer, and the rest tell the layers of the model's bricks apart.
typedef struct {
    uint32_t term[AXES][VOX_MODEL_SIDE];
} Places;

static void find_places(const VoxScene *scene, const VoxInstance *instance, Places *places)
{
    static const int32_t fine_shifts[AXES] = {0, 3, 6}, coarse_shifts[AXES] = {9, 16, 23};
    for (int axis = 0; axis < AXES; axis++) {
        for (int32_t i = 0; i < VOX_MODEL_SIDE; i++) {
            const uint32_t at =
                (uint32_t)(vox_apply(&instance->transform, axis, i) - scene->low[axis]) %
                (2 * VOX_MODEL_SIDE);
            places->term[instance->transform.source[axis]][i] =
                at % BRICK_SIDE << fine_shifts[axis] | at / BRICK_SIDE << coarse_shifts[axis];
        }
    }
}

static inline uint32_t place_of(const Places *places, const uint8_t *voxel)
{
    return places->term[0][voxel[0]] + places->term[1][voxel[1]] + places->term[2][voxel[2]];
}

typedef struct {
    const uint8_t *first, *end;
    uint32_t corner; // the place of its layer's first cell
    Planes planes;
} Run;

static Run gather_run(const Painter *painter, const Places *places, const uint8_t *first,
                      const uint8_t *end)
{
    Run run = {first, first, place_of(places, first) / BRICK_AREA * BRICK_AREA};
    for (; run.end < end; run.end += VOX_VOXEL_BYTES) {
        const uint32_t bit = place_of(places, run.end) - run.corner;
        if (bit >= BRICK_AREA)
            break;
        run.planes |= painter->plain[run.end[3]] & painter->only[bit];
    }
    return run;
}

// A voxel that has no plain state, or is in the place of another, leaves a cell too few.
static bool is_plain(const Run *run)
{
    return popcount(run->planes[0] | run->planes[1]) * VOX_VOXEL_BYTES ==
           (size_t)(run->end - run->first);
}

static void paint_runs(Painter *painter, const VoxInstance *instance, const uint8_t *voxel,
                       const uint8_t *end)
{
    Places places;
    find_places(painter->scene, instance, &places);
    Brick *brick = NULL;
    uint32_t brick_place = 0;
    while (voxel < end && !painter->circuit->refusal) {
        const Run run = gather_run(painter, &places, voxel, end);
        const bool plain = is_plain(&run);
        if (plain && (!brick || run.corner / BRICK_CELLS != brick_place)) {
            brick =
                circuit_make_brick(painter->circuit, vox_cell_of(painter->scene, instance, voxel));
            brick_place = run.corner / BRICK_CELLS;
        }
        const int32_t layer = (int32_t)(run.corner / BRICK_AREA % BRICK_SIDE);
        if (!plain || !brick ||
            !brick_fill_layer(painter->circuit, brick, layer, run.planes[0], run.planes[1])) {
            paint_singly(painter, instance, run.first, run.end);
            brick = NULL; // it may have moved
        }
        voxel = run.end;
    }
}

static void paint_instance(Painter *painter, const VoxInstance *instance)
{
    const uint8_t *voxel = instance->model->voxels,
                  *end = voxel + (size_t)instance->model->count * VOX_VOXEL_BYTES;
    if (instance->model->count < LEAST_GATHERED)
        paint_singly(painter, instance, voxel, end);
    else
        paint_runs(painter, instance, voxel, end);
}

void vox_paint(Reader *reader, const VoxFile *file, const VoxScene *scene, bool used[PALETTE_SIZE])
{
    Painter painter = {reader->loaded->circuit, file, scene};
    painter.used = used;
    for (size_t bit = 0; bit < BRICK_AREA; bit++)
        painter.only[bit] = (Planes){1, 1} << bit;
    circuit_expect_bricks(painter.circuit, scene->bricks);

    // Where objects overlap, MagicaVoxel shows the last in version 150 and the first since 200.
    const bool first_wins = file->version >= 200;
    const size_t count = scene->instances.count;
    for (size_t i = 0; i < count; i++)
        paint_instance(&painter, &scene->instances.items[first_wins ? count - 1 - i : i]);
    if (painter.conflicts)
        reader_warn(reader,
                    "objects overlap with different states in %" PRIu64
                    " cell%s, as at %d,%d,%d; the %s object wins",
                    painter.conflicts, text_plural(painter.conflicts), XYZ(painter.first_conflict),
                    first_wins ? "first" : "last");
}
