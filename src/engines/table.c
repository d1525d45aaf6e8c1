#include "engines/table.h"

#define ROW(name) &engine_##name,
const EngineClass *const engine_classes[ENGINE_COUNT + 1] = {ENGINE_TABLE(ROW) NULL};

const EngineClass *engine_find(const char *name)
{
    for (const EngineClass *const *class = engine_classes; *class; class ++)
        if (strcmp((*class)->name, name) == 0)
            return *class;
    return NULL;
}
