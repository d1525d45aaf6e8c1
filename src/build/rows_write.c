#include "build/rows_write.h"

#include "circuit/signal.h"

#include <inttypes.h>

// The name of the bus whose ports follow one another from `first` on, or of that port alone.
static char *name_column(const Circuit *circuit, size_t first, uint32_t *width)
{
    const Port *ports = circuit->ports.items;
    const Span name = span_of(ports[first].name);
    *width = 1;
    if (name.size <= strlen("[0]") || !span_is(span_from(name, name.size - strlen("[0]")), "[0]"))
        return span_copy(name);
    char *stem = span_copy((Span){name.at, name.size - strlen("[0]")});
    Signal bus;
    bool in_a_row = names_find(&circuit->port_names, stem) == NAME_MISSING &&
                    signal_of_numbered_ports(circuit, stem, &bus);
    for (uint32_t bit = 0; in_a_row && bit < bus.width; bit++)
        in_a_row = bus.ports[bus.width - 1 - bit] == first + bit &&
                   ports[first + bit].direction == ports[first].direction;
    if (in_a_row) {
        *width = bus.width;
        return stem;
    }
    free(stem);
    return span_copy(name);
}

// Sets the width of each column, at the place of its first port.
static void write_header(const Rows *rows, uint32_t *widths, FILE *stream)
{
    fputc(' ', stream);
    for (size_t port = 0; port < rows->inputs + rows->outputs; port += widths[port]) {
        char *name = name_column(rows->circuit, port, &widths[port]);
        fputs(port == rows->inputs ? " -> " : " ", stream);
        const bool is_keyword =
            !strcmp(name, "test") || !strcmp(name, "table") || !strcmp(name, "circuit");
        if (is_keyword)
            fprintf(stream, "\"%s\"", name);
        else
            text_write_word(stream, name);
        free(name);
    }
    fputc('\n', stream);
}

void rows_write(const Rows *rows, const char *title, FILE *stream)
{
    const size_t ports = rows->inputs + rows->outputs;
    uint32_t *widths = memory_zeroed(ports, sizeof *widths);
    fprintf(stream, "\ntable %s\n  every %" PRIu64 "\n", title,
            timing_period(&rows->circuit->timing));
    write_header(rows, widths, stream);
    for (size_t row = 0; row < rows->count; row++) {
        fputc(' ', stream);
        for (size_t port = 0; port < ports; port += widths[port]) {
            uint64_t value = 0;
            for (uint32_t bit = 0; bit < widths[port]; bit++)
                value |= (uint64_t)rows_at(rows, row)[port + bit] << bit;
            fprintf(stream, "%s%" PRIu64, port == rows->inputs ? " -> " : " ", value);
        }
        fputc('\n', stream);
    }
    free(widths);
}

static void write_firings(const Rows *rows, size_t count, size_t port, FILE *stream)
{
    const Circuit *circuit = rows->circuit;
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

void rows_write_run(const Rows *rows, size_t count, const char *title, FILE *stream)
{
    const Circuit *circuit = rows->circuit;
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
        write_firings(rows, count, port, stream);
}
