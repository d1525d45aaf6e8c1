// The options that `render` and `view` share, and the shot that they describe.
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
    Vec3 value;
} OptionalPosition;

typedef struct {
    PictureSize size;
    OptionalAngles angles;
    OptionalPosition look_at;
    double zoom;
    OptionalRange clip[AXES];
    Lights lights;
    Background background;
    bool ortho, no_scenery, labels;
} ShotArguments;

extern const Option shot_options[];

// Frames the circuit for an orbit of so many degrees. Fails if --clip or --look-at misses the
// circuit.
bool shot_compose(const ShotArguments *arguments, const Circuit *circuit, double orbit, Shot *shot,
                  Error *error);
