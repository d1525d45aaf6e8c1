#include "synth/columns.h"

#include <inttypes.h>

// A bus can be a column if it fits a number, and its ports are all inputs or all outputs.
static bool make_column(const Circuit *circuit, const Bus *bus, const Map *places, size_t inputs,
                        Signal *signal)
{
    if (!signal_of_bus(circuit, bus, signal, &(Error){0}))
        return false;
    bool has_input = false, has_output = false;
    for (uint32_t i = 0; i < signal->width; i++) {
        if (signal->ports[i] == SIGNAL_NO_PORT)
            continue;
        const uint64_t place = map_get(places, signal->ports[i]);
        if (!place)
            return false;
        signal->ports[i] = (uint16_t)(place - 1);
        *(place <= inputs ? &has_input : &has_output) = true;
    }
    return has_input != has_output;
}

bool columns_create(Columns *columns, const Circuit *circuit, const Indices *ports, size_t inputs,
                    Error *error)
{
    *columns = (Columns){0};
    Buses buses = {0};
    Map places = {0}, bus_at = {0}; // a port -> its place, and a place -> its bus; both plus one
    for (size_t place = 0; place < ports->count; place++)
        map_put(&places, ports->items[place], place + 1);
    bool listed = bus_list(circuit, &buses, &columns->bus_names, error);
    Signal signal;
    for (size_t i = 0; i < buses.count; i++)
        if (make_column(circuit, &buses.items[i], &places, inputs, &signal))
            for (uint32_t bit = 0; bit < signal.width; bit++)
                map_put(&bus_at, signal.ports[bit], i + 1);

    for (size_t place = 0; place < ports->count && listed; place++) {
        const uint64_t bus = map_get(&bus_at, place);
        signal = (Signal){circuit->ports.items[ports->items[place]].name, 1, {(uint16_t)place}};
        if (bus > buses.count)
            continue;
        if (bus)
            make_column(circuit, &buses.items[bus - 1], &places, inputs, &signal);
        for (uint32_t bit = 0; bit < signal.width; bit++)
            map_put(&bus_at, signal.ports[bit], UINT64_MAX);
        listed = ARRAY_TRY_PUSH(columns->list, error, signal);
        columns->inputs += place < inputs;
    }
    map_free(&places);
    map_free(&bus_at);
    ARRAY_FREE(buses);
    return listed;
}

void columns_free(Columns *columns)
{
    ARRAY_FREE(columns->list);
    names_free(&columns->bus_names);
}

uint64_t columns_value(const Columns *columns, size_t column, const bool *row)
{
    const Signal *signal = &columns->list.items[column];
    uint64_t value = 0;
    for (uint32_t bit = 0; bit < signal->width; bit++)
        value = value << 1 | (signal->ports[bit] != SIGNAL_NO_PORT && row[signal->ports[bit]]);
    return value;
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

void columns_write(const Columns *columns, const Vectors *vectors, size_t checked, FILE *stream)
{
    write_header(columns, stream);
    for (size_t row = 0; row < vectors->count; row++) {
        fputc(' ', stream);
        for (size_t i = 0; i < columns->list.count; i++) {
            fputs(i == columns->inputs ? " -> " : " ", stream);
            if (i >= columns->inputs && row >= checked)
                fputc('x', stream);
            else
                fprintf(stream, "%" PRIu64, columns_value(columns, i, vectors_at(vectors, row)));
        }
        fputc('\n', stream);
    }
}
