#include "synth/fit/fit.h"

#include "synth/cells/mapping.h"
#include "synth/design/assemble.h"
#include "synth/design/escape.h"
#include "synth/design/layout.h"
#include "synth/fit/names.h"
#include "synth/verilog/verilog.h"

#define AS_A_PART "; as a part of a design, large Verilog goes into a hull in one block"

enum {
    FEW_INPUTS = 4,
    LEAST_ROWS = 32,
    MOST_ROWS = 512,
    CHECKED_GATES = 64 * 1024, // times rows
};

static bool check_memories(const Logic *logic, Error *error)
{
    if (!logic->memories.count)
        return true;
    const char *name = logic->memories.items[0].name;
    return fail_input(error,
                      "--inside, --at and --survive lay a circuit out gate by gate, and the memory "
                      "'%s' is too large to be made of gates" AS_A_PART,
                      name ? name : "");
}

bool fit_suits(const Logic *logic, bool survives, Error *error)
{
    if (!check_memories(logic, error))
        return false;
    Netlist netlist = netlist_map(logic);
    GatePlan plan = plan_create(&netlist, survives);
    const size_t gates = plan.gates.count;
    plan_free(&plan);
    netlist_free(&netlist);
    return gates <= FIT_MOST_GATES ||
           fail_input(error,
                      "%zu gates and registers%s is over the limit of %d for --inside, --at and "
                      "--survive" AS_A_PART,
                      gates, survives ? ", with their copies," : "", FIT_MOST_GATES);
}

static Timing find_timing(const Schematic *schematic)
{
    // Outputs that never fire have no links, and so no time.
    const uint64_t latency = (uint64_t)MAX(ARRAY_LAST(schematic->components)->time, 1);
    if (schematic->cycle_step)
        return (Timing){{latency, (uint64_t)schematic->cycle, (uint64_t)schematic->cycle}};
    return (Timing){{latency, (uint64_t)MAX(schematic_return_time(schematic), FIT_SPACING)}};
}

// The design has the hull and its other parts already.
static void clear_backdrops(const Schematic *schematic, const GatePlan *plan)
{
    for (size_t i = 0; i < schematic->parts - plan->gates.count; i++) {
        Component *backdrop = &schematic->components.items[i];
        const Vec3 size = backdrop->circuit->size;
        circuit_destroy(backdrop->circuit);
        backdrop->circuit = circuit_create(size);
    }
}

static bool lay_out(Schematic *schematic, const GatePlan *plan, Product *product, Error *error)
{
    escapes_face_terminals(schematic);
    Balancer balancer;
    Wires wires = {0};
    Vec3 size;
    bool done = balancer_create(&balancer, schematic, error) &&
                layout_schematic(&balancer, &wires, error) &&
                assemble_settle(schematic, &wires, &size, error);
    if (done && schematic->is_part)
        clear_backdrops(schematic, plan);
    Circuit *circuit = product->circuit = done ? assemble_components(schematic, size, error) : NULL;
    done = circuit && assemble_wires(&wires, circuit, error);
    if (done)
        circuit->timing = find_timing(schematic);
    wires_free(&wires);
    balancer_free(&balancer);
    return done;
}

bool fit_logic(const Logic *logic, const char *name, const Fitting *fitting, Product *product,
               Error *error)
{
    if (!fit_suits(logic, fitting->survives, error))
        return false;
    Netlist netlist = netlist_map(logic);
    GatePlan plan = plan_create(&netlist, fitting->survives);
    product->gates = plan.gates.count - plan.registers;
    product->registers = netlist.registers;
    product->check = (Check){CHECK_OF_NETLIST};
    const size_t rows = MIN(MAX(CHECKED_GATES / (plan.gates.count + 1), LEAST_ROWS), MOST_ROWS);
    // With a fault, one row might upset the next, so few inputs should come in many orders.
    const bool is_shuffled =
        logic->registers.count || (fitting->survives && logic->inputs.count <= FEW_INPUTS);
    const Design design = {name};
    Schematic schematic = {&design, .warnings = &product->warnings, .within = fitting->within};
    const bool done =
        draft_schematic(&schematic, &plan, logic, fitting, error) &&
        lay_out(&schematic, &plan, product, error) &&
        fit_record_names(&schematic, &plan, &netlist, logic, product->circuit, error) &&
        vectors_of_logic(logic, rows, is_shuffled, &product->check.vectors, error);
    schematic_free(&schematic);
    plan_free(&plan);
    netlist_free(&netlist);
    return done;
}

bool fit_verilog(const VerilogSources *sources, const Fitting *fitting, Product *product,
                 bool *is_fitted, Error *error)
{
    TopModule top;
    bool built = verilog_read(sources, &top, product, error);
    if (built && is_fitted && !(*is_fitted = fit_suits(&top.logic, false, &(Error){0}))) {
        top_module_free(&top);
        strings_free(&product->warnings);
        free(product->not_compared);
        product->not_compared = NULL;
        return verilog_build(sources, product, error);
    }
    built = built && fit_logic(&top.logic, sources->files->items[0], fitting, product, error);
    for (size_t i = 0; i < top.ports.count && built; i++) {
        const SourcePort *port = &top.ports.items[i];
        built =
            port->bits.count < 2 ||
            circuit_append_bus(product->circuit, (Bus){port->name, port->left, port->right}, error);
    }
    product->logic = top.logic;
    top.logic = (Logic){0};
    top_module_free(&top);
    return built;
}
