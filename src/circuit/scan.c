#include "circuit/scan.h"

#include "circuit/limits.h"

typedef struct {
    uint64_t order;
    const Brick *brick;
} Entry;

static int compare_entries(const void *a, const void *b)
{
    return compare_numbers(((const Entry *)a)->order, ((const Entry *)b)->order);
}

// How many entries from the first share its place along `axis`.
static size_t run_length(const Entry *entries, size_t count, int axis)
{
    size_t length = 1;
    while (length < count &&
           entries[length].brick->origin.on[axis] == entries->brick->origin.on[axis])
        length++;
    return length;
}

static void scan_layer(const Entry *slab, size_t count, int32_t layer, ScanVisitor *visit,
                       void *context)
{
    for (size_t first = 0, length; first < count; first += length) {
        length = run_length(slab + first, count - first, AXIS_Y);
        for (int32_t y = BRICK_SIDE - 1; y >= 0; y--) {
            const uint64_t row = UINT64_C(0xff) << y * BRICK_SIDE;
            for (size_t i = first; i < first + length; i++) {
                const Brick *brick = slab[i].brick;
                for (uint64_t bits = brick_wire(brick, layer) & row; bits; bits &= bits - 1) {
                    const int32_t bit = __builtin_ctzll(bits);
                    visit(context, brick_position(brick, layer, bit),
                          brick_cell(brick, layer, bit));
                }
            }
        }
    }
}

bool circuit_scan(const Circuit *circuit, ScanDirection direction, ScanVisitor *visit,
                  void *context, Error *error)
{
    const bool upwards = direction == SCAN_UPWARDS;
    const size_t count = circuit->bricks.count;
    Entry *entries = memory_try(count, sizeof *entries, error);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        const Vec3 at = brick->origin;
        entries[i] = (Entry){
            vec3_key(vec3(at.x, LIMIT_SIDE - at.y, upwards ? at.z : LIMIT_SIDE - at.z)), brick};
    }
    qsort(entries, count, sizeof *entries, compare_entries);

    for (size_t first = 0, length; first < count; first += length) {
        length = run_length(entries + first, count - first, AXIS_Z);
        for (int32_t i = 0; i < BRICK_SIDE; i++)
            scan_layer(entries + first, length, upwards ? i : BRICK_SIDE - 1 - i, visit, context);
    }
    free(entries);
    return true;
}
