#include "circuit/taps.h"

// Wire that has shifted leaves some of the named cells on other wire, where they would be misread.
// So if more than one in so many is off the wire, none is trusted.
enum {
    CELLS_FOR_EACH_LOOSE = 4
};

static bool is_loose(const Circuit *circuit, const Tap *tap)
{
    return tap_has_cell(tap) && circuit_get(circuit, tap->at) == CELL_EMPTY;
}

bool taps_check_wire(const Circuit *circuit, const DebugInfo *owner, const InnerSignal *signal,
                     Error *error)
{
    const Tap *taps = &owner->taps.items[signal->first_tap];
    for (uint32_t place = 0; place < inner_signal_width(signal); place++)
        if (is_loose(circuit, &taps[place]))
            return fail_input(error, "'%s' cannot be read, since its wire at %d,%d,%d is gone",
                              signal->name, XYZ(taps[place].at));
    return true;
}

// It has the type of a CellMover.
// NOLINTNEXTLINE(readability-non-const-parameter)
static bool is_wire(const void *circuit, Vec3 *at)
{
    return circuit_get(circuit, *at) != CELL_EMPTY;
}

static void warn_of_lost_signals(const DebugInfo *old, const DebugInfo *kept, Strings *warnings)
{
    const size_t lost = old->signals.count - kept->signals.count;
    if (!lost)
        return;
    const InnerSignal *first = old->signals.items;
    while (names_find(&kept->signal_names, first->name) != NAME_MISSING)
        first++;
    if (lost == 1)
        strings_add(warnings, "the signal '%s' is left out, since its wire is gone", first->name);
    else
        strings_add(warnings, "%zu signals, such as '%s', are left out, since their wire is gone",
                    lost, first->name);
}

// The corners of a face need not be wire, so a display is judged by its probes.
static bool keep_whole_displays(Panel *kept, const Panel *old, const Circuit *circuit,
                                Strings *warnings, Error *error)
{
    for (size_t i = 0; i < old->displays.count; i++) {
        const Display *display = &old->displays.items[i];
        const DisplayPixel *pixels = old->pixels.items + display->first_pixel;
        bool is_whole = true;
        for (size_t k = 0; k < display_pixels(display->shape); k++)
            is_whole &= circuit_get(circuit, pixels[k].probe) != CELL_EMPTY;
        if (!is_whole)
            strings_add(warnings, "the display '%s' is left out, since its wire is gone",
                        display->name);
        else if (!panel_add_display(kept, display->name, display->shape, pixels, error))
            return false;
    }
    return true;
}

static bool drop_loose_names(Circuit *circuit, Strings *warnings, Error *error)
{
    DebugInfo old = circuit->debug;
    size_t cells = old.marks.count, loose = 0;
    for (size_t i = 0; i < old.taps.count; i++) {
        cells += tap_has_cell(&old.taps.items[i]);
        loose += is_loose(circuit, &old.taps.items[i]);
    }
    for (size_t i = 0; i < old.marks.count; i++)
        loose += circuit_get(circuit, old.marks.items[i].at) == CELL_EMPTY;
    if (!loose)
        return true;

    circuit->debug = (DebugInfo){0};
    const bool has_shifted = loose > cells / CELLS_FOR_EACH_LOOSE;
    const bool kept =
        has_shifted || debug_append(&circuit->debug, &old, &(DebugMove){is_wire, circuit}, error);
    if (has_shifted)
        strings_add(warnings,
                    "the names of signals and modules are left out, since %zu of their %zu cells "
                    "%s no longer wire",
                    loose, cells, loose == 1 ? "is" : "are");
    else if (kept)
        warn_of_lost_signals(&old, &circuit->debug, warnings);
    debug_free(&old);
    return kept;
}

bool taps_drop_loose(Circuit *circuit, Strings *warnings, Error *error)
{
    Panel *panel = &circuit->debug.panel, old = *panel;
    *panel = (Panel){0};
    // Whatever uses a bank or a memory asks whether it is intact.
    DebugInfo aside = {0};
    debug_pass_memories(&aside, &circuit->debug);
    const bool kept = drop_loose_names(circuit, warnings, error) &&
                      keep_whole_displays(panel, &old, circuit, warnings, error);
    debug_pass_memories(&circuit->debug, &aside);
    panel->keys = old.keys;
    old.keys = (Panel){0}.keys;
    panel_free(&old);
    return kept;
}
