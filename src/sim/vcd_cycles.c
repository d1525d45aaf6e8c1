#include "sim/vcd_cycles.h"

#include "base/wide.h"
#include "sim/vcd_names.h"

// A silent circuit may be skipped for any time at once, and its clock cannot be written for so
// long.
enum {
    MOST_CYCLES_AT_ONCE = 1 << 24,
    LAST_CYCLES_SHOWN = 1 << 16,
};

static size_t row_bytes(const VcdCycles *cycles)
{
    return cycles->sampler.first_word[cycles->readout.signals.count] * sizeof *cycles->shown;
}

bool vcd_cycles_create(VcdCycles *cycles, const Circuit *circuit, Error *error)
{
    *cycles = (VcdCycles){.has_clock = circuit->timing.of[TIMING_CYCLE], .falls_at = UINT64_MAX};
    if (!readout_add_ports(&cycles->readout, circuit, error))
        return false;
    for (size_t i = 0; i < circuit->debug.signals.count; i++)
        if (!readout_add(&cycles->readout, circuit, circuit->debug.signals.items[i].name,
                         &(size_t){0}, error))
            return false;
    if (!sampler_create(&cycles->sampler, &cycles->readout, circuit, error))
        return false;
    cycles->shown = memory_try(row_bytes(cycles), 1, error);
    return cycles->shown != NULL;
}

void vcd_cycles_free(VcdCycles *cycles)
{
    sampler_free(&cycles->sampler);
    debug_free(&cycles->readout);
    free(cycles->shown);
    *cycles = (VcdCycles){0};
}

typedef struct {
    const char *path;
    size_t identifier;
    int32_t left, right;
} Variable;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const Variable *)a)->path, ((const Variable *)b)->path);
}

// The size of the first scope of a path, with its dot; or 0 if it has none.
static size_t first_scope(const char *path)
{
    const char *dot = *path ? strchr(path + 1, '.') : NULL;
    return dot && dot[1] ? (size_t)(dot + 1 - path) : 0;
}

// Leaves the scopes of one path and enters those of another. Returns the name within the last.
static const char *change_scope(const char *from, const char *to, FILE *stream)
{
    for (size_t size;
         (size = first_scope(to)) && size == first_scope(from) && strncmp(from, to, size) == 0;) {
        from += size;
        to += size;
    }
    for (size_t size; (size = first_scope(from)); from += size)
        fputs("$upscope $end\n", stream);
    for (size_t size; (size = first_scope(to)); to += size)
        fprintf(stream, "$scope module %.*s $end\n", (int)size - 1, to);
    return to;
}

// In the order of their paths, the variables of each scope stand together.
static void declare_sorted(const Variable *variables, size_t count, FILE *stream)
{
    fputs("$scope module source $end\n", stream);
    const char *previous = "";
    for (const Variable *variable = variables; variable < variables + count; variable++) {
        const char *name = change_scope(previous, variable->path, stream);
        vcd_declare_variable(stream, variable->identifier, name, variable->left, variable->right);
        previous = variable->path;
    }
    change_scope(previous, "", stream);
    fputs("$upscope $end\n", stream);
}

bool vcd_cycles_declare(VcdCycles *cycles, size_t first_identifier, FILE *stream, Error *error)
{
    const Readout *readout = &cycles->readout;
    const size_t count = readout->signals.count + cycles->has_clock;
    cycles->first_identifier = first_identifier;
    Names given = {0};
    Variable *variables = memory_try(count, sizeof *variables, error);
    bool named = variables != NULL;
    for (size_t i = 0; i < readout->signals.count && named; i++) {
        const InnerSignal *signal = &readout->signals.items[i];
        variables[i] =
            (Variable){vcd_choose_name(signal->name, &readout->signal_names, &given, error),
                       first_identifier + i, signal->left, signal->right};
        named = variables[i].path != NULL;
    }
    if (named && cycles->has_clock) {
        variables[count - 1] =
            (Variable){vcd_add_name("clk", &readout->signal_names, &given, error),
                       first_identifier + count - 1};
        named = variables[count - 1].path != NULL;
    }
    if (named) {
        qsort(variables, count, sizeof *variables, compare_paths);
        declare_sorted(variables, count, stream);
    }
    free(variables);
    names_free(&given);
    return named;
}

static void write_clock(const VcdCycles *cycles, char value, FILE *stream)
{
    if (!cycles->has_clock)
        return;
    putc_unlocked(value, stream);
    vcd_write_identifier(stream, cycles->first_identifier + cycles->readout.signals.count);
    putc_unlocked('\n', stream);
}

// With no `words`, it is unknown.
static void write_column(const VcdCycles *cycles, size_t column, const uint64_t *words,
                         FILE *stream)
{
    const uint32_t width = inner_signal_width(&cycles->readout.signals.items[column]);
    if (width > 1)
        putc_unlocked('b', stream);
    if (!words)
        putc_unlocked('x', stream);
    for (uint32_t bit = width; words && bit--;)
        putc_unlocked('0' + (int)(words[bit / WIDE_WORD_BITS] >> bit % WIDE_WORD_BITS & 1), stream);
    if (width > 1)
        putc_unlocked(' ', stream);
    vcd_write_identifier(stream, cycles->first_identifier + column);
    putc_unlocked('\n', stream);
}

static void forget_values(VcdCycles *cycles, FILE *stream)
{
    for (size_t i = 0; i < cycles->readout.signals.count && !cycles->is_unknown; i++)
        write_column(cycles, i, NULL, stream);
    cycles->is_unknown = true;
}

void vcd_cycles_write_unknown(VcdCycles *cycles, FILE *stream)
{
    forget_values(cycles, stream);
    write_clock(cycles, 'x', stream);
}

// It is high in the first half of every cycle but the first.
static void set_clock(VcdCycles *cycles, uint64_t generation, FILE *stream)
{
    const uint64_t period = cycles->sampler.period, phase = generation % period;
    const bool is_high = cycles->has_clock && generation >= period && phase < period / 2;
    cycles->falls_at = is_high ? generation - phase + period / 2 : UINT64_MAX;
    write_clock(cycles, is_high ? '1' : '0', stream);
}

void vcd_cycles_begin(VcdCycles *cycles, uint64_t start, FILE *stream)
{
    cycles->is_unknown = false;
    forget_values(cycles, stream);
    set_clock(cycles, start, stream);
}

bool vcd_cycles_collect(VcdCycles *cycles, const Sim *sim, Error *error)
{
    const uint64_t end = sampler_end_at(&cycles->sampler, sim_generation(sim));
    if (end > cycles->sampler.cycle + MOST_CYCLES_AT_ONCE)
        cycles->unknown_until = end - LAST_CYCLES_SHOWN;
    return sampler_collect(&cycles->sampler, sim, error);
}

uint64_t vcd_cycles_known_until(const VcdCycles *cycles)
{
    const Sampler *sampler = &cycles->sampler;
    return sampler_end_at(sampler, sampler->reached) * sampler->period;
}

uint64_t vcd_cycles_next(const VcdCycles *cycles)
{
    return MIN(cycles->falls_at, cycles->sampler.cycle * cycles->sampler.period);
}

static void write_row(VcdCycles *cycles, FILE *stream)
{
    Sampler *sampler = &cycles->sampler;
    sampler_read_row(sampler);
    for (size_t i = 0; i < cycles->readout.signals.count; i++)
        if (cycles->is_unknown ||
            memcmp(sampler_value(sampler, i), cycles->shown + sampler->first_word[i],
                   sampler_words(sampler, i) * sizeof *cycles->shown) != 0)
            write_column(cycles, i, sampler_value(sampler, i), stream);
    memcpy(cycles->shown, sampler->row, row_bytes(cycles));
    cycles->is_unknown = false;
}

void vcd_cycles_write_next(VcdCycles *cycles, FILE *stream)
{
    Sampler *sampler = &cycles->sampler;
    const uint64_t generation = vcd_cycles_next(cycles);
    if (generation == cycles->falls_at) {
        set_clock(cycles, generation, stream);
    } else if (sampler->cycle < cycles->unknown_until) {
        vcd_cycles_write_unknown(cycles, stream);
        sampler_skip_to(sampler, cycles->unknown_until);
    } else if (sampler_has_row(sampler)) {
        set_clock(cycles, generation, stream);
        write_row(cycles, stream);
    } else {
        set_clock(cycles, generation, stream);
        forget_values(cycles, stream);
        sampler_skip_to(sampler, sampler->cycle + 1);
    }
}
