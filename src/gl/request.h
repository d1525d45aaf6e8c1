// What a caller asks of a GL context.
#pragma once

#include "base/error.h"

#include <stdint.h>

enum {
    GL_ANY_DEVICE = -1
};

typedef struct {
    bool es;
    int32_t version; // the least that will do: 43 is 4.3
    int32_t device;  // below gl_device_count(), or GL_ANY_DEVICE
    bool hardware_only;
} GlRequest;

typedef struct GlContext GlContext;
