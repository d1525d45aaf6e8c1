#include "cli/commands/run/outputs.h"

#include "circuit/coordinates.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "os/files.h"

#include <inttypes.h>
#include <string.h>

static bool option_axis(const char *text, void *field, Error *error)
{
    int32_t axis;
    if (!parse_axis(span_of(text), &axis, error))
        return false;
    *(OptionalCount *)field = (OptionalCount){true, (uint64_t)axis};
    return true;
}

static bool option_range(const char *text, void *field, Error *error)
{
    OptionalRange *layers = field;
    layers->given = true;
    return parse_range(span_of(text), &layers->range, error);
}

static bool option_scale(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, 1024, field, error);
}

#define FIELD(name) offsetof(OutputArguments, name)

const Option output_options[] = {
    {"output", 'o', "FILE",
     "write the state as .vox, .ww, .rle, .png or .npy, with .gz to compress; repeatable; {gen} "
     "becomes the generation; - is standard output",
     option_texts, FIELD(states)},
    {"format", 0, "vox|ww|rle|png|npy",
     "the format of an output that has no extension (default ww)", option_text, FIELD(format)},
    {"slices", 0, "DIR", "write one PNG a layer, named like z0003-g00001000.png", option_text,
     FIELD(slices)},
    {"axis", 0, "x|y|z", "which way pictures are cut (default z)", option_axis, FIELD(axis)},
    {"slice", 0, "A[..B]", "which layers are pictured (default all)", option_range, FIELD(layers)},
    {"scale", 0, "N", "pixels a cell (default 1)", option_scale, FIELD(scale)},
    {"vcd", 0, "FILE", "write a waveform of all ports", option_text, FIELD(vcd)},
    {"json", 0, NULL, "print the summary as one JSON object", option_flag, FIELD(json)},
    {"quiet", 'q', NULL, "print no summary or progress", option_flag, FIELD(quiet)},
    {0},
};

static bool is_sequence(const char *pattern)
{
    return strstr(pattern, GENERATION_MARK) != NULL;
}

static bool claim_stdout(RunOutputs *outputs, const char *path, Error *error)
{
    if (!output_is_stdout(path))
        return true;
    if (outputs->uses_stdout)
        return fail_input(error, "two outputs would both go to standard output");
    outputs->uses_stdout = true;
    return true;
}

static bool plan_state(RunOutputs *outputs, const char *path, SaveOptions *options, Error *error)
{
    const RunArguments *arguments = outputs->arguments;
    if (!save_choose_format(path, arguments->output.format, options, error) ||
        !claim_stdout(outputs, path, error))
        return false;
    if (arguments->output.vcd && path_same_file(path, arguments->output.vcd) &&
        !path_is_special(path))
        return fail_input(error, "%s is named by both -o and --vcd", path);
    const bool can_checkpoint = (options->format == &format_vox || options->format == &format_ww) &&
                                !output_is_stdout(path);
    return !arguments->span.every.given || is_sequence(path) || can_checkpoint ||
           fail_input(error,
                      "%s: with --every, an output needs {gen} in its name, or is a checkpoint and "
                      "must be a .vox or .ww file",
                      path);
}

bool outputs_plan(RunOutputs *outputs, const RunArguments *arguments, const char *input,
                  Error *error)
{
    const OutputArguments *wanted = &arguments->output;
    *outputs = (RunOutputs){arguments, input,
                            .states = memory_zeroed(wanted->states.count, sizeof(SaveOptions))};
    bool has_pictures = wanted->slices != NULL;
    if (wanted->format && !save_choose_format("-", wanted->format, &(SaveOptions){0}, error))
        return false;
    for (size_t i = 0; i < wanted->states.count; i++) {
        if (!plan_state(outputs, wanted->states.items[i], &outputs->states[i], error))
            return false;
        has_pictures |= outputs->states[i].format == &format_png;
    }
    if (!has_pictures && (wanted->axis.given || wanted->layers.given || wanted->scale))
        return fail_input(error, "--axis, --slice and --scale need --slices DIR or -o FILE.png");
    if (wanted->vcd && path_ends_with(wanted->vcd, ".gz"))
        return fail_input(error, "--vcd does not compress; use --vcd - | gzip");
    if (wanted->slices && !path_protect(input, wanted->slices, error))
        return false;
    return !wanted->vcd ||
           (claim_stdout(outputs, wanted->vcd, error) && path_protect(input, wanted->vcd, error));
}

static bool plan_slicing(const OutputArguments *wanted, Vec3 size, Slicing *slicing, Error *error)
{
    const int32_t axis = wanted->axis.given ? (int32_t)wanted->axis.value : AXIS_Z;
    const Range all = {0, (uint64_t)size.on[axis] - 1},
                layers = wanted->layers.given ? wanted->layers.range : all;
    if (layers.last > all.last)
        return fail_input(error,
                          "--slice: there is no layer %" PRIu64 "; %c runs from 0 to %" PRIu64,
                          layers.last, 'x' + axis, all.last);
    *slicing = (Slicing){axis, (int32_t)layers.first, (int32_t)(layers.last - layers.first + 1),
                         MAX(wanted->scale, 1), false};
    return true;
}

// Writing over the input is allowed only if nothing that it holds is lost.
static bool check_overwrite(const RunOutputs *outputs, const char *path, const Circuit *circuit,
                            const SaveOptions *options, Error *error)
{
    if (!path_replaces(path, outputs->input))
        return path_protect_slices(outputs->input, path, error);
    const Loaded *loaded = outputs->loaded;
    char *dropped = save_describe_loss(circuit, options->format);
    const bool partial = options->format == &format_png &&
                         options->slicing.layers < circuit->size.on[options->slicing.axis];
    const bool loses_comments = loaded->comments.count && options->format != loaded->format;
    const char *loss = loaded->not_carried ? loaded->not_carried
                       : partial           ? "the other layers"
                       : loses_comments    ? "its comments"
                                           : dropped;
    if (loss)
        error_set(error, FAULT_INPUT,
                  "%s is the input, and writing it would lose %s; write to another file", path,
                  loss);
    const bool safe = !loss;
    free(dropped);
    return safe;
}

static void warn_once(RunOutputs *outputs, const char *message)
{
    for (size_t i = 0; i < outputs->warned.count; i++)
        if (strcmp(outputs->warned.items[i], message) == 0)
            return;
    strings_add(&outputs->warned, "%s", message);
    console_warn(message);
}

static void warn_of_loss(RunOutputs *outputs, const Circuit *circuit, const Format *format)
{
    char *dropped = save_describe_loss(circuit, format);
    char *message = memory_format(".%s does not keep %s", format->name, dropped ? dropped : "");
    if (dropped)
        warn_once(outputs, message);
    free(message);
    free(dropped);
}

static bool prepare_state(RunOutputs *outputs, size_t index, const Circuit *circuit, uint64_t last,
                          Error *error)
{
    const char *pattern = outputs->arguments->output.states.items[index];
    const SaveOptions *options = &outputs->states[index];
    if (!save_fits(circuit, options, error))
        return fail_within(error, "%s: ", pattern);
    char *path = path_number(pattern, GENERATION_MARK, last);
    const bool ready = check_overwrite(outputs, path, circuit, options, error) &&
                       folder_create_for(pattern, path, error) && output_probe(path, error);
    free(path);
    if (ready)
        warn_of_loss(outputs, circuit, options->format);
    return ready;
}

bool outputs_prepare(RunOutputs *outputs, const Loaded *loaded, const Sim *sim, uint64_t last,
                     Error *error)
{
    const OutputArguments *wanted = &outputs->arguments->output;
    const Circuit *circuit = sim->circuit;
    outputs->loaded = loaded;
    outputs->slices = (SliceExport){.folder = wanted->slices,
                                    .pool = sim->options.engine_options.pool,
                                    .should_stop = interrupt_pending};
    if (!plan_slicing(wanted, circuit->size, &outputs->slices.slicing, error))
        return false;
    if (wanted->vcd && !circuit->ports.count)
        return fail_input(error, "--vcd: %s has no ports; name a wire cell with --port NAME=X,Y,Z",
                          outputs->input);
    // The folder comes first, since other outputs may be meant to go into it.
    if (wanted->slices && !slices_prepare(&outputs->slices, circuit, error))
        return false;
    for (size_t i = 0; i < wanted->states.count; i++) {
        outputs->states[i].slicing = outputs->slices.slicing;
        if (!prepare_state(outputs, i, circuit, last, error))
            return false;
    }
    if (!wanted->vcd)
        return true;
    if (!output_open(&outputs->vcd_file, wanted->vcd, error))
        return false;
    vcd_begin(&outputs->vcd, outputs->vcd_file.stream, &circuit->ports, circuit->generation,
              &sim->trace);
    return true;
}

bool outputs_any_state(const RunOutputs *outputs)
{
    return outputs->arguments->output.states.count || outputs->slices.folder;
}

static bool write_state(RunOutputs *outputs, const char *pattern, SaveOptions options,
                        const Circuit *circuit, Error *error)
{
    char *path = path_number(pattern, GENERATION_MARK, circuit->generation);
    Strings warnings = {0};
    if (path_replaces(path, outputs->input))
        options.comments = &outputs->loaded->comments;
    const bool written = check_overwrite(outputs, path, circuit, &options, error) &&
                         folder_create_for(pattern, path, error) &&
                         save_path(circuit, path, &options, &warnings, error);
    for (size_t i = 0; i < warnings.count; i++)
        warn_once(outputs, warnings.items[i]);
    strings_free(&warnings);
    free(path);
    return written;
}

bool outputs_write(RunOutputs *outputs, const Circuit *circuit, Due due, Error *error)
{
    const Strings *patterns = &outputs->arguments->output.states;
    if (outputs->slices.folder && !slices_add(&outputs->slices, circuit, error))
        return false;
    for (size_t i = 0; i < patterns->count; i++) {
        if (due == DUE_AT_START && !is_sequence(patterns->items[i]))
            continue;
        // A run that resumes from this state must find every earlier slice on disk.
        if (!slices_flush(&outputs->slices, error) ||
            !write_state(outputs, patterns->items[i], outputs->states[i], circuit, error))
            return false;
    }
    return true;
}

bool outputs_drain(RunOutputs *outputs, Trace *trace, Error *error)
{
    if (!outputs->vcd_file.stream)
        return true;
    vcd_continue(&outputs->vcd, trace);
    trace_clear(trace);
    return output_check(&outputs->vcd_file, error);
}

bool outputs_finish(RunOutputs *outputs, uint64_t generation, Error *error)
{
    if (outputs->vcd_file.stream)
        vcd_end(&outputs->vcd, generation);
    return slices_flush(&outputs->slices, error) && output_finish(&outputs->vcd_file, error);
}

void outputs_free(RunOutputs *outputs)
{
    // Slices that were drawn before a failure are still right.
    if (outputs->slices.queue.count)
        slices_flush(&outputs->slices, &(Error){0});
    ARRAY_FREE(outputs->vcd.high);
    output_discard(&outputs->vcd_file);
    strings_free(&outputs->warned);
    free(outputs->states);
}
