#include "synth/verilog/sizes.h"

#include "synth/memory/plan.h"

#include <inttypes.h>

#define READ_AFTER_WRITE                                                                           \
    "%s'%s' is read after a write with '=', so its %" PRIu64 " words become registers, which "
#define PASS_NEW_WORD                                                                              \
    "; write it with '<=', and read a new word as in 'we && wa == ra ? data : ram[ra]'"

enum {
    // Past this, synthesis would take minutes to make more gates than can be laid out.
    MOST_PRODUCT_TERMS = 50000,
    // Of an array that Yosys must take apart. Its time grows with the square of the words.
    MOST_WORDS_APART = 256,
    MOST_BITS_UNREMARKED = 64,
};

static uint64_t count_variable_bits(const FlatModule *flat, const json_t *cell, const char *pin)
{
    const json_t *bits = module_pin(cell, pin);
    uint64_t count = 0;
    for (size_t i = 0; i < json_array_size(bits); i++)
        count += json_is_integer(flat_source(flat, json_array_get(bits, i)));
    return count;
}

typedef struct {
    const char *name;
    const json_t *memory;
    uint64_t words, bits; // that the write can reach
} Written;

static Written find_written(const FlatModule *flat, const json_t *write)
{
    const char *name = module_text(json_object_get(write, "parameters"), "MEMID");
    name += *name == '\\';
    const json_t *memory = json_object_get(json_object_get(flat->module, "memories"), name);
    const uint64_t addressed = UINT64_C(1) << MIN(count_variable_bits(flat, write, "ADDR"), 32);
    const uint64_t words = MIN(addressed, (uint64_t)module_number(memory, "size"));
    return (Written){name, memory, words, words * (uint64_t)module_number(memory, "width")};
}

static bool check_memory(const FlatModule *flat, const json_t *write, Error *error)
{
    const Written written = find_written(flat, write);
    if (written.bits > MOST_BITS_IN_A_RAM)
        return fail_input(
            error,
            "%sthe memory '%s' has %" PRIu64 " bits, which is over the limit of %d for one RAM",
            module_locate(written.memory).text, written.name, written.bits, MOST_BITS_IN_A_RAM);
    return true;
}

static bool check_product(const FlatModule *flat, const json_t *cell, Error *error)
{
    const uint64_t most = json_array_size(module_pin(cell, "Y"));
    const uint64_t a = count_variable_bits(flat, cell, "A"),
                   b = count_variable_bits(flat, cell, "B");
    if (MIN(a, most) * MIN(b, most) > MOST_PRODUCT_TERMS)
        return fail_input(error,
                          "%smultiplying or dividing %" PRIu64 " bits by %" PRIu64
                          " is over the limit of %d for the product of the widths",
                          module_locate(cell).text, a, b, MOST_PRODUCT_TERMS);
    return true;
}

bool sizes_check(const FlatModule *flat, Error *error)
{
    const char *name;
    json_t *cell;
    json_object_foreach (json_object_get(flat->module, "cells"), name, cell) {
        if (module_cell_is(cell, "$memwr_v2") && !check_memory(flat, cell, error))
            return false;
        const bool multiplies = module_cell_is(cell, "$mul") || module_cell_is(cell, "$div") ||
                                module_cell_is(cell, "$mod");
        if (multiplies && !check_product(flat, cell, error))
            return false;
    }
    return true;
}

static bool is_on_line_of(const json_t *item, const SyntaxNode *node)
{
    bool found = false;
    for (Span rest = span_of(module_attribute(item, "src")); rest.size && !found;)
        found = strcmp(module_place(span_take_until(&rest, "|")).text,
                       module_place(node->place).text) == 0;
    return found;
}

// The most that one write can reach, in any instance of the array.
static Written measure_array(const FlatModule *flat, const SyntaxNode *declaration)
{
    Written most = {0};
    const char *name;
    json_t *cell;
    json_object_foreach (json_object_get(flat->module, "cells"), name, cell) {
        const Written written =
            module_cell_is(cell, "$memwr_v2") ? find_written(flat, cell) : (Written){0};
        if (written.words < 2 || written.bits <= most.bits)
            continue;
        if (span_equals(declaration->name, span_last_name(span_of(written.name))) &&
            is_on_line_of(written.memory, declaration))
            most = written;
    }
    return most;
}

bool sizes_check_obstacle(const FlatModule *flat, const BlockingArray *array, Strings *warnings,
                          Error *error)
{
    const Written written = measure_array(flat, array->declaration);
    const Description place = module_place(array->obstacle->place);
    if (written.words && syntax_is_assignment(array->obstacle))
        return fail_input(
            error,
            "%s'%s' is written with '=' after '<='; a simulator lets the earlier write "
            "win, and synthesis the later, so write both with '<='",
            place.text, written.name);
    if (written.bits > MOST_BITS_IN_REGISTERS || written.words > MOST_WORDS_APART)
        return fail_input(
            error, READ_AFTER_WRITE "is over the limit of %d words or %d bits" PASS_NEW_WORD,
            place.text, written.name, written.words, MOST_WORDS_APART, MOST_BITS_IN_REGISTERS);
    if (written.bits > MOST_BITS_UNREMARKED)
        strings_add(warnings, READ_AFTER_WRITE "are large and cannot be loaded" PASS_NEW_WORD,
                    place.text, written.name, written.words);
    return true;
}
