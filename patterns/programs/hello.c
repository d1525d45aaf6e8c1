// Prints a greeting, and draws a face.
#include "computer.h"

int main(void)
{
    static const uint8_t face[] = {0x3c, 0x42, 0xa5, 0x81, 0xa5, 0x99, 0x42, 0x3c};
    print_text("Hello from WireWorld!\n");
    for (int32_t row = 0; row < 8; row++)
        draw_row(4 + row, (uint32_t)face[row] << 8);
    return 0;
}
