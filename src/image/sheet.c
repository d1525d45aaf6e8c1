#include "image/sheet.h"

#include "circuit/ports.h"
#include "image/callouts.h"

#include <inttypes.h>
#include <math.h>

#define COLOR_PAPER UINT32_C(0xff0c0f15)
#define COLOR_PANEL UINT32_C(0xff181d27)
#define COLOR_BELOW UINT32_C(0xff25507a)
#define COLOR_ABOVE UINT32_C(0xff2a6444)
#define COLOR_DOWN UINT32_C(0xff1868e0)
#define COLOR_UP UINT32_C(0xff08a850)
#define COLOR_TEXT UINT32_C(0xffe4e9f2)

static const Color state_colors[CELL_STATES] = {0, 0xffffffff, 0xffe8442c, 0xffe6b04c};

enum {
    WANTED_PIXELS = 1600 * 1000,
    LARGEST_CELL = 24,
    SMALLEST_MARKED_CELL = 4,
    LINE = 16,
    GAP = 10,
    PORT_ROOM = 44, // beside each layer, for names
    LEGEND_WIDTH = 560,
};

typedef struct {
    const Circuit *circuit;
    int32_t axis, across, up;
    Box wire;                // of the layers that are shown
    int32_t *panel_of_layer; // from 1; 0 if the layer is not shown
    int32_t panels, columns;
    int32_t scale, margin;
    uint64_t panel_width, panel_height; // with their margins
    Image *image;
} Sheet;

static void find_layers(Sheet *sheet, const Slicing *slicing)
{
    sheet->wire = box_empty();
    for (Cursor cursor = {0}; circuit_next_wire(sheet->circuit, &cursor);) {
        const int32_t layer = cursor.at.on[sheet->axis];
        if (layer >= slicing->first && layer < slicing->first + slicing->layers) {
            sheet->panel_of_layer[layer] = 1;
            box_include(&sheet->wire, cursor.at);
        }
    }
    for (int32_t layer = 0; layer < sheet->circuit->size.on[sheet->axis]; layer++)
        if (sheet->panel_of_layer[layer])
            sheet->panel_of_layer[layer] = ++sheet->panels;
}

static void arrange(Sheet *sheet, int32_t scale)
{
    const Vec3 size = box_size(sheet->wire);
    const double width = size.on[sheet->across], height = size.on[sheet->up];
    const double fitting = sqrt(WANTED_PIXELS / (width * height * sheet->panels));
    sheet->scale = scale ? scale : (int32_t)fmin(fmax(fitting, 1), LARGEST_CELL);
    sheet->margin = sheet->circuit->ports.count ? PORT_ROOM : GAP;
    sheet->panel_width = (uint64_t)width * (uint64_t)sheet->scale + 2 * (uint64_t)sheet->margin;
    sheet->panel_height = (uint64_t)height * (uint64_t)sheet->scale + LINE + GAP;
    const double columns =
        sqrt(1.4 * sheet->panels * (double)sheet->panel_height / (double)sheet->panel_width);
    const int32_t rows =
        howmany(sheet->panels, (int32_t)fmin(fmax(round(columns), 1), sheet->panels));
    sheet->columns = howmany(sheet->panels, rows);
}

static uint64_t width_of(const Sheet *sheet)
{
    return MAX((uint64_t)sheet->columns * sheet->panel_width, LEGEND_WIDTH);
}

static uint64_t height_of(const Sheet *sheet)
{
    return (uint64_t)howmany(sheet->panels, sheet->columns) * sheet->panel_height + LINE + 2 * GAP;
}

// Free `panel_of_layer` whatever the result.
static bool lay_out(Sheet *sheet, const Circuit *circuit, const Slicing *slicing, Error *error)
{
    const int32_t axis = slicing->axis;
    *sheet = (Sheet){circuit, axis, slice_across(axis), slice_up(axis)};
    sheet->panel_of_layer = memory_try((size_t)circuit->size.on[axis], sizeof(int32_t), error);
    if (!sheet->panel_of_layer)
        return false;
    find_layers(sheet, slicing);
    if (!sheet->panels)
        return fail_input(error, "those layers hold no wire");
    arrange(sheet, slicing->scale);
    return image_check_size(width_of(sheet), height_of(sheet), error);
}

bool sheet_check(const Circuit *circuit, const Slicing *slicing, Error *error)
{
    Sheet sheet;
    const bool fits = lay_out(&sheet, circuit, slicing, error);
    free(sheet.panel_of_layer);
    return fits;
}

static Rectangle panel_of(const Sheet *sheet, int32_t layer)
{
    const int32_t number = sheet->panel_of_layer[layer] - 1;
    const int32_t width = (int32_t)sheet->panel_width, height = (int32_t)sheet->panel_height;
    return (Rectangle){number % sheet->columns * width + sheet->margin,
                       2 * LINE + GAP + number / sheet->columns * height, width - 2 * sheet->margin,
                       height - LINE - GAP};
}

static bool is_shown(const Sheet *sheet, Vec3 at)
{
    return box_holds(sheet->wire, at) && sheet->panel_of_layer[at.on[sheet->axis]];
}

static Rectangle square_of(const Sheet *sheet, Vec3 at)
{
    const Rectangle panel = panel_of(sheet, at.on[sheet->axis]);
    return (Rectangle){
        panel.left + (at.on[sheet->across] - sheet->wire.low.on[sheet->across]) * sheet->scale,
        panel.top + (sheet->wire.high.on[sheet->up] - at.on[sheet->up]) * sheet->scale,
        sheet->scale, sheet->scale};
}

static void draw_panels(const Sheet *sheet)
{
    const Box wire = sheet->wire;
    for (int32_t layer = wire.low.on[sheet->axis]; layer <= wire.high.on[sheet->axis]; layer++) {
        if (!sheet->panel_of_layer[layer])
            continue;
        const Rectangle panel = panel_of(sheet, layer);
        char *title = memory_format("%c = %d", 'x' + sheet->axis, layer);
        lettering_fill(sheet->image, panel, COLOR_PANEL);
        lettering_write(sheet->image, panel.left, panel.top - LINE + 4, 1, title, COLOR_TEXT);
        free(title);
    }
}

// The ghost of the layer below fills its square. That of the one above leaves it a rim.
static void draw_ghosts(const Sheet *sheet, int32_t side)
{
    const int32_t inset = side > 0 ? sheet->scale / 5 : 0;
    for (Cursor cursor = {0}; circuit_next_wire(sheet->circuit, &cursor);) {
        Vec3 at = cursor.at;
        at.on[sheet->axis] -= side;
        if (is_shown(sheet, at))
            lettering_fill(sheet->image, rectangle_grow(square_of(sheet, at), -inset),
                           side > 0 ? COLOR_ABOVE : COLOR_BELOW);
    }
}

static bool touches(const Sheet *sheet, Vec3 at, int32_t side)
{
    const int32_t reach = neighborhood_reach(sheet->circuit->neighborhood);
    for (int32_t i = 0; i < AROUND; i++) {
        const Vec3 beside = vec3_add(at, vec3_around(i));
        if (vec3_around(i).on[sheet->axis] == side && vec3_manhattan(at, beside) <= reach &&
            circuit_get(sheet->circuit, beside) != CELL_EMPTY)
            return true;
    }
    return false;
}

// A cell that leads up has a mark in its upper half, and one that leads down in its lower half.
static void draw_cell(const Sheet *sheet, Vec3 at, Cell cell, Occupancy *occupancy)
{
    const Rectangle square = square_of(sheet, at);
    const int32_t seam = sheet->scale >= 8, side = sheet->scale - seam, inset = side / 4;
    occupancy_mark(occupancy, square);
    lettering_fill(sheet->image, (Rectangle){square.left, square.top, side, side},
                   state_colors[cell]);
    if (sheet->scale < SMALLEST_MARKED_CELL)
        return;
    Rectangle mark = {square.left + inset, square.top, side - 2 * inset, MAX(2 * side / 5, 2)};
    if (touches(sheet, at, 1))
        lettering_fill(sheet->image, mark, COLOR_UP);
    mark.top += side - mark.height;
    if (touches(sheet, at, -1))
        lettering_fill(sheet->image, mark, COLOR_DOWN);
}

static void draw_ports(const Sheet *sheet, Occupancy *occupancy)
{
    const Ports *ports = &sheet->circuit->ports;
    const bool hides_inner = ports_have_directions(ports);
    ARRAY(Callout) callouts = {0};
    for (size_t i = 0; i < ports->count; i++) {
        const Port *port = &ports->items[i];
        if (!is_shown(sheet, port->at) || (hides_inner && port_is_inner(port)))
            continue;
        const Rectangle square = square_of(sheet, port->at);
        const Rectangle panel = panel_of(sheet, port->at.on[sheet->axis]);
        const Rectangle room = {panel.left - sheet->margin, panel.top, (int32_t)sheet->panel_width,
                                panel.height + GAP};
        ARRAY_PUSH(callouts, (Callout){port->name, square.left + sheet->scale / 2,
                                       square.top + sheet->scale / 2, COLOR_TEXT, room});
    }
    callouts_draw(sheet->image, callouts.items, callouts.count, 1, occupancy);
    ARRAY_FREE(callouts);
}

static void draw_legend(const Sheet *sheet)
{
    const struct {
        Color color;
        const char *text;
    } keys[] = {
        {state_colors[CELL_CONDUCTOR], "wire"},
        {state_colors[CELL_HEAD], "head"},
        {state_colors[CELL_TAIL], "tail"},
        {COLOR_BELOW, "layer before"},
        {COLOR_DOWN, "joins it"},
        {COLOR_ABOVE, "layer after"},
        {COLOR_UP, "joins it"},
    };
    int32_t left = GAP;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        lettering_fill(sheet->image, (Rectangle){left, 3, 8, 8}, keys[i].color);
        lettering_write(sheet->image, left + 12, 3, 1, keys[i].text, COLOR_TEXT);
        left += 24 + lettering_extent(keys[i].text, 1).width;
    }
    const Box wire = sheet->wire;
    char *frame =
        memory_format("generation %" PRIu64 ";  %c = %d..%d runs right, and %c = %d..%d up",
                      sheet->circuit->generation, 'x' + sheet->across, wire.low.on[sheet->across],
                      wire.high.on[sheet->across], 'x' + sheet->up, wire.low.on[sheet->up],
                      wire.high.on[sheet->up]);
    lettering_write(sheet->image, GAP, LINE, 1, frame, COLOR_TEXT);
    free(frame);
}

static bool draw(const Sheet *sheet, Error *error)
{
    Image *image = sheet->image;
    Occupancy occupancy;
    if (!image_create(image, (int32_t)width_of(sheet), (int32_t)height_of(sheet), 3, error) ||
        !occupancy_create(&occupancy, image, error))
        return false;
    image_fill(image, 0, 0, image->width, image->height, COLOR_PAPER);
    draw_legend(sheet);
    draw_panels(sheet);
    draw_ghosts(sheet, -1);
    draw_ghosts(sheet, 1);
    for (Cursor cursor = {0}; circuit_next_wire(sheet->circuit, &cursor);)
        if (is_shown(sheet, cursor.at))
            draw_cell(sheet, cursor.at, cursor.cell, &occupancy);
    draw_ports(sheet, &occupancy);
    occupancy_free(&occupancy);
    return true;
}

bool sheet_draw(const Circuit *circuit, const Slicing *slicing, Image *image, Error *error)
{
    Sheet sheet;
    bool drawn = lay_out(&sheet, circuit, slicing, error);
    sheet.image = image;
    drawn = drawn && draw(&sheet, error);
    free(sheet.panel_of_layer);
    return drawn;
}
