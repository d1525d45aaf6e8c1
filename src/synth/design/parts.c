#include "synth/design/parts.h"

#include "synth/design/displays.h"
#include "synth/design/surroundings.h"

enum {
    MOST_PART_CELLS = 50 * 1000 * 1000
};

// The circuits that have been loaded.
typedef struct {
    Schematic *schematic;
    PartLoader *load;
    void *context;
    Names *part_names;
    Names keys;
    Circuit **sources; // in the keys' order
    Circuit **fitted;  // of each part: its circuit as it lies in the hull, or NULL
    uint64_t cells;
    Timing others; // that suits all the parts but the displays
    Error *error;
} Stock;

// `is_fitted` may be NULL if there is no fitting.
static Circuit *load_part(const Stock *stock, const PartLine *part, const Fitting *fitting,
                          bool *is_fitted)
{
    return stock->load(stock->context, part, fitting, is_fitted, stock->error);
}

static bool remember(Stock *stock, const PartLine *part, Circuit *source)
{
    if (names_find(&stock->keys, part->key) != NAME_MISSING) {
        circuit_destroy(source);
        return true;
    }
    stock->sources[stock->keys.list.count] = source;
    if (names_add(&stock->keys, part->key, stock->error))
        return true;
    circuit_destroy(source);
    return false;
}

static const Circuit *source_of(const Stock *stock, const PartLine *part)
{
    const Circuit *fitted = stock->fitted[part - stock->schematic->design->parts.items];
    return fitted ? fitted : stock->sources[names_find(&stock->keys, part->key)];
}

static bool load_once(Stock *stock, const PartLine *part)
{
    if (names_find(&stock->keys, part->key) != NAME_MISSING)
        return true;
    Circuit *source = load_part(stock, part, NULL, NULL);
    return source && remember(stock, part, source);
}

// Empty margins matter only to a part that keeps its coordinates.
static Circuit *shape_part(const PartLine *part, const Circuit *source, bool is_fixed, Error *error)
{
    Circuit *bare = part->is_bare ? fitting_strip(source, vec3(0, 0, 0), error) : NULL;
    if (part->is_bare && !(source = bare))
        return NULL;
    Box box = box_of_size(source->size);
    if (part->cropped)
        box = box_overlap(box, part->crop);
    const Box filled = box_overlap(box, circuit_voxel_bounds(source));
    Circuit *circuit = NULL;
    if (box_is_empty(filled))
        error_set(error, ERROR_INPUT, "the part %s; %s is %dx%dx%d",
                  bare ? "has no scenery" : "is empty", part->label, XYZ(source->size));
    else
        circuit = circuit_transform(source, is_fixed ? box : filled, part->orientation, error);
    if (circuit && part->quiet)
        circuit_clear_electrons(circuit);
    circuit_destroy(bare);
    return circuit;
}

// Where room is short, that is, and the part is not meant to be seen from one side.
static bool may_turn(const Design *design, const PartLine *part, const Circuit *source)
{
    return (design->within_line || design->inside) && !part->is_turned &&
           !source->debug.panel.displays.count && !circuit_census(source).scenery;
}

// `source` is NULL if it could not be had.
static bool add_shaped(Stock *stock, const PartLine *part, const Circuit *source)
{
    Error *error = stock->error;
    const Design *design = stock->schematic->design;
    if (!source)
        return false;
    const Census census = circuit_census(source);
    stock->cells += census_wire(census) + census.scenery;
    if (stock->cells > MOST_PART_CELLS)
        return fail_input(error, "the parts are over the limit of %d cells", MOST_PART_CELLS);
    const bool is_fixed = part->fixed || stock->fitted[part - design->parts.items];
    const Component component = {COMPONENT_PART,
                                 part->line,
                                 part,
                                 shape_part(part, source, is_fixed, error),
                                 .is_fixed = is_fixed,
                                 .may_turn = may_turn(design, part, source),
                                 .at = part->at};
    return component.circuit &&
           schematic_add_component(stock->schematic, component, part->name, error);
}

static bool add_part(Stock *stock, const PartLine *part)
{
    Error *error = stock->error;
    if (names_find(stock->part_names, part->name) != NAME_MISSING)
        return fail_input(error, "the name '%s' is given twice", part->name);
    if (!names_add(stock->part_names, part->name, error))
        return false;
    if (!part->is_display)
        return add_shaped(stock, part, source_of(stock, part));
    Circuit *display = displays_draw(stock->schematic->design, part, stock->others, error);
    const bool added = add_shaped(stock, part, display);
    circuit_destroy(display);
    return added;
}

static bool may_be_fitted(const Design *design, const PartLine *part)
{
    return design->inside && part_is_verilog(part) && !part->fixed && !part->is_turned &&
           !part->cropped;
}

// The hull comes first. A display's size does not depend on its clock.
static bool survey_fixed_parts(const Stock *stock, Surroundings *surroundings)
{
    const Schematic *schematic = stock->schematic;
    const Design *design = schematic->design;
    for (size_t i = 0; i < design->parts.count; i++) {
        const PartLine *part =
            &design->parts.items[(schematic->hull - 1 + i) % design->parts.count];
        if (!part->fixed)
            continue;
        Circuit *display =
            part->is_display ? displays_draw(design, part, stock->others, stock->error) : NULL;
        const Circuit *source = part->is_display ? display : source_of(stock, part);
        Circuit *shaped = source ? shape_part(part, source, true, stock->error) : NULL;
        const bool added =
            shaped &&
            (i || surroundings_create(surroundings, design, shaped, part->at, stock->error)) &&
            surroundings_add(surroundings, part->name, shaped, part->at, stock->error);
        circuit_destroy(shaped);
        circuit_destroy(display);
        if (!added)
            return design_blame(design, part->line, stock->error);
    }
    return true;
}

static bool fit_part(Stock *stock, Surroundings *surroundings, const PartLine *part)
{
    Fitting fitting;
    bool is_fitted = false;
    Circuit *circuit = surroundings_fit(surroundings, part, &fitting, stock->error)
                           ? load_part(stock, part, &fitting, &is_fitted)
                           : NULL;
    if (!circuit || !is_fitted)
        return circuit && remember(stock, part, circuit);
    stock->fitted[part - stock->schematic->design->parts.items] = circuit;
    return surroundings_add(surroundings, part->name, circuit, vec3(0, 0, 0), stock->error);
}

static bool fit_parts(Stock *stock)
{
    const Design *design = stock->schematic->design;
    Surroundings surroundings = {0};
    bool done = true;
    for (size_t i = 0; i < design->parts.count && done; i++) {
        const PartLine *part = &design->parts.items[i];
        if (!may_be_fitted(design, part))
            continue;
        done = (surroundings.hull || survey_fixed_parts(stock, &surroundings)) &&
               (fit_part(stock, &surroundings, part) ||
                design_blame(design, part->line, stock->error));
    }
    surroundings_free(&surroundings);
    return done;
}

static bool add_parts(Stock *stock)
{
    const Design *design = stock->schematic->design;
    const PartLine *parts = design->parts.items;
    for (size_t i = 0; i < design->parts.count; i++)
        if (!parts[i].is_display && !may_be_fitted(design, &parts[i]) &&
            !load_once(stock, &parts[i]))
            return design_blame(design, parts[i].line, stock->error);
    if (!fit_parts(stock))
        return false;
    for (size_t i = 0; i < design->parts.count; i++)
        if (!parts[i].is_display)
            displays_follow(&stock->others, &source_of(stock, &parts[i])->timing);
    for (size_t i = 0; i < design->parts.count; i++)
        if (!add_part(stock, &parts[i]))
            return design_blame(design, parts[i].line, stock->error);
    return true;
}

bool parts_add(Schematic *schematic, PartLoader *load, void *context, Names *names, Error *error)
{
    const size_t count = schematic->design->parts.count;
    Stock stock = {schematic,
                   load,
                   context,
                   names,
                   .sources = memory_zeroed(count + 1, sizeof(Circuit *)),
                   .fitted = memory_zeroed(count + 1, sizeof(Circuit *)),
                   .others.of[TIMING_CYCLE] = PIXEL_PERIOD,
                   .error = error};
    const bool added = add_parts(&stock);
    for (size_t i = 0; i < count; i++)
        circuit_destroy(stock.fitted[i]);
    for (size_t i = 0; i < stock.keys.list.count; i++)
        circuit_destroy(stock.sources[i]);
    free(stock.fitted);
    free(stock.sources);
    names_free(&stock.keys);
    return added;
}
