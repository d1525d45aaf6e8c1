#include "sim/vcd.h"

#include <inttypes.h>

enum {
    MOST_REPEATED_FIRINGS = 1 << 16
};

// Letters only: VCD allows more, but '$' and '#' trip up simple readers.
static void write_identifier(FILE *stream, size_t port)
{
    do
        putc_unlocked('a' + (int)(port % 26), stream);
    while (port /= 26);
}

static void write_value(const Vcd *vcd, size_t port, char value)
{
    putc_unlocked(value, vcd->stream);
    write_identifier(vcd->stream, port);
    putc_unlocked('\n', vcd->stream);
}

// VCD has no quoting: a space would end a name, and a '$' could begin a keyword. They become '_',
// and if another port then has the same name, a number follows.
static const char *choose_name(const Circuit *circuit, const char *name, Names *given, Error *error)
{
    if (!strpbrk(name, " $"))
        return name;
    char *plain = span_copy(span_of(name));
    for (char *letter = plain; (letter = strpbrk(letter, " $"));)
        *letter = '_';
    char *chosen = span_copy(span_of(plain));
    for (size_t number = given->list.count + 2;
         names_find(&circuit->port_names, chosen) != NAME_MISSING ||
         names_find(given, chosen) != NAME_MISSING;
         number++) {
        free(chosen);
        chosen = memory_format("%s_%zu", plain, number);
    }
    const char *kept = names_add(given, chosen, error);
    free(chosen);
    free(plain);
    return kept;
}

static bool write_variables(FILE *stream, const Circuit *circuit, Error *error)
{
    Names given = {0};
    bool written = true;
    for (size_t i = 0; i < circuit->ports.count && written; i++) {
        const char *name = choose_name(circuit, circuit->ports.items[i].name, &given, error);
        written = name != NULL;
        fputs("$var wire 1 ", stream);
        write_identifier(stream, i);
        fprintf(stream, " %s $end\n", written ? name : "");
    }
    names_free(&given);
    return written;
}

bool vcd_begin(Vcd *vcd, FILE *stream, const Sim *sim, uint64_t start, Error *error)
{
    const Circuit *circuit = sim_layout(sim);
    *vcd = (Vcd){.stream = stream, .time = start};
    if (!ARRAY_TRY_RESERVE(vcd->high, circuit->ports.count, error))
        return false;
    fputs("$version wwsim $end\n$timescale 1 ns $end\n$scope module circuit $end\n", stream);
    if (!write_variables(stream, circuit, error))
        return false;
    fprintf(stream, "$upscope $end\n$enddefinitions $end\n#%" PRIu64 "\n$dumpvars\n", start);
    for (size_t port = 0; port < circuit->ports.count; port++) {
        const bool high = trace_fired(sim_trace(sim, port), start, start);
        write_value(vcd, port, high ? '1' : '0');
        if (high)
            ARRAY_PUSH(vcd->high, port);
    }
    fputs("$end\n", stream);
    return true;
}

// A head lasts one generation, so whatever is high falls at the next.
void vcd_reach(Vcd *vcd, uint64_t generation)
{
    while (vcd->time < generation) {
        vcd->time = vcd->high.count ? vcd->time + 1 : generation;
        fprintf(vcd->stream, "#%" PRIu64 "\n", vcd->time);
        for (size_t i = 0; i < vcd->high.count; i++)
            write_value(vcd, vcd->high.items[i], '0');
        vcd->high.count = 0;
    }
}

typedef struct {
    uint64_t generation;
    uint32_t port;
    char value; // '1' or 'x'
} Change;

typedef ARRAY(Change) Changes;

static int compare_changes(const void *a, const void *b)
{
    const Change *first = a, *second = b;
    if (first->generation != second->generation)
        return compare_numbers(first->generation, second->generation);
    return compare_numbers(first->port, second->port);
}

// Adds the firings numbered from `first` up to `end`.
static bool add_changes(Changes *changes, const Trace *trace, uint64_t first, uint64_t end,
                        Change change, Error *error)
{
    for (uint64_t number = first; number < end; number++) {
        change.generation = trace_firing(trace, number);
        if (!ARRAY_TRY_PUSH(*changes, error, change))
            return false;
    }
    return true;
}

static bool gather_changes(Changes *changes, const Trace *trace, uint32_t port, uint64_t since,
                           Error *error)
{
    const Change rise = {.port = port, .value = '1'}, unknown = {.port = port, .value = 'x'};
    uint64_t next = trace_count_before(trace, since);
    for (size_t i = 0; i < trace->repeats.count; i++) {
        const Repeat *repeat = &trace->repeats.items[i];
        const uint64_t length = repeat->end - repeat->first;
        const uint64_t shown = howmany(MOST_REPEATED_FIRINGS, length);
        const uint64_t gap = repeat->end + repeat->unlisted_before;
        if (repeat->cycles <= shown || gap < next)
            continue;
        if (!add_changes(changes, trace, next, gap, rise, error) ||
            !add_changes(changes, trace, gap, gap + 1, unknown, error))
            return false;
        next = gap + (repeat->cycles - shown) * length;
    }
    return add_changes(changes, trace, next, trace_total(trace), rise, error);
}

bool vcd_continue(Vcd *vcd, const Sim *sim, Error *error)
{
    Changes changes = {0};
    bool gathered = true;
    for (uint32_t port = 0; port < sim_layout(sim)->ports.count && gathered; port++)
        gathered = gather_changes(&changes, sim_trace(sim, port), port, vcd->time + 1 - vcd->offset,
                                  error);
    ARRAY_SORT(changes, compare_changes);
    for (size_t i = 0; i < changes.count && gathered; i++) {
        const Change change = changes.items[i];
        vcd_reach(vcd, change.generation + vcd->offset);
        write_value(vcd, change.port, change.value);
        if (change.value == '1')
            ARRAY_PUSH(vcd->high, change.port);
    }
    ARRAY_FREE(changes);
    return gathered;
}

void vcd_free(Vcd *vcd)
{
    ARRAY_FREE(vcd->high);
}
