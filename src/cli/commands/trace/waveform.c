#include "cli/commands/trace/waveform.h"

#include "cli/console.h"

#include <inttypes.h>

enum {
    COLUMNS = 60, // generations a panel
    MOST_PANELS = 8,
    MOST_LISTED = 8,
    WIDEST_NAME = 24,
};

typedef struct {
    const Sim *sim;
    const Ports *ports;
    int name_width;
    FILE *stream;
} Drawing;

static void print_name(const Drawing *drawing, const char *name)
{
    console_print(drawing->stream, "%s%*s  ", name,
                  MAX(drawing->name_width - (int)text_count_characters(name), 0), "");
}

// A number starts above the generation that it names.
static void print_ruler(const Drawing *drawing, Range panel)
{
    print_name(drawing, "");
    int column = 0;
    for (uint64_t generation = panel.first; generation <= panel.last; generation++) {
        const int place = (int)(generation - panel.first);
        if (place == 0 || (generation % 10 == 0 && place > column))
            column += fprintf(drawing->stream, "%*s%" PRIu64, place - column, "", generation);
    }
    fputc('\n', drawing->stream);
}

static void print_panel(const Drawing *drawing, Range panel)
{
    print_ruler(drawing, panel);
    for (size_t port = 0; port < drawing->ports->count; port++) {
        print_name(drawing, drawing->ports->items[port].name);
        for (uint64_t generation = panel.first; generation <= panel.last; generation++)
            fputc(trace_fired(sim_trace(drawing->sim, port), generation, generation) ? '@' : '_',
                  drawing->stream);
        fputc('\n', drawing->stream);
    }
    fputc('\n', drawing->stream);
}

static uint64_t next_firing(const Drawing *drawing, uint64_t since)
{
    uint64_t next = UINT64_MAX;
    for (size_t port = 0; port < drawing->ports->count; port++)
        next = MIN(next, trace_next(sim_trace(drawing->sim, port), since));
    return next;
}

// After the first, panels in which nothing fires are left out.
static void print_panels(const Drawing *drawing, Range generations)
{
    uint64_t first = generations.first;
    for (int panels = 1;; panels++) {
        const Range panel = {first, MIN(first + COLUMNS - 1, generations.last)};
        print_panel(drawing, panel);
        const uint64_t next = next_firing(drawing, panel.last + 1);
        if (next > generations.last)
            return;
        if (panels == MOST_PANELS) {
            fprintf(drawing->stream, "From generation %" PRIu64 " on it is not drawn.\n\n",
                    panel.last + 1);
            return;
        }
        first = next - (next - generations.first) % COLUMNS;
    }
}

static void print_firings(const Drawing *drawing, size_t port)
{
    const Trace *trace = sim_trace(drawing->sim, port);
    const uint64_t total = trace_total(trace);
    print_name(drawing, drawing->ports->items[port].name);
    fputs(total ? "fires at" : "silent", drawing->stream);
    for (uint64_t i = 0; i < MIN(total, MOST_LISTED); i++)
        fprintf(drawing->stream, " %" PRIu64, trace_firing(trace, i));
    if (total > MOST_LISTED)
        fprintf(drawing->stream, " ... %" PRIu64 " (%" PRIu64 " times)",
                trace_firing(trace, total - 1), total);
    fputc('\n', drawing->stream);
}

void waveform_print(const Sim *sim, Range generations, FILE *stream)
{
    Drawing drawing = {sim, &sim_layout(sim)->ports, 0, stream};
    for (size_t port = 0; port < drawing.ports->count; port++) {
        const int width = (int)text_count_characters(drawing.ports->items[port].name);
        drawing.name_width = MAX(drawing.name_width, MIN(width, WIDEST_NAME));
    }
    print_panels(&drawing, generations);
    for (size_t port = 0; port < drawing.ports->count; port++)
        print_firings(&drawing, port);
}
