// Suits the time step of the recursion to the circuit's clock.
//
// A square that only follows a clock of 7 generations is seen in seven phases if time passes in
// powers of two, and each phase is a node with a result of its own. If time passes in multiples of
// 7, it is seen in one. So a block may be stepped by 14 generations rather than 16, say, which
// doubles at each level as before.
//
// The clock is guessed from a few blocks with electrons, which are stepped alone until they repeat.
// Most of them must do so, and it is what their periods have in common. A wrong guess only costs
// time.
#pragma once

#include "engines/hashlife/block.h"
#include "engines/hashlife/root_grid.h"

// At most BLOCK_STEPS.
uint32_t choose_block_steps(const RootGrid *roots, const Store *store, const NodeId *grid,
                            Block *block);
