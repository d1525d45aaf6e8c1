// What a person sees of a circuit and does to it: its displays and its keys. Like the rest of a
// DebugInfo, a panel names cells and holds no values.
#pragma once

#include "base/names.h"
#include "base/text.h"
#include "circuit/geometry.h"

enum {
    PIXEL_PERIOD = 6,       // generations between the electrons of a pixel that is lit
    DISPLAY_MOST_SIDE = 64, // pixels
    FACE_MOST_CELLS = 4096,
    DIGIT_SEGMENTS = 7,
};

typedef enum {
    DISPLAY_LAMP,
    DISPLAY_DIGIT,
    DISPLAY_MATRIX,
    DISPLAY_KINDS,
} DisplayKind;

extern const char *const display_kind_names[DISPLAY_KINDS];

// A digit is one row of seven pixels: clockwise from the top, and then the middle.
typedef struct {
    DisplayKind kind;
    int32_t width, height;
} DisplayShape;

// It is lit while electrons pass its probe, at most PIXEL_PERIOD generations apart.
typedef struct {
    Box face; // whose wire shows that
    Vec3 probe;
} DisplayPixel;

typedef struct {
    char *name; // empty in a display that is not yet a part of a design
    DisplayShape shape;
    size_t first_pixel; // the top left one, which the others follow row by row
} Display;

// The letters and the digits are their own ASCII codes, and so is the space.
typedef enum {
    KEY_NONE,
    KEY_UP,
    KEY_DOWN,
    KEY_RIGHT,
    KEY_LEFT,
    KEY_SPACE = ' ',
    KEY_CODES = 128,
} Key;

typedef struct {
    Key key;
    char *port;
} KeyBinding;

typedef struct {
    ARRAY(Display) displays;
    ARRAY(DisplayPixel) pixels;
    ARRAY(KeyBinding) keys;
} Panel;

// These copy what they are given.
bool panel_add_display(Panel *panel, const char *name, DisplayShape shape,
                       const DisplayPixel *pixels, Error *error);
bool panel_add_key(Panel *panel, Key key, const char *port, Error *error);
void panel_free(Panel *panel);

// Whether the word is "lamp", "digit" or "matrix". A matrix still needs its size.
bool display_find_kind(const char *word, DisplayShape *shape);
// WIDTHxHEIGHT.
bool display_parse_size(const char *text, DisplayShape *shape, Error *error);

// KEY_NONE unless it is a letter of either case, a digit or a space.
Key key_of_character(int32_t code);
bool key_parse(Span name, Key *key, Error *error);
CharacterName key_name(Key key);

// At most how often the junctions of all pixels fire in so many generations. A gate of a built
// circuit fires once in a cycle, so whoever budgets by junctions must add this.
static inline size_t panel_firings(const Panel *panel, uint64_t generations)
{
    enum {
        JUNCTIONS_A_PIXEL = 20
    };
    return panel->pixels.count * JUNCTIONS_A_PIXEL * (size_t)(generations / PIXEL_PERIOD);
}

static inline size_t display_pixels(DisplayShape shape)
{
    return (size_t)shape.width * (size_t)shape.height;
}
