#include "verify/diff.h"

#include <inttypes.h>

static bool is_compared(const Diff *diff, Vec3 at)
{
    return (!diff->within || box_holds(*diff->within, at)) &&
           (!diff->uncompared || !map_get(diff->uncompared, vec3_key(at)));
}

void diff_visit(const Diff *diff, PairVisitor *visit, void *context)
{
    for (int side = 0; side < 2; side++) {
        for (Cursor cursor = {0}; circuit_next_wire(diff->circuits[side], &cursor);) {
            Difference pair = {.at = vec3_subtract(cursor.at, diff->origins[side])};
            if (!is_compared(diff, pair.at))
                continue;
            pair.cells[side] = cursor.cell;
            pair.cells[!side] =
                circuit_get(diff->circuits[!side], vec3_add(pair.at, diff->origins[!side]));
            if (side == 0 || pair.cells[0] == CELL_EMPTY)
                visit(context, pair);
        }
    }
}

static void note_pair(void *context, Difference pair)
{
    Diff *diff = context;
    if (pair.cells[0] == pair.cells[1])
        return;
    size_t place = MIN(diff->count, DIFF_MOST_LISTED);
    diff->count++;
    for (; place > 0 && vec3_key(diff->first[place - 1].at) > vec3_key(pair.at); place--)
        if (place < DIFF_MOST_LISTED)
            diff->first[place] = diff->first[place - 1];
    if (place < DIFF_MOST_LISTED)
        diff->first[place] = pair;
}

void diff_compare(Diff *diff)
{
    if (!vec3_equal(diff->origins[0], diff->origins[1]) ||
        !circuit_same_cells(diff->circuits[0], diff->circuits[1]))
        diff_visit(diff, note_pair, diff);
}

Diff diff_circuits(const Circuit *a, const Circuit *b, bool align)
{
    Diff diff = {.circuits = {a, b}};
    for (int side = 0; side < 2 && align; side++) {
        const Box wire = circuit_wire_bounds(diff.circuits[side]);
        diff.origins[side] = box_is_empty(wire) ? vec3(0, 0, 0) : wire.low;
    }
    diff_compare(&diff);
    return diff;
}

void diff_list(const Diff *diff, const char *const labels[2], FILE *stream)
{
    for (size_t i = 0; i < MIN(diff->count, DIFF_MOST_LISTED); i++) {
        const Difference *pair = &diff->first[i];
        fprintf(stream, "  %d,%d,%d: %s %s, %s %s\n", XYZ(pair->at), labels[0],
                cell_name(pair->cells[0]), labels[1], cell_name(pair->cells[1]));
    }
    if (diff->count > DIFF_MOST_LISTED)
        fprintf(stream, "  and %" PRIu64 " more\n", diff->count - DIFF_MOST_LISTED);
}
