#include "synth/cells/display.h"

#include "base/numbers.h"
#include "circuit/bus.h"
#include "synth/cells/gates.h"

// Places are drafted as x, how far they are in front of the rows, and how far down they are.
enum {
    PITCH = 12,     // of rows and columns
    FACE_GAP = 3,   // between two faces
    LEAD_PITCH = 3, // so that leads can slant side by side
    WRITE_X = 4,
    FIRST_ROW = 5,
    COLUMN_PLANE = -2,
    FEED_PLANE = 13,
    BACKING_PLANE = 14,
    FACE_PLANE = 15,
    FACE_RIGHT = -1, // from a crossing to the corner of its face
    FACE_DOWN = 3,
    DIGIT_ROWS = 11,
    LAMP_SIDE = 3,
};

#define BACKING_COLOR UINT32_C(0xff15171b)

// In rows and columns of the crossbar.
typedef struct {
    int32_t row, column; // of its ring
    int32_t left, width, height;
} PixelSite;

// A segment's column is that of its bit, the highest first.
static const PixelSite segment_sites[DIGIT_SEGMENTS] = {
    {0, 6, 1, 5, 1}, {1, 5, 6, 1, 4}, {6, 4, 6, 1, 4}, {10, 3, 1, 5, 1},
    {6, 2, 0, 1, 4}, {1, 1, 0, 1, 4}, {5, 0, 1, 5, 1},
};

typedef struct {
    DisplayShape shape;
    int32_t rows, address_bits;
    ARRAY(Vec3) cells;
    ARRAY(DisplayPixel) pixels;
    Box backing;
} Draft;

static void put(void *draft, Vec3 at)
{
    ARRAY_PUSH(((Draft *)draft)->cells, at);
}

static void put_line(Draft *draft, Vec3 from, Vec3 to)
{
    path_visit((const Vec3[]){from, to}, 2, put, draft);
}

// The gate runs along `way` from the point between its pins. Its first pin is towards `side`.
// Returns its output.
static Vec3 put_gate(Draft *draft, GateKind kind, Vec3 middle, Vec3 way, Vec3 side)
{
    const Shape shape = shape_of(kind, 0);
    const Vec3 third = vec3(!way.x && !side.x, !way.y && !side.y, !way.z && !side.z);
    for (int32_t i = 0; i < shape.count; i++) {
        const Vec3 cell = shape.cells[i];
        const Vec3 across = vec3_add(vec3_scale(side, -cell.y), vec3_scale(third, cell.z));
        put(draft, vec3_add(vec3_add(middle, vec3_scale(way, cell.x)), across));
    }
    return vec3_add(middle, vec3_scale(way, shape.delay));
}

// Column 0 is `write`. The bits of the address follow, and then those of the data.
static int32_t column_x(const Draft *draft, int32_t column)
{
    if (!column)
        return WRITE_X;
    return WRITE_X + PITCH * column + (column > draft->address_bits ? PITCH / 2 : -PITCH / 2);
}

static int32_t count_columns(const Draft *draft)
{
    return 1 + draft->address_bits + draft->shape.width;
}

static Vec3 lead_start(int32_t column)
{
    return vec3(0, COLUMN_PLANE - LEAD_PITCH * column, 0);
}

// The leads run side by side along the top. Where the foremost turns down, the others move up.
static void put_column(Draft *draft, int32_t column, Vec3 at)
{
    for (int32_t passed = 0; passed < column; passed++) {
        const Vec3 bend = vec3(column_x(draft, passed) + 1, at.y, 0);
        put_line(draft, at, bend);
        at = vec3_add(bend, vec3(LEAD_PITCH, LEAD_PITCH, 0));
        put_line(draft, bend, at);
    }
    const int32_t x = column_x(draft, column);
    put_line(draft, at, vec3(x - 1, COLUMN_PLANE, 0));
    put_line(draft, vec3(x, COLUMN_PLANE, 1),
             vec3(x, COLUMN_PLANE, FIRST_ROW + PITCH * (draft->rows - 1) + 1));
}

static void put_row(Draft *draft, int32_t row)
{
    const int32_t down = FIRST_ROW + PITCH * row;
    Vec3 at = vec3(WRITE_X + 1, COLUMN_PLANE, down);
    for (int32_t place = 0; place < draft->address_bits; place++) {
        const int32_t x = column_x(draft, 1 + place);
        const bool is_one = row >> (draft->address_bits - 1 - place) & 1;
        put_line(draft, at, vec3(x + 2, 0, down));
        put_line(draft, vec3(x + 1, COLUMN_PLANE, down), vec3(x + 2, COLUMN_PLANE, down));
        at = put_gate(draft, is_one ? GATE_AND : GATE_AND_NOT, vec3(x + 2, -1, down), vec3(1, 0, 0),
                      vec3(0, 1, 0));
    }
    put_line(draft, at, vec3(column_x(draft, count_columns(draft) - 1) + 2, 0, down));
}

// The ring is that of memory.ww. Its output follows the gate by which an electron enters, so a
// pixel that is lit again does not blink.
static void put_ring(Draft *draft, Vec3 crossing)
{
    static const Vec3 lines[][2] = {
        {{{1, 1, 0}}, {{0, 2, 0}}},      // from the row to the AND
        {{{0, -1, -2}}, {{0, 2, -2}}},   // from the column to it
        {{{0, 7, -1}}, {{0, 10, -1}}},   // from the AND, through the OR
        {{{-1, 9, -1}}, {{1, 9, -1}}},   // the OR's bar
        {{{-2, 9, -1}}, {{-3, 10, -1}}}, // the rest of the ring
        {{{-2, 11, -1}}, {{-1, 11, -1}}},
        {{{-6, 1, 0}}, {{-6, 9, -1}}}, // from the row to the bar that stops the electron
        {{{-5, 10, -1}}, {{-4, 10, -1}}},
        {{{-4, 9, -1}}, {{-4, 11, -1}}},
        {{{-2, 8, 0}}, {{-2, 9, 1}}}, // to the face
        {{{-2, 10, 2}}, {{-2, FEED_PLANE - 1, FACE_DOWN}}},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        put_line(draft, vec3_add(crossing, lines[i][0]), vec3_add(crossing, lines[i][1]));
    put_gate(draft, GATE_AND, vec3_add(crossing, vec3(0, 2, -1)), vec3(0, 1, 0), vec3(0, 0, 1));
}

// Its corners are cut, so that it is one chain, which costs an engine next to nothing.
static void put_face(Draft *draft, Box face)
{
    put(draft, face.low);
    for (int32_t down = face.low.z; down <= face.high.z; down += 2) {
        put_line(draft, vec3(face.low.x + 1, FACE_PLANE, down),
                 vec3(face.high.x - 1, FACE_PLANE, down));
        const int32_t end = (down - face.low.z) % 4 ? face.low.x : face.high.x;
        put(draft, vec3(end, FACE_PLANE, MIN(down + 1, face.high.z)));
    }
}

static void put_pixel(Draft *draft, PixelSite site)
{
    const int32_t first = 1 + draft->address_bits;
    const Vec3 crossing =
        vec3(column_x(draft, first + site.column), 0, FIRST_ROW + PITCH * site.row);
    put_ring(draft, crossing);
    const Vec3 corner =
        vec3(column_x(draft, first + site.left) + FACE_RIGHT, FACE_PLANE, crossing.z + FACE_DOWN);
    const Vec3 entry = vec3(corner.x - 1, BACKING_PLANE, corner.z);
    const int32_t way = (site.left > site.column) - (site.left < site.column);
    put_line(draft, vec3(crossing.x - 2 + way, FEED_PLANE, corner.z),
             vec3(entry.x - way, FEED_PLANE, corner.z));
    put(draft, entry);
    const Box face = {corner, vec3_add(corner, vec3(PITCH * site.width - FACE_GAP - 1, 0,
                                                    PITCH * site.height - FACE_GAP - 1))};
    put_face(draft, face);
    ARRAY_PUSH(draft->pixels, (DisplayPixel){face, corner});
    draft->backing = box_union(draft->backing, box_grow(face, FACE_GAP));
    draft->backing.low.y = draft->backing.high.y = BACKING_PLANE;
}

static PixelSite site_of(DisplayShape shape, int32_t pixel)
{
    if (shape.kind == DISPLAY_DIGIT)
        return segment_sites[pixel];
    const int32_t side = shape.kind == DISPLAY_LAMP ? LAMP_SIDE : 1, column = pixel % shape.width;
    return (PixelSite){pixel / shape.width, column, column, side, side};
}

static Vec3 clock_place(int32_t back, int32_t down)
{
    return vec3(0, COLUMN_PLANE - back, 2 + down);
}

// A loop of `length` cells in the shape of a comb, each of whose teeth takes twice its reach.
static void put_clock(Draft *draft, int32_t length)
{
    const int32_t teeth = MAX((int32_t)square_root_up((uint64_t)length / 8) - 1, 1);
    for (int32_t tooth = 0; tooth < teeth; tooth++) {
        const int32_t reach = (length / 2 + tooth) / teeth, down = 4 * tooth;
        const bool is_last = tooth == teeth - 1;
        put_line(draft, clock_place(tooth ? 3 : 1, down), clock_place(reach - 1, down));
        put(draft, clock_place(reach, down + 1));
        put_line(draft, clock_place(reach - 1, down + 2), clock_place(is_last ? 1 : 3, down + 2));
        if (!is_last)
            put(draft, clock_place(2, down + 3));
    }
    put_line(draft, clock_place(0, 1), clock_place(0, 4 * teeth - 3));
    put(draft, vec3(1, COLUMN_PLANE, 1));
}

static void draft_cells(Draft *draft, int32_t clock)
{
    if (clock)
        put_clock(draft, clock);
    put_column(draft, 0, vec3_add(lead_start(0), vec3(clock ? 2 : 0, 0, 0)));
    for (int32_t column = 1; column < count_columns(draft); column++)
        put_column(draft, column, lead_start(column));
    for (int32_t row = 0; row < draft->rows; row++)
        put_row(draft, row);
    for (int32_t pixel = 0; pixel < (int32_t)display_pixels(draft->shape); pixel++)
        put_pixel(draft, site_of(draft->shape, pixel));
}

// From the draft to the circuit, whose y runs to the back and whose z runs up.
static Vec3 place_in(Box bounds, Vec3 at)
{
    return vec3(at.x - bounds.low.x, bounds.high.y - at.y, bounds.high.z - at.z);
}

static bool add_inputs(Circuit *circuit, Box bounds, const char *name, int32_t column, int32_t bits,
                       Error *error)
{
    const Bus bus = {name, bits - 1, 0};
    bool added = true;
    for (int32_t place = 0; place < bits && added; place++) {
        char *numbered = bus_port_name(&bus, (uint32_t)place);
        const Vec3 at = place_in(bounds, lead_start(column + place));
        added =
            circuit_append_port(circuit, (Port){bits > 1 ? numbered : name, at, PORT_IN}, error);
        free(numbered);
    }
    return added && (bits < 2 || circuit_append_bus(circuit, bus, error));
}

static bool record_interface(Circuit *circuit, Draft *draft, Box bounds, int32_t clock,
                             Error *error)
{
    static const char *const data_names[DISPLAY_KINDS] = {"on", "segment", "data"};
    for (size_t i = 0; i < draft->pixels.count; i++) {
        DisplayPixel *pixel = &draft->pixels.items[i];
        *pixel = (DisplayPixel){
            box_between(place_in(bounds, pixel->face.low), place_in(bounds, pixel->face.high)),
            place_in(bounds, pixel->probe)};
    }
    const uint64_t cycle = clock ? (uint64_t)clock : PIXEL_PERIOD;
    const int32_t farthest = column_x(draft, count_columns(draft)) + PITCH * draft->rows;
    circuit->timing = (Timing){{(uint64_t)farthest, cycle, cycle}};
    return add_inputs(circuit, bounds, "write", 0, !clock, error) &&
           add_inputs(circuit, bounds, "row", 1, draft->address_bits, error) &&
           add_inputs(circuit, bounds, data_names[draft->shape.kind], 1 + draft->address_bits,
                      draft->shape.width, error) &&
           panel_add_display(&circuit->debug.panel, "", draft->shape, draft->pixels.items, error);
}

Circuit *display_draw(DisplayShape shape, int32_t clock, Error *error)
{
    Draft draft = {shape, shape.kind == DISPLAY_DIGIT ? DIGIT_ROWS : shape.height,
                   .backing = box_empty()};
    while (1 << draft.address_bits < shape.height)
        draft.address_bits++;
    draft_cells(&draft, clock);
    Box bounds = draft.backing;
    for (size_t i = 0; i < draft.cells.count; i++)
        box_include(&bounds, draft.cells.items[i]);

    Circuit *circuit = circuit_create(box_size(bounds));
    for (uint64_t i = 0; i < box_volume(draft.backing); i++)
        circuit_set_color(circuit, place_in(bounds, box_cell(draft.backing, i)), BACKING_COLOR);
    for (size_t i = 0; i < draft.cells.count; i++)
        circuit_set(circuit, place_in(bounds, draft.cells.items[i]), CELL_CONDUCTOR);
    if (clock) {
        circuit_set(circuit, place_in(bounds, clock_place(1, 0)), CELL_HEAD);
        circuit_set(circuit, place_in(bounds, clock_place(0, 1)), CELL_TAIL);
    }
    const bool drawn =
        circuit_check(circuit, error) && record_interface(circuit, &draft, bounds, clock, error);
    ARRAY_FREE(draft.cells);
    ARRAY_FREE(draft.pixels);
    if (drawn)
        return circuit;
    circuit_destroy(circuit);
    return NULL;
}
