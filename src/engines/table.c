#include "engines/table.h"

#define ROW(name) &engine_##name,

// libwwsim is built with the shorter table, and so needs no GL library.
#ifdef WITHOUT_GL
const EngineClass *const engine_classes[ENGINE_COUNT + 1] = {CPU_ENGINES(ROW) NULL};
#else
const EngineClass *const engine_classes[ENGINE_COUNT + 1] = {ENGINE_TABLE(ROW) NULL};
#endif

const EngineClass *engine_find(const char *name)
{
    for (const EngineClass *const *class = engine_classes; *class; class ++)
        if (strcmp((*class)->name, name) == 0)
            return *class;
    return NULL;
}
