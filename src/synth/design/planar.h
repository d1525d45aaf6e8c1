// Whether a graph can be drawn flat with no edges crossing: the left-right test of de Fraysseix and
// Rosenstiehl, as Brandes describes it.
//
// A depth-first search makes a tree, and each other edge leads back to an ancestor. Such an edge
// must be drawn either to the left of the tree or to its right. A second search gathers which of
// them must be on the same side and which on opposite sides, and fails if that is contradictory.
#pragma once

#include "base/array.h"

// `ends` has two different vertices for each edge.
bool graph_is_planar(size_t vertices, const Indices *ends);
