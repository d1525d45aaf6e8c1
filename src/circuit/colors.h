// Colours, and the schemes that say which colour is which state.
#pragma once

#include "base/text.h"
#include "circuit/cell.h"

// 0xAARRGGBB. 0 is no colour at all.
typedef uint32_t Color;

#define COLOR_OPAQUE UINT32_C(0xff000000)
#define COLOR_BLACK COLOR_OPAQUE

static inline Color color_from_rgba(const uint8_t rgba[4])
{
    return (Color)rgba[3] << 24 | (Color)rgba[0] << 16 | (Color)rgba[1] << 8 | rgba[2];
}

static inline void color_to_rgba(Color color, uint8_t rgba[4])
{
    rgba[0] = (uint8_t)(color >> 16);
    rgba[1] = (uint8_t)(color >> 8);
    rgba[2] = (uint8_t)color;
    rgba[3] = (uint8_t)(color >> 24);
}

static inline uint8_t color_alpha(Color color)
{
    return (uint8_t)(color >> 24);
}

typedef struct {
    char text[12];
} ColorName;

// rrggbb, or rrggbbaa if it is translucent.
ColorName color_name(Color color);
// rrggbb or rrggbbaa, with or without '#'.
bool color_parse(Span text, Color *color);
// The largest difference in red, green or blue.
int32_t color_difference(Color a, Color b);

enum {
    COLOR_LIST_CAPACITY = 80
}; // three full lists leave room for scenery in a .vox palette

// An entry with no alpha is a palette number that a .vox reader has yet to look up.
typedef struct {
    Color items[COLOR_LIST_CAPACITY];
    uint32_t count;
} ColorList;

// Appends a comma list of colours and palette numbers.
bool color_list_parse(Span text, ColorList *list, Error *error);
bool color_list_add(ColorList *list, Color color, Error *error);

static inline bool color_list_holds(const ColorList *list, Color color)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == color)
            return true;
    return false;
}

// Each state has at least one colour, and is drawn in its first. The list of CELL_EMPTY holds the
// colours that the user has declared to be scenery.
typedef struct {
    ColorList of[CELL_STATES];
} Scheme;

typedef struct {
    const char *name;
    Color of[CELL_STATES];
} NamedScheme;

// The first is the default.
extern const NamedScheme named_schemes[3];

Scheme scheme_from(const NamedScheme *named);
// CELL_EMPTY for scenery.
static inline Cell scheme_state(const Scheme *scheme, Color color)
{
    for (Cell cell = CELL_CONDUCTOR; cell > CELL_EMPTY; cell--)
        if (color_list_holds(&scheme->of[cell], color))
            return cell;
    return CELL_EMPTY;
}

// The state whose colour is nearest, if that differs by at most `tolerance` in each channel and is
// nearer than black; else CELL_EMPTY. Faint glass and declared scenery resemble nothing.
Cell scheme_nearest_state(const Scheme *scheme, Color color, int32_t tolerance);
// "scenery", "head", "tail" or "conductor": also the option that sets the list.
const char *scheme_role(Cell cell);
// Fails if a colour has two meanings.
bool scheme_check(const Scheme *scheme, Error *error);

enum {
    PALETTE_SIZE = 256
};

// Colours by the numbers that a voxel editor shows, from 1. All zeroes is no palette.
typedef struct {
    Color of[PALETTE_SIZE];
} Palette;

// The first number that has this colour, or 0.
uint32_t palette_number(const Palette *palette, Color color);
