#include "engines/planes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "GL reads our 64-bit words as 32-bit ones");

bool plane_layout_create(PlaneLayout *layout, Vec3 size, AxisOrder order, PlaneTerm *term,
                         const void *context, Error *error)
{
    *layout = (PlaneLayout){.row_axis = order.axis[1]};
    for (int axis = 0; axis < AXES; axis++) {
        const size_t side = (size_t)size.on[order.axis[axis]];
        uint64_t *terms = memory_try(side, sizeof *terms, error);
        if (!terms)
            return false;
        layout->term[order.axis[axis]] = terms;
        for (size_t coordinate = 0; coordinate < side; coordinate++)
            terms[coordinate] = term(context, axis, coordinate);
    }
    return true;
}

void plane_layout_free(PlaneLayout *layout)
{
    for (int axis = 0; axis < AXES; axis++)
        free(layout->term[axis]);
    *layout = (PlaneLayout){0};
}

enum {
    BRICKS_A_TASK = 4096
};

// The terms of a brick's cells. Those beyond the grid are never read.
typedef struct {
    const uint64_t *x, *y, *z;
} BrickTerms;

static BrickTerms terms_of(const PlaneLayout *layout, const Brick *brick)
{
    return (BrickTerms){layout->term[AXIS_X] + brick->origin.x,
                        layout->term[AXIS_Y] + brick->origin.y,
                        layout->term[AXIS_Z] + brick->origin.z};
}

static inline uint64_t address_in_brick(BrickTerms terms, int32_t layer, uint32_t bit)
{
    return terms.x[bit % BRICK_SIDE] + terms.y[bit / BRICK_SIDE] + terms.z[layer];
}

typedef struct {
    const PlaneLayout *layout;
    const Circuit *circuit;
    PlaneKind kind;
    uint64_t *plane;
    size_t rows_a_task;
} Packing;

// Tasks take separate rows, so that no two write one word.
static void pack_rows(void *context, size_t task)
{
    const Packing job = *(const Packing *)context;
    for (size_t i = 0; i < job.circuit->bricks.count; i++) {
        const Brick *brick = &job.circuit->bricks.items[i];
        if ((size_t)brick->origin.on[job.layout->row_axis] - task * job.rows_a_task >=
            job.rows_a_task)
            continue;
        const BrickTerms terms = terms_of(job.layout, brick);
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++)
            for (uint64_t bits = brick_plane(brick, layer, job.kind); bits; bits &= bits - 1)
                plane_set_bit(job.plane,
                              address_in_brick(terms, layer, (uint32_t)__builtin_ctzll(bits)));
    }
}

void plane_pack(const PlaneLayout *layout, const Circuit *circuit, PlaneKind kind, uint64_t *plane,
                Pool *pool)
{
    const size_t tasks = MIN(circuit->bricks.count / BRICKS_A_TASK + 1, (size_t)pool_threads(pool));
    const size_t rows = (size_t)circuit->size.on[layout->row_axis];
    pool_run(pool, tasks, pack_rows,
             &(Packing){layout, circuit, kind, plane, howmany(rows, tasks)});
}

typedef struct {
    const PlaneLayout *layout;
    const uint64_t *heads, *tails;
    Circuit *circuit;
} Unpacking;

static void unpack_bricks(void *context, size_t task)
{
    const Unpacking *job = context;
    const size_t end = MIN((task + 1) * BRICKS_A_TASK, job->circuit->bricks.count);
    for (size_t i = task * BRICKS_A_TASK; i < end; i++) {
        Brick *brick = &job->circuit->bricks.items[i];
        const BrickTerms terms = terms_of(job->layout, brick);
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            uint64_t heads = 0, tails = 0;
            for (uint64_t bits = brick_wire(brick, layer); bits; bits &= bits - 1) {
                const uint32_t bit = (uint32_t)__builtin_ctzll(bits);
                const uint64_t address = address_in_brick(terms, layer, bit);
                heads |= (uint64_t)plane_bit(job->heads, address) << bit;
                tails |= (uint64_t)plane_bit(job->tails, address) << bit;
            }
            brick_set_electrons(brick, layer, heads, tails);
        }
    }
}

void planes_unpack(const PlaneLayout *layout, const uint64_t *heads, const uint64_t *tails,
                   Circuit *circuit, Pool *pool)
{
    Unpacking job = {layout, heads, tails, circuit};
    pool_run(pool, howmany(circuit->bricks.count, BRICKS_A_TASK), unpack_bricks, &job);
}

uint64_t planes_fingerprint(const uint64_t *heads, const uint64_t *tails, size_t first, size_t end)
{
    // Odd multipliers keep heads, tails and places apart. A collision costs only a comparison.
    const uint64_t tail_factor = UINT64_C(0xd6e8feb86659fd93),
                   place_factor = UINT64_C(0xa0761d6478bd642f);
    uint64_t sum = 0;
    for (size_t i = first; i < end; i++) {
        const uint64_t mixed = hash_mix(heads[i] + tails[i] * tail_factor + i * place_factor);
        sum += heads[i] | tails[i] ? mixed : 0;
    }
    return sum;
}
