#pragma once

#include "formats/format.h"

bool vox_write(const Writer *writer);
// Whether writing the circuit gives exactly these bytes.
bool vox_is_written_as(const Circuit *circuit, Span content);
