#include "circuit/memory_record.h"

const char *const storage_names[STORAGES] = {"gates", "registers", "banks"};

void memory_record_free(MemoryRecord *memory)
{
    free(memory->name);
    ARRAY_FREE(memory->banks);
    ARRAY_FREE(memory->bits);
}
