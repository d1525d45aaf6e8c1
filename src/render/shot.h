// Everything that decides a picture, apart from the circuit.
#pragma once

#include "circuit/colors.h"
#include "circuit/limits.h"
#include "render/camera.h"
#include "render/coloring.h"

enum {
    SHOT_MOST_LIGHTS = 8,
    SHOT_DEFAULT_SAMPLES = 8,
    SHOT_MOST_SAMPLES = 64, // more would be lost in a 16-bit sum
    SHOT_LONGEST_SIDE = 8192,
};

typedef struct {
    bool is_point;
    Point place; // or the direction towards a distant light
    Color color;
} Light;

typedef struct {
    Light items[SHOT_MOST_LIGHTS];
    int32_t count; // with none, one light follows the camera
} Lights;

// Unless it is plain: a dark gradient, and a floor that catches shadows.
typedef struct {
    bool plain;
    Color color; // may be translucent
} Background;

// A label on any cell, which is drawn whether or not the ports' are.
typedef struct {
    char text[40];
    Vec3 at;
    Color color;
} Marker;

typedef ARRAY(Marker) Markers;

typedef struct {
    Camera camera;
    Lights lights;
    Background background;
    Box clip; // cells outside it are not there
    bool no_scenery, labels;
    ColorBy color_by;
    Legend legend;
    const char *caption; // may be NULL
    Markers markers;     // not owned
} Shot;

static inline Box shot_no_clip(void)
{
    return box_of_size(vec3(LIMIT_SIDE, LIMIT_SIDE, LIMIT_SIDE));
}

static inline bool background_is_translucent(Background background)
{
    return background.plain && color_alpha(background.color) < UINT8_MAX;
}
