#include "formats/vox/palette.h"

#include "circuit/color_census.h"

static void add_entry(VoxPalette *palette, Color color)
{
    map_put(&palette->indices, color, palette->count);
    palette->colors[palette->count++] = color;
}

// Scenery colours that are equal under `mask` share the entry of the commonest of them. An entry is
// thus always a colour that was scenery, and can never be read back as wire.
static bool add_scenery(VoxPalette *palette, const Scheme *scheme, const ColorCensus *census,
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
            map_put(&palette->indices, color, shared);
            palette->merged++;
        } else if (palette->count < PALETTE_SIZE) {
            map_put(&groups, color & mask, palette->count);
            add_entry(palette, color);
        } else {
            fits = false;
        }
    }
    map_free(&groups);
    return fits;
}

bool vox_palette_build(const Circuit *circuit, VoxPalette *palette, Error *error)
{
    static const Cell order[] = {CELL_CONDUCTOR, CELL_HEAD, CELL_TAIL};
    *palette = (VoxPalette){.count = 1};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        for (uint32_t j = 0; j < circuit->scheme.of[order[i]].count; j++)
            add_entry(palette, circuit->scheme.of[order[i]].items[j]);
    if (!circuit->paints.count)
        return true;

    ColorCensus census;
    if (!color_census(circuit, &census, error))
        return false;
    if (!map_try_reserve(&palette->indices, census.count + PALETTE_SIZE, error)) {
        ARRAY_FREE(census);
        return false;
    }
    const uint32_t wire_entries = palette->count;
    // Each try ignores one more bit, taking the four channels in turn from their lowest.
    Color mask = UINT32_MAX;
    for (uint32_t tries = 0; !add_scenery(palette, &circuit->scheme, &census, mask); tries++) {
        mask &= ~(UINT32_C(1) << (tries % 4 * 8 + tries / 4));
        palette->count = wire_entries;
        palette->merged = 0;
    }
    ARRAY_FREE(census);
    return true;
}
