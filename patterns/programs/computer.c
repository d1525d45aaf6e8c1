#include "computer.h"

typedef struct {
    uint32_t text, buttons, unused[14], display[DISPLAY_HEIGHT];
} Devices;

// computer.ld says where they are.
extern volatile Devices devices;

__asm__(".section .start, \"ax\"\n"
        ".global start\n"
        "start: la sp, end_of_ram\n"
        "       jal main\n"
        "       ebreak\n");

void print_char(char character)
{
    devices.text = (uint8_t)character;
}

void print_text(const char *text)
{
    while (*text)
        print_char(*text++);
}

void print_number(uint32_t number)
{
    char digits[sizeof "4294967295"], *first = digits + sizeof digits;
    *--first = '\0';
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    print_text(first);
}

void draw_row(int32_t row, uint32_t pixels)
{
    devices.display[row] = pixels;
}

uint32_t read_buttons(void)
{
    return devices.buttons;
}
