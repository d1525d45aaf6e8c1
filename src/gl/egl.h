// Contexts that need no display.
#pragma once

#include "gl/context.h"

GlContext *egl_open(GlRequest request, Error *error);
// The numbers below this are those that GlRequest.device takes.
int32_t egl_device_count(void);
