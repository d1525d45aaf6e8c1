// Colours that give the wire a meaning, and the legend that explains them.
#pragma once

#include "render/exposure.h"
#include "render/legend.h"

typedef enum {
    COLOR_BY_DEFAULT, // state, with no legend
    COLOR_BY_STATE,
    COLOR_BY_LAYER,
    COLOR_BY_PIECE,
    COLOR_BY_DELAY,
    COLOR_BY_ACTIVITY,
    COLOR_BY_MODULE,
    COLORINGS,
} ColorBy;

extern const char *const coloring_names[COLORINGS];
#define COLORING_NAMES "state|layer|piece|delay|activity|module"

// A colour for each wire cell, in the order of circuit_next_wire. Its alpha is how much it glows.
typedef ARRAY(Color) Tints;

typedef struct {
    Box box;
    Color tint; // of the wire in it
} TintedBox;

typedef ARRAY(TintedBox) TintedBoxes;

// Replaces the keys of `legend`, and `tints`, which is left empty where the states' colours serve.
// Only activity reads `exposure`, which must then be of this circuit.
bool coloring_compute(ColorBy by, const Circuit *circuit, const Exposure *exposure, Tints *tints,
                      Legend *legend, Error *error);
// How many lines its legend may take.
int32_t coloring_legend_lines(ColorBy by);
// The colour in which a state is drawn.
Color coloring_of_state(const Scheme *scheme, Cell cell);
