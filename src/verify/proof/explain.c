#include "verify/proof/prove.h"

#include "synth/columns.h"

#include <inttypes.h>

enum {
    MOST_ROWS_SHOWN = 12
};

static void explain_inputs(const Proof *proof, const Columns *columns, FILE *stream)
{
    const Vectors *rows = &proof->expected;
    const size_t first = proof->wrong_row - MIN(proof->wrong_row, MOST_ROWS_SHOWN - 1);
    if (first && columns->inputs)
        fprintf(stream, "  after %zu earlier cycle%s\n", first, text_plural(first));
    for (size_t row = first; row < MIN(rows->count, first + 2 * MOST_ROWS_SHOWN) && columns->inputs;
         row++) {
        fputs(" ", stream);
        if (rows->count > 1)
            fprintf(stream, " cycle %zu:", row);
        for (size_t i = 0; i < columns->inputs; i++)
            fprintf(stream, " %s=%" PRIu64, columns->list.items[i].name,
                    columns_value(columns, i, vectors_at(rows, row)));
        fputc('\n', stream);
    }
}

bool proof_explain(const Proof *proof, const char *specification, FILE *stream, Error *error)
{
    Columns columns;
    const bool listed = columns_create(&columns, proof->circuit, &proof->protocol.ports,
                                       proof->protocol.inputs, error);
    if (listed)
        explain_inputs(proof, &columns, stream);
    char when[48] = "";
    if (proof->expected.count > 1)
        snprintf(when, sizeof when, "in cycle %zu, ", proof->wrong_row);
    if (proof->blocked_port != NAME_MISSING)
        fprintf(stream, "  %s%s cannot be pulsed, since it is no conductor then\n", when,
                proof->circuit->ports.items[proof->blocked_port].name);
    for (size_t i = columns.inputs; i < columns.list.count && proof->blocked_port == NAME_MISSING;
         i++) {
        const uint64_t expected = columns_value(&columns, i,
                                                vectors_at(&proof->expected, proof->wrong_row)),
                       actual =
                           columns_value(&columns, i, vectors_at(&proof->actual, proof->wrong_row));
        if (expected != actual)
            fprintf(stream, "  %s%s is %" PRIu64 ", and %s gives %" PRIu64 "\n", when,
                    columns.list.items[i].name, actual, specification, expected);
    }
    columns_free(&columns);
    return listed;
}
