#include "synth/design/compile.h"

#include "synth/design/assemble.h"
#include "synth/design/audit.h"
#include "synth/design/characterize.h"
#include "synth/design/displays.h"
#include "synth/design/inherit.h"
#include "synth/design/layout.h"
#include "synth/design/model.h"
#include "synth/design/order.h"
#include "synth/design/pace.h"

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
    for (size_t i = 0; i < schematic->parts; i++)
        product->gates += !schematic->components.items[i].part->is_bare;
    if (!balancer_conclude(balancer, &circuit->timing, error))
        return false;
    if ((product->needs_check || pace_may_be_exceeded(schematic)) &&
        !model_run(schematic, circuit, &product->check, error))
        return false;
    if (!inherit_names(schematic, wires, circuit, error))
        return false;
    return assemble_wires(wires, circuit, error);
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
                          layout_schematic(&balancer, &wires, error) &&
                          finish(&balancer, &wires, product, error);
    wires_free(&wires);
    balancer_free(&balancer);
    return compiled;
}

static bool note_confines(const Schematic *schematic, Confines *confines, Error *error)
{
    const Design *design = schematic->design;
    confines->within = design->within;
    confines->has_within = design->within_line;
    for (size_t i = 0; i < design->places.count; i++)
        if (!places_put(&confines->places, design->places.items[i], error))
            return false;
    const Component *hull =
        schematic->hull ? &schematic->components.items[schematic->hull - 1] : NULL;
    confines->hull = hull ? fitting_strip(hull->circuit, hull->at, error) : NULL;
    return !hull || confines->hull;
}

bool design_compile(const Design *design, PartLoader *load, void *context, Confines *confines,
                    Product *product, Error *error)
{
    Schematic schematic;
    const bool compiled =
        resolve_design(&schematic, design, load, context, &product->warnings, error) &&
        compile_schematic(&schematic, product, error) &&
        (!confines || note_confines(&schematic, confines, error));
    schematic_free(&schematic);
    return compiled;
}
