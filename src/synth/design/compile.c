#include "synth/design/compile.h"

#include "circuit/limits.h"
#include "synth/design/assemble.h"
#include "synth/design/audit.h"
#include "synth/design/characterize.h"
#include "synth/design/displays.h"
#include "synth/design/inherit.h"
#include "synth/design/model.h"
#include "synth/design/order.h"
#include "synth/design/pace.h"
#include "synth/design/place.h"

enum {
    VARIANTS = 12
};

typedef struct {
    int32_t looseness, stub;
    size_t most_links; // with more, it would only fail slowly
} Attempt;

// Each leaves more room for wire than the one before. The last keeps nothing free for other links,
// so that what stops it is what would stop any.
static const Attempt attempts[] = {
    {0, 1, 40},       {1, 2, 120},      {2, 3, 500},       {3, 4, 1500},
    {5, 6, SIZE_MAX}, {8, 9, SIZE_MAX}, {14, 9, SIZE_MAX}, {0, 0, SIZE_MAX},
};

// In a tight box much depends on where the first part lands, so a small design gets several tries.
static bool lay_out_in(Balancer *balancer, Box bounds, Wires *wires, Error *error)
{
    Schematic *schematic = balancer->schematic;
    const bool is_confined = schematic->design->within_line;
    const bool is_small = schematic->links.count <= attempts[0].most_links;
    const size_t variants = is_confined && is_small && schematic->links.count ? VARIANTS : 1;
    Error reported = {0};
    for (size_t i = 0; i < variants * COUNT_OF(attempts); i++) {
        const Attempt *attempt = &attempts[i % COUNT_OF(attempts)];
        const Placing placing = {attempt->looseness, bounds, i / COUNT_OF(attempts)};
        if (schematic->links.count > attempt->most_links && !is_confined)
            continue;
        wires_free(wires);
        Error refusal = {0};
        if (place_components(schematic, &placing, &refusal) &&
            route_links(balancer, attempt->stub, bounds, wires, &refusal))
            return true;
        if (!placing.variant || refusal.kind == ERROR_SYSTEM)
            reported = refusal;
        if (refusal.kind == ERROR_SYSTEM)
            break;
    }
    *error = reported;
    return false;
}

// Coordinates that the design gives can be kept only if nothing needs a negative one.
static bool lay_out_behind(Balancer *balancer, int32_t least_y, Wires *wires, Error *error)
{
    Box bounds = box_grow(box_of_cell(vec3(0, 0, 0)), 2 * LIMIT_SIDE);
    bounds.low.y = MAX(bounds.low.y, least_y);
    const Box positive = {vec3(0, MAX(least_y, 0), 0), bounds.high};
    if (design_first_coordinate(balancer->schematic->design) &&
        lay_out_in(balancer, positive, wires, &(Error){0}))
        return true;
    return lay_out_in(balancer, bounds, wires, error);
}

static bool lay_out(Balancer *balancer, Wires *wires, Error *error)
{
    const Design *design = balancer->schematic->design;
    if (design->within_line)
        return lay_out_in(balancer, design->within, wires, error);
    int32_t least_y;
    if (displays_find_backstage(balancer->schematic, &least_y) &&
        lay_out_behind(balancer, least_y, wires, &(Error){0}))
        return true;
    return lay_out_behind(balancer, INT32_MIN, wires, error);
}

// An echo runs back as far as its diode, and the next signal must not meet it there.
static void allow_for_echoes(const Schematic *schematic, const Wires *wires)
{
    for (uint32_t i = 0; i < schematic->pins.count; i++) {
        const int64_t echo = schematic->pins.items[i].echo;
        Component *component = pin_component(schematic, i);
        if (echo && (component->spacing || component->cycle))
            component->spacing = MAX(component->spacing, echo + 2 * wires->escapes[i].delay + 2);
    }
}

static bool finish(const Balancer *balancer, Wires *wires, Product *product, Error *error)
{
    Schematic *schematic = balancer->schematic;
    Vec3 size;
    if (!assemble_settle(schematic, wires, &size, error))
        return false;
    Circuit *circuit = product->circuit = assemble_components(schematic, size, error);
    if (!circuit || !audit_wires(schematic, wires, circuit, error))
        return false;
    allow_for_echoes(schematic, wires);
    product->gates = schematic->design->parts.count;
    if (!balancer_conclude(balancer, &circuit->timing, error))
        return false;
    if ((product->needs_check || pace_may_be_exceeded(schematic)) &&
        !model_run(schematic, circuit, &product->check, error))
        return false;
    if (!inherit_names(schematic, wires, circuit, error))
        return false;
    for (size_t i = 0; i < wires->cells.count; i++)
        circuit_set(circuit, wires->cells.items[i], CELL_CONDUCTOR);
    return circuit_check(circuit, error);
}

static bool compile_schematic(Schematic *schematic, Product *product, Error *error)
{
    if (!assemble_check_parts(schematic, error) || !order_components(schematic, error) ||
        !characterize_parts(schematic, error) || !displays_check_clocks(schematic, error))
        return false;
    displays_line_up(schematic);
    escapes_face_pins(schematic);
    Balancer balancer;
    Wires wires = {0};
    const bool compiled = balancer_create(&balancer, schematic, error) &&
                          lay_out(&balancer, &wires, error) &&
                          finish(&balancer, &wires, product, error);
    wires_free(&wires);
    balancer_free(&balancer);
    return compiled;
}

bool design_compile(const Design *design, PartLoader *load, void *context, Product *product,
                    Error *error)
{
    Schematic schematic;
    const bool compiled =
        schematic_create(&schematic, design, load, context, &product->warnings, error) &&
        compile_schematic(&schematic, product, error);
    schematic_free(&schematic);
    return compiled;
}
