#include "verify/proof/prove.h"

#include "circuit/regions.h"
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

// Says where the cell of the first wrong bit belongs, if that tells more than the port's name.
static void explain_cell(const Proof *proof, const Signal *column, uint64_t wrong_bits,
                         FILE *stream)
{
    uint32_t place = 0;
    while (!signal_bit(column, wrong_bits, place))
        place++;
    const Port *port =
        &proof->circuit->ports.items[proof->protocol.ports.items[column->ports[place]]];
    const Region *region = regions_find(proof->circuit, port->at);
    if (!region ||
        (!*region->module && (!*region->signal || strcmp(region->signal, port->name) == 0)))
        return;
    char *text = region_describe(region);
    fprintf(stream, "    %s at %d,%d,%d is in %s\n", port->name, XYZ(port->at), text);
    free(text);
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
        if (expected == actual)
            continue;
        fprintf(stream, "  %s%s is %" PRIu64 ", and %s gives %" PRIu64 "\n", when,
                columns.list.items[i].name, actual, specification, expected);
        explain_cell(proof, &columns.list.items[i], expected ^ actual, stream);
    }
    columns_free(&columns);
    return listed;
}
