// What a picture's colours mean: a line or a few along its lower edge.
#pragma once

#include "image/lettering.h"

enum {
    LEGEND_MOST_KEYS = 24,
    LEGEND_MOST_LINES = 3,
};

typedef struct {
    Color color;
    char text[32];
} LegendKey;

// All zeroes is no legend.
typedef struct {
    char title[64];
    LegendKey keys[LEGEND_MOST_KEYS];
    size_t count;
    int32_t more_lines; // that the keys may take after the first
    bool is_scale;      // the keys blend into each other, and only the first and last have a text
} Legend;

void legend_add(Legend *legend, Color color, const char *format, ...) PRINTF_LIKE(3, 4);
// The colour of a scale at a place from 0 to 1.
Color legend_blend(const Legend *legend, double place);
// The pixels that one of so many lines takes from the bottom of a picture of this size.
int32_t legend_height(int32_t lines, int32_t width, int32_t height);
// It stands in the middle of the first `room` columns. Keys that do not fit are left out.
void legend_draw(Image *overlay, const Legend *legend, int32_t room);
