// The options of `render`, which makes either pictures or a page.
#pragma once

#include "circuit/controls.h"
#include "cli/options/shot.h"
#include "cli/options/stepping.h"
#include "cli/options/view_input.h"

typedef enum {
    STAMP_NONE,
    STAMP_GENERATION,
    STAMP_CYCLE,
} Stamp;

typedef struct {
    char *path, *format;
    Stamp stamp;
    double orbit, frames_a_second;
    int32_t frames, samples;
    bool quiet;
} FilmArguments;

typedef struct {
    Strings keys;
    double speed;
    TextNames text;
} PageArguments;

typedef struct {
    LoadOptions loading;
    SpanArguments span;
    EngineArguments engine;
    ViewInputArguments input;
    ShotArguments shot;
    FilmArguments film;
    PageArguments page;
} RenderArguments;
