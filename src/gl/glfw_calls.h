// GLFW's functions, which are loaded when the first window is wanted. Linked in, it and the X
// libraries that it needs would be a third of the time that the program takes to start.
#pragma once

#include "base/error.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#ifdef GLFW_PLATFORM_X11
#define GLFW_NEWER_CALLS(CALL) CALL(PlatformSupported)
#else
#define GLFW_NEWER_CALLS(CALL)
#endif

#define GLFW_CALLS(CALL)                                                                           \
    CALL(CreateWindow)                                                                             \
    CALL(DefaultWindowHints)                                                                       \
    CALL(DestroyWindow)                                                                            \
    CALL(GetCurrentContext)                                                                        \
    CALL(GetError)                                                                                 \
    CALL(GetFramebufferSize)                                                                       \
    CALL(GetKeyName)                                                                               \
    CALL(GetWindowContentScale)                                                                    \
    CALL(GetWindowSize)                                                                            \
    CALL(GetWindowUserPointer)                                                                     \
    CALL(Init)                                                                                     \
    CALL(InitHint)                                                                                 \
    CALL(MakeContextCurrent)                                                                       \
    CALL(PollEvents)                                                                               \
    CALL(SetCharCallback)                                                                          \
    CALL(SetCursorEnterCallback)                                                                   \
    CALL(SetCursorPosCallback)                                                                     \
    CALL(SetKeyCallback)                                                                           \
    CALL(SetMouseButtonCallback)                                                                   \
    CALL(SetScrollCallback)                                                                        \
    CALL(SetWindowRefreshCallback)                                                                 \
    CALL(SetWindowShouldClose)                                                                     \
    CALL(SetWindowTitle)                                                                           \
    CALL(SetWindowUserPointer)                                                                     \
    CALL(SwapBuffers)                                                                              \
    CALL(SwapInterval)                                                                             \
    CALL(Terminate)                                                                                \
    CALL(WaitEventsTimeout)                                                                        \
    CALL(WindowHint)                                                                               \
    CALL(WindowShouldClose)                                                                        \
    GLFW_NEWER_CALLS(CALL)

typedef struct {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared.
#define DECLARE(name) __typeof__(glfw##name) *name;
    GLFW_CALLS(DECLARE)
#undef DECLARE
} GlfwCalls;

// All are NULL until glfw_load has succeeded.
extern GlfwCalls glfw;

bool glfw_load(Error *error);
