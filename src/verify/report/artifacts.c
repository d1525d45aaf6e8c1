#include "verify/report/artifacts.h"

#include "formats/save.h"
#include "os/files.h"
#include "os/output.h"
#include "sim/vcd.h"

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

static bool write_waveform(const char *path, const Sim *sim, Error *error)
{
    Output output;
    if (!output_open(&output, path, error))
        return false;
    Vcd vcd;
    bool written = vcd_begin(&vcd, output.stream, sim, 0, error) && vcd_continue(&vcd, sim, error);
    if (written) {
        vcd_reach(&vcd, sim_generation(sim));
        written = output_finish(&output, error);
    }
    vcd_free(&vcd);
    output_discard(&output);
    return written;
}

static bool write_files(const char *stem, Sim *sim, const Circuit *expected, FILE *report,
                        Error *error)
{
    const Circuit *actual = sim_cells(sim, error);
    if (!actual)
        return false;
    const SaveOptions options = {.format = actual->paints.count ? &format_vox : &format_ww};
    const Diff diff = diff_circuits(expected, actual, false);
    char *state = memory_format("%s.actual.%s", stem, options.format->name);
    char *picture = memory_format("%s.diff.png", stem), *waveform = memory_format("%s.vcd", stem);
    const bool written = save_edited(actual, state, &options, error) &&
                         diff_save_picture(&diff, picture, error) &&
                         write_waveform(waveform, sim, error);
    if (written)
        fprintf(report, "artifacts: %s.{actual.%s,diff.png,vcd}\n", stem, options.format->name);
    free(state);
    free(picture);
    free(waveform);
    return written;
}

bool artifacts_write(const ArtifactPlace *place, const Trial *failed, const Circuit *loaded,
                     Error *error)
{
    Trial replay = {failed->test, failed->sims, failed->sim_count, .watches_all_ports = true,
                    .stops_at_wrong_row = true};
    trial_run(&replay, loaded);
    *error = replay.error;
    char *name = file_stem(place, failed->test), *stem = path_join(place->folder, name);
    const Circuit *expected = replay.golden_differs ? replay.golden.circuit : loaded;
    const bool written = !error->fault && write_files(stem, failed->sims[failed->culprit].sim,
                                                      expected, place->report, error);
    free(stem);
    free(name);
    trial_free(&replay);
    return written;
}
