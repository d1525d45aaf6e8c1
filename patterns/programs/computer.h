// What a program for computer.v can call. It starts at main, and halts when that returns.
#pragma once

#include <stdint.h>

enum {
    DISPLAY_WIDTH = 24,
    DISPLAY_HEIGHT = 16,
};

enum {
    BUTTON_LEFT = 1,
    BUTTON_RIGHT = 2,
    BUTTON_UP = 4,
    BUTTON_DOWN = 8,
    BUTTON_SPACE = 16,
    ALL_BUTTONS = 31,
    HELD_SHIFT = 8,
};

int main(void);

void print_char(char character);
void print_text(const char *text);
void print_number(uint32_t number);

// Row 0 is at the top, and bit 0 is on the right.
void draw_row(int32_t row, uint32_t pixels);

// The buttons that have gone down since the last call and, HELD_SHIFT bits higher, those that are
// down now.
uint32_t read_buttons(void);
