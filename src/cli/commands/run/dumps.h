// The memories that `run --dump` writes.
#pragma once

#include "circuit/circuit.h"
#include "formats/file_plan.h"
#include "os/pool.h"

// Checks the options alone, each of which is to be NAME=FILE.
bool dumps_check(const Strings *options, Error *error);
// They must outlive the plan.
void dumps_plan(const Strings *options, FilePlan *plan);
// Fails, before any step, unless all can be read and written.
bool dumps_probe(const Strings *options, const FilePlan *plan, const Circuit *circuit,
                 Error *error);
// With `sequences_only`, it leaves out the files that have no {gen} in their names.
bool dumps_write(const Strings *options, const FilePlan *plan, const Circuit *circuit,
                 bool sequences_only, Pool *pool, Error *error);
