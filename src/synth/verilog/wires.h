// The first half of an import: finds what drives each wire of a module, and adds its ports.
#pragma once

#include "synth/verilog/import.h"
#include "synth/verilog/yosys_cells.h"

typedef enum {
    WIRE_OPEN,
    WIRE_WAITING, // for the wires that its gate reads
    WIRE_DONE,
} WireState;

// Wires 0 and 1 are the constants.
typedef struct {
    json_int_t bit; // Yosys's number, or -1
    bool driven, used, starts_high;
    YosysCell driver;
    const json_t *cell;
    size_t first_pin, pins; // in the list of pins: the wires that the driver reads
    uint32_t memory, place; // of the bit that a read gives
    const json_t *edges;    // the bits that it stands for, if it is such an input; see edges.h
    uint32_t cut;           // the wire that gates in a loop read in its place, or 0
    WireState state;
    Literal literal;
} Wire;

typedef struct {
    const json_t *module;
    Imported *result;
    Logic *logic;
    Map numbers; // Yosys's number of a bit -> its wire
    Map named;   // the bits that the source names; filled when a loop is found
    Map edges;   // a literal -> its place in the list of edges, plus one
    ARRAY(Wire) wires;
    Indices pins, gates, storage, outputs, feedback; // their wires
    json_t *memories;                                // their cells
    Error *error;
} Importer;

bool wires_survey(Importer *importer);
uint32_t wires_add(Importer *importer, json_int_t bit);
// An x or a z is a wire that nothing drives.
uint32_t wires_find(Importer *importer, const json_t *bit);

static inline Wire *wire_of(const Importer *importer, uint32_t wire)
{
    return memory_check(importer->wires.items + wire);
}

static inline void wire_define(const Importer *importer, uint32_t wire, Literal literal)
{
    wire_of(importer, wire)->literal = literal;
    wire_of(importer, wire)->state = WIRE_DONE;
}
