// The cells of a bank, in its own coordinates. Stored circuits rely on them, so they never change.
//
// A bank is bit-serial. Each of its pins carries a word of 32 slots, six generations apart, and
// slot s of every word concerns only bit s of a row. So an address bit is sent 32 times over.
//
// The tiles stand on a square grid in y and z, six cells apart, and are long in x. Select lines
// cross the grid in planes of their own, from decoders along two of its edges:
//
//      z                                      a tile, along x:
//      |  d -- T -- T -- T --> o
//      |       |    |    |     |               write: column AND row, and that AND NOT data,
//      |  d -- T -- T -- T --> o                      set and clear a slot of
//      |       |    |    |     |               the loop, which is folded into four strands
//      |       d    d    d                     read:  the loop AND column AND row, ORed into a line
//      pins ---------------------- y
//
// Every line runs away from the corner with the pins, so a request reaches a tile after as many
// generations as the tile is cells from there. The answer goes on to the opposite corner, so the
// whole way is as long for every tile. From there a wire brings it back.
#pragma once

#include "circuit/bank.h"

enum {
    BANK_SLOT_SPACING = 6,
    BANK_LOOP_LENGTH = BANK_WIDTH * BANK_SLOT_SPACING,     // which must divide the cycle
    BANK_WORD_SPAN = BANK_LOOP_LENGTH - BANK_SLOT_SPACING, // from the first slot to the last
    BANK_TILE_PITCH = 6,
    BANK_MOST_PINS = 2 * (BANK_MOST_ADDRESS_BITS + 2) + 2,
    // All pins stand in one line along x, two or more cells apart, and are met from lower y.
    BANK_PIN_Y = -8,
    BANK_PIN_Z = -4,
};

// A slot is read or written if all the pins that enable it have an electron there.
typedef enum {
    PIN_READ_ENABLE,
    PIN_READ_ADDRESS,
    PIN_WRITE_ENABLE,
    PIN_WRITE_MASK, // which enables too
    PIN_WRITE_ADDRESS,
    PIN_WRITE_DATA,
    PIN_READ_DATA, // the only output
} BankPinRole;

typedef struct {
    BankPinRole role;
    uint32_t bit; // of the address
    int32_t x;
    uint32_t time; // of its first slot, from the start of the access
} BankPin;

typedef struct {
    BankPin items[BANK_MOST_PINS]; // the output is the last
    size_t count;
} BankPins;

BankPins bank_pins(const Bank *bank);
// The generations from the start of an access until only stored bits are left.
uint32_t bank_duration(const Bank *bank);
// It holds the pins, and all other cells with their neighbours.
Box bank_layout_box(const Bank *bank);

// Visits each cell once.
void bank_layout_draw(const Bank *bank, CellVisitor *visit, void *context);
void bank_layout_draw_first_tile(const Bank *bank, CellVisitor *visit, void *context);

// Where a row's tile is, and when its slot 0 passes the start of the loop, from the start of the
// access.
typedef struct {
    Vec3 offset; // from the first tile
    uint32_t time;
} BankTile;

BankTile bank_tile(const Bank *bank, uint32_t row);

// An electron at the start of the first tile's loop.
extern const Vec3 bank_loop_head, bank_loop_tail;

static inline Vec3 bank_to_circuit(const Bank *bank, Vec3 at)
{
    Vec3 cell = bank->origin;
    for (int32_t axis = 0; axis < AXES; axis++)
        cell = vec3_add(cell, vec3_scale(bank->axes[axis], at.on[axis]));
    return cell;
}

static inline Vec3 bank_pin_cell(const Bank *bank, const BankPin *pin)
{
    return bank_to_circuit(bank, vec3(pin->x, BANK_PIN_Y, BANK_PIN_Z));
}
