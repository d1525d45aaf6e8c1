#include "synth/verilog/verilog.h"

#include "os/paths.h"
#include "synth/compile.h"
#include "synth/fit/fit.h"
#include "synth/verilog/icarus.h"
#include "synth/verilog/import.h"
#include "synth/verilog/netlist_file.h"
#include "synth/verilog/preamble.h"
#include "synth/verilog/synthesize.h"
#include "synth/verilog/wording.h"

// The sources, as one of the two languages.
typedef struct {
    Preprocessed design;
    Review review;
    Elaborated elaborated;
    Strings warnings;
    bool is_parsed, is_elaborated;
    Error error;
} Reading;

static void read_as(const VerilogSources *sources, bool is_system_verilog, Strings *files_read,
                    Reading *reading)
{
    Error *error = &reading->error;
    reading->is_parsed =
        preprocess(sources, is_system_verilog, &reading->design, files_read, error) &&
        review_parse(&reading->design, &reading->review, error);
    reading->is_elaborated =
        reading->is_parsed && review_design(sources, &reading->review, &reading->warnings, error) &&
        elaborate_verilog(sources, &reading->design, &reading->review, &reading->elaborated,
                          (Findings){&reading->warnings, files_read}, error);
}

static void reading_free(Reading *reading)
{
    elaborated_free(&reading->elaborated);
    review_free(&reading->review);
    preprocessed_free(&reading->design);
    strings_free(&reading->warnings);
}

static bool may_be_system_verilog(const Reading *reading)
{
    return !reading->is_elaborated && wording_line(reading->error.message) &&
           (!reading->is_parsed || strstr(reading->error.message, "SystemVerilog"));
}

// A .v file is Verilog if it can be, since that may use SystemVerilog's keywords as names. If it is
// neither, the language that got further knows best what is wrong.
static const Reading *choose_language(const VerilogSources *sources, Strings *files_read,
                                      Reading readings[2])
{
    bool is_new = false;
    for (size_t i = 0; i < sources->files->count; i++)
        is_new |= path_ends_with(sources->files->items[i], ".sv");
    read_as(sources, is_new, files_read, &readings[0]);
    if (is_new || !may_be_system_verilog(&readings[0]))
        return &readings[0];
    read_as(sources, true, files_read, &readings[1]);
    const char *first = readings[0].error.message, *second = readings[1].error.message;
    const bool is_in_same_file = strncmp(first, second, strcspn(first, ":") + 1) == 0;
    return &readings[readings[1].is_parsed || !is_in_same_file ||
                     wording_line(second) >= wording_line(first)];
}

static bool read_verilog(const VerilogSources *sources, TopModule *top, Product *product,
                         Error *error)
{
    if (!preamble_check(sources->top, &sources->parameters, error))
        return false;
    Reading readings[2] = {0};
    const Reading *reading = choose_language(sources, &product->files_read, readings);
    strings_append(&product->warnings, &reading->warnings);
    if (!reading->is_elaborated)
        *error = reading->error;
    const TestBench bench = {&reading->design, reading->review.top, reading->elaborated.module,
                             top};
    const bool read = reading->is_elaborated &&
                      synthesize(&reading->elaborated, &sources->signals, top, error) &&
                      (sources->no_icarus || icarus_compare(&bench, product, error));
    reading_free(&readings[0]);
    reading_free(&readings[1]);
    return read;
}

void verilog_list_files(const VerilogSources *sources, Strings *files)
{
    Reading readings[2] = {0};
    if (preamble_check(sources->top, &sources->parameters, &(Error){0}))
        choose_language(sources, files, readings);
    reading_free(&readings[0]);
    reading_free(&readings[1]);
}

static bool read_top_of_netlist(const VerilogSources *sources, const json_t *design, TopModule *top,
                                Product *product, Error *error)
{
    const char *name = module_find_top(design, sources->top, error);
    if (!name)
        return false;
    if (span_starts(span_of(name), "$abstract"))
        return fail_input(error, "%s holds no cells yet; run Yosys's 'synth' before 'write_json'",
                          sources->files->items[0]);
    const json_t *module = json_object_get(json_object_get(design, "modules"), name);
    if (path_ends_with(sources->files->items[0], ".json") && import_is_ready(module))
        return synthesize_ready(module, &sources->signals, top, error);
    Elaborated elaborated;
    const bool read =
        elaborate_netlist(sources, design, name, &elaborated, &product->warnings, error) &&
        synthesize(&elaborated, &sources->signals, top, error);
    elaborated_free(&elaborated);
    return read;
}

static bool read_netlist(const VerilogSources *sources, TopModule *top, Product *product,
                         Error *error)
{
    json_t *design = netlist_file_read(sources, error);
    const bool read = design && read_top_of_netlist(sources, design, top, product, error);
    json_decref(design);
    return read;
}

static bool record_buses(const TopModule *top, Circuit *circuit, Error *error)
{
    for (size_t i = 0; i < top->ports.count; i++) {
        const SourcePort *port = &top->ports.items[i];
        if (port->bits.count > 1 &&
            !circuit_append_bus(circuit, (Bus){port->name, port->left, port->right}, error))
            return false;
    }
    return true;
}

static StoredBit find_bit(const Logic *logic, const Product *product, Literal literal)
{
    StoredBit bit = {literal_node(literal) != 0, literal_is_inverted(literal)};
    if (bit.has_register) {
        const uint32_t number = logic->nodes.items[literal_node(literal)].number;
        bit.head = product->register_cells.items[number].head;
        bit.tail = product->register_cells.items[number].tail;
    }
    return bit;
}

static bool record_memories(TopModule *top, const Product *product, Error *error)
{
    for (size_t i = 0; i < top->memories.count; i++) {
        BuiltMemory *memory = &top->memories.items[i];
        for (size_t k = 0; k < memory->bits.count; k++)
            if (!ARRAY_TRY_PUSH(memory->record.bits, error,
                                find_bit(&top->logic, product, memory->bits.items[k])))
                return false;
        if (!ARRAY_TRY_PUSH(product->circuit->debug.memories, error, memory->record))
            return false;
        memory->record = (MemoryRecord){0};
    }
    return true;
}

bool verilog_read(const VerilogSources *sources, TopModule *top, Product *product, Error *error)
{
    *top = (TopModule){0};
    return (source_kind(sources->files->items[0]) == SOURCE_NETLIST ? read_netlist : read_verilog)(
        sources, top, product, error);
}

static bool lay_out(const char *name, TopModule *top, const Fitting *fitting, Product *product,
                    Error *error)
{
    product->is_fitted = fitting && (!fitting->other_parts || fit_suits(&top->logic));
    if (product->is_fitted)
        return fit_logic(&top->logic, name, fitting, product, error);
    return compile_logic(&top->logic, product, error) && record_memories(top, product, error);
}

bool verilog_build(const VerilogSources *sources, const Fitting *fitting, Product *product,
                   Error *error)
{
    TopModule top;
    const bool built = verilog_read(sources, &top, product, error) &&
                       lay_out(sources->files->items[0], &top, fitting, product, error) &&
                       record_buses(&top, product->circuit, error);
    product->logic = top.logic;
    top.logic = (Logic){0};
    top_module_free(&top);
    return built;
}
