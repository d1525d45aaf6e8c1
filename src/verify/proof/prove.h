// Whether a circuit gives the outputs of a specification, for all rows of inputs and for all time.
#pragma once

#include "synth/solve/solution.h"
#include "verify/proof/specification.h"

enum {
    PROOF_SECONDS = 60 // unless the user says otherwise
};

typedef struct {
    Verdict verdict;
    Error reason;     // why it is undecided
    Circuit *circuit; // as the first row finds it
    Protocol protocol;

    // If they differ, these rows show it, and have done so on an engine. Their outputs are the
    // specification's and the circuit's.
    Vectors expected, actual;
    size_t wrong_row;
    size_t blocked_port; // NAME_MISSING, unless an electron stops that row from entering
} Proof;

// It fails only if the two cannot be compared, as when their ports differ. Free `proof` whatever
// the result.
bool prove(const Circuit *circuit, const Specification *specification, double seconds, Proof *proof,
           Error *error);
// Says where they differ, in a few lines.
bool proof_explain(const Proof *proof, const char *specification, FILE *stream, Error *error);
void proof_free(Proof *proof);
