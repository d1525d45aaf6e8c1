#include "build/verilog/verilog.h"

#include "build/netlist/import.h"
#include "build/verilog/icarus.h"
#include "build/verilog/preamble.h"
#include "build/verilog/synthesize.h"
#include "build/wavefront/compile.h"

static bool read_verilog(const VerilogSources *sources, Netlist *netlist, Product *product,
                         Error *error)
{
    Preprocessed design = {0};
    Review review = {0};
    Elaborated elaborated = {0};
    bool read = preamble_check(sources->top, &sources->parameters, error) &&
                preprocess(sources, &design, &product->files_read, error) &&
                review_design(sources, &design, &review, &product->warnings, error) &&
                elaborate_verilog(sources, &design, &review, &elaborated, product, error) &&
                synthesize(&elaborated, netlist, error);
    if (read && !sources->no_icarus)
        read = icarus_compare(&(Bench){&design, review.top, elaborated.module, netlist}, product,
                              error);
    elaborated_free(&elaborated);
    review_free(&review);
    preprocessed_free(&design);
    return read;
}

static bool read_top_of_netlist(const VerilogSources *sources, const json_t *design,
                                Netlist *netlist, Product *product, Error *error)
{
    const char *top = module_find_top(design, sources->top, error);
    if (!top)
        return false;
    if (span_starts(span_of(top), "$abstract"))
        return fail_input(error, "%s holds no cells yet; run Yosys's 'synth' before 'write_json'",
                          sources->files->items[0]);
    const json_t *module = json_object_get(json_object_get(design, "modules"), top);
    if (import_is_ready(module))
        return import_module(module, netlist, error);
    Elaborated elaborated;
    const bool read = elaborate_netlist(sources, top, &elaborated, product, error) &&
                      synthesize(&elaborated, netlist, error);
    elaborated_free(&elaborated);
    return read;
}

static bool read_netlist(const VerilogSources *sources, Netlist *netlist, Product *product,
                         Error *error)
{
    const char *path = sources->files->items[0];
    Bytes text = {0};
    json_t *design = NULL;
    if (file_read_text(path, &text, error))
        design = module_parse_json(path, bytes_span(&text), error);
    ARRAY_FREE(text);
    const bool read = design && read_top_of_netlist(sources, design, netlist, product, error);
    json_decref(design);
    return read;
}

bool verilog_build(const VerilogSources *sources, Product *product, Error *error)
{
    Netlist netlist = {0};
    const bool built =
        (sources->is_json ? read_netlist : read_verilog)(sources, &netlist, product, error) &&
        wavefront_compile(&netlist, product, error);
    netlist_free(&netlist);
    return built;
}
