// Moves cells between a circuit and dense planes of one bit a cell. Every dense engine lays its
// planes out so that a cell's bit address is the sum of one term for each axis.
#pragma once

#include "engines/axes.h"
#include "os/pool.h"

typedef struct {
    uint64_t *term[AXES]; // by the circuit's axis and coordinate
    int row_axis;         // the circuit's axis that is the engine's second
} PlaneLayout;

// The term of `coordinate` along the engine's `axis`.
typedef uint64_t PlaneTerm(const void *context, int axis, uint64_t coordinate);

// Free `layout` whatever the result.
bool plane_layout_create(PlaneLayout *layout, Vec3 size, AxisOrder order, PlaneTerm *term,
                         const void *context, Error *error);
void plane_layout_free(PlaneLayout *layout);

static inline uint64_t plane_address(const PlaneLayout *layout, Vec3 at)
{
    return layout->term[AXIS_X][at.x] + layout->term[AXIS_Y][at.y] + layout->term[AXIS_Z][at.z];
}

static inline bool plane_bit(const uint64_t *plane, uint64_t address)
{
    return plane[address / 64] >> address % 64 & 1;
}

static inline void plane_set_bit(uint64_t *plane, uint64_t address)
{
    plane[address / 64] |= UINT64_C(1) << address % 64;
}

typedef enum {
    PLANE_WIRE,
    PLANE_HEADS,
    PLANE_TAILS,
    PLANES,
} PlaneKind;

// Of cells that are given by the low and high bits of their states.
static inline uint64_t plane_cells(uint64_t low, uint64_t high, PlaneKind kind)
{
    if (kind == PLANE_WIRE)
        return low | high;
    return kind == PLANE_HEADS ? low & ~high : high & ~low;
}

static inline uint64_t brick_plane(const Brick *brick, int32_t layer, PlaneKind kind)
{
    return plane_cells(brick->low[layer], brick->high[layer], kind);
}

// `plane` must be zeroed, and no word of it may hold cells of two rows.
void plane_pack(const PlaneLayout *layout, const Circuit *circuit, PlaneKind kind, uint64_t *plane,
                Pool *pool);
void planes_unpack(const PlaneLayout *layout, const uint64_t *heads, const uint64_t *tails,
                   Circuit *circuit, Pool *pool);

// Covers the words from `first` up to `end`. The fingerprints of disjoint parts add up to that of
// the whole, and a quiet part adds nothing.
uint64_t planes_fingerprint(const uint64_t *heads, const uint64_t *tails, size_t first, size_t end);
