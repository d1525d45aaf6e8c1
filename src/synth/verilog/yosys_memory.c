#include "synth/verilog/yosys_memory.h"

#include "circuit/limits.h"
#include "logic/memories.h"

static const char *parameter(const json_t *cell, const char *name)
{
    return module_text(json_object_get(cell, "parameters"), name);
}

static uint32_t number(const json_t *cell, const char *name)
{
    return (uint32_t)strtoull(parameter(cell, name), NULL, 2);
}

// A value is written with its highest bit first. An x is 0.
static bool digit(const char *digits, size_t length, size_t place)
{
    return place < length && digits[length - 1 - place] == '1';
}

bool yosys_memory_add(const json_t *cell, Logic *logic, Error *error)
{
    const char *name = parameter(cell, "MEMID"), *digits = parameter(cell, "INIT");
    name += *name == '\\';
    LogicMemory memory = {.width = number(cell, "WIDTH"),
                          .depth = number(cell, "SIZE"),
                          .address_bits = number(cell, "ABITS"),
                          .first = (int32_t)number(cell, "OFFSET")};
    const uint64_t bits = (uint64_t)memory.width * memory.depth;
    if (!bits || bits > LIMIT_MEMORY_BITS)
        return fail_input(error, "%sthe memory '%s' must have from 1 to %d bits",
                          module_locate(cell).text, name, LIMIT_MEMORY_BITS);
    if (json_array_size(module_pin(cell, "WR_CLK")) &&
        strchr(parameter(cell, "WR_CLK_ENABLE"), '0'))
        return fail_input(error, "%sthe memory '%s' is written with no clock; write it on an edge",
                          module_locate(cell).text, name);
    memory.initial = memory_try(bits, sizeof(bool), error);
    if (!memory.initial)
        return false;
    for (size_t i = 0, length = strlen(digits); i < bits; i++)
        memory.initial[i] = digit(digits, length, i);
    memory.name = module_is_source_name(name) && text_is_one_line(name) ? text_copy(name) : NULL;
    memories_add(logic, &memory);
    free(memory.name);
    free(memory.initial);
    return true;
}

// Xilinx's names for the attribute, and then Intel's.
static MemoryStyle find_style(const json_t *cell)
{
    static const char *const attributes[] = {"ram_style", "rom_style", "ramstyle", "romstyle"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const Span style = span_trim(span_of(module_attribute(cell, attributes[i])));
        if (span_is_any_case(style, "block"))
            return STYLE_BLOCK;
        if (span_is_any_case(style, "logic") || span_is_any_case(style, "registers"))
            return STYLE_LOGIC;
    }
    return STYLE_ANY;
}

MemoryHints yosys_memory_hints(const json_t *cell)
{
    return (MemoryHints){find_style(cell), module_has_mark(cell, MODULE_FILE_MARK),
                         text_copy(module_locate(cell).text)};
}

size_t yosys_memory_address_bits(const json_t *cell)
{
    return number(cell, "ABITS");
}

bool yosys_memory_writes_on_rise(const json_t *cell, size_t port)
{
    const char *digits = parameter(cell, "WR_CLK_POLARITY");
    return digit(digits, strlen(digits), port);
}
