// What the main thread of a page draws.
#pragma once

#include "page/wasm/calls.h"
#include "render/scene.h"

typedef struct {
    Circuit *circuit; // in the state that is shown
    size_t edits;     // how many of the package's it has had
    Scene scene;
    Shot shot; // its camera counts in the pixels of CSS, whatever the size of the picture
} View;

extern View view;
