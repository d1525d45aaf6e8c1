// Feeds the reader of Yosys's JSON, and lays out what it accepts. That circuit must pass its check.
#include "synth/compile.h"
#include "synth/verilog/synthesize.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error = {0};
    json_t *design = module_parse_json("input", (Span){(const char *)data, size}, &error);
    const json_t *module = design ? module_top(design, &error) : NULL;
    TopModule top = {0};
    Product product = {0};
    if (module && synthesize_ready(module, &(Strings){0}, &top, &error) &&
        compile_logic(&top.logic, &product, &error))
        check_run(&product.check, product.circuit, &error);
    if (error.kind == ERROR_SYSTEM)
        abort();
    product_free(&product);
    top_module_free(&top);
    json_decref(design);
    return 0;
}
