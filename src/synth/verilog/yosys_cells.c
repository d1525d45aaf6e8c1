#include "synth/verilog/yosys_cells.h"

#include "base/text.h"

#include <fnmatch.h>

#define NOT(table) ((table) ^ TABLE_ALL)

// In the name of a flip-flop each letter after the family gives a polarity or a value. `letters`
// says of what: the Clock, the Reset, the Value that it resets to, or the Enable.
static const struct {
    const char *pattern;
    YosysKind kind;
    uint32_t table;
    const char *letters;
} types[] = {
    {"$_BUF_", YOSYS_GATE, TABLE_A},
    {"$_NOT_", YOSYS_GATE, NOT(TABLE_A)},
    {"$_AND_", YOSYS_GATE, TABLE_AND},
    {"$_NAND_", YOSYS_GATE, NOT(TABLE_AND)},
    {"$_OR_", YOSYS_GATE, TABLE_OR},
    {"$_NOR_", YOSYS_GATE, NOT(TABLE_OR)},
    {"$_XOR_", YOSYS_GATE, TABLE_XOR},
    {"$_XNOR_", YOSYS_GATE, NOT(TABLE_XOR)},
    {"$_ANDNOT_", YOSYS_GATE, TABLE_AND_NOT},
    {"$_ORNOT_", YOSYS_GATE, TABLE_A | NOT(TABLE_B)},
    {"$_MUX_", YOSYS_MULTIPLEXER, TABLE_A},
    {"$_NMUX_", YOSYS_MULTIPLEXER, NOT(TABLE_A)},
    {"$_DFF_?_", YOSYS_FLIP_FLOP, 0, "C"},
    {"$_DFFE_??_", YOSYS_FLIP_FLOP, 0, "CE"},
    {"$_SDFF_???_", YOSYS_FLIP_FLOP, 0, "CRV"},
    {"$_SDFFE_????_", YOSYS_FLIP_FLOP, 0, "CRVE"},
    {"$_SDFFCE_????_", YOSYS_FLIP_FLOP, 0, "CRVE"},
    {"$scopeinfo", YOSYS_NOTE},
    {"$_DLATCH*", YOSYS_LATCH},
    {"$_SR_*", YOSYS_LATCH},
    {"$_TBUF_", YOSYS_TRISTATE},
    {"$tribuf", YOSYS_TRISTATE},
    {"$_DFF*", YOSYS_ASYNCHRONOUS},
    {"$_ALDFF*", YOSYS_ASYNCHRONOUS},
};

static void read_letters(YosysCell *type, const char *letters, const char *name)
{
    const char *values = name + strlen(name) - 1 - strlen(letters);
    for (size_t i = 0; letters[i]; i++) {
        const bool high = values[i] == 'P' || values[i] == '1';
        type->has_reset |= letters[i] == 'R';
        type->has_enable |= letters[i] == 'E';
        type->rising |= letters[i] == 'C' && high;
        type->reset_by |= letters[i] == 'R' && high;
        type->reset_value |= letters[i] == 'V' && high;
        type->enabled_by |= letters[i] == 'E' && high;
    }
    type->reset_needs_enable = span_starts(span_of(name), "$_SDFFCE");
}

YosysCell yosys_cell(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (fnmatch(types[i].pattern, name, 0) != 0)
            continue;
        YosysCell type = {types[i].kind, types[i].table};
        if (types[i].letters)
            read_letters(&type, types[i].letters, name);
        return type;
    }
    return (YosysCell){YOSYS_OTHER};
}
