// A game of falling blocks. The well is on the left, and the score and the next piece on the right.
// The machine has no timer, so time is counted in looks at the buttons.
#include "computer.h"

#include <stdbool.h>

// A row of the well has the bits of a row of the display. All that are outside it are set.
enum {
    WELL_WIDTH = 10,
    WELL_SHIFT = DISPLAY_WIDTH - 1 - WELL_WIDTH,
    INSIDE = ((1 << WELL_WIDTH) - 1) << WELL_SHIFT,
    WALLS = 1 << (DISPLAY_WIDTH - 1) | 1 << (WELL_SHIFT - 1),
};
#define EMPTY_ROW (~(uint32_t)INSIDE)
#define FULL_ROW UINT32_MAX

enum {
    SCORE_ROW = 1,
    SCORE_DIGITS = 3,
    MOST_SCORE = 999,
    DIGIT_HEIGHT = 5,
    NEXT_ROW = 9,
    NEXT_SHIFT = 3,
};

// In looks, of which there are about 1,300 a second at 20,000 cycles a second.
enum {
    FIRST_FALL_TIME = 800,
    LEAST_FALL_TIME = 100,
    REPEAT_DELAY = 200,
    REPEAT_TIME = 40,
    FLASH_TIME = 150,
    END_TIME = 1000,
};

enum {
    KINDS = 7,
    TURNS = 4,
    BOX = 4,
};

// Each piece in each of its turns, in a box of 4x4. A hexadecimal digit is a row, the lowest on
// top.
static const uint16_t shapes[KINDS][TURNS] = {
    {0x00f0, 0x2222, 0x00f0, 0x4444}, // I
    {0x00e8, 0x0446, 0x02e0, 0x0c44}, // J
    {0x00e2, 0x0644, 0x08e0, 0x044c}, // L
    {0x0066, 0x0066, 0x0066, 0x0066}, // O
    {0x00c6, 0x0264, 0x0c60, 0x04c8}, // S
    {0x00e4, 0x0464, 0x04e0, 0x04c4}, // T
    {0x006c, 0x0462, 0x06c0, 0x08c4}, // Z
};

// An octal digit is a row, the lowest on top.
static const uint16_t font[10] = {075557, 072262, 074717, 071717, 011755,
                                  071747, 075747, 011117, 075757, 071757};

static struct {
    uint32_t well[DISPLAY_HEIGHT + BOX]; // the floor is as deep as a box
    uint32_t panel[DISPLAY_HEIGHT];      // the walls, the score and the next piece
    uint32_t kind, turn, next_kind;
    int32_t row, shift; // of the falling piece's box: its top, and its right edge as a bit
    uint32_t score, fall_time;
    uint32_t bag; // a bit for each kind that is still to come in this round of seven
    uint32_t random;
    uint32_t held_time;
} game;

static void wait(uint32_t looks)
{
    // Not to look keeps the presses for later. The empty instruction keeps the loop.
    for (uint32_t i = 0; i < 4 * looks; i++)
        __asm__ volatile("");
}

static void show_row(int32_t row, uint32_t piece)
{
    draw_row(row, (game.well[row] & INSIDE) | game.panel[row] | piece);
}

static void show_rows(int32_t first, int32_t count)
{
    for (int32_t row = first; row < first + count; row++)
        show_row(row, 0);
}

// It is drawn over where it was, which may be a row higher, so it never flickers.
static void show_piece(void)
{
    uint32_t shape = shapes[game.kind][game.turn];
    if (game.row > 0)
        show_row(game.row - 1, 0);
    for (int32_t row = game.row; row < game.row + BOX && row < DISPLAY_HEIGHT; row++, shape >>= BOX)
        show_row(row, (shape & 15) << game.shift);
}

static void show_score(void)
{
    uint32_t rest = game.score < MOST_SCORE ? game.score : MOST_SCORE;
    for (int32_t i = 0; i < DIGIT_HEIGHT; i++)
        game.panel[SCORE_ROW + i] = WALLS;
    for (int32_t place = 0; place < SCORE_DIGITS && (rest || !place); place++, rest /= 10) {
        uint32_t glyph = font[rest % 10];
        for (int32_t i = 0; i < DIGIT_HEIGHT; i++, glyph >>= 3)
            game.panel[SCORE_ROW + i] |= (glyph & 7) << 4 * place;
    }
    show_rows(SCORE_ROW, DIGIT_HEIGHT);
}

// Marsaglia's xorshift. Only the player's moves make one game differ from another.
static uint32_t next_random(void)
{
    uint32_t bits = game.random | 1U << 31;
    bits ^= bits << 13;
    bits ^= bits >> 17;
    bits ^= bits << 5;
    return game.random = bits;
}

static void choose_next(void)
{
    if (!game.bag)
        game.bag = (1 << KINDS) - 1;
    game.next_kind = next_random() >> 29;
    while (!(game.bag >> game.next_kind & 1))
        game.next_kind = (game.next_kind + 1) % 8;
    game.bag ^= 1U << game.next_kind;
    uint32_t shape = shapes[game.next_kind][0];
    for (int32_t i = 0; i < 2; i++, shape >>= BOX)
        game.panel[NEXT_ROW + i] = WALLS | (shape & 15) << NEXT_SHIFT;
    show_rows(NEXT_ROW, 2);
}

// Moves the piece there, if it fits.
static bool place(uint32_t turn, int32_t row, int32_t shift)
{
    const uint32_t *well = &game.well[row];
    for (uint32_t shape = shapes[game.kind][turn]; shape; shape >>= BOX)
        if (*well++ >> shift & shape & 15)
            return false;
    game.turn = turn;
    game.row = row;
    game.shift = shift;
    return true;
}

static bool slide(int32_t leftwards)
{
    return place(game.turn, game.row, game.shift + leftwards);
}

static bool fall(void)
{
    return place(game.turn, game.row + 1, game.shift);
}

// Where there is no room to turn, the piece may step aside.
static void turn(void)
{
    static const int8_t steps[] = {0, 1, -1, 2, -2};
    const uint32_t tries = game.kind == 0 ? 5 : 3;
    for (uint32_t i = 0; i < tries; i++)
        if (place((game.turn + 1) % TURNS, game.row, game.shift + steps[i]))
            return;
}

static void drop(void)
{
    const int32_t from = game.row;
    while (fall())
        continue;
    show_rows(from, game.row - from < BOX ? game.row - from : BOX);
}

// Waits for a press. A button that is held repeats, and BUTTON_DOWN comes when the time is up.
static uint32_t next_move(uint32_t *time_left)
{
    for (uint32_t left = *time_left; left; left--) {
        const uint32_t buttons = read_buttons();
        if (!buttons)
            continue;
        *time_left = left;
        if (buttons & ALL_BUTTONS) {
            game.held_time = 0;
            game.random += buttons % 32 + (uint32_t)game.row;
            return buttons & ALL_BUTTONS;
        }
        if (++game.held_time == REPEAT_DELAY) {
            game.held_time -= REPEAT_TIME;
            return buttons >> HELD_SHIFT & (BUTTON_LEFT | BUTTON_RIGHT | BUTTON_DOWN);
        }
    }
    return BUTTON_DOWN;
}

static void steer_until_landed(void)
{
    uint32_t time_left = game.fall_time;
    for (bool has_landed = false; !has_landed; show_piece()) {
        const uint32_t move = next_move(&time_left);
        if (move & BUTTON_UP)
            turn();
        if (move & BUTTON_LEFT)
            slide(1);
        if (move & BUTTON_RIGHT)
            slide(-1);
        if (move & BUTTON_SPACE) {
            drop();
            has_landed = true;
        } else if (move & BUTTON_DOWN) {
            has_landed = !fall();
            time_left = game.fall_time;
        }
    }
}

// Adds the piece to the well, and counts the rows that it fills. Those go dark.
static uint32_t settle(void)
{
    uint32_t filled = 0;
    int32_t row = game.row;
    for (uint32_t shape = shapes[game.kind][game.turn]; shape; shape >>= BOX, row++) {
        game.well[row] |= (shape & 15) << game.shift;
        if (game.well[row] == FULL_ROW) {
            draw_row(row, game.panel[row]);
            filled++;
        }
    }
    return filled;
}

static void clear_rows(uint32_t count)
{
    static const uint8_t points[] = {0, 1, 3, 5, 8};
    int32_t to = DISPLAY_HEIGHT - 1;
    wait(FLASH_TIME);
    for (int32_t from = to; from >= 0; from--)
        if (game.well[from] != FULL_ROW)
            game.well[to--] = game.well[from];
    while (to >= 0)
        game.well[to--] = EMPTY_ROW;
    show_rows(0, DISPLAY_HEIGHT);
    game.score += points[count];
    show_score();
    while (count-- && game.fall_time > LEAST_FALL_TIME)
        game.fall_time -= game.fall_time / 32;
}

static void start_game(void)
{
    for (int32_t row = 0; row < DISPLAY_HEIGHT; row++) {
        game.well[row] = EMPTY_ROW;
        game.panel[row] = WALLS;
        draw_row(row, WALLS);
    }
    for (int32_t row = DISPLAY_HEIGHT; row < DISPLAY_HEIGHT + BOX; row++)
        game.well[row] = FULL_ROW;
    game.score = game.bag = 0;
    game.fall_time = FIRST_FALL_TIME;
    show_score();
    choose_next();
}

static bool start_piece(void)
{
    game.kind = game.next_kind;
    choose_next();
    if (!place(0, 0, WELL_SHIFT + (WELL_WIDTH - BOX) / 2))
        return false;
    show_piece();
    return true;
}

static void end_game(void)
{
    print_text("Game over, with a score of ");
    print_number(game.score);
    print_text(". Space starts another.\n");
    wait(END_TIME);
    read_buttons(); // those were meant for the game that has ended
    while (!(read_buttons() & BUTTON_SPACE))
        game.random++;
}

int main(void)
{
    print_text("Falling blocks: left and right move, up turns, down lowers, space drops.\n");
    for (;;) {
        start_game();
        while (start_piece()) {
            steer_until_landed();
            const uint32_t filled = settle();
            if (filled)
                clear_rows(filled);
        }
        end_game();
    }
}
