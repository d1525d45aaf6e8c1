#pragma once

#include "formats/format.h"

bool vox_write(const Writer *writer);
