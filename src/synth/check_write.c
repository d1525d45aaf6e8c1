#include "synth/check.h"

#include "synth/columns.h"

#include <inttypes.h>

enum {
    MOST_LISTED = 40 // firings in one expectation
};

const char *const check_titles[CHECK_KINDS] = {"table it does what its netlist does",
                                               "table it does what its parts and links say",
                                               "test each link fires when its parts say"};

static bool write_table(const Circuit *circuit, const Vectors *vectors, FILE *stream, Error *error)
{
    Indices ports = {0};
    for (uint32_t port = 0; port < vectors->inputs + vectors->outputs; port++)
        ARRAY_PUSH(ports, port);
    Columns columns;
    const bool listed = columns_create(&columns, circuit, &ports, vectors->inputs, error);
    // With a cycle, rows follow each other anyway.
    if (listed && !circuit->timing.of[TIMING_CYCLE])
        fputs("  every spacing\n", stream);
    if (listed)
        columns_write(&columns, vectors, vectors->count, stream);
    columns_free(&columns);
    ARRAY_FREE(ports);
    return listed;
}

static void write_firings(const Trace *trace, const char *name, FILE *stream)
{
    fputs("  expect ", stream);
    text_write_word(stream, name);
    const uint64_t total = trace_total(trace);
    if (!total || total > MOST_LISTED) {
        fprintf(stream, " fires %" PRIu64 " times\n", total);
        return;
    }
    fputs(" fires at", stream);
    for (uint64_t i = 0; i < total; i++)
        fprintf(stream, " %" PRIu64, trace_firing(trace, i));
    fputc('\n', stream);
}

static void write_one_run(const Check *check, const Circuit *circuit, FILE *stream)
{
    fprintf(stream, "  expect heads %" PRIu64 "\n", circuit_census(circuit).heads);
    for (size_t port = 0; port < circuit->ports.count; port++) {
        if (circuit->ports.items[port].direction != PORT_IN)
            continue;
        fputs("  pulse ", stream);
        text_write_word(stream, circuit->ports.items[port].name);
        fputc('\n', stream);
    }
    fprintf(stream, "  run %" PRIu64 "\n", check->generations);
    for (size_t i = 0; i < check->links.count; i++) {
        const PortTrace *link = &check->links.items[i];
        write_firings(&link->trace, circuit->ports.items[link->port].name, stream);
    }
}

bool check_write(const Check *check, const Circuit *circuit, FILE *stream, Error *error)
{
    fprintf(stream, "\n%s\n", check_titles[check->kind]);
    if (check->kind != CHECK_OF_LINKS)
        return write_table(circuit, &check->vectors, stream, error);
    write_one_run(check, circuit, stream);
    return true;
}
