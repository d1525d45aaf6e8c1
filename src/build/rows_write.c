#include "build/rows_write.h"

#include "circuit/signal.h"

#include <inttypes.h>

typedef struct {
    ARRAY(Signal) list; // the inputs, and then the outputs
    size_t inputs;
    Names bus_names;
} Columns;

// A bus can be a column if it fits a number, and its ports all face the same way.
static bool is_column(const Circuit *circuit, const Rows *rows, const Bus *bus, Signal *signal)
{
    if (!signal_of_bus(circuit, bus, signal, &(Error){0}))
        return false;
    uint32_t inputs = 0, outputs = 0;
    for (uint32_t place = 0; place < signal->width; place++) {
        const size_t port = signal->ports[place];
        if (port != SIGNAL_NO_PORT && port >= rows->inputs + rows->outputs)
            return false;
        inputs += port < rows->inputs;
        outputs += port != SIGNAL_NO_PORT && port >= rows->inputs;
    }
    return !inputs != !outputs;
}

// Each port is in one column: that of its bus, or else its own.
static bool list_columns(const Circuit *circuit, const Rows *rows, Columns *columns, Error *error)
{
    Buses buses = {0};
    Map bus_of_port = {0}; // a place in `buses`, plus one
    bool listed = bus_list(circuit, &buses, &columns->bus_names, error);
    Signal signal;
    for (size_t i = 0; i < buses.count; i++)
        if (is_column(circuit, rows, &buses.items[i], &signal))
            for (uint32_t place = 0; place < signal.width; place++)
                map_put(&bus_of_port, signal.ports[place], i + 1);
    for (size_t port = 0; port < rows->inputs + rows->outputs && listed; port++) {
        const uint64_t number = map_get(&bus_of_port, port);
        signal = (Signal){circuit->ports.items[port].name, 1, {(uint16_t)port}};
        if (number && number <= buses.count)
            is_column(circuit, rows, &buses.items[number - 1], &signal);
        else if (number)
            continue;
        for (uint32_t place = 0; place < signal.width; place++)
            map_put(&bus_of_port, signal.ports[place], UINT64_MAX);
        listed = ARRAY_TRY_PUSH(columns->list, error, signal);
        columns->inputs += port < rows->inputs;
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

bool rows_write(const Circuit *circuit, const Rows *rows, const char *title, FILE *stream,
                Error *error)
{
    Columns columns = {0};
    const bool listed = list_columns(circuit, rows, &columns, error);
    if (listed) {
        fprintf(stream, "\ntable %s\n", title);
        // With a cycle, rows follow each other anyway.
        if (!circuit->timing.of[TIMING_CYCLE])
            fputs("  every spacing\n", stream);
        write_header(&columns, stream);
        for (size_t row = 0; row < rows->count; row++)
            write_row(&columns, rows_at(rows, row), stream);
    }
    ARRAY_FREE(columns.list);
    names_free(&columns.bus_names);
    return listed;
}

static void write_firings(const Circuit *circuit, const Rows *rows, size_t count, size_t port,
                          FILE *stream)
{
    const char *verb = " fires at";
    fputs("  expect ", stream);
    text_write_word(stream, circuit->ports.items[port].name);
    for (size_t row = 0; row < count; row++) {
        if (rows_at(rows, row)[port]) {
            fprintf(stream, "%s %" PRIu64, verb,
                    row * timing_period(&circuit->timing) + circuit->timing.of[TIMING_LATENCY]);
            verb = "";
        }
    }
    fputs(*verb ? " silent\n" : "\n", stream);
}

void rows_write_run(const Circuit *circuit, const Rows *rows, size_t count, const char *title,
                    FILE *stream)
{
    count = MIN(count, rows->count);
    fprintf(stream, "\ntest %s\n", title);
    for (size_t row = 0; row < count; row++) {
        const char *verb = "  pulse";
        for (size_t port = 0; port < rows->inputs; port++) {
            if (rows_at(rows, row)[port]) {
                fprintf(stream, "%s ", verb);
                text_write_word(stream, circuit->ports.items[port].name);
                verb = "";
            }
        }
        fprintf(stream, "%s  run %" PRIu64 "\n", *verb ? "" : "\n",
                row + 1 < count ? timing_period(&circuit->timing)
                                : circuit->timing.of[TIMING_LATENCY]);
    }
    for (size_t port = rows->inputs; port < rows->inputs + rows->outputs; port++)
        write_firings(circuit, rows, count, port, stream);
}
