#include "formats/vox/palette.h"

#include "circuit/color_census.h"

// The colours that need an entry, from place 1.
typedef struct {
    Color colors[PALETTE_SIZE];
    uint32_t count;
    Map places; // every colour of the circuit -> its place
    size_t merged;
} Selection;

static void select_color(Selection *selection, Color color)
{
    map_put(&selection->places, color, selection->count);
    selection->colors[selection->count++] = color;
}

// Scenery colours that are equal under `mask` share the entry of the commonest of them. An entry is
// thus always a colour that was scenery, and can never be read back as wire.
static bool select_scenery(Selection *selection, const Scheme *scheme, const ColorCensus *census,
                           Color mask)
{
    Map groups = {0};
    bool fits = true;
    for (size_t i = 0; i < census->count && fits; i++) {
        const Color color = census->items[i].color;
        const uint64_t shared = map_get(&groups, color & mask);
        if (scheme_state(scheme, color))
            continue;
        if (shared) {
            map_put(&selection->places, color, shared);
            selection->merged++;
        } else if (selection->count < PALETTE_SIZE) {
            map_put(&groups, color & mask, selection->count);
            select_color(selection, color);
        } else {
            fits = false;
        }
    }
    map_free(&groups);
    return fits;
}

static bool select_colors(const Circuit *circuit, Selection *selection, Error *error)
{
    static const Cell order[] = {CELL_CONDUCTOR, CELL_HEAD, CELL_TAIL};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        for (uint32_t j = 0; j < circuit->scheme.of[order[i]].count; j++)
            select_color(selection, circuit->scheme.of[order[i]].items[j]);
    if (!circuit->paints.count)
        return true;

    ColorCensus census;
    if (!color_census(circuit, &census, error))
        return false;
    const bool has_room = map_try_reserve(&selection->places, census.count + PALETTE_SIZE, error);
    const uint32_t wire_entries = selection->count;
    // Each try ignores one more bit, taking the four channels in turn from their lowest.
    Color mask = UINT32_MAX;
    for (uint32_t tries = 0;
         has_room && !select_scenery(selection, &circuit->scheme, &census, mask); tries++) {
        mask &= ~(UINT32_C(1) << (tries % 4 * 8 + tries / 4));
        selection->count = wire_entries;
        selection->merged = 0;
    }
    ARRAY_FREE(census);
    return has_room;
}

// A free entry whose colour means nothing, if there is one: an option may name any that does.
static uint32_t find_free_entry(const Circuit *circuit, const bool taken[PALETTE_SIZE])
{
    uint32_t any = 0;
    for (uint32_t entry = 1; entry < PALETTE_SIZE; entry++) {
        const Color color = circuit->palette.of[entry];
        if (taken[entry])
            continue;
        if (!scheme_state(&circuit->scheme, color) &&
            !color_list_holds(&circuit->scheme.of[CELL_EMPTY], color))
            return entry;
        any = entry;
    }
    return any;
}

bool vox_palette_build(const Circuit *circuit, VoxPalette *palette, Error *error)
{
    Selection selection = {.count = 1};
    const bool selected = select_colors(circuit, &selection, error);
    *palette = (VoxPalette){.indices = selection.places, .merged = selection.merged};
    if (!selected)
        return false;

    for (uint32_t entry = 1; entry < PALETTE_SIZE; entry++) {
        // Spare entries are greys, for drawing scenery.
        const Color grey = COLOR_OPAQUE | 0x010101 * (40 + entry % 8 * 22);
        palette->colors[entry] = circuit->palette.of[entry] ? circuit->palette.of[entry] : grey;
    }
    uint32_t entries[PALETTE_SIZE];
    bool taken[PALETTE_SIZE] = {0};
    for (uint32_t place = 1; place < selection.count; place++) {
        entries[place] = palette_number(&circuit->palette, selection.colors[place]);
        taken[entries[place]] = true;
    }
    for (uint32_t place = 1; place < selection.count; place++) {
        if (!entries[place])
            entries[place] = find_free_entry(circuit, taken);
        taken[entries[place]] = true;
        palette->colors[entries[place]] = selection.colors[place];
    }
    for (size_t i = 0; i < palette->indices.capacity; i++)
        if (palette->indices.slots[i].value)
            palette->indices.slots[i].value = entries[palette->indices.slots[i].value];
    return true;
}
