#include "cli/commands/trace/transpose.h"

#include "os/files.h"

#include <errno.h>

enum {
    BLOCK_WORDS = 1 << 16
};

bool transposer_create(Transposer *transposer, size_t row_words, Error *error)
{
    const size_t rows = howmany(BLOCK_WORDS, row_words);
    *transposer = (Transposer){row_words, rows,
                               .block = memory_try(rows * row_words, sizeof(uint64_t), error),
                               .read_back = memory_try(rows * row_words, sizeof(uint64_t), error),
                               .value = memory_try(row_words, sizeof(uint64_t), error)};
    return transposer->block && transposer->read_back && transposer->value;
}

void transposer_free(Transposer *transposer)
{
    if (transposer->full_blocks)
        fclose(transposer->full_blocks);
    free(transposer->block);
    free(transposer->read_back);
    free(transposer->value);
}

static bool fail_scratch(Error *error)
{
    return fail_system(error, "cannot keep the rows in %s: %s", path_temporary_folder(),
                       strerror(errno));
}

bool transposer_add(Transposer *transposer, const uint64_t *row, Error *error)
{
    for (size_t word = 0; word < transposer->row_words; word++)
        transposer
            ->block[word * transposer->block_rows + transposer->rows % transposer->block_rows] =
            row[word];
    if (++transposer->rows % transposer->block_rows)
        return true;
    if (!transposer->full_blocks && !(transposer->full_blocks = file_open_scratch(error)))
        return false;
    const size_t words = transposer->block_rows * transposer->row_words;
    if (fwrite(transposer->block, sizeof(uint64_t), words, transposer->full_blocks) != words ||
        fflush(transposer->full_blocks) != 0)
        return fail_scratch(error);
    return true;
}

// The columns of the block that starts with a row; or NULL.
static const uint64_t *read_columns(const Transposer *transposer, uint64_t row, size_t first,
                                    size_t count)
{
    const size_t offset = first * transposer->block_rows, words = count * transposer->block_rows;
    if (transposer->rows - row < transposer->block_rows)
        return transposer->block + offset;
    const off_t place = (off_t)((row * transposer->row_words + offset) * sizeof(uint64_t));
    const bool read =
        fseeko(transposer->full_blocks, place, SEEK_SET) == 0 &&
        fread(transposer->read_back, sizeof(uint64_t), words, transposer->full_blocks) == words;
    return read ? transposer->read_back : NULL;
}

bool transposer_visit(const Transposer *transposer, size_t first, size_t count, ValueVisitor *visit,
                      void *context, Error *error)
{
    for (uint64_t start = 0; start < transposer->rows; start += transposer->block_rows) {
        const uint64_t *columns = read_columns(transposer, start, first, count);
        if (!columns)
            return fail_scratch(error);
        for (size_t row = 0; row < MIN(transposer->block_rows, transposer->rows - start); row++) {
            for (size_t word = 0; word < count; word++)
                transposer->value[word] = columns[word * transposer->block_rows + row];
            visit(context, start + row, transposer->value, count);
        }
    }
    return true;
}
