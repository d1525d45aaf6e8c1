// All that the C in a page is given. The program packs it, and the page unpacks it.
#pragma once

#include "page/pack/stream.h"
#include "render/compose.h"
#include "sim/stimulus.h"

typedef struct {
    Circuit *circuit; // as it starts. Of its debug information, only what is drawn comes through
    Stimuli stimuli;  // after its generation, in any order
    ShotArguments shot;
    ColorBy color_by;
    uint32_t exposure; // 0 unless the colours show activity
} Package;

bool pack_package(Packer *packer, const Package *package, Error *error);
// Free `package` whatever the result.
bool unpack_package(Unpacker *unpacker, Package *package, Error *error);
void package_free(Package *package);
