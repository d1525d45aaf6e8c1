#include "verify/report/explain_table.h"

#include "circuit/regions.h"
#include "verify/judge/expect.h"
#include "verify/report/waveform.h"

#include <inttypes.h>

enum {
    MOST_PORTS_DRAWN = 3 // of a bus
};

static const char *name_of(const Finding *finding, const Pin *pin)
{
    return sim_layout(finding->sim)->ports.items[pin->port].name;
}

static void name_row(FILE *stream, const Table *table, const Finding *finding)
{
    fputs("row", stream);
    for (size_t i = 0; i < table->inputs; i++)
        fprintf(stream, " %s=%" PRIu64, table->columns.items[i].name,
                table_value(table, finding->row, i).number);
    fprintf(stream, ", entered at generation %" PRIu64 "\n",
            series_entry(table, finding->series, finding->row));
}

static void draw_wrong_ports(FILE *stream, Reading reading, const Finding *finding,
                             uint64_t entered)
{
    const Pin *pins = reading.pins;
    size_t longest = 0;
    for (size_t i = 0; i < reading.pin_count; i++)
        longest = MAX(longest, strlen(name_of(finding, &pins[i])));
    const Pin *previous = NULL;
    Waveform waveform = {0};
    for (size_t i = 0, drawn = 0; i < reading.pin_count && drawn < MOST_PORTS_DRAWN; i++) {
        if (!((reading.actual ^ reading.expected) >> pins[i].bit & 1))
            continue;
        const Range window = pins[i].window;
        if (!previous || previous->window.first != window.first ||
            previous->window.last != window.last) {
            waveform = waveform_begin(stream, entered + window.first, sim_generation(finding->sim),
                                      longest);
            waveform_expected(&waveform, "read at",
                              (const uint64_t[]){entered + window.first, entered + window.last}, 2);
        }
        waveform_actual(&waveform, name_of(finding, &pins[i]),
                        sim_trace(finding->sim, pins[i].port));
        previous = &pins[i];
        drawn++;
    }
}

void explain_wrong_row(FILE *stream, const Table *table, const Finding *finding)
{
    const uint64_t entered = series_entry(table, finding->series, finding->row);
    name_row(stream, table, finding);
    for (size_t column = table->inputs, pin = table->input_pins; column < table->columns.count;
         column++) {
        const Reading reading =
            expect_read_output(finding->sim, table, column, &pin, finding->row, entered);
        if (!reading.is_wrong)
            continue;
        fprintf(stream, "  %s: expected %" PRIu64 ", actual %" PRIu64 "\n", reading.signal->name,
                reading.expected, reading.actual);
        // The cells of an inner signal would say no more than its value does.
        if (!reading.signal->is_inner)
            draw_wrong_ports(stream, reading, finding, entered);
    }
}

void explain_stray_firing(FILE *stream, const Table *table, const Finding *finding)
{
    const Pin *pin = &table->pins.items[finding->pin];
    fprintf(stream, "strict: %s %s fires at %" PRIu64,
            pin->column < table->inputs ? "input" : "output", name_of(finding, pin),
            finding->actual);
    if (finding->count > 1)
        fprintf(stream, " and %" PRIu64 " more time%s", finding->count - 1,
                text_plural(finding->count - 1));
    fputs(pin->column < table->inputs ? ", with no pulse\n" : ", outside its windows\n", stream);
    fputs("  after the ", stream);
    name_row(stream, table, finding);
    const Waveform waveform = waveform_begin(stream, finding->actual, sim_generation(finding->sim),
                                             strlen(name_of(finding, pin)));
    waveform_actual(&waveform, name_of(finding, pin), sim_trace(finding->sim, pin->port));
}

void explain_leftover(FILE *stream, const Table *table, const Finding *finding)
{
    Cursor cursor = {0};
    while (circuit_next_wire(sim_layout(finding->sim), &cursor) && cursor.cell != CELL_HEAD)
        continue;
    fprintf(stream, "strict: %" PRIu64 " head%s left at generation %" PRIu64 ", %s %d,%d,%d",
            finding->count, finding->count == 1 ? " is" : "s are", sim_generation(finding->sim),
            finding->count == 1 ? "at" : "one of them at", XYZ(cursor.at));
    const Region *region = regions_find(sim_layout(finding->sim), cursor.at);
    if (region) {
        char *text = region_describe(region);
        fprintf(stream, ", in %s", text);
        free(text);
    }
    fputs("\n  after the ", stream);
    name_row(stream, table, finding);
}
