#include "verify/report/artifacts.h"

#include "circuit/ports.h"
#include "formats/save.h"
#include "os/files.h"
#include "os/output.h"
#include "sim/vcd.h"
#include "verify/diff.h"

#include <ctype.h>
#include <inttypes.h>

// Keeps letters of any script, and turns what a shell or a CI server might trip on into dashes.
static char *file_stem(size_t number, const Trial *trial)
{
    enum {
        LONGEST = 120,
        UTF8_FOLLOWER = 0x80,
        UTF8_KIND = 0xc0
    };
    Span script = span_of(path_name(trial->path));
    script = span_take_until(&script, ".wwtest");
    char *raw = memory_format("%zu-%.*s-%" PRIu64 "-%s", number, (int)MIN(script.size, LONGEST / 2),
                              script.at, trial->test->line, trial->test->name);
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

static bool write_state(const char *path, const Format *format, const Circuit *actual, Error *error)
{
    Circuit *state = circuit_copy(actual);
    Strings warnings = {0};
    ports_drop_loose(state);
    const bool saved = save_path(state, path, &(SaveOptions){.format = format}, &warnings, error);
    strings_free(&warnings);
    circuit_destroy(state);
    return saved;
}

static bool write_picture(const char *path, const Circuit *expected, const Circuit *actual,
                          Error *error)
{
    const Diff diff = diff_circuits(expected, actual, false);
    Image image = diff_draw(&diff);
    const bool saved = image_save_png(&image, NULL, path, error);
    image_free(&image);
    return saved;
}

static bool write_waveform(const char *path, const Sim *sim, Error *error)
{
    Output output;
    Vcd vcd;
    if (!output_open(&output, path, error))
        return false;
    vcd_begin(&vcd, output.stream, &sim->circuit->ports, 0, &sim->trace);
    vcd_end(&vcd, sim->circuit->generation);
    return output_finish(&output, error);
}

bool artifacts_write(const char *folder, size_t number, Trial *trial, const Circuit *loaded)
{
    Error *error = &trial->error;
    const Circuit *actual = trial->sim->circuit;
    const Format *format = actual->sheets.count ? &format_vox : &format_ww;
    char *name = file_stem(number, trial), *stem = path_join(folder, name);
    Strings paths = {0};
    strings_add(&paths, "%s.actual.%s", stem, format->name);
    strings_add(&paths, "%s.diff.png", stem);
    strings_add(&paths, "%s.vcd", stem);
    const bool written =
        sim_sync(trial->sim, error) && write_state(paths.items[0], format, actual, error) &&
        write_picture(paths.items[1], trial->expected ? trial->expected : loaded, actual, error) &&
        write_waveform(paths.items[2], trial->sim, error);
    if (written)
        fprintf(trial->report, "artifacts: %s.{actual.%s,diff.png,vcd}\n", stem, format->name);
    strings_free(&paths);
    free(stem);
    free(name);
    return written;
}
