#include "formats/save.h"

#include "circuit/ports.h"
#include "circuit/taps.h"
#include "formats/gzip.h"
#include "os/output.h"

bool save_choose_format(const char *path, const char *format_name, SaveOptions *options,
                        Error *error)
{
    options->format = format_by_path(path);
    options->gzip = path_ends_with(path, ".gz");
    if (!options->format && format_name) {
        char *extension = memory_format(".%s", format_name);
        options->format = format_by_path(extension);
        options->gzip |= path_ends_with(extension, ".gz");
        free(extension);
        if (!options->format)
            return fail_input(error, "--format: '%s' is not one of %s", format_name,
                              FORMATS_WRITTEN);
    }
    if (!options->format && output_is_in_place(path))
        options->format = &format_ww;
    if (!options->format)
        return fail_input(error, "%s: the extension names no format; use one of %s", path,
                          FORMATS_WRITTEN);
    if (!options->format->write)
        return fail_input(error, "%s: wwsim only reads this format; it writes %s", path,
                          FORMATS_WRITTEN);
    return true;
}

static Writer writer_for(const Circuit *circuit, const SaveOptions *options, Error *error)
{
    const Slicing whole = {.axis = AXIS_Z, .layers = circuit->size.z, .scale = 1};
    return (Writer){.circuit = circuit,
                    .slicing = options->slicing.layers ? options->slicing : whole,
                    .replaced = options->replaced && options->replaced->format == options->format
                                    ? options->replaced
                                    : NULL,
                    .error = error};
}

bool save_fits(const Circuit *circuit, const SaveOptions *options, Error *error)
{
    const Writer writer = writer_for(circuit, options, error);
    return !options->format->fits || options->format->fits(&writer);
}

static char *describe_loss(const Circuit *circuit, const Format *format)
{
    const char *lost[4];
    size_t count = 0;
    if (!(format->keeps & KEEPS_SCENERY) && circuit->paints.count &&
        circuit_census(circuit).scenery)
        lost[count++] = "scenery";
    if (!(format->keeps & KEEPS_PORTS) &&
        (circuit->ports.count || timing_is_recorded(&circuit->timing)))
        lost[count++] = circuit->ports.count ? "ports" : "timing";
    if (!(format->keeps & KEEPS_PORTS) && !debug_is_empty(&circuit->debug))
        lost[count++] = circuit->debug.panel.displays.count ? "displays and names"
                        : circuit->debug.memories.count     ? "names of signals and memories"
                                                            : "names of signals";
    if (!(format->keeps & KEEPS_NEIGHBORHOOD) && circuit->neighborhood != NEIGHBORS_26)
        lost[count++] = "neighborhood";
    if (!count)
        return NULL;
    TextStream text;
    FILE *stream = text_stream_open(&text);
    fprintf(stream, "the %s", lost[0]);
    for (size_t i = 1; i < count; i++)
        fprintf(stream, "%s the %s", i + 1 < count ? "," : " and", lost[i]);
    return text_stream_close(&text);
}

void save_warn_of_loss(const Circuit *circuit, const Format *format, Strings *warnings)
{
    char *loss = describe_loss(circuit, format);
    if (loss)
        strings_add(warnings, ".%s does not keep %s", format->name, loss);
    free(loss);
}

static char *describe_loss_in_place(const Circuit *circuit, const SaveOptions *options)
{
    const Loaded *old = options->replaced;
    const Slicing *slicing = &options->slicing;
    if (old->not_carried)
        return text_copy(old->not_carried);
    if (options->format == &format_png && slicing->layers &&
        slicing->layers < circuit->size.on[slicing->axis])
        return memory_format("the other layers");
    if (options->format != old->format && (old->comments.count || old->rle_epilogue))
        return memory_format("its comments");
    if (options->format != old->format && old->rle_grid)
        return memory_format("its bounded grid");
    return describe_loss(circuit, options->format);
}

bool save_check_in_place(const Circuit *circuit, const char *path, const SaveOptions *options,
                         Error *error)
{
    char *loss = describe_loss_in_place(circuit, options);
    if (!loss)
        return true;
    error_set(error, ERROR_INPUT,
              "%s is the input, and writing it would lose %s; write to another file", path, loss);
    free(loss);
    return false;
}

typedef struct {
    const Format *format;
    Writer writer;
} PlainWriter;

static bool write_plain(const void *context, FILE *stream, Error *error)
{
    const PlainWriter *plain = context;
    Writer writer = plain->writer;
    writer.stream = stream;
    return plain->format->write(&writer);
}

bool save_stream(const Circuit *circuit, FILE *stream, const SaveOptions *options,
                 Strings *warnings, Error *error)
{
    if (!save_fits(circuit, options, error))
        return false;
    Writer writer = writer_for(circuit, options, error);
    writer.warnings = warnings;
    writer.stream = stream;
    return options->gzip
               ? gzip_write(write_plain, &(PlainWriter){options->format, writer}, stream, error)
               : options->format->write(&writer);
}

typedef struct {
    const Circuit *circuit;
    const char *path;
    const SaveOptions *options;
    Strings *warnings;
} Saving;

static bool write_circuit(Output *output, const void *context, Error *error)
{
    const Saving *saving = context;
    if (!save_stream(saving->circuit, output->stream, saving->options, saving->warnings, error))
        return fail_within(error, "%s: ", saving->path);
    return true;
}

bool save_path(const Circuit *circuit, const char *path, const SaveOptions *options,
               Strings *warnings, Error *error)
{
    return output_write(path, write_circuit, &(Saving){circuit, path, options, warnings}, error);
}

static bool has_loose_port(const Circuit *circuit)
{
    for (size_t i = 0; i < circuit->ports.count; i++)
        if (circuit_get(circuit, circuit->ports.items[i].at) == CELL_EMPTY)
            return true;
    return false;
}

bool save_edited(const Circuit *circuit, const char *path, const SaveOptions *options,
                 Strings *warnings, Error *error)
{
    Circuit *copy = circuit_copy(circuit, error);
    if (!copy)
        return false;
    Strings losses = {0};
    const bool saved = ports_drop_loose(copy, error) && taps_drop_loose(copy, &losses, error) &&
                       save_path(copy, path, options, &losses, error);
    if (saved && warnings) {
        if (has_loose_port(circuit))
            strings_add(warnings, "ports whose wire is gone were left out");
        save_warn_of_loss(copy, options->format, warnings);
        strings_append(warnings, &losses);
    }
    strings_free(&losses);
    circuit_destroy(copy);
    return saved;
}
