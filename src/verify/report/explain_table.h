// Puts the findings of a table into words. Each goes on from "file:line: ".
#pragma once

#include "verify/judge/finding.h"

void explain_wrong_row(FILE *stream, const Table *table, const Finding *finding);
void explain_stray_firing(FILE *stream, const Table *table, const Finding *finding);
void explain_leftover(FILE *stream, const Table *table, const Finding *finding);
