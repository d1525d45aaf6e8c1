// Components and the links between their pins, from a design or from a plan of gates. The later
// steps fill in the rest:
//
//   characterize  how each part behaves at its pins
//   balance       when each component's inputs arrive, and so how long each link is
//   place         where each component is
//   route         the cells of each link
#pragma once

#include "synth/design/design.h"

enum {
    STRANDS = 3
};

// The design's own inputs and outputs are terminals: components of one cell.
typedef enum {
    COMPONENT_PART,
    COMPONENT_INPUT,
    COMPONENT_OUTPUT,
} ComponentKind;

typedef struct {
    ComponentKind kind;
    uint64_t line;
    const PartLine *part; // NULL unless a design has a line for it
    Circuit *circuit;     // cropped and turned
    uint32_t first_pin;   // it has one for each port
    Indices links;        // that start or end at it

    int64_t spacing, cycle;  // 0: unknown, and no clock
    int64_t closest_firings; // at one of its outputs, as far as was seen; 0 if none fired twice
    int64_t time;            // when its inputs arrive, if the design's are pulsed at 0
    bool is_fixed;           // its place is not the placer's to choose
    bool may_turn;           // as the placer likes
    Vec3 at;

    bool has_anchor; // a terminal is best near the place at which a larger design will need it
    Vec3 anchor;
    bool starts_at_zero; // its time is that of the inputs
} Component;

typedef struct {
    uint32_t component;
    const Port *port;
    PortDirection role; // how the links use it, if any does
    int64_t lag;        // an output fires so long after its component's time
    int64_t echo;       // an input may fire again until so long after a pulse; or 0
    Vec3 facing;        // the way in which wire would best leave it
} Pin;

typedef struct {
    uint32_t from, to; // pins
    uint64_t line;
    int64_t stated_delay; // or 0
    int64_t least_delay;  // as far as is known yet
    bool closes_loop;
    bool is_stored;      // it ends at a register, a cycle after the time of that
    int64_t return_time; // if an electron may run back along it, how long that then takes to die
    uint32_t strand;     // links of one source share wire only if this is the same
} Link;

typedef struct {
    const Design *design;
    ARRAY(Component) components;
    ARRAY(Pin) pins;
    Names pin_names; // in the pins' order
    ARRAY(Link) links;
    ARRAY(Bus) buses; // of terminals, where the part's is recorded
    Indices order; // of components: each after those that feed it, but for links that close loops
    Strings *warnings;

    size_t parts;  // the first so many components
    uint32_t hull; // the part inside which all goes, plus one; or 0
    const char *hull_name;
    const Box *within;    // or NULL
    bool has_coordinates; // which the result is to keep
    bool is_part;         // of a design, whose links have yet to reach its terminals

    int64_t cycle_step; // of which the cycle of its registers is a multiple; 0 if it has none
    int64_t cycle;      // which the balancer chooses
} Schematic;

// It takes over the component's circuit, and calls its pins NAME.PORT.
bool schematic_add_component(Schematic *schematic, Component component, const char *name,
                             Error *error);
bool schematic_add_terminal(Schematic *schematic, ComponentKind kind, const char *name,
                            uint64_t line, Error *error);
void schematic_add_link(Schematic *schematic, Link link);
// Once it has all its components.
bool schematic_place_terminals(const Schematic *schematic, const PortPlaces *places, Error *error);
void schematic_free(Schematic *schematic);
// Around all the components.
Box schematic_bounds(const Schematic *schematic);
// How far apart rows must be for an electron that runs back along a link to be gone.
int64_t schematic_return_time(const Schematic *schematic);
void schematic_warn(const Schematic *schematic, uint64_t line, const char *format, ...)
    PRINTF_LIKE(3, 4);

// For printf: "%s -> %s".
#define LINK_NAMES(schematic, link)                                                                \
    pin_name(schematic, (link)->from), pin_name(schematic, (link)->to)

static inline const char *pin_name(const Schematic *schematic, uint32_t pin)
{
    return schematic->pin_names.list.items[pin];
}

static inline Component *pin_component(const Schematic *schematic, uint32_t pin)
{
    return &schematic->components.items[schematic->pins.items[pin].component];
}

// The numbers of the components at its two ends.
static inline uint32_t link_source(const Schematic *schematic, const Link *link)
{
    return schematic->pins.items[link->from].component;
}

static inline uint32_t link_sink(const Schematic *schematic, const Link *link)
{
    return schematic->pins.items[link->to].component;
}

static inline Vec3 pin_position(const Schematic *schematic, uint32_t pin)
{
    return vec3_add(pin_component(schematic, pin)->at, schematic->pins.items[pin].port->at);
}

static inline int64_t pin_time(const Schematic *schematic, uint32_t pin)
{
    return pin_component(schematic, pin)->time + schematic->pins.items[pin].lag;
}

static inline int64_t link_delay(const Schematic *schematic, const Link *link)
{
    if (link->stated_delay)
        return link->stated_delay;
    return pin_time(schematic, link->to) - pin_time(schematic, link->from) +
           (link->is_stored ? schematic->cycle : 0);
}

// A number for the tree of wire that it belongs to, below STRANDS times that of the pins.
static inline size_t link_net(const Link *link)
{
    return (size_t)link->from * STRANDS + link->strand;
}

static inline const char *component_name(const Schematic *schematic, const Component *component)
{
    if (component->kind != COMPONENT_PART)
        return pin_name(schematic, component->first_pin);
    return component->part ? component->part->name : "a gate";
}

// How much later than the part's other inputs this one comes, by the design's wish.
static inline int64_t link_skew(const Schematic *schematic, const Link *link)
{
    if (link->closes_loop)
        return 0;
    return pin_time(schematic, link->from) + link_delay(schematic, link) -
           pin_time(schematic, link->to);
}

static inline Box component_box(const Component *component)
{
    return box_move(box_of_size(component->circuit->size), component->at);
}
