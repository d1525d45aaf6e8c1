#include "circuit/debug_info.h"

bool debug_add_signal(DebugInfo *debug, const char *name, int32_t left, int32_t right,
                      const Tap *taps, Error *error)
{
    InnerSignal signal = {NULL, left, right, debug->taps.count};
    const uint32_t width = inner_signal_width(&signal);
    if (!ARRAY_TRY_RESERVE(debug->signals, debug->signals.count + 1, error) ||
        !ARRAY_TRY_RESERVE(debug->taps, debug->taps.count + width, error))
        return false;
    signal.name = names_add(&debug->signal_names, name, error);
    if (!signal.name)
        return false;
    ARRAY_PUSH(debug->signals, signal);
    for (uint32_t i = 0; i < width; i++)
        ARRAY_PUSH(debug->taps, taps[i]);
    return true;
}

bool debug_add_region(DebugInfo *debug, const char *module, const char *signal, Error *error)
{
    if (!ARRAY_TRY_PUSH(debug->regions, error, (Region){0}))
        return false;
    Region *region = ARRAY_LAST(debug->regions);
    region->module = memory_try_copy(module, strlen(module) + 1, 1, error);
    region->signal = memory_try_copy(signal, strlen(signal) + 1, 1, error);
    return region->module && region->signal;
}

bool debug_copy(DebugInfo *copy, const DebugInfo *debug, Error *error)
{
    for (size_t i = 0; i < debug->signals.count; i++) {
        const InnerSignal *signal = &debug->signals.items[i];
        if (!debug_add_signal(copy, signal->name, signal->left, signal->right,
                              &debug->taps.items[signal->first_tap], error))
            return false;
    }
    for (size_t i = 0; i < debug->regions.count; i++) {
        const Region *region = &debug->regions.items[i];
        if (!debug_add_region(copy, region->module, region->signal, error))
            return false;
    }
    return !debug->marks.count || ARRAY_TRY_COPY(copy->marks, debug->marks, error);
}

void debug_free(DebugInfo *debug)
{
    ARRAY_FREE(debug->signals);
    names_free(&debug->signal_names);
    ARRAY_FREE(debug->taps);
    for (size_t i = 0; i < debug->regions.count; i++) {
        free(debug->regions.items[i].module);
        free(debug->regions.items[i].signal);
    }
    ARRAY_FREE(debug->regions);
    ARRAY_FREE(debug->marks);
}
