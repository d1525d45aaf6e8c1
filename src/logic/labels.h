// Which part of the source each node came from. Labels only explain: nothing is computed from them.
//
// A node's label is 1-based in the logic's list. It is 0 where there is none, as it is for the
// nodes past the end of `node_labels`.
#pragma once

#include "logic/logic.h"

// It takes its strings, and returns its number.
uint32_t labels_add(Logic *logic, Label label);
// Labels a node that has no label yet.
void labels_offer(Logic *logic, Literal literal, uint32_t label);
// Gives each node that has no label that of the nearest node which reads it.
void labels_spread(Logic *logic);
// For a restatement of `original` with the same inputs, registers and reads. Each of its nodes gets
// the label of one in the original that has the same values in a random simulation.
void labels_match(Logic *logic, const Logic *original);

static inline uint32_t labels_get(const Logic *logic, size_t node)
{
    return node < logic->node_labels.count ? logic->node_labels.items[node] : 0;
}
