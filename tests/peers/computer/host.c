// The devices of computer.v, for its programs when they are compiled for this machine. Each line of
// standard input is a press, as game.py prints them. At the end it prints what `wwsim play` would.
#include "patterns/programs/computer.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t display[DISPLAY_HEIGHT];
static char printed[4096];

void print_text(const char *text)
{
    strncat(printed, text, sizeof printed - strlen(printed) - 1);
}

void print_char(char character)
{
    print_text((char[]){character, '\0'});
}

void print_number(uint32_t number)
{
    char text[16];
    snprintf(text, sizeof text, "%" PRIu32, number);
    print_text(text);
}

void draw_row(int32_t row, uint32_t pixels)
{
    display[row] = pixels;
}

static _Noreturn void finish(void)
{
    puts("screen");
    for (size_t row = 0; row < DISPLAY_HEIGHT; row++) {
        for (size_t bit = DISPLAY_WIDTH; bit--;)
            putchar(display[row] >> bit & 1 ? '#' : '.');
        putchar('\n');
    }
    printf("halted=0\n%s", printed);
    exit(0);
}

// Every other look finds nothing, as between the presses of a player.
uint32_t read_buttons(void)
{
    static const char *const names[] = {"left", "right", "up", "down", "space"};
    static bool is_pause;
    char line[80];
    is_pause = !is_pause;
    if (is_pause)
        return 0;
    if (!fgets(line, sizeof line, stdin))
        finish();
    uint32_t pressed = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        pressed |= strstr(line, names[i]) ? 1U << i : 0;
    return pressed;
}
