#include "verify/report/artifacts.h"

#include "formats/save.h"
#include "os/files.h"
#include "os/output.h"
#include "sim/vcd.h"
#include "verify/diff_picture.h"
#include "verify/report/explain.h"
#include "verify/report/failure_page.h"

#include <ctype.h>
#include <inttypes.h>

// Keeps letters of any script, and turns what a shell or a CI server might trip on into dashes.
static char *file_stem(const ArtifactPlace *place, const Test *test)
{
    enum {
        LONGEST = 120,
        UTF8_FOLLOWER = 0x80,
        UTF8_KIND = 0xc0
    };
    Span script = span_of(path_name(place->script));
    script = span_take_until(&script, ".wwtest");
    char *raw =
        memory_format("%zu-%.*s-%" PRIu64 "-%s", place->script_number,
                      (int)MIN(script.size, LONGEST / 2), script.at, test->line, test->name);
    char *stem = text_printable(span_of(raw));
    free(raw);
    size_t size = 0;
    for (const char *c = stem; *c && (size < LONGEST || (*c & UTF8_KIND) == UTF8_FOLLOWER); c++) {
        const bool kept = !isascii(*c) || isalnum((uint8_t)*c);
        if (kept || stem[size - 1] != '-')
            stem[size++] = (char)(kept ? *c : '-');
    }
    stem[size - (stem[size - 1] == '-')] = '\0';
    return stem;
}

typedef struct {
    TestRun test_run;
    Output waveform, rows;
    Vcd vcd;
    Explanation explanation;
    Explanation brief; // as on the screen, for the page
    bool has_failure;
    Failure failure;     // the first
    bool run_has_failed; // since the last rewind
    uint64_t run_start;
    Error error;
} Replay;

static void note_finding(void *context, const Finding *finding)
{
    Replay *replay = context;
    if (replay->rows.stream) {
        if (!replay->run_has_failed && replay->vcd.offset)
            fprintf(replay->rows.stream, "\nin the VCD, add %" PRIu64 " to these generations:\n",
                    replay->vcd.offset);
        explain_finding(&replay->explanation, finding);
    }
    explain_finding(&replay->brief, finding);
    if (!replay->has_failure)
        replay->failure = failure_of(finding, replay->test_run.test);
    replay->has_failure = replay->run_has_failed = true;
    replay->run_start = finding->series ? finding->series->start : 0;
}

// Wrong rows that start afresh follow each other in one waveform, from round times.
static void record_run(void *context)
{
    enum {
        ROUND = 100
    };
    Replay *replay = context;
    if (!replay->run_has_failed || replay->error.kind)
        return;
    replay->run_has_failed = false;
    const Sim *sim = replay->test_run.sims[replay->test_run.culprit].sim;
    Vcd *vcd = &replay->vcd;
    if (vcd->stream)
        vcd_reach(vcd, vcd->offset + replay->run_start - 1);
    else if (vcd_declare(vcd, replay->waveform.stream, sim_layout(sim), NULL, &replay->error))
        vcd_begin(vcd, sim, 0);
    else
        return;
    if (!vcd_continue(vcd, sim, &replay->error))
        return;
    vcd_reach(vcd, vcd->offset + sim_generation(sim));
    vcd->offset = roundup(vcd->time + 2, ROUND);
}

static bool open_artifact(Output *output, const char *stem, const char *extension, Error *error)
{
    char *path = memory_format("%s.%s", stem, extension);
    const bool opened = output_open(output, path, error);
    free(path);
    return opened;
}

static const Format *format_of(const Circuit *circuit)
{
    return circuit->paints.count ? &format_vox : &format_ww;
}

static bool write_evidence(const char *stem, const Evidence *evidence, const Circuit *loaded,
                           Error *error)
{
    const SaveOptions options = {.format = format_of(evidence->state)};
    const bool has_golden = evidence->golden.circuit != NULL;
    const Diff diff = has_golden ? evidence->diff : diff_circuits(loaded, evidence->state, false);
    const char *const labels[] = {has_golden ? "expected" : "at first", "actual"};
    char *state = memory_format("%s.actual.%s", stem, options.format->name);
    char *picture = memory_format("%s.diff.png", stem);
    const bool written = save_edited(evidence->state, state, &options, NULL, error) &&
                         diff_save_picture(&diff, labels, picture, error);
    free(state);
    free(picture);
    return written;
}

static bool replay_into(Replay *replay, const char *stem, const Circuit *loaded, Error *error)
{
    TestRun *test_run = &replay->test_run;
    if (!open_artifact(&replay->waveform, stem, "vcd", error))
        return false;
    if (test_run->test->is_table && !open_artifact(&replay->rows, stem, "rows.txt", error))
        return false;
    replay->explanation.stream = replay->rows.stream;
    test_run_judge(test_run, loaded);
    record_run(replay);
    *error = test_run->error.kind ? test_run->error : replay->error;
    if (error->kind)
        return false;
    // It may have read a golden file that has been updated since.
    if (!test_run->evidence.state)
        return fail_input(error, "the test passed when it was played again for its artifacts");
    return write_evidence(stem, &test_run->evidence, loaded, error) &&
           output_finish(&replay->waveform, error) && output_finish(&replay->rows, error);
}

// A circuit that is too large for a page still gets the other files.
static bool write_page(const ArtifactPlace *place, const FailurePage *page, const char *stem,
                       bool *has_page, Error *error)
{
    char *path = memory_format("%s.html", stem);
    Error refusal = {0};
    *has_page = failure_page_write(page, path, &refusal);
    free(path);
    if (refusal.kind == ERROR_INPUT)
        fprintf(place->report, "no page: %s\n", refusal.message);
    else if (!*has_page)
        *error = refusal;
    return *has_page || refusal.kind == ERROR_INPUT;
}

bool artifacts_write(const ArtifactPlace *place, const TestRun *failed, const Circuit *loaded,
                     Error *error)
{
    TextStream brief;
    Replay replay = {
        .test_run = {failed->test, failed->sims, failed->sim_count, .keeps_evidence = true,
                     .listener = note_finding, .before_rewind = record_run,
                     .listener_context = &replay},
        .explanation = {.path = place->script, .test = failed->test, .in_full = true},
        .brief = {text_stream_open(&brief), place->script, failed->test},
    };
    char *name = file_stem(place, failed->test), *stem = path_join(place->folder, name);
    bool has_page = false, written = replay_into(&replay, stem, loaded, error);
    explain_outcome(&replay.brief, &replay.test_run);
    char *report = text_stream_close(&brief);
    const FailurePage page = {place->script, report, &replay.test_run, loaded, replay.failure};
    written = written && write_page(place, &page, stem, &has_page, error);
    if (written)
        fprintf(place->report, "artifacts: %s.{actual.%s,diff.png,vcd%s%s}\n", stem,
                format_of(replay.test_run.evidence.state)->name,
                failed->test->is_table ? ",rows.txt" : "", has_page ? ",html" : "");
    free(report);
    free(stem);
    free(name);
    vcd_free(&replay.vcd);
    output_discard(&replay.waveform);
    output_discard(&replay.rows);
    test_run_free(&replay.test_run);
    return written;
}
