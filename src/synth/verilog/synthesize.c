#include "synth/verilog/synthesize.h"

#include "synth/verilog/import.h"
#include "synth/verilog/yosys.h"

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

static const char script[] =
    "opt_expr -keepdc; tribuf; opt_clean; "
    // Yosys would use an unknown first value as it liked, so all are made 0 before it optimises.
    "memory_collect; memory_map; setundef -zero -undriven -init; "
    // Optimised, a bit that only resets and holds would become a latch.
    "async2sync t:$adff t:$adffe; "
    // State machines keep their encoding, and with it their first state.
    "synth -nofsm -noabc; async2sync t:$_DFF_???_ t:$_DFFE_????_; dffunmap; techmap; "
    "setundef -zero; "
    // ABC's own script calls a SAT solver, which on a large multiplier takes hours to gain little.
    "abc -g AND,NAND,OR,NOR,XOR,XNOR,ANDNOT,ORNOT -script +strash;dc2;&get,-n;&nf;&put; opt_clean";

static json_t *run_yosys(const json_t *elaborated, Error *error)
{
    char *text = memory_check(json_dumps(elaborated, JSON_COMPACT));
    Inherited map = {0};
    json_t *design = NULL;
    if (inherited_create(&map, span_of(power), error)) {
        char *commands = memory_format("techmap -map %s t:$pow; %s", map.path, script);
        yosys_run_on_text((YosysRun){"json", .script = commands, .design = &design}, span_of(text),
                          error);
        free(commands);
    }
    inherited_close(&map);
    free(text);
    return design;
}

bool synthesize(const Elaborated *elaborated, TopModule *top, Error *error)
{
    json_t *design = run_yosys(elaborated->design, error);
    json_t *module = design ? module_top(design, error) : NULL;
    const bool imported = module && hazards_check(&elaborated->hazards, module, error) &&
                          import_module(module, top, error);
    json_decref(design);
    return imported;
}
