// Two restatements of a question about logic with memories, which a solver can take however large
// those are. Both have the logic's inputs first, and no memories.
#pragma once

#include "logic/logic.h"

// Its output can be 1 if the logic's can, and perhaps also if that cannot.
//
// A read may give any word, but two reads of one address in a cycle give the same. Two memories
// that seem to be twins are taken for one, and the output is also 1 if they are written
// differently. Until then they do hold the same. A memory with no twin is expanded if it is small.
Logic abstraction_free_reads(const Logic *logic);

// Where its output can be 1, the logic's most likely can with the same inputs. Each memory keeps
// just the first word that is written to it, and the output stays 0 once any other is.
Logic abstraction_one_word(const Logic *logic);
