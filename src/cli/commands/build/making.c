#include "cli/commands/build/making.h"

#include "circuit/bus.h"
#include "circuit/controls.h"
#include "cli/options/stepping.h"
#include "cli/progress.h"
#include "os/clock.h"
#include "synth/compile.h"
#include "synth/fit/fit.h"
#include "synth/open.h"
#include "synth/verilog/verilog.h"
#include "verify/proof/certain.h"
#include "verify/proof/survey.h"

enum {
    EXTRACTION_SECONDS = 60
};

static bool has_shape(const Fitting *fitting)
{
    return fitting->hull || fitting->within || fitting->places->count;
}

// What the same command would build without --survive; or 0.
static uint64_t count_plain_cells(const Logic *logic, Fitting fitting)
{
    Product plain = {0};
    fitting.survives = false;
    const bool built = has_shape(&fitting) ? fit_logic(logic, "", &fitting, &plain, &(Error){0})
                                           : compile_logic(logic, &plain, &(Error){0});
    const uint64_t cells = built ? census_wire(circuit_census(plain.circuit)) : 0;
    product_free(&plain);
    return cells;
}

static Fitting fitting_of(const BuildArguments *arguments, const Confines *confines)
{
    return (Fitting){confines->hull, arguments->inside ? arguments->inside : "the hull",
                     confines->has_within ? &confines->within : NULL, &confines->places,
                     arguments->survives};
}

static bool build_verilog(const BuildArguments *arguments, const Strings *sources,
                          Confines *confines, Product *product, Survival *survival, Error *error)
{
    VerilogSources verilog = arguments->verilog;
    verilog.files = sources;
    if (arguments->inside &&
        !(confines->hull = open_hull(arguments->inside, &product->warnings, error)))
        return fail_within(error, "--inside: ");
    const Fitting fitting = fitting_of(arguments, confines);
    const bool is_fitted = has_shape(&fitting) || fitting.survives;
    if (!verilog_build(&verilog, is_fitted ? &fitting : NULL, product, error))
        return false;
    if (fitting.survives)
        survival->plain_cells = count_plain_cells(&product->logic, fitting);
    return true;
}

static bool read_logic(const char *name, Circuit *plain, const Confines *confines, Logic *logic,
                       Error *error)
{
    const Panel *panel = &plain->debug.panel;
    if (panel->displays.count || circuit_census(plain).scenery !=
                                     (confines->hull ? circuit_census(confines->hull).scenery : 0))
        return fail_input(error,
                          "%s: --survive keeps only a design's logic and its hull, and this one "
                          "has a display or other scenery",
                          name);
    if (!plain->timing.of[TIMING_LATENCY])
        return fail_input(error, "%s: --survive needs a design with inputs and outputs", name);
    const double deadline = clock_seconds() + EXTRACTION_SECONDS;
    Protocol protocol = {0};
    const bool read = survey_protocol(plain, &protocol, deadline, error) &&
                      extract_plainly(plain, &protocol, deadline, logic, error);
    protocol_free(&protocol);
    return read || fail_within(error, "%s: --survive could not read the design's logic: ", name);
}

static bool copy_buses_and_keys(Circuit *circuit, const Circuit *plain, Error *error)
{
    bool copied = true;
    for (size_t i = 0; i < plain->buses.count && copied; i++)
        if (bus_port(circuit, &plain->buses.items[i], 0) != NAME_MISSING)
            copied = circuit_append_bus(circuit, plain->buses.items[i], error);
    const Panel *panel = &plain->debug.panel;
    for (size_t i = 0; i < panel->keys.count && copied; i++)
        copied = keys_bind(circuit, panel->keys.items[i].key, panel->keys.items[i].port, error);
    return copied;
}

// A design's parts may do anything when they are cut. So it is built as it stands, its logic is
// read from those cells, and that is built again from gates that fail safely.
static bool rebuild_design(const BuildArguments *arguments, const char *name, Confines *confines,
                           Product *product, Survival *survival, Error *error)
{
    Product plain = {true, .verify_part = product->verify_part};
    bool built =
        open_design(name, confines, &plain, error) && product->verify_part(&plain, 0, error);
    strings_append(&product->warnings, &plain.warnings);
    if (built)
        survival->plain_cells = census_wire(circuit_census(plain.circuit));
    const Fitting fitting = fitting_of(arguments, confines);
    built = built && read_logic(name, plain.circuit, confines, &product->logic, error) &&
            fit_logic(&product->logic, name, &fitting, product, error) &&
            copy_buses_and_keys(product->circuit, plain.circuit, error);
    product_free(&plain);
    return built;
}

bool making_build(const BuildArguments *arguments, const Strings *sources, Product *product,
                  Survival *survival, Error *error)
{
    Confines confines = {arguments->inside};
    bool built = true;
    for (size_t i = 0; i < arguments->places.count && built; i++)
        built = places_parse(&confines.places, arguments->places.items[i], error) ||
                fail_within(error, "--at: ");
    if (source_kind(sources->items[0]) != SOURCE_DESIGN)
        built = built && build_verilog(arguments, sources, &confines, product, survival, error);
    else if (arguments->survives)
        built = built &&
                rebuild_design(arguments, sources->items[0], &confines, product, survival, error);
    else
        built = built && open_design(sources->items[0], &confines, product, error);
    confines_free(&confines);
    return built;
}

bool making_show_survival(const Product *product, bool is_quiet, Survival *survival, Error *error)
{
    Pool *pool = pool_create(0);
    Progress progress = progress_start("trial", 0, 1, is_quiet);
    const CoverageOptions options = {pool, stepping_sim_options(&(EngineArguments){0}, pool),
                                     progress_report, &progress};
    const bool survives = survival_measure(product, &options, survival, error);
    pool_destroy(pool);
    return survives;
}
