#include "formats/ww/ww.h"

#include "circuit/bus.h"
#include "circuit/ports.h"
#include "circuit/scan.h"
#include "formats/debug_text.h"
#include "os/files.h"

#include <inttypes.h>
#include <string.h>

// Up to this volume every layer is a full rectangle, which reads and diffs best. A larger world
// leaves out empty layers and the empty ends of rows and layers, so that its file follows its wire.
enum {
    MOST_PADDED_CELLS = 1 << 24
};

typedef struct {
    FILE *stream;
    Vec3 size;
    bool padded;
    Vec3 next;      // the cell that the next character stands for; z is -1 before the first layer
    uint64_t bytes; // of rows
} Pen;

static void put(Pen *pen, char symbol)
{
    if (++pen->bytes <= FILE_MOST_BYTES)
        putc_unlocked(symbol, pen->stream);
}

static void fill_to(Pen *pen, int32_t x)
{
    for (; pen->next.x < x && pen->bytes <= FILE_MOST_BYTES; pen->next.x++)
        put(pen, '.');
}

static void end_row(Pen *pen)
{
    if (pen->padded)
        fill_to(pen, pen->size.x);
    put(pen, '\n');
    pen->next = vec3(0, pen->next.y - 1, pen->next.z);
}

// Ends the present layer, and starts layer `z` if there is one.
static void move_to_layer(Pen *pen, int32_t z)
{
    while (pen->next.z < z) {
        while (pen->next.x > 0 || (pen->padded && pen->next.y >= 0))
            end_row(pen);
        pen->next = vec3(0, pen->size.y - 1, pen->padded ? pen->next.z + 1 : z);
        if (pen->next.z < pen->size.z)
            fprintf(pen->stream, "%slayer %d\n", pen->bytes ? "" : "\n", pen->next.z);
    }
}

static void write_cell(void *context, Vec3 at, Cell cell)
{
    Pen *pen = context;
    move_to_layer(pen, at.z);
    while (pen->next.y > at.y && pen->bytes <= FILE_MOST_BYTES)
        end_row(pen);
    fill_to(pen, at.x);
    put(pen, ww_symbols[cell]);
    pen->next.x++;
}

static int compare_ports(const void *a, const void *b)
{
    return strcmp(((const Port *)a)->name, ((const Port *)b)->name);
}

static bool write_ports(FILE *stream, const Circuit *circuit, Error *error)
{
    Ports ports;
    if (!ARRAY_TRY_COPY(ports, circuit->ports, error))
        return false;
    ARRAY_SORT(ports, compare_ports);
    for (size_t i = 0; i < ports.count; i++) {
        fputs("port ", stream);
        text_write_word(stream, ports.items[i].name);
        const PortDirection direction = ports.items[i].direction;
        fprintf(stream, " %d,%d,%d%s%s\n", XYZ(ports.items[i].at), direction ? " " : "",
                direction_name(direction));
    }
    ARRAY_FREE(ports);
    return true;
}

static void write_buses(FILE *stream, const Circuit *circuit)
{
    for (size_t i = 0; i < circuit->buses.count; i++) {
        const Bus *bus = &circuit->buses.items[i];
        fputs("bus ", stream);
        bus_write_declaration(stream, bus->name, bus->left, bus->right);
        fputc('\n', stream);
    }
}

bool ww_write(const Writer *writer)
{
    const Circuit *circuit = writer->circuit;
    fprintf(writer->stream, "wwsim %d\n", settings_version(circuit));
    for (size_t i = 0; writer->replaced && i < writer->replaced->comments.count; i++)
        fprintf(writer->stream, "//%s\n", writer->replaced->comments.items[i]);
    fprintf(writer->stream, "size %d %d %d\ngeneration %" PRIu64 "\nneighborhood %u\n",
            XYZ(circuit->size), circuit->generation, circuit->neighborhood);
    if (timing_is_recorded(&circuit->timing)) {
        fputs("timing", writer->stream);
        timing_write(&circuit->timing, ' ', writer->stream);
        fputc('\n', writer->stream);
    }
    if (!write_ports(writer->stream, circuit, writer->error))
        return false;
    write_buses(writer->stream, circuit);
    if (!debug_text_write(&circuit->debug, writer->stream, writer->error))
        return false;

    Pen pen = {writer->stream, circuit->size, vec3_volume(circuit->size) <= MOST_PADDED_CELLS,
               vec3(0, -1, -1), 0};
    if (!circuit_scan(circuit, SCAN_UPWARDS, write_cell, &pen, writer->error))
        return false;
    move_to_layer(&pen, circuit->size.z);
    // Half the limit leaves room for the lines that are not rows.
    if (pen.bytes <= FILE_MOST_BYTES / 2)
        return true;
    return fail_input(writer->error,
                      "as .ww this circuit is over the limit of %d bytes; use .vox or .rle",
                      FILE_MOST_BYTES / 2);
}
