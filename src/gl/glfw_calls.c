#include "gl/glfw_calls.h"

#include <dlfcn.h>

GlfwCalls glfw;

bool glfw_load(Error *error)
{
    void *library = dlopen("libglfw.so.3", RTLD_LAZY | RTLD_LOCAL);
    GlfwCalls calls;
    bool found = library != NULL;
#define FIND(name) found = found && (*(void **)&calls.name = dlsym(library, "glfw" #name));
    GLFW_CALLS(FIND)
#undef FIND
    if (!found)
        return fail_system(error, "libglfw.so.3 cannot be loaded (package libglfw3): %s",
                           dlerror());
    glfw = calls;
    return true;
}
