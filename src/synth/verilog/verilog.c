#include "synth/verilog/verilog.h"

#include "synth/compile.h"
#include "synth/verilog/icarus.h"
#include "synth/verilog/import.h"
#include "synth/verilog/preamble.h"
#include "synth/verilog/synthesize.h"

static bool read_verilog(const VerilogSources *sources, TopModule *top, Product *product,
                         Error *error)
{
    Preprocessed design = {0};
    Review review = {0};
    Elaborated elaborated = {0};
    bool read = preamble_check(sources->top, &sources->parameters, error) &&
                preprocess(sources, &design, &product->files_read, error) &&
                review_design(sources, &design, &review, &product->warnings, error) &&
                elaborate_verilog(sources, &design, &review, &elaborated, product, error) &&
                synthesize(&elaborated, top, error);
    if (read && !sources->no_icarus)
        read = icarus_compare(&(TestBench){&design, review.top, elaborated.module, top}, product,
                              error);
    elaborated_free(&elaborated);
    review_free(&review);
    preprocessed_free(&design);
    return read;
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
    if (import_is_ready(module))
        return import_module(module, top, error);
    Elaborated elaborated;
    const bool read = elaborate_netlist(sources, name, &elaborated, product, error) &&
                      synthesize(&elaborated, top, error);
    elaborated_free(&elaborated);
    return read;
}

static bool read_netlist(const VerilogSources *sources, TopModule *top, Product *product,
                         Error *error)
{
    const char *path = sources->files->items[0];
    Bytes text = {0};
    json_t *design = NULL;
    if (file_read_text(path, &text, error))
        design = module_parse_json(path, bytes_span(&text), error);
    ARRAY_FREE(text);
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

bool verilog_read(const VerilogSources *sources, TopModule *top, Product *product, Error *error)
{
    *top = (TopModule){0};
    return (source_kind(sources->files->items[0]) == SOURCE_NETLIST ? read_netlist : read_verilog)(
        sources, top, product, error);
}

bool verilog_build(const VerilogSources *sources, Product *product, Error *error)
{
    TopModule top;
    const bool built = verilog_read(sources, &top, product, error) &&
                       compile_logic(&top.logic, product, error) &&
                       record_buses(&top, product->circuit, error);
    product->logic = top.logic;
    top.logic = (Logic){0};
    top_module_free(&top);
    return built;
}
