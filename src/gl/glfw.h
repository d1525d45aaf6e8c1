// Contexts that belong to a window.
#pragma once

#include "gl/context.h"
#include "gl/glfw_calls.h"

typedef struct {
    const char *title;
    int32_t width, height;
} WindowShape;

bool wayland_has_display(void);
// With no `shape` the window stays hidden.
GlContext *glfw_open(GlRequest request, const WindowShape *shape, Error *error);
// `context` must come from glfw_open.
GLFWwindow *glfw_window(const GlContext *context);
void glfw_shutdown(void);
