// From what a user asks of a picture to its shot. Whatever is not asked for suits the circuit.
#pragma once

#include "base/option.h"
#include "render/shot.h"

typedef struct {
    int32_t width, height;
} PictureSize;

typedef struct {
    bool given;
    Angles value;
} OptionalAngles;

typedef struct {
    bool given;
    Point value;
} OptionalPoint;

typedef struct {
    PictureSize size;
    OptionalAngles angles;
    OptionalPoint look_at;
    double zoom, distance;
    OptionalRange clip[AXES];
    Lights lights;
    Background background;
    bool ortho, no_scenery, labels;
} ShotArguments;

// What a command adds to the options.
typedef struct {
    double orbit; // degrees, all of which must fit
    Legend legend;
    ColorBy color_by;
    const char *caption;
} Staging;

// Fails if --clip or --look-at misses the circuit.
bool shot_compose(const ShotArguments *arguments, const Circuit *circuit, const Staging *staging,
                  Shot *shot, Error *error);
