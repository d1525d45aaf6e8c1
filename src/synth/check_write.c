#include "synth/check.h"

#include "circuit/signal.h"

#include <inttypes.h>

enum {
    MOST_LISTED = 40 // firings in one expectation
};

const char *const check_titles[CHECK_KINDS] = {"table it does what its netlist does",
                                               "table it does what its parts and links say",
                                               "test each link fires when its parts say"};

typedef struct {
    ARRAY(Signal) list; // the inputs, and then the outputs
    size_t inputs;
    Names bus_names;
} Columns;

// A bus can be a column if it fits a number, and its ports all face the same way.
static bool is_column(const Circuit *circuit, const Vectors *vectors, const Bus *bus,
                      Signal *signal)
{
    if (!signal_of_bus(circuit, bus, signal, &(Error){0}))
        return false;
    uint32_t inputs = 0, outputs = 0;
    for (uint32_t place = 0; place < signal->width; place++) {
        const size_t port = signal->ports[place];
        if (port != SIGNAL_NO_PORT && port >= vectors->inputs + vectors->outputs)
            return false;
        inputs += port < vectors->inputs;
        outputs += port != SIGNAL_NO_PORT && port >= vectors->inputs;
    }
    return !inputs != !outputs;
}

// Each port is in one column: that of its bus, or else its own.
static bool list_columns(const Circuit *circuit, const Vectors *vectors, Columns *columns,
                         Error *error)
{
    Buses buses = {0};
    Map bus_of_port = {0}; // a place in `buses`, plus one
    bool listed = bus_list(circuit, &buses, &columns->bus_names, error);
    Signal signal;
    for (size_t i = 0; i < buses.count; i++)
        if (is_column(circuit, vectors, &buses.items[i], &signal))
            for (uint32_t place = 0; place < signal.width; place++)
                map_put(&bus_of_port, signal.ports[place], i + 1);
    for (size_t port = 0; port < vectors->inputs + vectors->outputs && listed; port++) {
        const uint64_t number = map_get(&bus_of_port, port);
        signal = (Signal){circuit->ports.items[port].name, 1, {(uint16_t)port}};
        if (number && number <= buses.count)
            is_column(circuit, vectors, &buses.items[number - 1], &signal);
        else if (number)
            continue;
        for (uint32_t place = 0; place < signal.width; place++)
            map_put(&bus_of_port, signal.ports[place], UINT64_MAX);
        listed = ARRAY_TRY_PUSH(columns->list, error, signal);
        columns->inputs += port < vectors->inputs;
    }
    map_free(&bus_of_port);
    ARRAY_FREE(buses);
    return listed;
}

static void write_header(const Columns *columns, FILE *stream)
{
    fputc(' ', stream);
    for (size_t i = 0; i < columns->list.count; i++) {
        const char *name = columns->list.items[i].name;
        fputs(i == columns->inputs ? " -> " : " ", stream);
        if (!strcmp(name, "test") || !strcmp(name, "table") || !strcmp(name, "circuit"))
            fprintf(stream, "\"%s\"", name);
        else
            text_write_word(stream, name);
    }
    fputc('\n', stream);
}

static void write_row(const Columns *columns, const bool *bits, FILE *stream)
{
    fputc(' ', stream);
    for (size_t i = 0; i < columns->list.count; i++) {
        const Signal *signal = &columns->list.items[i];
        uint64_t value = 0;
        for (uint32_t place = 0; place < signal->width; place++)
            value =
                value << 1 | (signal->ports[place] != SIGNAL_NO_PORT && bits[signal->ports[place]]);
        fprintf(stream, "%s%" PRIu64, i == columns->inputs ? " -> " : " ", value);
    }
    fputc('\n', stream);
}

static bool write_table(const Circuit *circuit, const Vectors *vectors, FILE *stream, Error *error)
{
    Columns columns = {0};
    const bool listed = list_columns(circuit, vectors, &columns, error);
    if (listed) {
        // With a cycle, rows follow each other anyway.
        if (!circuit->timing.of[TIMING_CYCLE])
            fputs("  every spacing\n", stream);
        write_header(&columns, stream);
        for (size_t row = 0; row < vectors->count; row++)
            write_row(&columns, vectors_at(vectors, row), stream);
    }
    ARRAY_FREE(columns.list);
    names_free(&columns.bus_names);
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
