// A synchronous circuit as it was synthesised: functions of two signals, and registers on one
// clock.
#pragma once

#include "build/rows.h"

enum {
    SIGNAL_ZERO,
    SIGNAL_ONE,
    SIGNAL_CONSTANTS,
};

enum {
    NETLIST_MOST_CELLS = 100000 // gates and registers
};

// Truth tables have a bit for each value of a + 2 * b.
enum {
    TABLE_A = 0xa,
    TABLE_B = 0xc,
    TABLE_ALL = 0xf,
    TABLE_AND = TABLE_A & TABLE_B,
    TABLE_OR = TABLE_A | TABLE_B,
    TABLE_XOR = TABLE_A ^ TABLE_B,
    TABLE_AND_NOT = TABLE_A & ~TABLE_B,
};

typedef struct {
    uint32_t table;
    uint32_t inputs[2], output;
} Lut;

typedef struct {
    uint32_t next, output;
    bool initial;
} Register;

// A port as the source declares it.
typedef struct {
    char *name;
    bool is_input;
    int32_t left, right;
    Indices bits; // from the left, each a place in `inputs` or `outputs`, or else BIT_OF_CLOCK
} SourcePort;

#define BIT_OF_CLOCK UINT32_MAX

typedef struct {
    uint32_t signals; // how many
    Indices inputs, outputs;
    Strings input_names, output_names;
    ARRAY(Lut) luts;
    ARRAY(Register) registers;
    bool clock_falls; // the registers store on its falling edge
    ARRAY(SourcePort) ports;
} Netlist;

void netlist_free(Netlist *netlist);
// Puts each LUT after those that feed it. If that cannot be done, `loop` gets the signals of one
// combinational loop.
void netlist_sort(Netlist *netlist, Indices *loop);
// Makes rows with which to check it, one for each clock cycle, and gives them its outputs. The
// netlist must be sorted. Free `rows` whatever the result.
bool netlist_make_rows(const Netlist *netlist, size_t most, bool shuffled, Rows *rows,
                       Error *error);

static inline bool table_value(uint32_t table, bool a, bool b)
{
    return table >> (a + 2 * b) & 1;
}
