#include "build/netlist/cells.h"

#include <fnmatch.h>

#define NOT(table) ((table) ^ TABLE_ALL)

// In the name of a flip-flop each letter after the family gives a polarity or a value. `letters`
// says of what: the Clock, the Reset, the Value that it resets to, or the Enable.
static const struct {
    const char *pattern;
    CellKind kind;
    uint32_t table;
    const char *letters;
} types[] = {
    {"$_BUF_", CELL_KIND_GATE, TABLE_A},
    {"$_NOT_", CELL_KIND_GATE, NOT(TABLE_A)},
    {"$_AND_", CELL_KIND_GATE, TABLE_AND},
    {"$_NAND_", CELL_KIND_GATE, NOT(TABLE_AND)},
    {"$_OR_", CELL_KIND_GATE, TABLE_OR},
    {"$_NOR_", CELL_KIND_GATE, NOT(TABLE_OR)},
    {"$_XOR_", CELL_KIND_GATE, TABLE_XOR},
    {"$_XNOR_", CELL_KIND_GATE, NOT(TABLE_XOR)},
    {"$_ANDNOT_", CELL_KIND_GATE, TABLE_AND_NOT},
    {"$_ORNOT_", CELL_KIND_GATE, TABLE_A | NOT(TABLE_B)},
    {"$_MUX_", CELL_KIND_MULTIPLEXER, TABLE_OR},
    {"$_NMUX_", CELL_KIND_MULTIPLEXER, NOT(TABLE_OR)},
    {"$_DFF_?_", CELL_KIND_FLIP_FLOP, 0, "C"},
    {"$_DFFE_??_", CELL_KIND_FLIP_FLOP, 0, "CE"},
    {"$_SDFF_???_", CELL_KIND_FLIP_FLOP, 0, "CRV"},
    {"$_SDFFE_????_", CELL_KIND_FLIP_FLOP, 0, "CRVE"},
    {"$_SDFFCE_????_", CELL_KIND_FLIP_FLOP, 0, "CRVE"},
    {"$scopeinfo", CELL_KIND_NOTE},
    {"$_DLATCH*", CELL_KIND_LATCH},
    {"$_SR_*", CELL_KIND_LATCH},
    {"$_TBUF_", CELL_KIND_TRISTATE},
    {"$tribuf", CELL_KIND_TRISTATE},
    {"$_DFF*", CELL_KIND_ASYNCHRONOUS},
    {"$_ALDFF*", CELL_KIND_ASYNCHRONOUS},
};

static void read_letters(CellType *type, const char *letters, const char *name)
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

CellType cell_type(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (fnmatch(types[i].pattern, name, 0) != 0)
            continue;
        CellType type = {types[i].kind, types[i].table};
        if (types[i].letters)
            read_letters(&type, types[i].letters, name);
        return type;
    }
    return (CellType){CELL_KIND_OTHER};
}
