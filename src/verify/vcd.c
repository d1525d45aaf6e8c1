#include "verify/vcd.h"

#include <inttypes.h>

// Letters only: VCD allows more, but '$' and '#' trip up simple readers.
static void write_identifier(FILE *stream, size_t port)
{
    do
        fputc('a' + (int)(port % 26), stream);
    while (port /= 26);
}

static void write_value(const Vcd *vcd, size_t port, bool high)
{
    fputc(high ? '1' : '0', vcd->stream);
    write_identifier(vcd->stream, port);
    fputc('\n', vcd->stream);
}

// VCD has no quoting: a space would end the name, and a '$' could begin a keyword.
static void write_name(FILE *stream, const char *name)
{
    for (; *name; name++)
        fputc(*name == ' ' || *name == '$' ? '_' : *name, stream);
}

void vcd_begin(Vcd *vcd, FILE *stream, const Ports *ports, uint64_t start, const Trace *trace)
{
    *vcd = (Vcd){.stream = stream, .time = start};
    fputs("$version wwsim $end\n$timescale 1 ns $end\n$scope module circuit $end\n", stream);
    for (size_t i = 0; i < ports->count; i++) {
        fputs("$var wire 1 ", stream);
        write_identifier(stream, i);
        fputc(' ', stream);
        write_name(stream, ports->items[i].name);
        fputs(" $end\n", stream);
    }
    fprintf(stream, "$upscope $end\n$enddefinitions $end\n#%" PRIu64 "\n$dumpvars\n", start);

    bool *high = memory_zeroed(ports->count, sizeof *high);
    for (size_t i = 0; i < trace->firings.count && trace->firings.items[i].generation == start;
         i++) {
        high[trace->firings.items[i].probe] = true;
        ARRAY_PUSH(vcd->high, trace->firings.items[i].probe);
    }
    for (size_t i = 0; i < ports->count; i++)
        write_value(vcd, i, high[i]);
    free(high);
    fputs("$end\n", stream);
    vcd_continue(vcd, trace);
}

// A head lasts one generation, so whatever is high falls at the next.
static void move_to(Vcd *vcd, uint64_t time)
{
    while (vcd->time < time) {
        vcd->time = vcd->high.count ? vcd->time + 1 : time;
        fprintf(vcd->stream, "#%" PRIu64 "\n", vcd->time);
        for (size_t i = 0; i < vcd->high.count; i++)
            write_value(vcd, vcd->high.items[i], false);
        vcd->high.count = 0;
    }
}

void vcd_continue(Vcd *vcd, const Trace *trace)
{
    const uint64_t written = vcd->time;
    const size_t end = trace->repeats.count ? trace->repeats.items[0].end : trace->firings.count;
    for (size_t i = 0; i < end; i++) {
        const Firing firing = trace->firings.items[i];
        if (firing.generation <= written)
            continue;
        move_to(vcd, firing.generation);
        write_value(vcd, firing.probe, true);
        ARRAY_PUSH(vcd->high, firing.probe);
    }
}

void vcd_end(Vcd *vcd, uint64_t last)
{
    move_to(vcd, last);
    ARRAY_FREE(vcd->high);
}
