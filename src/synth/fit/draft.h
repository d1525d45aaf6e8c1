// The schematic of a plan. Its components are the hull and the other parts if there are any, then
// the plan's gates, the inputs and the outputs.
#pragma once

#include "synth/design/schematic.h"
#include "synth/fit/plan.h"

// It has been started, and is empty. Free it whatever the result.
bool draft_schematic(Schematic *schematic, const GatePlan *plan, const Logic *logic,
                     const Fitting *fitting, Error *error);

static inline Component *draft_gate(const Schematic *schematic, const GatePlan *plan, uint32_t gate)
{
    return &schematic->components.items[schematic->parts - plan->gates.count + gate];
}

// The pin at which a wire starts. It must have a driver.
static inline uint32_t draft_pin(const Schematic *schematic, const GatePlan *plan, Feed feed)
{
    if (feed.kind == FEED_INPUT)
        return schematic->components.items[schematic->parts + feed.number].first_pin;
    const Component *gate = draft_gate(schematic, plan, feed.number);
    return gate->first_pin + (uint32_t)gate->circuit->ports.count - 1;
}
