#include "verify/report/explain.h"

#include "formats/save.h"
#include "verify/report/explain_table.h"
#include "verify/report/waveform.h"

#include <inttypes.h>

enum {
    MOST_ROWS_REPORTED = 8,
    MOST_STRAYS_REPORTED = 4,
};

static void begin_line(const Explanation *explanation, uint64_t line)
{
    fprintf(explanation->stream, "%s:%" PRIu64 ": ", explanation->path, line);
}

static void restate_count(FILE *stream, Range firings)
{
    const uint64_t bound = firings.first ? firings.first : firings.last;
    const char *kind = firings.first ? "at least " : "at most ";
    if (bound)
        fprintf(stream, "fires %s%" PRIu64 " time%s", firings.first == firings.last ? "" : kind,
                bound, text_plural(bound));
    else
        fputs("silent", stream);
}

static void restate_firings(FILE *stream, const Step *step)
{
    fprintf(stream, "expected %s ", step->signal.name);
    if (step->kind == EXPECT_VALUE) {
        fprintf(stream, "is %" PRIu64 " at %" PRIu64, step->number, step->start);
        return;
    }
    if (step->kind == EXPECT_FIRES_AT)
        fputs("fires at", stream);
    else if (step->kind == EXPECT_FIRES_EVERY)
        fprintf(stream, "fires every %" PRIu64, step->number);
    else
        restate_count(stream, step->firings);
    for (size_t i = 0; i < step->generations.count; i++)
        fprintf(stream, " %" PRIu64, step->generations.items[i]);
    if (step->since)
        fprintf(stream, " since %" PRIu64, step->since);
}

static void explain_firings(FILE *stream, const Finding *finding)
{
    const Step *step = finding->step;
    restate_firings(stream, step);
    const Trace *trace = sim_trace(finding->sim, step->signal.ports[0]);
    const uint64_t count = trace_count_since(trace, step->since),
                   now = sim_generation(finding->sim);
    fprintf(stream, "\n  actual: %" PRIu64 " time%s by generation %" PRIu64 "; ", count,
            text_plural(count), now);
    waveform_list(stream, trace, step->since);
    fputc('\n', stream);
    if (step->kind == EXPECT_FIRES_EVERY && count > 1)
        fprintf(stream, "  the beat ends at %" PRIu64 "\n", finding->actual);
    const Waveform waveform = waveform_begin(stream, finding->actual, now, 0);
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
    const Waveform waveform = waveform_begin(stream, now, now, 0);
    waveform_actual(&waveform, "actual", sim_trace(finding->sim, step->signal.ports[0]));
}

static void explain_period(FILE *stream, const Finding *finding)
{
    const Step *step = finding->step;
    fprintf(stream, "expected period %" PRIu64 " within %" PRIu64 "\n  actual: ", step->number,
            step->within);
    if (finding->actual)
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
    print_lines(stream, &finding->golden->doubts);
}

// A table may have any number of findings, of which the first few tell the story.
static bool is_shown(Explanation *explanation, FindingKind kind)
{
    if (kind == FOUND_WRONG_ROW)
        return explanation->rows_found++ < MOST_ROWS_REPORTED || explanation->in_full;
    if (kind == FOUND_STRAY_FIRING || kind == FOUND_LEFTOVER)
        return explanation->strays_found++ < MOST_STRAYS_REPORTED || explanation->in_full;
    return true;
}

void explain_finding(void *context, const Finding *finding)
{
    Explanation *explanation = context;
    FILE *stream = explanation->stream;
    const uint64_t now = sim_generation(finding->sim);
    if (!explanation->engine)
        explanation->engine = finding->engine;
    if (!is_shown(explanation, finding->kind))
        return;
    if (finding->not_updated) {
        begin_line(explanation, finding->line);
        fprintf(stream, "--update does not write %s, because %s\n", finding->step->path,
                finding->not_updated);
    }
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
    case FOUND_TOO_EARLY:
        restate_firings(stream, finding->step);
        fprintf(stream, "\n  actual: the test has run only to %" PRIu64 "\n", now);
        break;
    case FOUND_NO_FIRING:
        fprintf(stream,
                "expected %s to fire within %" PRIu64 "\n  actual: silent from %" PRIu64
                " to %" PRIu64 "\n",
                finding->step->signal.name, finding->step->number, now - finding->step->number + 1,
                now);
        break;
    case FOUND_WRONG_VALUE:
        restate_firings(stream, finding->step);
        fprintf(stream, "\n  actual: %" PRIu64 "\n", finding->actual);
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
    case FOUND_WRONG_ROW:
        explain_wrong_row(stream, finding->table, finding);
        break;
    case FOUND_STRAY_FIRING:
        explain_stray_firing(stream, finding->table, finding);
        break;
    case FOUND_LEFTOVER:
        explain_leftover(stream, finding->table, finding);
        break;
    case FOUND_NOT_PROVED:
        fputs(finding->text, stream);
        break;
    case FOUND_DISAGREEMENT:
        fprintf(stream, "the engines %s and %s disagree by generation %" PRIu64 "\n",
                finding->first_engine, finding->engine, now);
        break;
    case FOUND_NOTHING:
        break;
    }
}

// The likely reasons why a circuit with a clock or a state fails a table that is right.
static void explain_cycle(FILE *stream, const Table *table, uint64_t cycle)
{
    if (!cycle || table->rows < 2)
        return;
    if (!table->every)
        fprintf(stream,
                "each row started afresh; for rows in successive cycles, add 'every %" PRIu64 "'\n",
                cycle);
    else if (table->every % cycle)
        fprintf(stream,
                "'every %" PRIu64 "' is not a multiple of the circuit's cycle, %" PRIu64 "\n",
                table->every, cycle);
}

void explain_outcome(const Explanation *explanation, const TestRun *test_run)
{
    const bool has_more = explanation->rows_found > MOST_ROWS_REPORTED ||
                          explanation->strays_found > MOST_STRAYS_REPORTED;
    if (has_more && !explanation->in_full)
        fputs("and more, which --artifacts lists\n", explanation->stream);
    if (test_run->must_fail && test_run->failed) {
        fputs("a proof of that line found these inputs\n", explanation->stream);
    } else if (test_run->wrong_rows) {
        const Table *table = &test_run->test->table;
        fprintf(explanation->stream, "%zu of %zu rows are wrong\n", test_run->wrong_rows,
                table->rows);
        explain_cycle(explanation->stream, table,
                      sim_layout(test_run->sims[0].sim)->timing.of[TIMING_CYCLE]);
    }
    if (explanation->engine)
        fprintf(explanation->stream, "on engine %s\n", explanation->engine);
    if (test_run->error.kind) {
        begin_line(explanation, test_run->line);
        fprintf(explanation->stream, "%s\n", test_run->error.message);
    }
}
