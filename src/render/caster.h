// The ray caster: draws a circuit onto a film, one sample a pixel at a time.
#pragma once

#include "circuit/circuit.h"
#include "gl/request.h"
#include "image/image.h"
#include "render/shot.h"

typedef struct Caster Caster;

// What the caster's context must offer.
#define CASTER_NEEDS(on_device) ((GlRequest){.version = 40, .device = (on_device)})

// Every call makes `gl` current itself, so an engine may use another context in between.
Caster *caster_create(GlContext *gl, Error *error);
void caster_destroy(Caster *caster);

// The name of the GL renderer.
const char *caster_device(const Caster *caster);

// Uploads all of a circuit.
bool caster_load(Caster *caster, const Circuit *circuit, Error *error);
// Uploads the electrons of a later state of that circuit.
bool caster_update(Caster *caster, const Circuit *circuit, Error *error);
// Colours the loaded wire; no tints are the colours of its states.
bool caster_tint(Caster *caster, const Circuit *circuit, const Tints *tints, Error *error);
// Changes the tints in some boxes, at the cost of only their cells. Where there were no tints, the
// other wire gets 0, which stands for its state's colour.
bool caster_retint(Caster *caster, const TintedBoxes *boxes, Error *error);
// Of the loaded circuit's wire and scenery.
Box caster_bounds(const Caster *caster);

// Sample 0 starts a picture, and each later one smooths its edges.
bool caster_sample(Caster *caster, const Shot *shot, int32_t sample, Error *error);
// Rows of a picture, which count from its bottom.
typedef struct {
    int32_t first, rows;
} Band;

// A part of a sample, for a caller that must not wait for the device. The bands come in order from
// row 0, with no other drawing between them.
bool caster_sample_rows(Caster *caster, const Shot *shot, int32_t sample, Band band, Error *error);
// Draws the samples so far into the context's window. `overlay` may be NULL.
bool caster_show(Caster *caster, const Shot *shot, const Image *overlay, Error *error);
// Takes a whole picture, with its labels. Free `image` whatever the result.
bool caster_photograph(Caster *caster, const Shot *shot, int32_t samples, const Circuit *circuit,
                       Image *image, Error *error);
