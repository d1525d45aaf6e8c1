// ABC sees only gates. Each register, kept gate and bit that is read from a memory is an input to
// them, and each gate that an output, a net, a register or a memory reads is an output. Yosys
// passes them on, since it knows where its ABC is.
#include "synth/verilog/optimize.h"

#include "logic/aiger.h"
#include "logic/copy.h"
#include "logic/labels.h"
#include "logic/prune.h"
#include "synth/verilog/import.h"
#include "synth/verilog/yosys.h"

// ABC's own script calls a SAT solver, which on a large multiplier takes hours to gain little.
static const char script[] = "abc -g AND,NAND,OR,NOR,XOR,XNOR,ANDNOT,ORNOT -script "
                             "+strash;dc2;resub,-K,8,-N,2;dc2;resub,-K,10,-z;dc2;&get,-n;&nf;&put; "
                             "opt_clean";

static Literals list_sinks(const Logic *logic)
{
    Literals sinks = logic_roots(logic);
    for (size_t i = 0; i < logic->registers.count; i++)
        ARRAY_PUSH(sinks, logic->registers.items[i].next);
    logic_list_memory_inputs(logic, &sinks);
    return sinks;
}

static bool is_free_gate(const Logic *logic, const bool *is_kept, size_t node)
{
    return node_is_gate(&logic->nodes.items[node]) && !(is_kept && is_kept[node]);
}

// A port is named after the literal of `logic` that it stands for.
static Logic cut_at_registers(const Logic *logic, const bool *is_kept)
{
    Logic gates = logic_create();
    Literal *images = memory_zeroed(logic->nodes.count, sizeof *images);
    char name[16];
    for (uint32_t i = 1; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        snprintf(name, sizeof name, "n%u", 2 * i);
        images[i] = is_free_gate(logic, is_kept, i) ? logic_copy_gate(&gates, node, images)
                                                    : logic_add_input(&gates, name);
    }
    Literals sinks = list_sinks(logic);
    bool *is_output = memory_zeroed(logic->nodes.count, sizeof *is_output);
    for (size_t i = 0; i < sinks.count; i++) {
        const uint32_t node = literal_node(sinks.items[i]);
        if (!is_free_gate(logic, is_kept, node) || is_output[node])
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

static uint32_t count_reads_up_to(const Logic *logic, uint32_t node)
{
    uint32_t count = 0;
    while (count < logic->reads.count && literal_node(logic->reads.items[count].data) <= node)
        count++;
    return count;
}

// For each of ABC's nodes, how many of the memories' reads must come before it.
static uint32_t *find_stages(const Logic *logic, const Logic *gates)
{
    uint32_t *stages = memory_zeroed(gates->nodes.count, sizeof *stages);
    for (size_t i = 1; i < gates->nodes.count; i++) {
        const LogicNode *node = &gates->nodes.items[i];
        if (node_is_gate(node)) {
            stages[i] = MAX(stages[literal_node(node->operands[0])],
                            stages[literal_node(node->operands[1])]);
            continue;
        }
        const Literal source = literal_of_port(gates->input_names.items[node->number]);
        const LogicNode *original = &logic->nodes.items[literal_node(source)];
        stages[i] =
            original->kind >= LOGIC_READ ? count_reads_up_to(logic, literal_node(source)) : 0;
    }
    return stages;
}

static void copy_stage(const LogicCopy *rest, const LogicCopy *abc, const uint32_t *stages,
                       uint32_t stage)
{
    const Logic *gates = abc->from;
    for (size_t i = 0; i < gates->inputs.count; i++)
        abc->images[literal_node(gates->inputs.items[i])] =
            copy_image(rest, literal_of_port(gates->input_names.items[i]));
    for (size_t i = 0; i < gates->nodes.count; i++)
        if (stages[i] == stage && node_is_gate(&gates->nodes.items[i]))
            copy_node(abc, i);
    for (size_t i = 0; i < gates->outputs.count; i++) {
        const Literal sink = literal_of_port(gates->output_names.items[i]);
        rest->images[literal_node(sink)] =
            copy_image(abc, gates->outputs.items[i]) ^ literal_is_inverted(sink);
    }
}

// The script restates a gate only in terms of what it was made from. So an address still depends on
// none but earlier reads, and is ready in time.
static void put_back(Logic *logic, const bool *is_kept, const Logic *gates)
{
    Logic restated = logic_create();
    LogicCopy rest = copy_create(&restated, logic), abc = copy_create(&restated, gates);
    copy_sources(&rest);
    copy_memories(&rest, NULL);
    uint32_t *stages = find_stages(logic, gates);
    size_t node = 1;
    for (uint32_t stage = 0; stage <= logic->reads.count; stage++) {
        const size_t end = stage < logic->reads.count ? literal_node(logic->reads.items[stage].data)
                                                      : logic->nodes.count;
        for (; node < end; node++)
            if (logic->nodes.items[node].kind >= LOGIC_READ && !is_free_gate(logic, is_kept, node))
                copy_node(&rest, node);
        copy_stage(&rest, &abc, stages, stage);
    }
    copy_connect(&rest);
    labels_match(&restated, logic);
    logic_replace(logic, restated, rest.images);
    labels_spread(logic);
    free(stages);
    copy_free(&abc);
    copy_free(&rest);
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

bool optimize_logic(Logic *logic, const bool *is_kept, Error *error)
{
    Logic gates = cut_at_registers(logic, is_kept);
    json_t *design = NULL;
    Imported optimized = {0};
    bool done = !gates.outputs.count;
    const json_t *module =
        !done && run_abc(&gates, &design, error) ? module_top(design, error) : NULL;
    if (module && import_module(module, SIZE_MAX, &optimized, error)) {
        put_back(logic, is_kept, &optimized.top.logic);
        done = true;
    }
    imported_free(&optimized);
    json_decref(design);
    logic_free(&gates);
    return done;
}
