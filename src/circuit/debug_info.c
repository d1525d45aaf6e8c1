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

// To be freed. An empty name stands for the part itself.
static char *path_of(const DebugMove *move, const char *name)
{
    return move->part ? memory_format(*name ? "%s.%s" : "%s", move->part, name) : text_copy(name);
}

static bool copy_signals(DebugInfo *copy, const DebugInfo *debug, const DebugMove *move,
                         Error *error)
{
    Tap *moved = memory_try_copy(debug->taps.items, debug->taps.count, sizeof *moved, error);
    bool copied = moved != NULL;
    for (size_t i = 0; i < debug->signals.count && copied; i++) {
        const InnerSignal *signal = &debug->signals.items[i];
        Tap *taps = moved + signal->first_tap;
        bool is_whole = true;
        for (uint32_t place = 0; place < inner_signal_width(signal) && is_whole; place++) {
            if (!tap_has_cell(&taps[place]))
                continue;
            is_whole = move->move_cell(move->context, &taps[place].at);
            taps[place].delay += move->delay;
        }
        char *name = path_of(move, signal->name);
        copied =
            !is_whole || debug_add_signal(copy, name, signal->left, signal->right, taps, error);
        free(name);
    }
    free(moved);
    return copied;
}

static bool copy_regions(DebugInfo *copy, const DebugInfo *debug, const DebugMove *move,
                         Error *error)
{
    const uint32_t first = (uint32_t)copy->regions.count;
    bool copied = ARRAY_TRY_RESERVE(copy->marks, copy->marks.count + debug->marks.count, error);
    for (size_t i = 0; i < debug->regions.count && copied; i++) {
        const Region *region = &debug->regions.items[i];
        char *module = path_of(move, region->module), *signal = path_of(move, region->signal);
        copied = debug_add_region(copy, module, *region->signal ? signal : "", error);
        free(module);
        free(signal);
    }
    for (size_t i = 0; i < debug->marks.count && copied; i++) {
        RegionMark mark = debug->marks.items[i];
        mark.region += first;
        if (move->move_cell(move->context, &mark.at))
            ARRAY_PUSH(copy->marks, mark);
    }
    return copied;
}

static bool move_pixel(const DebugMove *move, DisplayPixel *pixel)
{
    Box face = pixel->face;
    if (!move->move_cell(move->context, &pixel->probe) ||
        !move->move_cell(move->context, &face.low) || !move->move_cell(move->context, &face.high))
        return false;
    pixel->face = box_between(face.low, face.high);
    return true;
}

static bool copy_displays(Panel *copy, const Panel *panel, const DebugMove *move, Error *error)
{
    DisplayPixel *moved =
        memory_try_copy(panel->pixels.items, panel->pixels.count, sizeof *moved, error);
    bool copied = moved != NULL;
    for (size_t i = 0; i < panel->displays.count && copied; i++) {
        const Display *display = &panel->displays.items[i];
        DisplayPixel *pixels = moved + display->first_pixel;
        bool is_whole = true;
        for (size_t k = 0; k < display_pixels(display->shape) && is_whole; k++)
            is_whole = move_pixel(move, &pixels[k]);
        char *name = path_of(move, display->name);
        copied = !is_whole || panel_add_display(copy, name, display->shape, pixels, error);
        free(name);
    }
    free(moved);
    return copied;
}

// A bank turns as the cells next to its origin do.
static bool move_bank(const DebugMove *move, Bank *bank)
{
    const Vec3 origin = bank->origin;
    bool is_whole = move->move_cell(move->context, &bank->origin);
    for (int32_t axis = 0; axis < AXES && is_whole; axis++) {
        Vec3 next = vec3_add(origin, bank->axes[axis]);
        is_whole = move->move_cell(move->context, &next);
        bank->axes[axis] = vec3_subtract(next, bank->origin);
    }
    return is_whole;
}

// `places` has the place of each bank in the copy, plus one; or 0 for one that is lost.
static bool move_memory(const DebugMove *move, const uint32_t *places, const MemoryRecord *memory)
{
    bool is_whole = true;
    for (size_t i = 0; i < memory->banks.count; i++) {
        is_whole &= places[memory->banks.items[i]] != 0;
        memory->banks.items[i] = places[memory->banks.items[i]] - 1;
    }
    for (size_t i = 0; i < memory->bits.count && is_whole; i++) {
        StoredBit *bit = &memory->bits.items[i];
        is_whole = !bit->has_register || (move->move_cell(move->context, &bit->head) &&
                                          move->move_cell(move->context, &bit->tail));
    }
    return is_whole;
}

static bool copy_memory(DebugInfo *copy, const MemoryRecord *memory, const DebugMove *move,
                        const uint32_t *places, Error *error)
{
    MemoryRecord moved = {path_of(move, memory->name), memory->storage, memory->packing};
    const bool copied =
        (!memory->banks.count || ARRAY_TRY_COPY(moved.banks, memory->banks, error)) &&
        (!memory->bits.count || ARRAY_TRY_COPY(moved.bits, memory->bits, error)) &&
        ARRAY_TRY_RESERVE(copy->memories, copy->memories.count + 1, error);
    if (copied && move_memory(move, places, &moved))
        ARRAY_PUSH(copy->memories, moved);
    else
        memory_record_free(&moved);
    return copied;
}

static bool copy_memories(DebugInfo *copy, const DebugInfo *debug, const DebugMove *move,
                          Error *error)
{
    uint32_t *places = memory_try(debug->banks.count + 1, sizeof *places, error);
    bool copied = places != NULL;
    for (size_t i = 0; i < debug->banks.count && copied; i++) {
        Bank bank = debug->banks.items[i];
        if (!move_bank(move, &bank))
            continue;
        copied = ARRAY_TRY_PUSH(copy->banks, error, bank);
        places[i] = (uint32_t)copy->banks.count;
    }
    for (size_t i = 0; i < debug->memories.count && copied; i++)
        copied = copy_memory(copy, &debug->memories.items[i], move, places, error);
    free(places);
    return copied;
}

bool debug_append(DebugInfo *copy, const DebugInfo *debug, const DebugMove *move, Error *error)
{
    const Panel *panel = &debug->panel;
    for (size_t i = 0; i < panel->keys.count && !move->part; i++)
        if (!panel_add_key(&copy->panel, panel->keys.items[i].key, panel->keys.items[i].port,
                           error))
            return false;
    return (!debug->signals.count || copy_signals(copy, debug, move, error)) &&
           (!debug->regions.count || copy_regions(copy, debug, move, error)) &&
           (!panel->displays.count || copy_displays(&copy->panel, panel, move, error)) &&
           (!(debug->banks.count + debug->memories.count) ||
            copy_memories(copy, debug, move, error));
}

static bool stay(const void *context, Vec3 *at)
{
    return true;
}

bool debug_copy(DebugInfo *copy, const DebugInfo *debug, Error *error)
{
    return debug_append(copy, debug, &(DebugMove){stay}, error);
}

void debug_pass_memories(DebugInfo *to, DebugInfo *from)
{
    to->banks = from->banks;
    to->memories = from->memories;
    from->banks = (DebugInfo){0}.banks;
    from->memories = (DebugInfo){0}.memories;
}

bool debug_forget_memories(DebugInfo *debug)
{
    const bool had_any = debug->memories.count + debug->banks.count;
    DebugInfo forgotten = {0};
    debug_pass_memories(&forgotten, debug);
    debug_free(&forgotten);
    return had_any;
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
    panel_free(&debug->panel);
    ARRAY_FREE(debug->banks);
    for (size_t i = 0; i < debug->memories.count; i++)
        memory_record_free(&debug->memories.items[i]);
    ARRAY_FREE(debug->memories);
}
