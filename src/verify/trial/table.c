#include "verify/trial/trial.h"

#include "verify/report/waveform.h"

#include <inttypes.h>

enum {
    MOST_ROWS_REPORTED = 3,
    MOST_PORTS_DRAWN = 3,
};

typedef struct {
    Trial *trial;
    const Table *table;
    size_t wrong_rows;
} TableRun;

static const Entry *row_entries(const Table *table, size_t row)
{
    return table->entries.items + row * table->columns.count;
}

static bool enter_row(const TableRun *run, size_t row)
{
    const Table *table = run->table;
    run->trial->line = table->row_lines.items[row];
    for (size_t i = 0; i < table->inputs; i++)
        if (!trial_pulse(run->trial, &table->columns.items[i], row_entries(table, row)[i].number))
            return false;
    return true;
}

static uint64_t read_signal(const Trace *trace, const Signal *signal, Range window)
{
    uint64_t value = 0;
    for (uint32_t i = 0; i < signal->width; i++)
        value = value << 1 | trace_fired(trace, signal->ports[i], window.first, window.last);
    return value;
}

static void draw_wrong_ports(const Trial *trial, const Signal *signal, uint64_t wrong_bits,
                             Range window)
{
    const Sim *sim = trial->sim;
    const Waveform waveform = waveform_begin(trial->report, window.first, sim->circuit->generation);
    waveform_expected(&waveform, "read at", (const uint64_t[]){window.first, window.last}, 2);
    for (uint32_t i = 0, drawn = 0; i < signal->width; i++)
        if (signal_bit(signal, wrong_bits, i) && drawn++ < MOST_PORTS_DRAWN)
            waveform_actual(&waveform, sim->circuit->ports.items[signal->ports[i]].name,
                            &sim->trace, signal->ports[i]);
}

static void report_row(const TableRun *run, size_t row, uint64_t entered)
{
    const Table *table = run->table;
    run->trial->line = table->row_lines.items[row];
    trial_report(run->trial, "row");
    for (size_t i = 0; i < table->inputs; i++)
        fprintf(run->trial->report, " %s=%" PRIu64, table->columns.items[i].name,
                row_entries(table, row)[i].number);
    fprintf(run->trial->report, ", entered at generation %" PRIu64 "\n", entered);
}

static void check_row(TableRun *run, size_t row, uint64_t entered)
{
    const Table *table = run->table;
    const Range window = {entered + table->latency.first, entered + table->latency.last};
    bool wrong = false;
    for (size_t i = table->inputs; i < table->columns.count; i++) {
        const Signal *signal = &table->columns.items[i];
        const Entry expected = row_entries(table, row)[i];
        const uint64_t actual = read_signal(&run->trial->sim->trace, signal, window);
        if (expected.ignored || actual == expected.number)
            continue;
        if (run->wrong_rows < MOST_ROWS_REPORTED) {
            if (!wrong)
                report_row(run, row, entered);
            fprintf(run->trial->report, "  %s: expected %" PRIu64 ", actual %" PRIu64 "\n",
                    signal->name, expected.number, actual);
        }
        if (!run->wrong_rows)
            draw_wrong_ports(run->trial, signal, actual ^ expected.number, window);
        wrong = true;
    }
    run->wrong_rows += wrong;
}

static bool run_pipelined(TableRun *run)
{
    const Table *table = run->table;
    Sim *sim = run->trial->sim;
    const uint64_t start = sim->circuit->generation;
    for (size_t row = 0; row < table->row_lines.count; row++)
        if (!sim_advance(sim, start + row * table->every, &run->trial->error) ||
            !enter_row(run, row))
            return false;
    if (!sim_advance(sim, sim->circuit->generation + table->latency.last, &run->trial->error))
        return false;
    for (size_t row = 0; row < table->row_lines.count; row++)
        check_row(run, row, start + row * table->every);
    return true;
}

static bool run_alone(const TableRun *run, const Circuit *start, size_t row)
{
    trial_restart(run->trial, start);
    return enter_row(run, row) &&
           sim_advance(run->trial->sim, start->generation + run->table->latency.last,
                       &run->trial->error);
}

static bool run_afresh(TableRun *run)
{
    if (!sim_sync(run->trial->sim, &run->trial->error))
        return false;
    Circuit *start = circuit_copy(run->trial->sim->circuit);
    bool ran = true;
    size_t first_wrong = 0;
    for (size_t row = 0; row < run->table->row_lines.count && ran; row++) {
        first_wrong = run->wrong_rows ? first_wrong : row;
        ran = run_alone(run, start, row);
        if (ran)
            check_row(run, row, start->generation);
    }
    // The artifacts should show a row that failed.
    if (ran && run->wrong_rows)
        ran = run_alone(run, start, first_wrong);
    circuit_destroy(start);
    return ran;
}

bool trial_table(Trial *trial)
{
    TableRun run = {trial, &trial->test->table, 0};
    if (!(run.table->every ? run_pipelined : run_afresh)(&run))
        return false;
    if (run.wrong_rows)
        fprintf(trial->report, "%zu of %zu rows are wrong\n", run.wrong_rows,
                run.table->row_lines.count);
    return !run.wrong_rows;
}
