// Feeds the .wwd parser, and builds what it accepts. A design that is not in a file can use only
// built-in parts, so the input chooses no file to open.
#include "synth/design/design.h"
#include "synth/open.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Long wires are slow to lay, and no different from short ones.
static bool has_long_number(Span text)
{
    size_t digits = 0;
    for (size_t i = 0; i < text.size && digits < 4; i++)
        digits = text.at[i] && strchr("0123456789_e^", text.at[i]) ? digits + 1 : 0;
    return digits == 4;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Span text = {(const char *)data, size};
    Design design;
    Error error = {0};
    const bool parsed = design_parse("input", text, &design, &error);
    design_free(&design);
    if (parsed && !has_long_number(text)) {
        Loaded loaded;
        open_memory("input", text, &loaded, &error);
        loaded_free(&loaded);
    }
    // The builder's own check of its wiring fails as a fault of the system.
    if (error.kind == ERROR_SYSTEM ||
        (error.kind && !span_starts(span_of(error.message), "input:")))
        abort();
    return 0;
}
