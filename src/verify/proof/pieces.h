// Proposes ports for a circuit that has none: the loose ends of its wire. Each separate piece of
// wire is taken as a circuit of its own, since a file often shows several gates side by side.
#pragma once

#include "circuit/circuit.h"

// Each has the wire of one piece alone, where that is in the whole.
typedef ARRAY(Circuit *) Pieces;

// The pieces have directed ports, and stand at a good moment for inputs. Free them whatever the
// result.
bool pieces_propose(const Circuit *circuit, Pieces *pieces, double deadline, Error *error);
void pieces_free(Pieces *pieces);
