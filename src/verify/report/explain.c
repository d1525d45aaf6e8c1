#include "verify/report/explain.h"

#include "formats/save.h"
#include "verify/report/waveform.h"

#include <inttypes.h>

enum {
    MOST_ROWS_REPORTED = 3,
    MOST_PORTS_DRAWN = 3,
};

static void begin_line(const Explanation *explanation, uint64_t line)
{
    fprintf(explanation->stream, "%s:%" PRIu64 ": ", explanation->path, line);
}

static void explain_firings(FILE *stream, const Finding *finding)
{
    const Step *step = finding->step;
    fprintf(stream, "expected %s ", step->signal.name);
    if (step->kind == EXPECT_FIRES_AT)
        fputs("fires at", stream);
    else if (step->number)
        fprintf(stream, "fires %" PRIu64 " time%s", step->number, text_plural(step->number));
    else
        fputs("silent", stream);
    for (size_t i = 0; i < step->generations.count; i++)
        fprintf(stream, " %" PRIu64, step->generations.items[i]);
    if (step->since)
        fprintf(stream, " since %" PRIu64, step->since);

    const Trace *trace = sim_trace(finding->sim, step->signal.ports[0]);
    const uint64_t count = trace_count_since(trace, step->since),
                   now = sim_generation(finding->sim);
    fprintf(stream, "\n  actual: %" PRIu64 " time%s by generation %" PRIu64 "; ", count,
            text_plural(count), now);
    waveform_list(stream, trace, step->since);
    fputc('\n', stream);
    const Waveform waveform = waveform_begin(stream, finding->actual, now);
    if (step->kind == EXPECT_FIRES_AT)
        waveform_expected(&waveform, "expected", step->generations.items, step->generations.count);
    waveform_actual(&waveform, "actual", trace);
}

static void explain_cell(FILE *stream, const Finding *finding)
{
    const Step *step = finding->step;
    const uint64_t now = sim_generation(finding->sim);
    fprintf(stream, "expected %s is %s at generation %" PRIu64 "\n  actual: %s\n",
            step->signal.name, cell_name((Cell)step->number), now,
            cell_name((Cell)finding->actual));
    const Waveform waveform = waveform_begin(stream, now, now);
    waveform_actual(&waveform, "actual", sim_trace(finding->sim, step->signal.ports[0]));
}

static void explain_period(FILE *stream, const Finding *finding)
{
    const Step *step = finding->step;
    fprintf(stream, "expected period %" PRIu64 " within %" PRIu64 "\n  actual: ", step->number,
            step->since);
    if (finding->actual && finding->actual != step->number)
        fprintf(stream, "period %" PRIu64 "\n", finding->actual);
    else
        fprintf(stream,
                "the state does not recur after %" PRIu64
                "; it has another period, or needs longer to settle\n",
                step->number);
}

static void explain_missing_golden(FILE *stream, const Finding *finding)
{
    const char *path = finding->step->path;
    fprintf(stream, "the golden file %s is missing", path);
    if (finding->not_updated)
        fputc('\n', stream);
    else if (save_choose_format(path, NULL, &(SaveOptions){0}, &(Error){0}))
        fputs("; --update writes it\n", stream);
    else
        fprintf(stream, ", and wwsim does not write that format; it writes %s\n", FORMATS_WRITTEN);
}

static void print_lines(FILE *stream, const Strings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        fprintf(stream, "%s\n", lines->items[i]);
}

static void explain_state(FILE *stream, const Finding *finding)
{
    const uint64_t count = finding->diff.count;
    fprintf(stream, "at generation %" PRIu64 ", %" PRIu64 " cell%s from %s\n",
            sim_generation(finding->sim), count, count == 1 ? " differs" : "s differ",
            finding->step->path);
    diff_list(&finding->diff, (const char *const[]){"expected", "actual"}, stream);
    print_lines(stream, &finding->golden->warnings);
    print_lines(stream, &finding->golden->near_misses);
}

static void draw_wrong_ports(FILE *stream, const Table *table, const Finding *finding)
{
    const Signal *signal = &table->columns.items[finding->column];
    const uint64_t wrong_bits =
        finding->actual ^ table_row(table, finding->row)[finding->column].number;
    const uint64_t window[] = {finding->entered + table->latency.first,
                               finding->entered + table->latency.last};
    const Waveform waveform = waveform_begin(stream, window[0], sim_generation(finding->sim));
    waveform_expected(&waveform, "read at", window, COUNT_OF(window));
    for (uint32_t i = 0, drawn = 0; i < signal->width && drawn < MOST_PORTS_DRAWN; i++) {
        if (!signal_bit(signal, wrong_bits, i))
            continue;
        const size_t port = signal->ports[i];
        waveform_actual(&waveform, sim_layout(finding->sim)->ports.items[port].name,
                        sim_trace(finding->sim, port));
        drawn++;
    }
}

static void explain_output(Explanation *explanation, const Finding *finding)
{
    FILE *stream = explanation->stream;
    const Table *table = &explanation->test->table;
    const Entry *entries = table_row(table, finding->row);
    const bool new_row = !explanation->wrong_rows || finding->row != explanation->last_row;
    explanation->wrong_rows += new_row;
    explanation->last_row = finding->row;
    if (explanation->wrong_rows > MOST_ROWS_REPORTED)
        return;
    if (new_row) {
        begin_line(explanation, finding->line);
        fputs("row", stream);
        for (size_t i = 0; i < table->inputs; i++)
            fprintf(stream, " %s=%" PRIu64, table->columns.items[i].name, entries[i].number);
        fprintf(stream, ", entered at generation %" PRIu64 "\n", finding->entered);
    }
    fprintf(stream, "  %s: expected %" PRIu64 ", actual %" PRIu64 "\n",
            table->columns.items[finding->column].name, entries[finding->column].number,
            finding->actual);
    if (explanation->wrong_rows == 1)
        draw_wrong_ports(stream, table, finding);
}

void explain_finding(void *context, const Finding *finding)
{
    Explanation *explanation = context;
    FILE *stream = explanation->stream;
    const uint64_t now = sim_generation(finding->sim);
    if (!explanation->engine)
        explanation->engine = finding->engine;
    if (finding->not_updated) {
        begin_line(explanation, finding->line);
        fprintf(stream, "--update does not write %s, because %s\n", finding->step->path,
                finding->not_updated);
    }
    if (finding->kind != FOUND_WRONG_OUTPUT)
        begin_line(explanation, finding->line);

    switch (finding->kind) {
    case FOUND_BLOCKED_PULSE:
        fprintf(stream,
                "cannot pulse %s at generation %" PRIu64 ": expected conductor, actual %s\n",
                sim_layout(finding->sim)->ports.items[finding->port].name, now,
                cell_name((Cell)finding->actual));
        break;
    case FOUND_WRONG_FIRINGS:
        explain_firings(stream, finding);
        break;
    case FOUND_WRONG_CELL:
        explain_cell(stream, finding);
        break;
    case FOUND_WRONG_HEADS:
        fprintf(stream,
                "expected heads %" PRIu64 " at generation %" PRIu64 "\n  actual: %" PRIu64 "\n",
                finding->step->number, now, finding->actual);
        break;
    case FOUND_WRONG_PERIOD:
        explain_period(stream, finding);
        break;
    case FOUND_MISSING_GOLDEN:
        explain_missing_golden(stream, finding);
        break;
    case FOUND_WRONG_STATE:
        explain_state(stream, finding);
        break;
    case FOUND_WRONG_OUTPUT:
        explain_output(explanation, finding);
        break;
    case FOUND_DISAGREEMENT:
        fprintf(stream, "the engines %s and %s disagree by generation %" PRIu64 "\n",
                finding->first_engine, finding->engine, now);
        break;
    case FOUND_NOTHING:
        break;
    }
}

void explain_outcome(const Explanation *explanation, const Trial *trial)
{
    if (trial->wrong_rows)
        fprintf(explanation->stream, "%zu of %zu rows are wrong\n", trial->wrong_rows,
                trial->test->table.row_lines.count);
    if (explanation->engine)
        fprintf(explanation->stream, "on engine %s\n", explanation->engine);
    if (trial->error.fault) {
        begin_line(explanation, trial->line);
        fprintf(explanation->stream, "%s\n", trial->error.message);
    }
}
