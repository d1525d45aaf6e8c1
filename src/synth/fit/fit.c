#include "synth/fit/fit.h"

#include "synth/cells/mapping.h"
#include "synth/design/assemble.h"
#include "synth/design/escape.h"
#include "synth/design/layout.h"
#include "synth/fit/names.h"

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

static bool check_size(const GatePlan *plan, bool survives, Error *error)
{
    return plan->gates.count <= FIT_MOST_GATES ||
           fail_input(error,
                      "%zu gates and registers%s is over the limit of %d for --inside, --at and "
                      "--survive" AS_A_PART,
                      plan->gates.count, survives ? ", with their copies," : "", FIT_MOST_GATES);
}

bool fit_suits(const Logic *logic)
{
    if (logic->memories.count)
        return false;
    Netlist netlist = netlist_map(logic);
    GatePlan plan = plan_create(&netlist, false);
    const bool suits = plan.gates.count <= FIT_MOST_GATES;
    plan_free(&plan);
    netlist_free(&netlist);
    return suits;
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
    if (!check_memories(logic, error))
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
        check_size(&plan, fitting->survives, error) &&
        draft_schematic(&schematic, &plan, logic, fitting, error) &&
        lay_out(&schematic, &plan, product, error) &&
        fit_record_names(&schematic, &plan, &netlist, logic, product->circuit, error) &&
        vectors_of_logic(logic, rows, is_shuffled, &product->check.vectors, error);
    schematic_free(&schematic);
    plan_free(&plan);
    netlist_free(&netlist);
    return done;
}
