#include "verify/diff_picture.h"

#include "image/lettering.h"

#include <inttypes.h>

enum {
    WANTED_SIDE = 800, // pixels
    LONGEST_SIDE = 4096,
    LARGEST_CELL = 24,
    SMALLEST_MARK = 5, // a lone pixel would be missed
    MARGIN = 28,
    LINE_HEIGHT = 13,
    LEGEND_WIDTH = 300,
    VIEWS = 3,
};

#define COLOR_EQUAL UINT32_C(0xff505860)
#define COLOR_PANEL UINT32_C(0xff12161c)
#define COLOR_GUIDE UINT32_C(0xff4a4420)
#define COLOR_TEXT UINT32_C(0xffd0d8e0)

typedef struct {
    const char *title;
    int32_t across, up, depth; // axes
    bool high_is_near;
    Rectangle area;
} View;

typedef struct {
    const Diff *diff;
    Image image;
    Vec3 size;             // in cells
    int32_t pixels, cells; // so many pixels stand for so many cells
    View views[VIEWS];
    size_t view_count;
} Picture;

static int32_t pixels_for(const Picture *picture, int32_t axis)
{
    return howmany(picture->size.on[axis], picture->cells) * picture->pixels;
}

static Rectangle square_of(const Picture *picture, const View *view, Vec3 at, int32_t side)
{
    const int32_t overhang = (side - picture->pixels) / 2;
    const int32_t left = at.on[view->across] / picture->cells * picture->pixels - overhang;
    const int32_t bottom = at.on[view->up] / picture->cells * picture->pixels - overhang;
    return (Rectangle){view->area.left + left, view->area.top + view->area.height - bottom - side,
                       side, side};
}

static Color color_of(Difference pair)
{
    if (!pair.cells[1])
        return 0xffff4040;
    return pair.cells[0] ? 0xffffe020 : 0xff30e060;
}

// Nearer wire is lighter, so the picture serves as its own depth buffer.
static Color shade(const Picture *picture, const View *view, Vec3 at)
{
    const int32_t last = picture->size.on[view->depth] - 1, depth = at.on[view->depth];
    const uint32_t light =
        (uint32_t)(130 * (view->high_is_near ? depth : last - depth) / MAX(last, 1));
    return 0xff303848 + light * 0x010101;
}

static void draw_equal(void *context, Difference pair)
{
    Picture *picture = context;
    for (size_t i = 0; i < picture->view_count && pair.cells[0] == pair.cells[1]; i++) {
        const View *view = &picture->views[i];
        const Rectangle square = square_of(picture, view, pair.at, picture->pixels);
        const Color color = picture->view_count == 1 ? COLOR_EQUAL : shade(picture, view, pair.at);
        if (image_pixel(&picture->image, square.left, square.top)[2] < (uint8_t)color)
            lettering_fill(&picture->image, square, color);
    }
}

static void draw_different(void *context, Difference pair)
{
    Picture *picture = context;
    const int32_t side = MAX(picture->pixels, SMALLEST_MARK);
    for (size_t i = 0; i < picture->view_count && pair.cells[0] != pair.cells[1]; i++)
        lettering_fill(&picture->image, square_of(picture, &picture->views[i], pair.at, side),
                       color_of(pair));
}

static void write_text(Picture *picture, int32_t left, int32_t top, Color color, char *text)
{
    lettering_write(&picture->image, left, top, 1, text, color);
    free(text);
}

// Lines through each listed difference lead the eye from one view to the next.
static void draw_frame(Picture *picture, const View *view)
{
    const Rectangle area = view->area;
    lettering_fill(&picture->image, area, COLOR_PANEL);
    write_text(picture, area.left, area.top - LINE_HEIGHT, COLOR_TEXT, text_copy(view->title));
    for (size_t i = 0; i < MIN(picture->diff->count, DIFF_MOST_LISTED); i++) {
        const Rectangle dot = square_of(picture, view, picture->diff->first[i].at, 1);
        lettering_fill(&picture->image, (Rectangle){area.left, dot.top, area.width, 1},
                       COLOR_GUIDE);
        lettering_fill(&picture->image, (Rectangle){dot.left, area.top, 1, area.height},
                       COLOR_GUIDE);
    }
}

static void draw_numbers(Picture *picture, const View *view)
{
    const int32_t side = MAX(picture->pixels, SMALLEST_MARK);
    Rectangle drawn[DIFF_MOST_LISTED];
    size_t count = 0;
    for (size_t i = 0; i < MIN(picture->diff->count, DIFF_MOST_LISTED); i++) {
        const Rectangle mark = square_of(picture, view, picture->diff->first[i].at, side);
        char *number = memory_format("%zu", i + 1);
        Rectangle tag = lettering_extent(number, 1);
        tag = (Rectangle){mark.left + side + 1, mark.top - tag.height - 3, tag.width + 3,
                          tag.height + 2};
        bool is_free = true;
        for (size_t earlier = 0; earlier < count; earlier++)
            is_free &= !rectangles_meet(tag, drawn[earlier]);
        if (is_free) {
            drawn[count++] = tag;
            lettering_fill(&picture->image, tag, COLOR_BLACK);
            lettering_write(&picture->image, tag.left + 2, tag.top + 1, 1, number, UINT32_MAX);
        }
        free(number);
    }
}

static void draw_legend(Picture *picture, const char *const labels[2])
{
    const Diff *diff = picture->diff;
    const int32_t left = picture->views[2].area.left;
    int32_t top = MARGIN - LINE_HEIGHT;
    write_text(picture, left, top, COLOR_TEXT,
               memory_format("%" PRIu64 " different in %dx%dx%d; nearer wire is lighter",
                             diff->count, XYZ(picture->size)));
    for (size_t i = 0; i < MIN(diff->count, DIFF_MOST_LISTED); i++) {
        const Difference pair = diff->first[i];
        top += LINE_HEIGHT;
        write_text(picture, left, top, color_of(pair),
                   memory_format("%zu   %d,%d,%d: %s %s, %s %s", i + 1, XYZ(pair.at), labels[0],
                                 cell_name(pair.cells[0]), labels[1], cell_name(pair.cells[1])));
    }
}

static void choose_scale(Picture *picture, int32_t longest)
{
    picture->pixels = MAX(MIN(WANTED_SIDE / longest, LARGEST_CELL), 1);
    picture->cells = howmany(longest, LONGEST_SIDE);
}

static bool lay_out_flat(Picture *picture, Error *error)
{
    choose_scale(picture, MAX(picture->size.x, picture->size.y));
    const Rectangle area = {SMALLEST_MARK, SMALLEST_MARK, pixels_for(picture, AXIS_X),
                            pixels_for(picture, AXIS_Y)};
    picture->views[picture->view_count++] = (View){NULL, AXIS_X, AXIS_Y, AXIS_Z, true, area};
    return image_create(&picture->image, area.width + 2 * SMALLEST_MARK,
                        area.height + 2 * SMALLEST_MARK, 3, error);
}

// The front lies below the top, and the side beside the front. The legend takes the fourth corner.
static bool lay_out_three_sides(Picture *picture, Error *error)
{
    enum {
        TITLE_WIDTH = 150
    };
    const Vec3 size = picture->size;
    choose_scale(picture, MAX(size.x, size.y + size.z));
    const int32_t x = pixels_for(picture, AXIS_X), y = pixels_for(picture, AXIS_Y),
                  z = pixels_for(picture, AXIS_Z);
    const int32_t listed = (int32_t)MIN(picture->diff->count, DIFF_MOST_LISTED);
    const int32_t right = 2 * MARGIN + MAX(x, TITLE_WIDTH);
    const int32_t lower = 2 * MARGIN + MAX(y, listed * LINE_HEIGHT);
    picture->views[0] =
        (View){"from above: x right, y up", AXIS_X, AXIS_Y, AXIS_Z, true, {MARGIN, MARGIN, x, y}};
    picture->views[1] = (View){
        "from the front: x right, z up", AXIS_X, AXIS_Z, AXIS_Y, false, {MARGIN, lower, x, z}};
    picture->views[2] =
        (View){"from the right: y right, z up", AXIS_Y, AXIS_Z, AXIS_X, true, {right, lower, y, z}};
    picture->view_count = VIEWS;
    if (!image_create(&picture->image, right + MAX(y + MARGIN, LEGEND_WIDTH), lower + z + MARGIN, 3,
                      error))
        return false;
    for (size_t i = 0; i < VIEWS; i++)
        draw_frame(picture, &picture->views[i]);
    return true;
}

bool diff_save_picture(const Diff *diff, const char *const labels[2], const char *path,
                       Error *error)
{
    Picture picture = {diff};
    const Vec3 a = vec3_subtract(diff->circuits[0]->size, diff->origins[0]);
    const Vec3 b = vec3_subtract(diff->circuits[1]->size, diff->origins[1]);
    picture.size = vec3(MAX(a.x, b.x), MAX(a.y, b.y), MAX(a.z, b.z));
    const bool is_flat = picture.size.z == 1;
    if (!(is_flat ? lay_out_flat(&picture, error) : lay_out_three_sides(&picture, error)))
        return false;
    // Wire outside a compared box is still drawn, to show where the box is.
    Diff whole = *diff;
    whole.within = NULL;
    whole.circuits[0] = diff->within ? diff->circuits[1] : diff->circuits[0];
    whole.origins[0] = diff->within ? diff->origins[1] : diff->origins[0];
    diff_visit(&whole, draw_equal, &picture);
    for (size_t i = 0; i < VIEWS && !is_flat; i++)
        draw_numbers(&picture, &picture.views[i]);
    diff_visit(diff, draw_different, &picture);
    if (!is_flat)
        draw_legend(&picture, labels);
    const bool saved = image_save_png(&picture.image, NULL, path, error);
    image_free(&picture.image);
    return saved;
}
