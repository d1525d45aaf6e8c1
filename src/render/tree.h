// The ray caster's layout: two sparse trees with 4x4x4 children a node, one for wire and one for
// scenery. A ray crosses an empty child of any size in one step, so empty space costs next to
// nothing. Electrons lie beside the wire's tree, node for node, and are all that a step changes.
//
// Children are numbered in Morton order (bits x0 y0 z0 x1 y1 z1). That makes each 2x2x2 block one
// byte of a mask, and the eight leaves of a brick neighbours in the array.
#pragma once

#include "render/coloring.h"

// As glsl/render/walk.glsl reads it. Leaves come first, then each level above; the root is last.
typedef struct {
    uint64_t mask;  // which children exist; 0 in scenery that is solid in one colour
    uint32_t first; // the first child; a leaf's first tint or colour; or a solid node's colour
    uint32_t parent;
} TreeNode;

typedef ARRAY(TreeNode) TreeNodes;

// Which of a wire node's children hold a head, and which a tail.
typedef struct {
    uint64_t heads, tails;
} TreeElectrons;

typedef struct {
    uint64_t key;    // of its place in the trees
    uint32_t number; // in Circuit.bricks
    uint8_t leaves;  // which of its eight hold wire
} TreeBrick;

typedef struct {
    Box wire_bounds;
    Box bounds;         // of wire and scenery, in the circuit's coordinates
    Vec3 origin;        // the circuit's coordinates of the trees' 0,0,0
    int32_t root_shift; // a child of a root is 2^root_shift cells wide
    TreeNodes wire, scenery;
    size_t wire_cells;
    ARRAY(Color) colors;
    TreeElectrons *electrons;
    ARRAY(TreeBrick) bricks; // in the order of their leaves
} Trees;

// The circuit's electrons are not read yet. Free `trees` whatever the result.
bool trees_build(Trees *trees, const Circuit *circuit, Error *error);
// The circuit's wire must be what the trees were built from.
void trees_read_electrons(Trees *trees, const Circuit *circuit);
// Orders tints as the caster reads them: one for each wire node, to be seen from afar, and then one
// for each cell. `by_cell` is in the order of circuit_next_wire.
bool trees_arrange_tints(const Trees *trees, const Circuit *circuit, const Color *by_cell,
                         Tints *arranged, Error *error);
// Changes the arranged tint of one cell, if that is wire, and those of the nodes above it.
void trees_retint(const Trees *trees, Vec3 at, Color tint, Color *arranged);
// How many tints there are once they are arranged.
size_t trees_count_tints(const Trees *trees);
void trees_free(Trees *trees);
