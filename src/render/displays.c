#include "render/displays.h"

#include "circuit/controls.h"

// The caster takes full alpha for a light. A little alpha marks a dark pixel.
#define LIT_TINT UINT32_C(0xff58ff78)
#define DARK_TINT UINT32_C(0x01262c2a)

bool displays_read(const Circuit *circuit, LitPixels *lit, TintedBoxes *changed, Error *error)
{
    const Panel *panel = &circuit->debug.panel;
    if (!ARRAY_TRY_RESERVE(*lit, panel->pixels.count, error))
        return false;
    for (size_t i = 0; i < panel->pixels.count; i++) {
        const bool is_lit = pixel_is_lit(circuit, &panel->pixels.items[i]);
        const TintedBox face = {panel->pixels.items[i].face, is_lit ? LIT_TINT : DARK_TINT};
        if ((!lit->count || is_lit != lit->items[i]) && !ARRAY_TRY_PUSH(*changed, error, face))
            return false;
        lit->items[i] = is_lit;
    }
    lit->count = panel->pixels.count;
    return true;
}
