// Voxels that follow each other in a file mostly lie side by side. So each run of them within one
// layer of one brick is gathered in two words and stored at once. Only a run with scenery or an
// overlap is drawn a voxel at a time.
#include "formats/vox/paint.h"

#include <inttypes.h>

enum {
    LEAST_GATHERED = 4 * VOX_MODEL_SIDE // voxels of a model that repay its tables
};

// A cell's two bits, each in every place of a word.
typedef struct {
    uint64_t low, high;
} Planes;

typedef struct {
    Circuit *circuit;
    const VoxFile *file;
    const VoxScene *scene;
    bool *used;
    Planes plain[PALETTE_SIZE]; // by index; empty unless the colour is a state's first
    uint64_t conflicts;
    Vec3 first_conflict;
} Painter;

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
        painter->used[voxel[3]] = true;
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

// Returns the end of the run that starts at `first`.
static const uint8_t *paint_run(Painter *painter, const VoxInstance *instance, const Places *places,
                                const uint8_t *first, const uint8_t *end)
{
    const uint32_t layer = place_of(places, first) / BRICK_AREA;
    uint64_t cells = 0, repeated = 0, low = 0, high = 0;
    const uint8_t *voxel = first;
    for (; voxel < end; voxel += VOX_VOXEL_BYTES) {
        const uint32_t place = place_of(places, voxel);
        if (place / BRICK_AREA != layer)
            break;
        const uint8_t index = voxel[3];
        const uint64_t bit = UINT64_C(1) << place % BRICK_AREA;
        repeated |= cells & bit;
        cells |= bit;
        low |= painter->plain[index].low & bit;
        high |= painter->plain[index].high & bit;
        painter->used[index] = true;
    }
    if (repeated || cells != (low | high) ||
        !circuit_fill_layer(painter->circuit, vox_cell_of(painter->scene, instance, first), low,
                            high))
        paint_singly(painter, instance, first, voxel);
    return voxel;
}

static void paint_instance(Painter *painter, const VoxInstance *instance)
{
    const uint8_t *voxel = instance->model->voxels,
                  *end = voxel + (size_t)instance->model->count * VOX_VOXEL_BYTES;
    if (instance->model->count < LEAST_GATHERED) {
        paint_singly(painter, instance, voxel, end);
        return;
    }
    Places places;
    find_places(painter->scene, instance, &places);
    while (voxel < end && !painter->circuit->refusal)
        voxel = paint_run(painter, instance, &places, voxel, end);
}

void vox_paint(Reader *reader, const VoxFile *file, const VoxScene *scene, bool used[PALETTE_SIZE])
{
    Painter painter = {reader->loaded->circuit, file, scene};
    painter.used = used;
    const Scheme *scheme = &painter.circuit->scheme;
    for (size_t index = 1; index < PALETTE_SIZE; index++) {
        const Cell cell = scheme_state(scheme, file->palette[index]);
        if (cell != CELL_EMPTY && file->palette[index] == scheme->of[cell].items[0])
            painter.plain[index] = (Planes){cell & 1 ? UINT64_MAX : 0, cell & 2 ? UINT64_MAX : 0};
    }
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
