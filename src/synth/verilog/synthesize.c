#include "synth/verilog/synthesize.h"

#include "logic/labels.h"
#include "synth/verilog/clock.h"
#include "synth/verilog/keep.h"
#include "synth/verilog/optimize.h"
#include "synth/verilog/settle.h"
#include "synth/verilog/signals.h"
#include "synth/verilog/yosys.h"

enum {
    MOST_GATES = 100000, // and registers
    MOST_UNOPTIMIZED_GATES = 3 * MOST_GATES,
};

// Yosys has no gates for `**`. This squares and multiplies, and follows the standard's table for a
// negative exponent.
static const char power[] =
    "(* techmap_celltype = \"$pow\" *) module power(A, B, Y);\n"
    "  parameter A_SIGNED = 0, B_SIGNED = 0, A_WIDTH = 1, B_WIDTH = 1, Y_WIDTH = 1;\n"
    "  input [A_WIDTH-1:0] A; input [B_WIDTH-1:0] B; output [Y_WIDTH-1:0] Y;\n"
    "  localparam W = Y_WIDTH;\n"
    "  wire [W*B_WIDTH+W-1:0] squares, products;\n"
    "  wire negative_base = A_SIGNED && A[A_WIDTH-1];\n"
    "  assign squares[0+:W] = {{W{negative_base}}, A}, products[0+:W] = 1;\n"
    "  genvar i;\n"
    "  for (i = 0; i < B_WIDTH; i = i + 1) begin\n"
    "    wire [W-1:0] square = squares[W*i+:W], product = products[W*i+:W];\n"
    "    assign squares[W*i+W+:W] = square * square;\n"
    "    assign products[W*i+W+:W] = B[i] ? product * square : product;\n"
    "  end\n"
    "  wire is_unit = A == 1 || negative_base && &A;\n"
    "  assign Y = B_SIGNED && B[B_WIDTH-1] && !is_unit ? 0 : products[W*B_WIDTH+:W];\n"
    "endmodule\n";

// This is Yosys's `synth`, without ABC, which comes later, and without what it does to memories.
// State machines keep their encoding too, and with it their first state.
static const char script[] =
    "opt_expr -keepdc; opt_clean; memory_narrow; memory_nordff; memory_collect; "
    // Yosys would use an unknown first value as it liked, so all are made 0 before it optimises.
    "setundef -zero -undriven -init; "
    "opt_expr; opt_clean; opt -nodffe -nosdff; opt; wreduce; peepopt; opt_clean; alumacc; share; "
    "opt; "
    "opt -full; techmap; opt -fast; setundef -zero";

static json_t *run_yosys(const json_t *elaborated, Error *error)
{
    char *text = memory_check(json_dumps(elaborated, JSON_COMPACT));
    Inherited map = {0};
    json_t *design = NULL;
    if (inherited_create(&map, span_of(power), error)) {
        char *commands = memory_format("techmap -map %s t:$pow; %s", map.path, script);
        yosys_run((YosysRun){"json", .script = commands, .design = &design}, span_of(text), error);
        free(commands);
    }
    inherited_close(&map);
    free(text);
    return design;
}

static bool was_clock(const json_t *module, const char *input)
{
    const json_t *wire = module_wire(module, input);
    return module_has_mark(wire, MODULE_CLOCK_MARK) && json_array_size(module_bits(wire)) == 1;
}

static bool depends_on(const Logic *logic, const Net *net, const Literals *inputs)
{
    bool *is_read = logic_cone(logic, net->bits.items, net->bits.count), depends = false;
    for (size_t i = 0; i < inputs->count; i++)
        depends |= is_read[literal_node(inputs->items[i])];
    free(is_read);
    return depends;
}

// Those that depend on these inputs would not have the source's values.
static void drop_nets(Logic *logic, const Literals *inputs)
{
    size_t kept = 0;
    for (size_t i = 0; i < logic->nets.count; i++) {
        Net net = logic->nets.items[i];
        if (inputs->count && depends_on(logic, &net, inputs)) {
            free(net.name);
            ARRAY_FREE(net.bits);
        } else {
            logic->nets.items[kept++] = net;
        }
    }
    logic->nets.count = kept;
}

// The clock is no port, nor is an input that only clocked what no output depends on. The hazards'
// inputs must be unused by now.
static bool drop_inputs(Imported *design, Literal clock, const Hazards *hazards, Error *error)
{
    Logic *logic = &design->top.logic;
    bool *is_used = logic_cone(logic, logic->outputs.items, logic->outputs.count);
    bool *dropped = memory_zeroed(logic->inputs.count + 1, sizeof *dropped);
    Literals unknown = {0};
    for (size_t i = 0; i < logic->inputs.count; i++) {
        const Literal input = logic->inputs.items[i];
        dropped[i] = input == clock || (!is_used[literal_node(input)] &&
                                        was_clock(design->module, logic->input_names.items[i]));
        if (dropped[i] && input != clock)
            ARRAY_PUSH(unknown, input);
    }
    bool is_sound = true;
    for (size_t i = 0; i < MIN(design->hazards.count, hazards->list.count) && is_sound; i++) {
        const Literal input = logic->inputs.items[design->hazards.items[i]];
        is_sound = !is_used[literal_node(input)] || hazards_refuse(hazards, i, error);
        dropped[design->hazards.items[i]] = true;
        if (hazards->list.items[i].kind != HAZARD_UNDRIVEN)
            ARRAY_PUSH(unknown, input);
    }
    drop_nets(logic, &unknown);
    top_module_drop_inputs(&design->top, dropped);
    ARRAY_FREE(unknown);
    free(dropped);
    free(is_used);
    return is_sound;
}

static bool check_size(const Logic *logic, size_t most, Error *error)
{
    const size_t count = logic_gate_count(logic) + logic->registers.count;
    return count <= most ||
           fail_input(error, "%s%zu gates and registers is over the limit of %d",
                      most > MOST_GATES ? "before they are optimised, " : "", count, MOST_GATES);
}

static int compare_nets(const void *a, const void *b)
{
    return strverscmp(((const Net *)a)->name, ((const Net *)b)->name);
}

static bool make_gates(Imported *design, bool optimizes, Error *error)
{
    Logic *logic = &design->top.logic;
    if (!built_memories_create(&design->top.memories, logic, design->hints.items, error))
        return false;
    labels_spread(logic);
    ARRAY_SORT(logic->nets, compare_nets);
    if (!optimizes)
        return true;
    if (!check_size(logic, 3 * MOST_UNOPTIMIZED_GATES, error))
        return false;
    built_memories_sweep(&design->top.memories, logic);
    bool *is_kept = keep_find_cone(logic, design->module);
    const bool optimized = optimize_logic(logic, is_kept, error);
    free(is_kept);
    return optimized;
}

// A module of gates that wwsim has not `elaborated` is not optimised.
static bool make_logic(const json_t *module, const Elaborated *elaborated, size_t masks,
                       const Strings *signals, TopModule *top, Error *error)
{
    Imported design;
    Logic *logic = &design.top.logic;
    Literal clock;
    bool made =
        import_module(module, elaborated ? MOST_UNOPTIMIZED_GATES : MOST_GATES, &design, error);
    if (made)
        signals_import(&design, elaborated, signals);
    made = made && clock_find(&design, &clock, error) && settle_design(&design, clock, error) &&
           make_gates(&design, elaborated, error) &&
           drop_inputs(&design, clock, elaborated ? &elaborated->hazards : &(Hazards){0}, error);
    if (made && masks)
        keep_remove_masks(logic, masks);
    if (made)
        built_memories_collect(&design.top.memories, logic);
    made = made && check_size(logic, MOST_GATES, error) &&
           signals_check(logic, elaborated ? elaborated->module : module, signals, error);
    *top = design.top;
    design.top = (TopModule){0};
    imported_free(&design);
    return made;
}

bool synthesize(const Elaborated *elaborated, const Strings *signals, TopModule *top, Error *error)
{
    size_t masks;
    json_t *masked = keep_add_masks(elaborated->design, &masks);
    json_t *design = run_yosys(masked, error);
    json_decref(masked);
    const json_t *module = design ? module_top(design, error) : NULL;
    const bool made = module && make_logic(module, elaborated, masks, signals, top, error);
    json_decref(design);
    return made;
}

bool synthesize_ready(const json_t *module, const Strings *signals, TopModule *top, Error *error)
{
    return make_logic(module, NULL, 0, signals, top, error);
}
