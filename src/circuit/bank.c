#include "circuit/bank.h"

#include "circuit/bank_layout.h"
#include "circuit/edit.h"

enum {
    MOST_TILE_CELLS = 384,
    MOST_SLOT_CELLS = 24,
};

Box bank_box(const Bank *bank)
{
    const Box box = bank_layout_box(bank);
    return box_between(bank_to_circuit(bank, box.low), bank_to_circuit(bank, box.high));
}

Census bank_census(const Bank *bank, const Circuit *circuit)
{
    Census census = {0};
    for (BoxWalk walk = box_walk(circuit, bank_box(bank)); box_walk_next(&walk);) {
        census.heads += popcount(brick_heads(walk.brick, walk.layer) & walk.cells);
        census.tails += popcount(brick_tails(walk.brick, walk.layer) & walk.cells);
        census.conductors +=
            popcount(walk.brick->low[walk.layer] & walk.brick->high[walk.layer] & walk.cells);
    }
    return census;
}

void bank_remove(const Bank *bank, Circuit *circuit)
{
    for (BoxWalk walk = box_walk(circuit, bank_box(bank)); box_walk_next(&walk);)
        circuit_set_cells(circuit, walk.brick, walk.layer, walk.cells, CELL_EMPTY);
    const BankPins pins = bank_pins(bank);
    for (size_t i = 0; i < pins.count; i++)
        circuit_set(circuit, bank_pin_cell(bank, &pins.items[i]), CELL_CONDUCTOR);
}

typedef struct {
    const Bank *bank;
    const Circuit *circuit;
    uint64_t cells, missing;
} Inspection;

static void inspect_cell(void *context, Vec3 at)
{
    Inspection *inspection = context;
    inspection->cells++;
    inspection->missing +=
        circuit_get(inspection->circuit, bank_to_circuit(inspection->bank, at)) == CELL_EMPTY;
}

bool bank_is_intact(const Bank *bank, const Circuit *circuit)
{
    const uint64_t cycle = circuit->timing.of[TIMING_CYCLE];
    if (circuit->neighborhood != NEIGHBORS_26 || cycle % BANK_LOOP_LENGTH ||
        (uint64_t)bank->start + bank_duration(bank) > cycle)
        return false;
    // With at most two neighbours beside itself, a pin is plain wire, which nothing can block.
    const BankPins pins = bank_pins(bank);
    for (size_t i = 0; i < pins.count; i++)
        if (circuit_count_around(circuit, bank_pin_cell(bank, &pins.items[i])) > 3)
            return false;
    Inspection inspection = {bank, circuit};
    bank_layout_draw(bank, inspect_cell, &inspection);
    return !inspection.missing && census_wire(bank_census(bank, circuit)) == inspection.cells;
}

// A stored 1 is a head and a tail in the loop, and more where it passes a gate or the branch that
// reads it. Those cells are found by running one tile.
typedef struct {
    Vec3 at[MOST_TILE_CELLS];
    Cell cells[MOST_TILE_CELLS];
    size_t count;
} Tile;

typedef struct {
    Vec3 at[MOST_SLOT_CELLS];
    Cell cells[MOST_SLOT_CELLS];
    size_t count;
} Electron;

static void add_to_tile(void *context, Vec3 at)
{
    Tile *tile = context;
    tile->at[tile->count] = at;
    tile->cells[tile->count++] =
        cell_from_bits(vec3_equal(at, bank_loop_head), vec3_equal(at, bank_loop_tail));
}

static Electron electron_of(const Tile *tile)
{
    Electron electron = {0};
    for (size_t i = 0; i < tile->count; i++) {
        if (tile->cells[i] == CELL_CONDUCTOR)
            continue;
        electron.at[electron.count] = tile->at[i];
        electron.cells[electron.count++] = tile->cells[i];
    }
    return electron;
}

static void step_tile(Tile *tile)
{
    const Electron before = electron_of(tile);
    for (size_t i = 0; i < tile->count; i++) {
        uint32_t heads = 0;
        for (size_t k = 0; k < before.count; k++)
            heads += before.cells[k] == CELL_HEAD && vec3_distance(before.at[k], tile->at[i]) == 1;
        tile->cells[i] =
            cell_from_bits(tile->cells[i] == CELL_CONDUCTOR && (heads == 1 || heads == 2),
                           tile->cells[i] == CELL_HEAD);
    }
}

// The places that the slots have at the start of a cycle, in their order round the loop.
typedef struct {
    Electron at[BANK_WIDTH];
} Places;

static uint32_t age_of_slot(const Bank *bank, BankTile tile, uint32_t slot)
{
    const uint32_t time = (bank->start + tile.time + slot * BANK_SLOT_SPACING) % BANK_LOOP_LENGTH;
    return (BANK_LOOP_LENGTH - time) % BANK_LOOP_LENGTH;
}

static void find_places(const Bank *bank, Places *places)
{
    Tile tile = {0};
    bank_layout_draw_first_tile(bank, add_to_tile, &tile);
    const uint32_t first = age_of_slot(bank, bank_tile(bank, 0), 0) % BANK_SLOT_SPACING;
    for (uint32_t age = 0; age < BANK_LOOP_LENGTH; age++, step_tile(&tile))
        if (age % BANK_SLOT_SPACING == first)
            places->at[age / BANK_SLOT_SPACING] = electron_of(&tile);
}

static const Electron *place_of(const Bank *bank, const Places *places, BankTile tile,
                                uint32_t slot)
{
    return &places->at[age_of_slot(bank, tile, slot) / BANK_SLOT_SPACING];
}

static Vec3 cell_of(const Bank *bank, BankTile tile, const Electron *electron, size_t number)
{
    return bank_to_circuit(bank, vec3_add(tile.offset, electron->at[number]));
}

static bool is_there(const Bank *bank, BankTile tile, const Electron *electron,
                     const Circuit *circuit)
{
    for (size_t i = 0; i < electron->count; i++)
        if (circuit_get(circuit, cell_of(bank, tile, electron, i)) != electron->cells[i])
            return false;
    return true;
}

bool bank_read(const Bank *bank, const Circuit *circuit, uint32_t *rows)
{
    Places places;
    find_places(bank, &places);
    const Census census = bank_census(bank, circuit);
    uint64_t unexplained = census.heads + census.tails;
    for (uint32_t row = 0; row < bank_rows(bank); row++) {
        const BankTile tile = bank_tile(bank, row);
        rows[row] = 0;
        for (uint32_t slot = 0; slot < BANK_WIDTH; slot++) {
            const Electron *electron = place_of(bank, &places, tile, slot);
            if (!is_there(bank, tile, electron, circuit))
                continue;
            rows[row] |= UINT32_C(1) << slot;
            unexplained -= electron->count;
        }
    }
    return !unexplained;
}

void bank_write(const Bank *bank, Circuit *circuit, const uint32_t *rows)
{
    Places places;
    find_places(bank, &places);
    for (BoxWalk walk = box_walk(circuit, bank_box(bank)); box_walk_next(&walk);)
        brick_set_electrons(walk.brick, walk.layer,
                            brick_heads(walk.brick, walk.layer) & ~walk.cells,
                            brick_tails(walk.brick, walk.layer) & ~walk.cells);
    for (uint32_t row = 0; row < bank_rows(bank); row++) {
        const BankTile tile = bank_tile(bank, row);
        for (uint32_t slot = 0; slot < BANK_WIDTH; slot++) {
            const Electron *electron = place_of(bank, &places, tile, slot);
            for (size_t i = 0; i < electron->count && rows[row] >> slot & 1; i++) {
                const Vec3 at = cell_of(bank, tile, electron, i);
                brick_add_electrons(circuit_make_brick(circuit, at), brick_layer(at),
                                    UINT64_C(1) << brick_bit(at), electron->cells[i]);
            }
        }
    }
}
