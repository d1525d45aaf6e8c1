#include "render/displays.h"

#include "circuit/controls.h"

// The caster takes full alpha for a light. A little alpha marks a dark pixel.
#define LIT_TINT UINT32_C(0xff58ff78)
#define DARK_TINT UINT32_C(0x01262c2a)

bool displays_read(const Circuit *circuit, LitPixels *lit, bool *has_changed, Error *error)
{
    const Panel *panel = &circuit->debug.panel;
    *has_changed = lit->count != panel->pixels.count;
    if (!ARRAY_TRY_RESERVE(*lit, panel->pixels.count, error))
        return false;
    lit->count = panel->pixels.count;
    for (size_t i = 0; i < lit->count; i++) {
        const bool is_lit = pixel_is_lit(circuit, &panel->pixels.items[i]);
        *has_changed = *has_changed || is_lit != lit->items[i];
        lit->items[i] = is_lit;
    }
    return true;
}

bool displays_tint(const Circuit *circuit, const LitPixels *lit, Tints *tints, Error *error)
{
    if (!lit->count)
        return true;
    Wiring wiring;
    const bool ready =
        wiring_create(&wiring, circuit, error) && ARRAY_TRY_RESERVE(*tints, wiring.nodes, error);
    while (ready && tints->count < wiring.nodes)
        ARRAY_PUSH(*tints, 0);
    for (size_t pixel = 0; pixel < lit->count && ready; pixel++) {
        const Box face = circuit->debug.panel.pixels.items[pixel].face;
        for (uint64_t i = 0; i < vec3_volume(box_size(face)); i++)
            if (circuit_get(circuit, box_cell(face, i)) != CELL_EMPTY)
                tints->items[wiring_node(&wiring, box_cell(face, i))] =
                    lit->items[pixel] ? LIT_TINT : DARK_TINT;
    }
    wiring_free(&wiring);
    return ready;
}
