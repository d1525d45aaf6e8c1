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

static bool copy_signals(DebugInfo *copy, const DebugInfo *debug, CellMover *move,
                         const void *context, Error *error)
{
    Tap *moved = memory_try_copy(debug->taps.items, debug->taps.count, sizeof *moved, error);
    bool copied = moved != NULL;
    for (size_t i = 0; i < debug->signals.count && copied; i++) {
        const InnerSignal *signal = &debug->signals.items[i];
        Tap *taps = moved + signal->first_tap;
        bool is_whole = true;
        for (uint32_t place = 0; place < inner_signal_width(signal) && is_whole; place++)
            is_whole = !tap_has_cell(&taps[place]) || move(context, &taps[place].at);
        copied = !is_whole ||
                 debug_add_signal(copy, signal->name, signal->left, signal->right, taps, error);
    }
    free(moved);
    return copied;
}

static bool copy_regions(DebugInfo *copy, const DebugInfo *debug, CellMover *move,
                         const void *context, Error *error)
{
    for (size_t i = 0; i < debug->regions.count; i++) {
        const Region *region = &debug->regions.items[i];
        if (!debug_add_region(copy, region->module, region->signal, error))
            return false;
    }
    if (!ARRAY_TRY_RESERVE(copy->marks, debug->marks.count, error))
        return false;
    for (size_t i = 0; i < debug->marks.count; i++) {
        RegionMark mark = debug->marks.items[i];
        if (move(context, &mark.at))
            ARRAY_PUSH(copy->marks, mark);
    }
    return true;
}

bool debug_copy_moved(DebugInfo *copy, const DebugInfo *debug, CellMover *move, const void *context,
                      Error *error)
{
    return (!debug->signals.count || copy_signals(copy, debug, move, context, error)) &&
           (!debug->regions.count || copy_regions(copy, debug, move, context, error));
}

static bool stay(const void *context, Vec3 *at)
{
    return true;
}

bool debug_copy(DebugInfo *copy, const DebugInfo *debug, Error *error)
{
    return debug_copy_moved(copy, debug, stay, NULL, error);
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
