#include "formats/sense_review.h"

#include "base/numbers.h"
#include "formats/format.h"

#include <inttypes.h>

enum {
    LEAST_EVIDENCE = 4 // cells, or rows of blocks; fewer may be anything
};

static const char *remedy(const Loaded *loaded)
{
    if (loaded->advice.text[0])
        return loaded->advice.text;
    if (loaded->format->keeps & KEEPS_SCENERY)
        return "'wwsim info' lists its colours; say which is which with --conductor, --head and "
               "--tail";
    return "the program that saved it may spell the states another way";
}

static void review_counts(Reader *reader)
{
    const Census census = circuit_census(reader->loaded->circuit);
    const uint64_t wire = census_wire(census), most = MAX(census.heads, census.tails);
    if (wire && !census.conductors)
        reader_warn(reader, "it has electrons and no conductor; %s", remedy(reader->loaded));
    else if (most >= LEAST_EVIDENCE && 2 * most > wire)
        reader_warn(reader, "%" PRIu64 " of its %" PRIu64 " wire cells are %ss; %s", most, wire,
                    cell_name(most == census.heads ? CELL_HEAD : CELL_TAIL),
                    remedy(reader->loaded));
}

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
// number of cells, and with them all runs are equal and a little shorter than one. Returns the
// lattice's pitch, or 0.
static int32_t find_pitch(const Circuit *circuit)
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
    const bool lined = runs.shortest == runs.longest && runs.start_divisor > runs.longest &&
                       runs.start_divisor <= 2 * runs.longest;
    const int32_t pitch =
        lined ? runs.start_divisor : shared_factor(runs.start_divisor, runs.length_divisor);
    return pitch > 1 ? pitch : 0;
}

static void review_blocks(Reader *reader)
{
    const int32_t pitch = find_pitch(reader->loaded->circuit);
    if (pitch && reader->loaded->is_foreign_picture)
        reader_warn(
            reader,
            "all its wire is in equal blocks, as in an enlarged picture; use --cell-size %d",
            pitch * MAX(reader->options->cell_size, 1));
    else if (pitch)
        reader_warn(
            reader,
            "all its wire is in equal blocks of %d cells, as if it had been enlarged; write it "
            "as a PNG, and read that with --cell-size %d",
            pitch, pitch);
}

static bool overrides_colors(const LoadOptions *options)
{
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++)
        if (options->colors.of[cell].count)
            return true;
    return options->named_scheme != NULL;
}

void sense_review(Reader *reader)
{
    // A run may end in any state, and wwsim reads its own colours as it wrote them.
    const Loaded *loaded = reader->loaded;
    const bool as_written = loaded->has_settings || loaded->circuit->generation;
    if (as_written && !overrides_colors(reader->options))
        return;
    review_counts(reader);
    review_blocks(reader);
}
