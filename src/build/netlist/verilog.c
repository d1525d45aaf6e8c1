#include "build/netlist/verilog.h"

#include "build/netlist/import.h"
#include "build/wavefront/compile.h"
#include "os/files.h"

static bool read_source(const char *path, Bytes *text, Error *error)
{
    if (!file_read(path, text, error) || !text_check_plain(bytes_span(text), error))
        return fail_within(error, "%s: ", path);
    return true;
}

// Yosys names neither of the usual ways in which an editor spoils a file for it.
static bool check_verilog(const char *path, Error *error)
{
    Bytes text = {0};
    bool plain = read_source(path, &text, error);
    if (plain && lines_of(bytes_span(&text)).rest.size != text.count)
        plain = fail_input(error,
                           "%s:1: the file starts with a byte-order mark, which Yosys cannot read; "
                           "save it as UTF-8 without one",
                           path);
    ARRAY_FREE(text);
    return plain;
}

static json_t *read_json(const char *path, Error *error)
{
    Bytes text = {0};
    json_t *design =
        read_source(path, &text, error) ? module_parse_json(path, bytes_span(&text), error) : NULL;
    ARRAY_FREE(text);
    return design;
}

static const json_t *module_named(const json_t *design, const char *name)
{
    return json_object_get(json_object_get(design, "modules"), name);
}

static bool synthesize(const VerilogSources *sources, const char *top, Netlist *netlist,
                       Product *product, Error *error)
{
    json_t *design = yosys_synthesize(sources, top, &product->warnings, error);
    const char *name = design ? module_find_top(design, NULL, error) : NULL;
    const bool imported = name && import_module(module_named(design, name), netlist, error);
    json_decref(design);
    return imported;
}

// A module may be unable to stand alone with its default parameters, so where the top is named the
// sources are not read by themselves first.
static bool read_netlist(const VerilogSources *sources, Netlist *netlist, Product *product,
                         Error *error)
{
    for (size_t i = 0; i < sources->files->count && !sources->is_json; i++)
        if (!check_verilog(sources->files->items[i], error))
            return false;
    if (!sources->is_json && sources->top)
        return synthesize(sources, sources->top, netlist, product, error);
    json_t *design =
        sources->is_json ? read_json(sources->files->items[0], error) : yosys_read(sources, error);
    const char *top = design ? module_find_top(design, sources->top, error) : NULL;
    bool read = false;
    if (top && span_starts(span_of(top), "$abstract"))
        error_set(error, FAULT_INPUT,
                  "%s holds no cells yet; run Yosys's 'synth' before 'write_json'",
                  sources->files->items[0]);
    else if (top && sources->is_json && import_is_ready(module_named(design, top)))
        read = import_module(module_named(design, top), netlist, error);
    else if (top)
        read = synthesize(sources, top, netlist, product, error);
    json_decref(design);
    return read;
}

bool verilog_build(const VerilogSources *sources, Product *product, Error *error)
{
    Netlist netlist = {0};
    const bool built = read_netlist(sources, &netlist, product, error) &&
                       wavefront_compile(&netlist, product, error);
    netlist_free(&netlist);
    return built;
}
