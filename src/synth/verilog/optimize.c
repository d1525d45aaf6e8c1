// ABC sees only gates. Each register is an input to them, and each gate that an output, a net or a
// register reads is an output. Yosys passes them on, since it knows where its ABC is.
#include "synth/verilog/optimize.h"

#include "logic/aiger.h"
#include "logic/labels.h"
#include "logic/prune.h"
#include "synth/verilog/import.h"
#include "synth/verilog/yosys.h"

// ABC's own script calls a SAT solver, which on a large multiplier takes hours to gain little.
static const char script[] = "abc -g AND,NAND,OR,NOR,XOR,XNOR,ANDNOT,ORNOT -script "
                             "+strash;dc2;resub,-K,8,-N,2;dc2;resub,-K,10,-z;dc2;&get,-n;&nf;&put; "
                             "opt_clean";

// A port is named after the literal of `logic` that it stands for.
static Logic cut_at_registers(const Logic *logic)
{
    Logic gates = logic_create();
    Literal *images = memory_zeroed(logic->nodes.count, sizeof *images);
    char name[16];
    for (uint32_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        snprintf(name, sizeof name, "n%u", 2 * i);
        images[i] = node_is_gate(node) ? logic_copy_gate(&gates, node, images)
                                       : logic_add_input(&gates, name);
    }
    Literals sinks = logic_roots(logic);
    for (size_t i = 0; i < logic->registers.count; i++)
        ARRAY_PUSH(sinks, logic->registers.items[i].next);
    bool *is_output = memory_zeroed(logic->nodes.count, sizeof *is_output);
    for (size_t i = 0; i < sinks.count; i++) {
        const uint32_t node = literal_node(sinks.items[i]);
        if (!node_is_gate(&logic->nodes.items[node]) || is_output[node])
            continue;
        is_output[node] = true;
        snprintf(name, sizeof name, "n%u", sinks.items[i]);
        logic_add_output(&gates, name, literal_image(images, sinks.items[i]));
    }
    free(is_output);
    ARRAY_FREE(sinks);
    free(images);
    return gates;
}

static Literal literal_of_port(const char *name)
{
    return (Literal)strtoul(name + 1, NULL, 10);
}

static void put_back(Logic *logic, const Logic *gates)
{
    Logic restated = logic_create();
    Literal *images = memory_zeroed(logic->nodes.count, sizeof *images);
    const Register *registers = logic->registers.items;
    logic_copy_sources(&restated, logic, images);

    Literal *gate_images = memory_zeroed(gates->nodes.count, sizeof *gate_images);
    for (size_t i = 0; i < gates->inputs.count; i++)
        gate_images[literal_node(gates->inputs.items[i])] =
            literal_image(images, literal_of_port(gates->input_names.items[i]));
    for (size_t i = 0; i < gates->nodes.count; i++)
        if (node_is_gate(&gates->nodes.items[i]))
            gate_images[i] = logic_copy_gate(&restated, &gates->nodes.items[i], gate_images);
    for (size_t i = 0; i < gates->outputs.count; i++) {
        const Literal sink = literal_of_port(gates->output_names.items[i]);
        images[literal_node(sink)] =
            literal_image(gate_images, gates->outputs.items[i]) ^ literal_is_inverted(sink);
    }
    for (size_t i = 0; i < logic->registers.count; i++)
        logic_set_next(&restated, literal_image(images, registers[i].value),
                       literal_image(images, registers[i].next));
    labels_match(&restated, logic);
    logic_replace(logic, restated, images);
    labels_spread(logic);
    free(gate_images);
    free(images);
}

static bool run_abc(const Logic *gates, json_t **design, Error *error)
{
    TextStream text;
    aiger_write(gates, text_stream_open(&text));
    char *bytes = text_stream_close(&text);
    const bool ran =
        yosys_run((YosysRun){"aiger -module_name gates", .script = script, .design = design},
                  (Span){bytes, text.size}, error);
    free(bytes);
    return ran;
}

bool optimize_logic(Logic *logic, Error *error)
{
    Logic gates = cut_at_registers(logic);
    json_t *design = NULL;
    Imported optimized = {0};
    bool done = !gates.outputs.count;
    const json_t *module =
        !done && run_abc(&gates, &design, error) ? module_top(design, error) : NULL;
    if (module && import_module(module, SIZE_MAX, &optimized, error)) {
        put_back(logic, &optimized.top.logic);
        done = true;
    }
    imported_free(&optimized);
    json_decref(design);
    logic_free(&gates);
    return done;
}
