#include "synth/design/displays.h"

#include "base/numbers.h"
#include "synth/cells/display.h"

#include <inttypes.h>

enum {
    DISPLAY_GAP = 14, // in which links reach a display's ports
    FRONT_LAYERS = 2, // the faces and their backing
};

static bool is_write_linked(const Design *design, const PartLine *part)
{
    char *port = memory_format("%s.write", part->name);
    bool is_linked = false;
    for (size_t i = 0; i < design->links.count; i++)
        for (size_t k = 0; k < design->links.items[i].to.count; k++)
            is_linked |= strcmp(design->links.items[i].to.items[k], port) == 0;
    free(port);
    return is_linked;
}

void displays_follow(Timing *common, const Timing *part)
{
    uint64_t *cycle = &common->of[TIMING_CYCLE];
    if (*cycle && part->of[TIMING_CYCLE])
        *cycle = common_period(*cycle, part->of[TIMING_CYCLE]);
    common->of[TIMING_SPACING] = MAX(common->of[TIMING_SPACING], part->of[TIMING_SPACING]);
}

Circuit *displays_draw(const Design *design, const PartLine *part, Timing common, Error *error)
{
    if (is_write_linked(design, part) || part->display.height > 1)
        return display_draw(part->display, 0, error);
    const uint64_t period = common.of[TIMING_CYCLE] ? timing_period(&common) : UINT64_MAX;
    if (period <= DESIGN_MOST_DELAY)
        return display_draw(part->display, (int32_t)period, error);
    error_set(error, ERROR_INPUT, "the parts have no common cycle up to %d for %s to follow",
              DESIGN_MOST_DELAY, part->name);
    return NULL;
}

// For each component, a part whose clock is out of step with a pixel's and reaches it, plus one.
static uint32_t *find_odd_clocks(const Schematic *schematic)
{
    uint32_t *odd = memory_zeroed(schematic->components.count, sizeof *odd);
    for (size_t i = 0; i < schematic->order.count; i++) {
        const uint32_t number = schematic->order.items[i];
        const Component *component = &schematic->components.items[number];
        if (component->cycle % PIXEL_PERIOD)
            odd[number] = number + 1;
        const bool passes_on = !component->cycle || component->part->is_display;
        for (size_t k = 0; k < component->links.count && passes_on && !odd[number]; k++) {
            const Link *link = &schematic->links.items[component->links.items[k]];
            odd[number] = odd[link_source(schematic, link)];
        }
    }
    return odd;
}

// A pulse that is out of step would leave the old electron in its ring.
static bool check_display(const Schematic *schematic, const Component *display, uint32_t odd_clock,
                          Error *error)
{
    const PartLine *part = display->part;
    if (display->links.count && part->display.height > 1 &&
        !is_write_linked(schematic->design, part))
        return design_fail(schematic->design, part->line, error,
                           "nothing drives %s.write, so the matrix would stay dark", part->name);
    if (!odd_clock)
        return true;
    const Component *clock = &schematic->components.items[odd_clock - 1];
    return design_fail(schematic->design, part->line, error,
                       "a display needs a cycle that is a multiple of %d, and %s follows %s, whose "
                       "cycle is %" PRId64,
                       PIXEL_PERIOD, part->name, clock->part->name, clock->cycle);
}

bool displays_check_clocks(const Schematic *schematic, Error *error)
{
    uint32_t *odd = find_odd_clocks(schematic);
    bool sound = true;
    for (size_t i = 0; i < schematic->design->parts.count && sound; i++) {
        const Component *part = &schematic->components.items[i];
        sound = !part->part->is_display || check_display(schematic, part, odd[i], error);
    }
    free(odd);
    return sound;
}

static bool faces_front(const Component *component)
{
    const Panel *panel = &component->circuit->debug.panel;
    return panel->pixels.count && panel->pixels.items[0].face.high.y == 0;
}

void displays_line_up(Schematic *schematic)
{
    if (schematic->has_coordinates)
        return;
    int32_t x = 0;
    for (size_t i = 0; i < schematic->design->parts.count; i++) {
        Component *part = &schematic->components.items[i];
        if (!faces_front(part))
            continue;
        part->at = vec3(x, 0, 0);
        part->is_fixed = true;
        x += part->circuit->size.x + DISPLAY_GAP;
    }
}

bool displays_find_backstage(const Schematic *schematic, int32_t *least_y)
{
    *least_y = INT32_MAX;
    for (size_t i = 0; i < schematic->parts; i++) {
        const Component *part = &schematic->components.items[i];
        if (part->is_fixed && faces_front(part))
            *least_y = MIN(*least_y, part->at.y + FRONT_LAYERS);
    }
    return *least_y != INT32_MAX;
}
