#include "image/callouts.h"

#include "base/array.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LABELS = 200, // more could not be read, and each is checked against all the others
    DIRECTIONS = 24,
    RINGS = 22,
    PADDING = 3,
};

bool occupancy_create(Occupancy *occupancy, const Image *image, Error *error)
{
    const int32_t side = MAX(MAX(image->width, image->height) / 1000, 2);
    *occupancy = (Occupancy){side, image->width / side + 2, image->height / side + 2};
    occupancy->sums = memory_try((size_t)occupancy->columns * (size_t)occupancy->rows,
                                 sizeof *occupancy->sums, error);
    return occupancy->sums != NULL;
}

void occupancy_free(Occupancy *occupancy)
{
    free(occupancy->sums);
}

// Row and column 0 stay empty, as the edge of the table.
static uint32_t *sum_at(const Occupancy *occupancy, int32_t column, int32_t row)
{
    return &occupancy->sums[MIN(MAX(row, 0), occupancy->rows - 1) * occupancy->columns +
                            MIN(MAX(column, 0), occupancy->columns - 1)];
}

void occupancy_mark(Occupancy *occupancy, Rectangle area)
{
    const int32_t side = occupancy->side;
    const int32_t right = MIN(howmany(area.left + area.width, side), occupancy->columns - 1);
    const int32_t bottom = MIN(howmany(area.top + area.height, side), occupancy->rows - 1);
    for (int32_t row = MAX(area.top, 0) / side + 1; row <= bottom; row++)
        for (int32_t column = MAX(area.left, 0) / side + 1; column <= right; column++)
            *sum_at(occupancy, column, row) = 1;
}

static void sum_up(Occupancy *occupancy)
{
    for (int32_t row = 1; row < occupancy->rows; row++)
        for (int32_t column = 1; column < occupancy->columns; column++)
            *sum_at(occupancy, column, row) += *sum_at(occupancy, column - 1, row) +
                                               *sum_at(occupancy, column, row - 1) -
                                               *sum_at(occupancy, column - 1, row - 1);
}

static uint32_t marks_in(const Occupancy *occupancy, Rectangle area)
{
    const int32_t side = occupancy->side, left = area.left / side, top = area.top / side;
    const int32_t right = howmany(area.left + area.width, side);
    const int32_t bottom = howmany(area.top + area.height, side);
    return *sum_at(occupancy, right, bottom) - *sum_at(occupancy, left, bottom) -
           *sum_at(occupancy, right, top) + *sum_at(occupancy, left, top);
}

typedef struct {
    double x, y;
} Spot;

typedef struct {
    char *text;
    ARRAY(const Callout *) members;
    Spot target; // the middle one's
    Rectangle panel;
    bool is_placed;
} Label;

typedef struct {
    ARRAY(Label) labels;
    const Occupancy *occupancy;
    int32_t scale;
} Layout;

// The part of "a3" or "a[3]" before its number; 0 if it has none.
static size_t stem_length(const char *name)
{
    const size_t end = strlen(name) - (*name && name[strlen(name) - 1] == ']');
    size_t length = end;
    while (length && name[length - 1] >= '0' && name[length - 1] <= '9')
        length--;
    return length < end ? length : 0;
}

static Label *find_bus(const Layout *layout, const Callout *callout)
{
    const size_t stem = stem_length(callout->name);
    for (size_t i = 0; i < layout->labels.count && stem; i++) {
        Label *label = &layout->labels.items[i];
        const Callout *last = *ARRAY_LAST(label->members);
        if (stem_length(last->name) == stem && strncmp(last->name, callout->name, stem) == 0 &&
            strtoull(callout->name + stem, NULL, 10) == strtoull(last->name + stem, NULL, 10) + 1 &&
            last->room.left == callout->room.left && last->room.top == callout->room.top &&
            hypot(last->x - callout->x, last->y - callout->y) < 20 * layout->scale)
            return label;
    }
    return NULL;
}

static void add_callout(Layout *layout, const Callout *callout)
{
    Label *label = find_bus(layout, callout);
    if (!label && layout->labels.count == MOST_LABELS)
        return;
    if (!label) {
        ARRAY_PUSH(layout->labels, (Label){0});
        label = ARRAY_LAST(layout->labels);
    }
    ARRAY_PUSH(label->members, callout); // NOLINT(bugprone-sizeof-expression): it holds pointers
    const Callout *middle = label->members.items[label->members.count / 2];
    label->target = (Spot){middle->x, middle->y};
    free(label->text);
    label->text = label->members.count == 1
                      ? text_copy(callout->name)
                      : memory_format("%s..%s", label->members.items[0]->name, callout->name);
}

// Where a line to `target` leaves the panel.
static Spot nearest_on(Rectangle panel, Spot target)
{
    return (Spot){fmin(fmax(target.x, panel.left), panel.left + panel.width - 1),
                  fmin(fmax(target.y, panel.top), panel.top + panel.height - 1)};
}

static double turn(Spot a, Spot b, Spot c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool lines_cross(Spot a, Spot b, Spot c, Spot d)
{
    return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
}

static bool line_meets(Spot a, Spot b, Rectangle area)
{
    const double right = area.left + area.width, bottom = area.top + area.height;
    return lines_cross(a, b, (Spot){area.left, area.top}, (Spot){right, bottom}) ||
           lines_cross(a, b, (Spot){right, area.top}, (Spot){area.left, bottom});
}

// A line that passes close by another point might be taken for that one's.
static bool line_grazes(Spot a, Spot b, Spot other, int32_t scale)
{
    return line_meets(
        a, b, rectangle_grow((Rectangle){(int32_t)other.x, (int32_t)other.y, 1, 1}, 3 * scale));
}

static double marked_length(const Occupancy *occupancy, Spot from, Spot to)
{
    enum {
        SAMPLES = 16
    };
    uint32_t marked = 0;
    for (int32_t i = 0; i < SAMPLES; i++)
        marked += marks_in(occupancy,
                           (Rectangle){(int32_t)(from.x + (to.x - from.x) * i / SAMPLES),
                                       (int32_t)(from.y + (to.y - from.y) * i / SAMPLES), 1, 1});
    return hypot(to.x - from.x, to.y - from.y) * marked / SAMPLES;
}

// In pixels of line, or worse.
static double cost_of(const Layout *layout, const Label *label, Rectangle panel)
{
    const double unit = layout->scale;
    const Spot start = nearest_on(panel, label->target), end = label->target;
    double cost =
        hypot(end.x - start.x, end.y - start.y) + marked_length(layout->occupancy, start, end);
    const uint32_t hidden = marks_in(layout->occupancy, rectangle_grow(panel, 2 * layout->scale));
    cost += hidden ? 2000 * unit + hidden : 0;
    for (const Label *other = layout->labels.items; other <= ARRAY_LAST(layout->labels); other++) {
        cost +=
            other != label && line_grazes(start, end, other->target, layout->scale) ? 40 * unit : 0;
        if (!other->is_placed)
            continue;
        if (rectangles_meet(rectangle_grow(panel, 2 * layout->scale), other->panel))
            return INFINITY;
        const Spot other_start = nearest_on(other->panel, other->target);
        cost += lines_cross(start, end, other_start, other->target) ? 60 * unit : 0;
        if (line_meets(start, end, other->panel) || line_meets(other_start, other->target, panel))
            cost += 200 * unit;
    }
    return cost;
}

static bool holds(Rectangle room, Rectangle panel)
{
    return panel.left >= room.left && panel.left + panel.width <= room.left + room.width &&
           panel.top >= room.top && panel.top + panel.height <= room.top + room.height;
}

// Tries places all round the point, in ever wider rings.
static void place(const Layout *layout, Label *label)
{
    const Rectangle size =
        rectangle_grow(lettering_extent(label->text, layout->scale), PADDING * layout->scale);
    double best = INFINITY;
    label->is_placed = false;
    Rectangle chosen = size;
    for (int32_t ring = 0; ring < RINGS; ring++) {
        const double radius = 9 * layout->scale * pow(1.18, ring);
        for (int32_t i = 0; i < DIRECTIONS && radius < best; i++) {
            const double x = cos(2 * M_PI * i / DIRECTIONS), y = sin(2 * M_PI * i / DIRECTIONS);
            const Rectangle panel = {
                (int32_t)(label->target.x + radius * x + (x - 1) * size.width / 2),
                (int32_t)(label->target.y + radius * y + (y - 1) * size.height / 2), size.width,
                size.height};
            const double cost = holds(label->members.items[0]->room, panel)
                                    ? cost_of(layout, label, panel)
                                    : INFINITY;
            if (cost < best) {
                best = cost;
                chosen = panel;
            }
        }
    }
    label->panel = chosen;
    label->is_placed = isfinite(best);
}

static void draw_line(Image *image, Spot start, Spot end, int32_t margin, Color color)
{
    const int32_t steps = (int32_t)fmax(fmax(fabs(end.x - start.x), fabs(end.y - start.y)), 1);
    for (int32_t i = 0; i <= steps; i++) {
        const Rectangle pixel = {(int32_t)lround(start.x + (end.x - start.x) * i / steps),
                                 (int32_t)lround(start.y + (end.y - start.y) * i / steps), 1, 1};
        lettering_fill(image, rectangle_grow(pixel, margin), color);
    }
}

// Its dark edge lets it show on any background.
static void draw_leader(Image *image, Rectangle panel, const Callout *callout, int32_t scale)
{
    const Spot end = {callout->x, callout->y}, start = nearest_on(panel, end);
    draw_line(image, start, end, 1, LETTERING_PANEL_COLOR);
    draw_line(image, start, end, 0, callout->color);
    const Rectangle dot = rectangle_grow((Rectangle){callout->x, callout->y, 1, 1}, scale);
    lettering_fill(image, rectangle_grow(dot, 1), COLOR_BLACK);
    lettering_fill(image, dot, callout->color);
}

static void draw_label(Image *image, const Label *label, int32_t scale)
{
    const Rectangle panel = label->panel;
    const Color color = label->members.items[0]->color;
    lettering_fill(image, panel, LETTERING_PANEL_COLOR);
    lettering_write(image, panel.left + PADDING * scale, panel.top + PADDING * scale, scale,
                    label->text, color);
}

void callouts_draw(Image *image, const Callout *callouts, size_t count, int32_t scale,
                   Occupancy *occupancy)
{
    sum_up(occupancy);
    Layout layout = {.occupancy = occupancy, .scale = scale};
    for (size_t i = 0; i < count; i++)
        add_callout(&layout, &callouts[i]);
    // In a second round, each label may move out of the way of those that came after it.
    for (size_t i = 0; i < 2 * layout.labels.count; i++)
        place(&layout, &layout.labels.items[i % layout.labels.count]);
    for (size_t i = 0; i < layout.labels.count; i++) {
        const Label *label = &layout.labels.items[i];
        if (!label->is_placed)
            continue;
        draw_leader(image, label->panel, label->members.items[0], scale);
        draw_leader(image, label->panel, *ARRAY_LAST(label->members), scale);
    }
    for (size_t i = 0; i < layout.labels.count; i++) {
        Label *label = &layout.labels.items[i];
        if (label->is_placed)
            draw_label(image, label, scale);
        free(label->text);
        ARRAY_FREE(label->members);
    }
    ARRAY_FREE(layout.labels);
}
