#include "sim/vcd.h"

#include <inttypes.h>

enum {
    MOST_REPEATED_FIRINGS = 1 << 16
};

// Letters only: VCD allows more, but '$' and '#' trip up simple readers.
static void write_identifier(FILE *stream, size_t port)
{
    do
        fputc('a' + (int)(port % 26), stream);
    while (port /= 26);
}

static void write_value(const Vcd *vcd, size_t port, char value)
{
    fputc(value, vcd->stream);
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
    *vcd = (Vcd){.stream = stream, .ports = ports->count, .time = start};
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
        write_value(vcd, i, high[i] ? '1' : '0');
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
            write_value(vcd, vcd->high.items[i], '0');
        vcd->high.count = 0;
    }
}

static void write_firings(Vcd *vcd, const Trace *trace, size_t first, size_t end, uint64_t delay)
{
    for (size_t i = first; i < end; i++) {
        const Firing firing = trace->firings.items[i];
        move_to(vcd, firing.generation + delay);
        write_value(vcd, firing.probe, '1');
        ARRAY_PUSH(vcd->high, firing.probe);
    }
}

static void leave_unknown(Vcd *vcd, uint64_t until)
{
    move_to(vcd, vcd->time + 1);
    for (size_t port = 0; port < vcd->ports; port++)
        write_value(vcd, port, 'x');
    move_to(vcd, until);
    for (size_t port = 0; port < vcd->ports; port++)
        write_value(vcd, port, '0');
}

static void write_repeat(Vcd *vcd, const Trace *trace, const Repeat *repeat)
{
    const uint64_t most = MAX(MOST_REPEATED_FIRINGS / (repeat->end - repeat->first), 1);
    const uint64_t first = repeat->cycles - MIN(repeat->cycles, most) + 1;
    if (first > 1)
        leave_unknown(vcd, trace->firings.items[repeat->first].generation + first * repeat->period);
    for (uint64_t cycle = first; cycle <= repeat->cycles; cycle++)
        write_firings(vcd, trace, repeat->first, repeat->end, cycle * repeat->period);
}

void vcd_continue(Vcd *vcd, const Trace *trace)
{
    size_t next = 0;
    while (next < trace->firings.count && trace->firings.items[next].generation <= vcd->time)
        next++;
    for (size_t i = 0; i < trace->repeats.count; i++) {
        const Repeat *repeat = &trace->repeats.items[i];
        write_firings(vcd, trace, next, repeat->end, 0);
        write_repeat(vcd, trace, repeat);
        next = repeat->end;
    }
    write_firings(vcd, trace, next, trace->firings.count, 0);
}

void vcd_end(Vcd *vcd, uint64_t last)
{
    move_to(vcd, last);
    ARRAY_FREE(vcd->high);
}
