// What `wwsim prove` prints and writes.
#pragma once

#include "os/command_line.h"
#include "verify/proof/prove.h"

#define PROVE_TEST_MARK "// Written by wwsim prove, which replaces it while this line is here."

bool prove_report(const Proof *proof, const CommandLine *line, FILE *stream, Error *error);
bool prove_report_json(const Proof *proof, Error *error);
// The rows that differ, as a test which the circuit fails. `saved` is the generation of its file.
bool prove_write_test(const Proof *proof, const CommandLine *line, uint64_t saved, const char *path,
                      Error *error);
