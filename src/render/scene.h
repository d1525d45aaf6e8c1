// Keeps a caster up to date with a changing circuit, and with the colours that explain it.
#pragma once

#include "render/caster.h"
#include "render/displays.h"

// All zeroes but the caster, which it owns, and the exposure's length.
typedef struct {
    Caster *caster;
    Exposure exposure; // the owner adds to it while the colours show activity
    Tints tints;
    LitPixels lit;
    Legend legend;
    bool is_loaded;
    uint64_t revision;
    ColorBy colored_by;
} Scene;

void scene_free(Scene *scene);
// For a new circuit. Edits are noticed without it.
void scene_forget(Scene *scene);
// Uploads whatever has changed, and gives the shot its legend.
bool scene_update(Scene *scene, const Circuit *circuit, Shot *shot, Error *error);
