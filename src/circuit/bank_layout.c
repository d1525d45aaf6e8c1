#include "circuit/bank_layout.h"

#include "base/array.h"

// Planes along x. A spine is a wire along x, which moves on by one plane in each generation.
enum {
    STAGE = 7, // the planes in which a spine meets one line
    WRITE_COLUMN = 0,
    WRITE_ROW = 3,
    WRITE_DATA = 12,
    LOOP_START = 15,
    READ_COLUMN = 70,
    READ_ROW = 79,
    COLLECT_COLUMN = 88,
    COLLECT_ALL = 93,
    RETURN = 96,
};

// Generations.
enum {
    PIN_TO_TILE = 15,   // from a pin to the first tile, beyond what the planes between take
    LOOP_TO_READ = 141, // from the start of the loop to the plane READ_COLUMN
    DYING_AWAY = 48,    // after the last slot has been read
    // A slot is read just under one lap before it is written.
    WRITE_LAG = BANK_LOOP_LENGTH - LOOP_TO_READ + READ_COLUMN - LOOP_START,
};

const Vec3 bank_loop_head = {{LOOP_START, 3, 1}}, bank_loop_tail = {{LOOP_START - 1, 3, 2}};

// Each plane is three rows of three cells, with the first pin on the left.
static const char *const and_not_gate[] = {"#.# ..# ..#", NULL};
static const char *const or_gate[] = {".#. .#. .#.", "#.. ... ...", NULL};
static const char *const and_gate[] = {"#.. #.# #..", "..# .## ..#", ".## ... .##", "... #.. ...",
                                       NULL};

// It draws around one place of the grid. Lines run along y, or along z if it is transposed.
typedef struct {
    CellVisitor *visit;
    void *context;
    int32_t y, z;
    bool is_transposed;
} Pen;

static Pen transposed(Pen pen)
{
    pen.is_transposed ^= true;
    return pen;
}

static Pen moved(Pen pen, int32_t along, int32_t across)
{
    pen.y += BANK_TILE_PITCH * (pen.is_transposed ? across : along);
    pen.z += BANK_TILE_PITCH * (pen.is_transposed ? along : across);
    return pen;
}

static void put(Pen pen, Vec3 at)
{
    pen.visit(pen.context, pen.is_transposed ? vec3(at.x, pen.y + at.z, pen.z + at.y)
                                             : vec3(at.x, pen.y + at.y, pen.z + at.z));
}

static void put_with(void *pen, Vec3 at)
{
    put(*(const Pen *)pen, at);
}

static void draw_through(Pen pen, const Vec3 *corners, size_t count)
{
    path_visit(corners, count, put_with, &pen);
}

#define DRAW(pen, ...)                                                                             \
    draw_through(pen, (const Vec3[]){__VA_ARGS__}, COUNT_OF(((const Vec3[]){__VA_ARGS__})))

// With its pins, on either side of `middle`, and its output, which it returns.
static Vec3 draw_gate(Pen pen, const char *const *planes, Vec3 middle, Vec3 forward, Vec3 right)
{
    const Vec3 down = vec3(!forward.x && !right.x, !forward.y && !right.y, !forward.z && !right.z);
    put(pen, vec3_subtract(middle, right));
    put(pen, vec3_add(middle, right));
    for (middle = vec3_add(middle, forward); *planes; planes++, middle = vec3_add(middle, forward))
        for (int32_t i = 0; i < 9; i++)
            if ((*planes)[i + i / 3] == '#')
                put(pen, vec3_add(middle, vec3_add(vec3_scale(right, i % 3 - 1),
                                                   vec3_scale(down, i / 3 - 1))));
    put(pen, middle);
    return middle;
}

// One place's share of a line, and the branch that leaves it.
static void draw_line(Pen pen, int32_t x)
{
    DRAW(pen, vec3(x, -2, 3), vec3(x, 3, 3));
    put(pen, vec3(x, 0, 2));
}

// A spine starts as a copy of a line.
static void draw_spine_start(Pen pen, int32_t x, int32_t last)
{
    draw_line(pen, x);
    DRAW(pen, vec3(x + 1, 0, 1), vec3(last, 0, 0));
}

// The spine is the gate's first input, and a line its second.
static void draw_stage(Pen pen, int32_t x, const char *const *gate)
{
    draw_line(pen, x);
    put(pen, vec3(x, 0, -1));
    const Vec3 output = draw_gate(pen, gate, vec3(x + 1, 0, 0), vec3(1, 0, 0), vec3(0, 0, 1));
    for (int32_t plane = output.x + 1; plane < x + STAGE; plane++)
        put(pen, vec3(plane, 0, 0));
}

// The spine is ORed into a line.
static void draw_collector(Pen pen, int32_t x)
{
    put(pen, vec3(x - 2, 0, 0));
    draw_gate(pen, or_gate, vec3(x, 0, 0), vec3(0, 1, 0), vec3(1, 0, 0));
    DRAW(pen, vec3(x + 1, 4, 0), vec3(x + 1, 5, 0));
}

// The first gate sets every slot that is selected, and the second clears those that are to be 0.
static void draw_loop(Pen pen)
{
    draw_gate(pen, or_gate, vec3(LOOP_START, 3, 0), vec3(1, 0, 0), vec3(0, 0, 1));
    draw_gate(pen, and_not_gate, vec3(19, 1, 0), vec3(1, 0, 0), vec3(0, -1, 0));
    DRAW(pen, vec3(22, 2, 0), vec3(66, 3, 0), vec3(67, 2, 0), vec3(25, 1, 0), vec3(24, 1, 1),
         vec3(66, 1, 2), vec3(67, 2, 3), vec3(LOOP_START, 3, 3), bank_loop_tail);
}

static void draw_write_gates(Pen pen)
{
    draw_spine_start(pen, WRITE_COLUMN, WRITE_ROW - 1);
    draw_stage(transposed(pen), WRITE_ROW, and_gate);
    DRAW(pen, vec3(10, 1, 0), vec3(13, 3, 0), vec3(14, 3, -1));
    DRAW(pen, vec3(10, -1, 0), vec3(11, -1, -1));
    draw_stage(pen, WRITE_DATA, and_not_gate);
}

static void draw_read_gates(Pen pen)
{
    DRAW(pen, vec3(67, 0, 2), vec3(READ_COLUMN - 1, 0, 0));
    draw_stage(pen, READ_COLUMN, and_gate);
    DRAW(pen, vec3(READ_COLUMN + STAGE, 0, 0), vec3(READ_ROW - 1, 0, 0));
    draw_stage(transposed(pen), READ_ROW, and_gate);
    draw_collector(pen, COLLECT_COLUMN);
}

static void draw_tile(Pen pen, bool is_writable)
{
    if (is_writable)
        draw_write_gates(pen);
    draw_loop(pen);
    draw_read_gates(pen);
}

// The low bits of an address choose the column, which runs along y, and the others the row.
static uint32_t column_bits(const Bank *bank)
{
    return bank->address_bits / 2;
}

static int32_t column_count(const Bank *bank)
{
    return 1 << column_bits(bank);
}

static int32_t column_length(const Bank *bank)
{
    return 1 << (bank->address_bits - column_bits(bank));
}

// It passes the word of its first pin to the one of its lines that the other pins name.
typedef struct {
    int32_t line; // the plane
    bool feeds_columns;
    BankPinRole first_pin, other_pins;
    uint32_t first_bit, bits;
} Decoder;

enum {
    READ_DECODERS = 2,
    ALL_DECODERS = 5,
};

static size_t decoder_count(const Bank *bank)
{
    return bank->is_writable ? ALL_DECODERS : READ_DECODERS;
}

static Decoder decoder_of(const Bank *bank, size_t number)
{
    const uint32_t low = column_bits(bank), high = bank->address_bits - low;
    const Decoder decoders[ALL_DECODERS] = {
        {READ_COLUMN, true, PIN_READ_ENABLE, PIN_READ_ADDRESS, 0, low},
        {READ_ROW, false, PIN_READ_ENABLE, PIN_READ_ADDRESS, low, high},
        {WRITE_COLUMN, true, PIN_WRITE_MASK, PIN_WRITE_ADDRESS, 0, low},
        {WRITE_ROW, false, PIN_WRITE_ENABLE, PIN_WRITE_ADDRESS, low, high},
        {WRITE_DATA, true, PIN_WRITE_DATA},
    };
    return decoders[number];
}

static int32_t pin_plane(Decoder decoder, uint32_t pin)
{
    return decoder.line - STAGE * (int32_t)(decoder.bits + 1 - pin);
}

static void draw_decoder(Pen pen, const Bank *bank, Decoder decoder)
{
    for (uint32_t pin = 0; pin <= decoder.bits; pin++) {
        const int32_t x = pin_plane(decoder, pin);
        DRAW(pen, vec3(x, BANK_PIN_Y, BANK_PIN_Z), vec3(x, -4, BANK_PIN_Z), vec3(x, -3, -3));
    }
    pen.is_transposed = decoder.feeds_columns;
    const int32_t lines = decoder.feeds_columns ? column_count(bank) : column_length(bank);
    for (int32_t line = 0; line < lines; line++) {
        const Pen place = moved(pen, line, -1);
        draw_spine_start(place, pin_plane(decoder, 0), pin_plane(decoder, 1) - 1);
        for (uint32_t bit = 0; bit < decoder.bits; bit++)
            draw_stage(place, pin_plane(decoder, bit + 1),
                       line >> bit & 1 ? and_gate : and_not_gate);
        DRAW(place, vec3(decoder.line, 1, 0), vec3(decoder.line, 2, 0), vec3(decoder.line, 3, 3));
    }
}

static void draw_way_out(Pen pen, const Bank *bank)
{
    for (int32_t column = 0; column < column_count(bank); column++) {
        const Pen foot = moved(pen, column_length(bank), column);
        put(foot, vec3(COLLECT_ALL - 3, 0, 0));
        draw_collector(transposed(foot), COLLECT_ALL);
    }
    DRAW(pen,
         vec3(RETURN - 1, BANK_TILE_PITCH * column_length(bank),
              BANK_TILE_PITCH * column_count(bank)),
         vec3(RETURN, BANK_PIN_Y, BANK_PIN_Z));
}

void bank_layout_draw(const Bank *bank, CellVisitor *visit, void *context)
{
    const Pen pen = {visit, context};
    for (size_t i = 0; i < decoder_count(bank); i++)
        draw_decoder(pen, bank, decoder_of(bank, i));
    for (int32_t place = 0; place < column_length(bank); place++)
        for (int32_t column = 0; column < column_count(bank); column++)
            draw_tile(moved(pen, place, column), bank->is_writable);
    draw_way_out(pen, bank);
}

void bank_layout_draw_first_tile(const Bank *bank, CellVisitor *visit, void *context)
{
    draw_tile((Pen){visit, context}, bank->is_writable);
}

// The access starts with the first slot at the first of the pins that read.
static int32_t starting_plane(const Bank *bank)
{
    return MIN(pin_plane(decoder_of(bank, 0), 0), pin_plane(decoder_of(bank, 1), 0));
}

static uint32_t time_of_plane(const Bank *bank, int32_t x, bool writes)
{
    return (uint32_t)(x + (writes ? WRITE_LAG : 0) - starting_plane(bank));
}

static uint32_t answer_time(const Bank *bank)
{
    const int32_t length = BANK_TILE_PITCH * column_length(bank);
    const int32_t to_far_corner = length + 2 + BANK_TILE_PITCH * column_count(bank);
    return time_of_plane(bank, COLLECT_COLUMN - 1, false) +
           (uint32_t)(PIN_TO_TILE + to_far_corner + length - BANK_PIN_Y);
}

BankPins bank_pins(const Bank *bank)
{
    BankPins pins = {0};
    for (size_t i = 0; i < decoder_count(bank); i++) {
        const Decoder decoder = decoder_of(bank, i);
        for (uint32_t pin = 0; pin <= decoder.bits; pin++) {
            const int32_t x = pin_plane(decoder, pin);
            pins.items[pins.count++] = (BankPin){pin ? decoder.other_pins : decoder.first_pin,
                                                 pin ? decoder.first_bit + pin - 1 : 0, x,
                                                 time_of_plane(bank, x, i >= READ_DECODERS)};
        }
    }
    pins.items[pins.count++] = (BankPin){PIN_READ_DATA, 0, RETURN, answer_time(bank)};
    return pins;
}

uint32_t bank_duration(const Bank *bank)
{
    return answer_time(bank) + BANK_WORD_SPAN + DYING_AWAY;
}

Box bank_layout_box(const Bank *bank)
{
    int32_t first = bank_loop_tail.x;
    for (size_t i = 0; i < decoder_count(bank); i++)
        first = MIN(first, pin_plane(decoder_of(bank, i), 0));
    const Vec3 far_corner = vec3(RETURN, BANK_TILE_PITCH * column_length(bank) + 1,
                                 BANK_TILE_PITCH * column_count(bank));
    return box_grow((Box){vec3(first, BANK_PIN_Y + 1, -BANK_TILE_PITCH - 1), far_corner}, 1);
}

BankTile bank_tile(const Bank *bank, uint32_t row)
{
    const Vec3 offset = vec3(0, BANK_TILE_PITCH * (int32_t)(row >> column_bits(bank)),
                             BANK_TILE_PITCH * ((int32_t)row % column_count(bank)));
    return (BankTile){offset, time_of_plane(bank, LOOP_START, true) +
                                  (uint32_t)(PIN_TO_TILE + offset.y + offset.z)};
}
