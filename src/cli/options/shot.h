// The options of a picture, which `render`, `view` and `faults` share.
#pragma once

#include "render/compose.h"

// Their fields are those of ShotArguments.
extern const Option shot_options[];
