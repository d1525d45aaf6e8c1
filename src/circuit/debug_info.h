// What a built circuit remembers of its source: where its inner signals can be read, and which
// signal and module each cell belongs to, and its displays, keys, banks and memories. It names
// cells and holds no values, so whatever it is used to report is read from the cells.
#pragma once

#include "base/names.h"
#include "circuit/bit_range.h"
#include "circuit/memory_record.h"
#include "circuit/panel.h"

typedef enum {
    TAP_ZERO, // synthesis found the bit to be constant, so it has no cell
    TAP_ONE,
    TAP_HEAD,    // the bit is 1 if the cell is a head
    TAP_NO_HEAD, // the cell carries the bit's inverse
} TapKind;

// Where one bit can be read. Its value in clock cycle n, or in row n of a circuit with no
// registers, shows at generation n * timing_period + delay. That is the value that it has while
// the outputs are read. Several bits may have the same tap.
typedef struct {
    TapKind kind;
    Vec3 at;
    uint32_t delay;
} Tap;

// A vector as the source declares it, by its path below the top module, such as `cpu.pc`. A word
// of a memory of registers is one, such as `ram[3]`.
typedef struct {
    const char *name;
    int32_t left, right; // the left is most significant; a scalar has 0 and 0
    size_t first_tap;    // of the left bit, which the others follow
} InnerSignal;

// The cells that carry one bit, or help to compute it.
typedef struct {
    char *module; // the path of an instance, such as `cpu.alu`, or "" for the top
    char *signal; // the bit's whole path, such as `cpu.alu.sum[3]`, or ""
} Region;

// Regions are stored by their borders. Every cell that touches a cell of another region is marked,
// and so is at least one cell of each piece of wire. So a search along the wire from any cell meets
// a mark of that cell's own region first.
typedef struct {
    Vec3 at;
    uint32_t region;
} RegionMark;

typedef struct {
    ARRAY(InnerSignal) signals;
    Names signal_names; // in their order
    ARRAY(Tap) taps;
    ARRAY(Region) regions;
    ARRAY(RegionMark) marks;
    Panel panel;
    ARRAY(Bank) banks;
    ARRAY(MemoryRecord) memories;
} DebugInfo;

// It copies the name, which must be new, and a tap for each bit from `left` to `right`.
bool debug_add_signal(DebugInfo *debug, const char *name, int32_t left, int32_t right,
                      const Tap *taps, Error *error);
// It copies the names.
bool debug_add_region(DebugInfo *debug, const char *module, const char *signal, Error *error);
// `copy` must be zeroed. Free it whatever the result.
bool debug_copy(DebugInfo *copy, const DebugInfo *debug, Error *error);
// Changes `at` to the cell's place in a copy, and says whether it has one.
typedef bool CellMover(const void *context, Vec3 *at);

typedef struct {
    CellMover *move_cell;
    const void *context;
    const char *part; // under whose name the names go, which leaves the keys behind; or NULL
    uint32_t delay;   // that each tap gains
} DebugMove;

// Adds all of `debug` to `copy`, but for a signal, display, bank or memory that has lost a cell.
bool debug_append(DebugInfo *copy, const DebugInfo *debug, const DebugMove *move, Error *error);
// Hands the banks and memories over to one that has none. Their cells need not be wire.
void debug_pass_memories(DebugInfo *to, DebugInfo *from);
// For a circuit whose cycles no longer start where they did. Returns whether there were any.
bool debug_forget_memories(DebugInfo *debug);
void debug_free(DebugInfo *debug);

static inline bool debug_is_empty(const DebugInfo *debug)
{
    return !debug->signals.count && !debug->regions.count && !debug->panel.displays.count &&
           !debug->panel.keys.count && !debug->banks.count && !debug->memories.count;
}

static inline uint32_t inner_signal_width(const InnerSignal *signal)
{
    return (uint32_t)bit_range_width(signal->left, signal->right);
}

static inline bool tap_has_cell(const Tap *tap)
{
    return tap->kind >= TAP_HEAD;
}

// Whether the bit is 1 when no head is seen.
static inline bool tap_is_inverted(const Tap *tap)
{
    return tap->kind == TAP_ONE || tap->kind == TAP_NO_HEAD;
}
