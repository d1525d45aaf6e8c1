#include "formats/enlargement.h"

#include "base/numbers.h"

enum {
    LEAST_EVIDENCE = 4, // rows of blocks; fewer may be anything
    MOST_SAMPLES = 1 << 16,
    MOST_CELL_SIZE = 64,
    RINGING = 24, // by which a filter may overshoot, over all channels
};

static int32_t shared_factor(int32_t a, int32_t b)
{
    return (int32_t)common_divisor((uint64_t)abs(a), (uint64_t)abs(b));
}

// A run is a stretch of wire in one state, along x or y.
typedef struct {
    uint64_t count;
    int32_t shortest, longest;
    int32_t length_divisor, start_divisor;
    int32_t first_start[2]; // by axis; 0 until there is one, and then the coordinate plus one
} Runs;

static void add_run(Runs *runs, const Circuit *circuit, Vec3 at, int axis)
{
    const Cell cell = circuit_get(circuit, at);
    const int32_t start = at.on[axis];
    at.on[axis]--;
    if (circuit_get(circuit, at) == cell)
        return;
    int32_t length = 0;
    for (at.on[axis] = start; circuit_get(circuit, at) == cell; at.on[axis]++)
        length++;
    if (!runs->first_start[axis])
        runs->first_start[axis] = start + 1;
    runs->shortest = runs->count++ ? MIN(runs->shortest, length) : length;
    runs->longest = MAX(runs->longest, length);
    runs->length_divisor = shared_factor(runs->length_divisor, length);
    runs->start_divisor = shared_factor(runs->start_divisor, start + 1 - runs->first_start[axis]);
}

// In an enlarged picture, every run starts on one lattice. Without grid lines its length is a whole
// number of cells, and with them all runs are equal and a little shorter than one.
static int32_t find_pitch(const Circuit *circuit, bool may_have_lines)
{
    Runs runs = {0};
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        add_run(&runs, circuit, cursor.at, AXIS_X);
        add_run(&runs, circuit, cursor.at, AXIS_Y);
        if (runs.start_divisor == 1 || (runs.length_divisor == 1 && runs.longest > 1))
            return 0;
    }
    if (!runs.start_divisor || runs.count < (uint64_t)runs.shortest * LEAST_EVIDENCE)
        return 0;
    const bool lined = may_have_lines && runs.shortest == runs.longest &&
                       runs.start_divisor > runs.longest && runs.start_divisor <= 2 * runs.longest;
    const int32_t pitch =
        lined ? runs.start_divisor : shared_factor(runs.start_divisor, runs.length_divisor);
    return pitch > 1 ? pitch : 0;
}

int32_t enlargement_pitch(const Circuit *circuit)
{
    return find_pitch(circuit, false);
}

// The state of a pixel that is wire, but for a little smoothing.
static Cell state_at(const Circuit *circuit, Vec3 at)
{
    return scheme_nearest_state(&circuit->scheme, circuit_color(circuit, at),
                                ENLARGEMENT_MOST_BLUR);
}

// Walks those pixels, or the first many of them.
static bool next_sample(const Circuit *circuit, Cursor *cursor, uint64_t *samples)
{
    while (*samples < MOST_SAMPLES && circuit_next_voxel(circuit, cursor)) {
        if (scheme_nearest_state(&circuit->scheme, cursor->color, ENLARGEMENT_MOST_BLUR)) {
            ++*samples;
            return true;
        }
    }
    return false;
}

static int32_t distance(Color a, Color b)
{
    int32_t sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += abs((uint8_t)(a >> shift) - (uint8_t)(b >> shift));
    return sum;
}

// Whether the wire at `at` fades into what lies two steps away.
static bool fades(const Circuit *circuit, Vec3 at, Vec3 step)
{
    const Vec3 next = vec3_add(at, step);
    const Color wire = circuit_color(circuit, at), between = circuit_color(circuit, next),
                beyond = circuit_color(circuit, vec3_add(next, step));
    return between && between != beyond &&
           distance(wire, between) + distance(between, beyond) <= distance(wire, beyond) + RINGING;
}

typedef struct {
    uint64_t pixels, edges;
    uint64_t thin_pixels; // that have no other of their state beside them, along x or along y
    uint64_t faded_edges;
} Outline;

static Outline trace_outline(const Circuit *circuit)
{
    Outline outline = {0};
    for (Cursor cursor = {0}; next_sample(circuit, &cursor, &outline.pixels);) {
        const Cell state = state_at(circuit, cursor.at);
        int32_t unlike[2] = {0};
        for (int32_t side = 0; side < 4; side++) {
            Vec3 step = {0};
            step.on[side / 2] = side % 2 ? 1 : -1;
            const Vec3 next = vec3_add(cursor.at, step);
            const Cell other = state_at(circuit, next);
            unlike[side / 2] += other != state;
            if (other || !box_holds(box_of_size(circuit->size), next))
                continue;
            outline.edges++;
            outline.faded_edges += fades(circuit, cursor.at, step);
        }
        outline.thin_pixels += unlike[AXIS_X] == 2 || unlike[AXIS_Y] == 2;
    }
    return outline;
}

// Whether nearly every pixel of wire has the state of the middle of its square.
static bool is_cell_size(const Circuit *circuit, int32_t size)
{
    uint64_t samples = 0, strays = 0;
    for (Cursor cursor = {0}; next_sample(circuit, &cursor, &samples);) {
        // Squares are counted from the top of the picture, where y is highest.
        const int32_t top = circuit->size.y - 1, row = top - cursor.at.y;
        const Vec3 middle = vec3(cursor.at.x - cursor.at.x % size + size / 2,
                                 top - (row - row % size + size / 2), cursor.at.z);
        strays += state_at(circuit, middle) != state_at(circuit, cursor.at);
    }
    return strays * 200 <= samples;
}

// Smoothing thins the wire, so a size that is a little off may suit it too. One that also divides
// the picture is preferred. Returns 0 if there is none.
static int32_t find_cell_size(const Circuit *circuit, Outline outline)
{
    const int32_t thickness = (int32_t)(2 * outline.pixels / outline.edges);
    int32_t largest = 0;
    for (int32_t size = MOST_CELL_SIZE; size >= MAX(thickness, 2) && 2 * size > largest; size--) {
        if (!is_cell_size(circuit, size))
            continue;
        if (circuit->size.x % size == 0 && circuit->size.y % size == 0)
            return size;
        largest = MAX(largest, size);
    }
    return largest;
}

static void review_picture(Reader *reader)
{
    const Circuit *circuit = reader->loaded->circuit;
    const Outline outline = trace_outline(circuit);
    const bool is_blurred = 2 * outline.faded_edges > outline.edges;
    if (outline.edges < 4 * (uint64_t)LEAST_EVIDENCE || (!is_blurred && outline.thin_pixels))
        return;
    const char *sign = is_blurred ? "its wire has blurred edges" : "all its wire is thick";
    const int32_t size = find_cell_size(circuit, outline);
    if (size)
        reader_doubt(reader, "%s, as in an enlarged picture; use --cell-size %d", sign,
                     size * MAX(reader->options->cell_size, 1));
    else
        reader_doubt(reader,
                     "%s, as in an enlarged picture, but no --cell-size fits it; crop it to whole "
                     "cells, and scale it to a whole number of pixels a cell",
                     sign);
}

void enlargement_review(Reader *reader)
{
    const bool is_picture = reader->loaded->is_foreign_picture;
    const int32_t given = reader->options->cell_size;
    if (is_picture && given == 1)
        return;
    const int32_t pitch = find_pitch(reader->loaded->circuit, is_picture);
    if (pitch && is_picture)
        reader_doubt(
            reader,
            "all its wire is in equal blocks, as in an enlarged picture; use --cell-size %d",
            pitch * MAX(given, 1));
    else if (pitch)
        reader_doubt(
            reader,
            "all its wire is in equal blocks of %d cells, as if it had been enlarged; write "
            "it as a PNG with --as-drawn, and read that with --cell-size %d",
            pitch, pitch);
    else if (is_picture)
        review_picture(reader);
}
