// Takes rows of words, and gives them back column by column. Rows gather in a block, which is laid
// out by column, and each full block goes to a temporary file.
#pragma once

#include "base/text.h"

typedef struct {
    size_t row_words, block_rows;
    uint64_t rows;
    uint64_t *block; // [word][row]
    FILE *full_blocks;
    uint64_t *read_back, *value;
} Transposer;

// Free `transposer` whatever the result.
bool transposer_create(Transposer *transposer, size_t row_words, Error *error);
void transposer_free(Transposer *transposer);
bool transposer_add(Transposer *transposer, const uint64_t *row, Error *error);

// It may change the words.
typedef void ValueVisitor(void *context, uint64_t row, uint64_t *words, size_t count);
// Visits so many words from `first` on, in each row. No row may be added afterwards.
bool transposer_visit(const Transposer *transposer, size_t first, size_t count, ValueVisitor *visit,
                      void *context, Error *error);
