// Finding and opening OpenGL, with or without a display. This header shows nothing of GL itself.
// All of gl/ belongs to the main thread.
#pragma once

#include "gl/request.h"

// Tries EGL's hardware devices, surfaceless EGL, EGL's software devices, then a hidden GLFW window.
// The context is made current, and is shared by all equal requests until gl_shutdown.
GlContext *gl_context_get(GlRequest request, Error *error);
void gl_shutdown(void);

bool gl_has_display(void);
// The numbers below this are those that GlRequest.device takes.
int32_t gl_device_count(void);
// Its name, kind and version, to be freed; or NULL.
char *gl_describe_device(int32_t device, Error *error);
