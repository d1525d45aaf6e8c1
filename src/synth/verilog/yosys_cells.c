#include "synth/verilog/yosys_cells.h"

#include <fnmatch.h>

#define NOT(table) ((table) ^ TABLE_ALL)

// In the name of a flip-flop or a latch, each letter after the family gives a polarity or a value.
// `letters` says of what: a pin, or V for the value that it resets to.
static const struct {
    const char *pattern;
    YosysKind kind;
    uint32_t table;
    const char *letters;
    ResetTime reset_time;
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
    {"$_FF_", YOSYS_FLIP_FLOP},
    {"$_DFF_?_", YOSYS_FLIP_FLOP, 0, "C"},
    {"$_DFFE_??_", YOSYS_FLIP_FLOP, 0, "CE"},
    {"$_DFF_???_", YOSYS_FLIP_FLOP, 0, "CRV"},
    {"$_DFFE_????_", YOSYS_FLIP_FLOP, 0, "CRVE"},
    {"$_DFFSR_???_", YOSYS_FLIP_FLOP, 0, "CSR"},
    {"$_DFFSRE_????_", YOSYS_FLIP_FLOP, 0, "CSRE"},
    {"$_ALDFF_??_", YOSYS_FLIP_FLOP, 0, "CL"},
    {"$_ALDFFE_???_", YOSYS_FLIP_FLOP, 0, "CLE"},
    {"$_SDFF_???_", YOSYS_FLIP_FLOP, 0, "CRV", RESET_ON_CLOCK},
    {"$_SDFFE_????_", YOSYS_FLIP_FLOP, 0, "CRVE", RESET_ON_CLOCK},
    {"$_SDFFCE_????_", YOSYS_FLIP_FLOP, 0, "CRVE", RESET_WHEN_ENABLED},
    {"$_DLATCH_?_", YOSYS_LATCH, 0, "E"},
    {"$_DLATCH_???_", YOSYS_LATCH, 0, "ERV"},
    {"$_DLATCHSR_???_", YOSYS_LATCH, 0, "ESR"},
    {"$_SR_??_", YOSYS_LATCH, 0, "SR"},
    {"$mem_v2", YOSYS_MEMORY},
    {"$scopeinfo", YOSYS_NOTE},
};

static void read_letters(YosysCell *type, const char *letters, const char *name)
{
    static const char pins[] = "CERSL";
    const char *values = name + strlen(name) - 1 - strlen(letters);
    for (size_t i = 0; letters[i]; i++) {
        const char *pin = strchr(pins, letters[i]);
        const uint8_t bit = pin ? (uint8_t)(1 << (pin - pins)) : 0;
        type->controls |= bit;
        if (values[i] == 'N')
            type->active_low |= bit;
        type->reset_value |= values[i] == '1';
    }
}

YosysCell yosys_cell(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (fnmatch(types[i].pattern, name, 0) != 0)
            continue;
        YosysCell type = {types[i].kind, types[i].table, types[i].reset_time};
        if (types[i].letters)
            read_letters(&type, types[i].letters, name);
        return type;
    }
    return (YosysCell){YOSYS_OTHER};
}
