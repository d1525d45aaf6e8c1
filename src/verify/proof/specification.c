#include "verify/proof/specification.h"

#include "os/clock.h"
#include "synth/open.h"
#include "synth/verilog/verilog.h"
#include "verify/proof/survey.h"

static bool load_verilog(Specification *specification, const VerilogSources *sources, Error *error)
{
    Product product = {0};
    TopModule top;
    const bool read = verilog_read(sources, &top, &product, error);
    specification->logic = top.logic;
    top.logic = (Logic){0};
    strings_append(&specification->warnings, &product.warnings);
    top_module_free(&top);
    product_free(&product);
    return read;
}

static bool load_circuit(Specification *specification, double seconds, Error *error)
{
    Loaded loaded;
    const bool opened = open_circuit(specification->name, &(LoadOptions){0}, &loaded, error) &&
                        load_require_sense(specification->name, &loaded, error);
    Circuit *circuit = specification->circuit = loaded.circuit;
    loaded.circuit = NULL;
    strings_append(&specification->warnings, &loaded.warnings);
    loaded_free(&loaded);
    if (!opened)
        return false;
    Protocol *protocol = &specification->protocol;
    if (!survey_protocol(circuit, protocol, clock_seconds() + seconds, error))
        return fail_within(error, "%s: ", specification->name);

    specification->logic = logic_create();
    for (size_t i = 0; i < protocol->ports.count; i++) {
        const char *name = circuit->ports.items[protocol->ports.items[i]].name;
        if (i < protocol->inputs)
            logic_add_input(&specification->logic, name);
        else
            logic_add_output(&specification->logic, name, LITERAL_FALSE);
    }
    return true;
}

bool specification_load(Specification *specification, const VerilogSources *sources, double seconds,
                        Error *error)
{
    *specification = (Specification){text_copy(sources->files->items[0])};
    if (!verilog_check_sources(sources, sources->files, "a proof", error))
        return false;
    if (source_kind(specification->name) == SOURCE_DESIGN)
        return load_circuit(specification, seconds, error);
    return load_verilog(specification, sources, error);
}

void specification_free(Specification *specification)
{
    free(specification->name);
    logic_free(&specification->logic);
    circuit_destroy(specification->circuit);
    protocol_free(&specification->protocol);
    strings_free(&specification->warnings);
}
