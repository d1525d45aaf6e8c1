#include "verify/diff.h"

#include <inttypes.h>

typedef void PairVisitor(void *context, Difference pair);

// Visits once each place where either circuit has wire.
static void visit_pairs(const Diff *diff, PairVisitor *visit, void *context)
{
    for (int side = 0; side < 2; side++) {
        for (Cursor cursor = {0}; circuit_next_wire(diff->circuits[side], &cursor);) {
            Difference pair = {.at = vec3_subtract(cursor.at, diff->origins[side])};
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

Diff diff_circuits(const Circuit *a, const Circuit *b, bool align)
{
    Diff diff = {.circuits = {a, b}};
    for (int side = 0; side < 2 && align; side++) {
        const Box wire = circuit_wire_bounds(diff.circuits[side]);
        diff.origins[side] = box_is_empty(wire) ? vec3(0, 0, 0) : wire.low;
    }
    if (align || !circuit_same_cells(a, b))
        visit_pairs(&diff, note_pair, &diff);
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

enum {
    WANTED_SIDE = 800, // pixels
    LONGEST_SIDE = 4096,
    LARGEST_CELL = 24,
    SMALLEST_MARK = 5, // a lone pixel would be missed
};

typedef struct {
    Image *image;
    int32_t pixels, cells; // so many pixels stand for so many cells
    bool differences;      // which pairs this pass draws
} Picture;

static void draw_pair(void *context, Difference pair)
{
    Picture *picture = context;
    const bool differs = pair.cells[0] != pair.cells[1];
    if (differs != picture->differences)
        return;
    const Color color = !differs         ? 0xff505860
                        : !pair.cells[1] ? 0xffff4040
                        : !pair.cells[0] ? 0xff30e060
                                         : 0xffffe020;
    const int32_t side = MAX(picture->pixels, differs ? SMALLEST_MARK : 1),
                  overhang = (side - picture->pixels) / 2;
    const int32_t left = SMALLEST_MARK + pair.at.x / picture->cells * picture->pixels - overhang;
    const int32_t bottom = SMALLEST_MARK + pair.at.y / picture->cells * picture->pixels - overhang;
    image_fill(picture->image, left, picture->image->height - bottom - side, side, side, color);
}

static bool draw(const Diff *diff, Image *image, Error *error)
{
    const Vec3 a = vec3_subtract(diff->circuits[0]->size, diff->origins[0]);
    const Vec3 b = vec3_subtract(diff->circuits[1]->size, diff->origins[1]);
    const int32_t width = MAX(a.x, b.x), height = MAX(a.y, b.y), longest = MAX(width, height);
    Picture picture = {.image = image,
                       .pixels = MAX(MIN(WANTED_SIDE / longest, LARGEST_CELL), 1),
                       .cells = howmany(longest, LONGEST_SIDE)};
    if (!image_create(image, howmany(width, picture.cells) * picture.pixels + 2 * SMALLEST_MARK,
                      howmany(height, picture.cells) * picture.pixels + 2 * SMALLEST_MARK, 3,
                      error))
        return false;
    visit_pairs(diff, draw_pair, &picture);
    picture.differences = true;
    visit_pairs(diff, draw_pair, &picture);
    return true;
}

bool diff_save_picture(const Diff *diff, const char *path, Error *error)
{
    Image image;
    if (!draw(diff, &image, error))
        return false;
    const bool saved = image_save_png(&image, NULL, path, error);
    image_free(&image);
    return saved;
}
