#include "cli/commands/run/outputs.h"

#include "cli/commands/run/dumps.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "image/sheet.h"
#include "synth/open.h"

#include <inttypes.h>

static bool is_sequence(const char *pattern)
{
    return strstr(pattern, GENERATION_MARK) != NULL;
}

static bool is_checkpoint(const RunArguments *arguments, const char *pattern)
{
    return arguments->span.every.given && !is_sequence(pattern);
}

static bool has_checkpoint(const RunArguments *arguments)
{
    for (size_t i = 0; i < arguments->output.states.count; i++)
        if (is_checkpoint(arguments, arguments->output.states.items[i]))
            return true;
    return false;
}

static bool choose_state(const RunArguments *arguments, const char *path, SaveOptions *options,
                         Error *error)
{
    if (!save_choose_format(path, arguments->output.format, options, error))
        return false;
    const bool resumable = options->format == &format_vox || options->format == &format_ww;
    if (is_checkpoint(arguments, path) && (!resumable || output_is_stdout(path)))
        return fail_input(
            error,
            "%s: with --every, an output needs {gen} in its name, or is a checkpoint and "
            "must be a .vox or .ww file",
            path);
    return true;
}

static bool check_sheet_name(const RunArguments *arguments, Error *error)
{
    const char *path = arguments->output.sheet;
    if (path && !path_ends_with(path, ".png") && !output_is_in_place(path))
        return fail_input(error, "--sheet: %s is not a .png", path);
    if (path && is_checkpoint(arguments, path))
        return fail_input(error, "%s: with --every, a sheet needs {gen} in its name", path);
    return true;
}

bool outputs_choose(RunOutputs *outputs, const RunArguments *arguments, Error *error)
{
    const OutputArguments *wanted = &arguments->output;
    *outputs =
        (RunOutputs){arguments, .states = memory_zeroed(wanted->states.count, sizeof(SaveOptions))};
    SaveOptions asked = {0};
    if (wanted->format && !save_choose_format("-", wanted->format, &asked, error))
        return false;
    if (!check_sheet_name(arguments, error) || !dumps_check(&wanted->dumps, error))
        return false;
    bool has_pictures = wanted->slices || wanted->sheet, format_used = false;
    for (size_t i = 0; i < wanted->states.count; i++) {
        SaveOptions *options = &outputs->states[i];
        if (!choose_state(arguments, wanted->states.items[i], options, error))
            return false;
        has_pictures |= options->format == &format_png;
        format_used |= options->format == asked.format && options->gzip >= asked.gzip;
    }
    if (!has_pictures && (wanted->axis.given || wanted->layers.given || wanted->scale))
        return fail_input(
            error, "--axis, --slice and --scale need --slices DIR, --sheet FILE or -o FILE.png");
    if (wanted->vcd && path_ends_with(wanted->vcd, ".gz"))
        return fail_input(error, "--vcd does not compress; use --vcd - | gzip");
    if (wanted->format && !format_used)
        console_warn_of_unused_format(wanted->format);
    return true;
}

bool outputs_choose_taps(RunOutputs *outputs, const Circuit *circuit, const Readout **tapped,
                         Error *error)
{
    *tapped = NULL;
    if (!outputs->arguments->output.vcd || !circuit->debug.signals.count)
        return true;
    *tapped = &outputs->vcd_cycles.readout;
    return vcd_cycles_create(&outputs->vcd_cycles, circuit, error) || fail_within(error, "--vcd: ");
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

static bool has_states(const RunOutputs *outputs)
{
    const OutputArguments *wanted = &outputs->arguments->output;
    return wanted->states.count || wanted->slices || wanted->sheet || wanted->dumps.count;
}

static PlannedOutput planned_sheet(const RunOutputs *outputs)
{
    return (PlannedOutput){"--sheet", outputs->arguments->output.sheet, .by_generation = true};
}

static Slicing sheet_slicing(const RunOutputs *outputs)
{
    Slicing slicing = outputs->slices.slicing;
    slicing.scale = outputs->arguments->output.scale;
    return slicing;
}

static bool probe_sheet(const RunOutputs *outputs, const Circuit *circuit, Error *error)
{
    const PlannedOutput output = planned_sheet(outputs);
    const Slicing slicing = sheet_slicing(outputs);
    if (!sheet_check(circuit, &slicing, error))
        return fail_within(error, "--sheet: ");
    return file_plan_probe(&outputs->plan, &output, outputs->last, error);
}

static bool write_sheet(const RunOutputs *outputs, const Circuit *circuit, Error *error)
{
    const PlannedOutput output = planned_sheet(outputs);
    const Slicing slicing = sheet_slicing(outputs);
    char *path = file_plan_path(&outputs->plan, &output, circuit->generation, 0, error);
    Image image = {0};
    const bool written = path && sheet_draw(circuit, &slicing, &image, error) &&
                         image_save_png(&image, NULL, path, error);
    image_free(&image);
    free(path);
    return written;
}

static bool plan_files(RunOutputs *outputs, const char *input, const RunSpan *span, Error *error)
{
    const OutputArguments *wanted = &outputs->arguments->output;
    FilePlan *plan = &outputs->plan;
    plan->schedule = (Schedule){span->first, span->last, has_states(outputs) ? span->every : 0};
    for (size_t i = 0; i < wanted->states.count; i++) {
        const SaveOptions *options = &outputs->states[i];
        file_plan_write(plan, (PlannedOutput){"-o", wanted->states.items[i], .by_generation = true,
                                              .content = options->gzip ? NULL : options->format,
                                              .may_replace_input = true});
    }
    outputs->slice_names = slices_names(&outputs->slices);
    file_plan_write(plan, (PlannedOutput){"--slices", wanted->slices, .by_generation = true,
                                          .names = outputs->slice_names});
    file_plan_write(plan, planned_sheet(outputs));
    file_plan_write(plan, (PlannedOutput){"--vcd", wanted->vcd, .is_report = true});
    dumps_plan(&wanted->dumps, plan);
    return open_plan_sources(plan, input, error) &&
           load_plan_options(plan, &outputs->arguments->loading, error) &&
           file_plan_check(plan, error);
}

// Writing over the input is allowed only if nothing that it holds is lost.
static bool check_in_place(const RunOutputs *outputs, const PlannedOutput *output,
                           const Circuit *circuit, SaveOptions *options, Error *error)
{
    if (!file_plan_replaces_input(&outputs->plan, output))
        return true;
    options->replaced = outputs->loaded;
    return save_check_in_place(circuit, output->path, options, error);
}

// It frees the list.
static void warn_once(RunOutputs *outputs, Strings *warnings)
{
    for (size_t i = 0; i < warnings->count; i++) {
        if (!names_have(&outputs->warned, span_of(warnings->items[i])))
            console_warn("%s", warnings->items[i]);
        names_include(&outputs->warned, span_of(warnings->items[i]));
    }
    strings_free(warnings);
}

static bool check_state(RunOutputs *outputs, size_t index, const Circuit *circuit, Error *error)
{
    const PlannedOutput *output = &outputs->plan.outputs.items[index];
    outputs->states[index].slicing = outputs->slices.slicing;
    SaveOptions options = outputs->states[index];
    if (!save_fits(circuit, &options, error))
        return fail_within(error, "%s: ", output->path);
    return check_in_place(outputs, output, circuit, &options, error);
}

static bool probe_state(RunOutputs *outputs, size_t index, const Circuit *circuit, Error *error)
{
    if (!file_plan_probe(&outputs->plan, &outputs->plan.outputs.items[index], outputs->last, error))
        return false;
    Strings warnings = {0};
    save_warn_of_loss(circuit, outputs->states[index].format, &warnings);
    warn_once(outputs, &warnings);
    return true;
}

static bool begin_waveform(RunOutputs *outputs, Sim *sim, Error *error)
{
    VcdCycles *cycles = outputs->vcd_cycles.readout.signals.count ? &outputs->vcd_cycles : NULL;
    if (!sim_watch_all(sim, error) || (cycles && !sampler_watch(&cycles->sampler, sim, error)))
        return false;
    const char *path = outputs->arguments->output.vcd;
    if (!output_open(&outputs->vcd_file, path, error) ||
        !vcd_declare(&outputs->vcd, outputs->vcd_file.stream, sim_layout(sim), cycles, error))
        return false;
    if (!output_is_in_place(path) &&
        !vcd_keep_earlier(&outputs->vcd, path, sim_generation(sim), error))
        return fail_within(error, "--vcd: ");
    vcd_begin(&outputs->vcd, sim, sim_generation(sim));
    return true;
}

bool outputs_prepare(RunOutputs *outputs, const char *input, const Loaded *loaded, Sim *sim,
                     Pool *pool, const RunSpan *span, Error *error)
{
    const OutputArguments *wanted = &outputs->arguments->output;
    const Circuit *circuit = sim_layout(sim);
    outputs->loaded = loaded;
    outputs->last = span->last;
    outputs->slices = (SliceExport){wanted->slices, &outputs->plan, .pool = pool,
                                    .should_stop = interrupt_pending};
    if (!plan_slicing(wanted, circuit->size, &outputs->slices.slicing, error))
        return false;
    if (!plan_files(outputs, input, span, error))
        return false;
    if (wanted->vcd && !circuit->ports.count)
        return fail_input(error, "--vcd: %s has no ports; name a wire cell with --port NAME=X,Y,Z",
                          input);
    for (size_t i = 0; i < wanted->states.count; i++)
        if (!check_state(outputs, i, circuit, error))
            return false;

    // The folder comes first, since other outputs may be meant to go into it.
    if (wanted->slices && !slices_prepare(&outputs->slices, circuit, error))
        return false;
    for (size_t i = 0; i < wanted->states.count; i++)
        if (!probe_state(outputs, i, circuit, error))
            return false;
    if (wanted->sheet && !probe_sheet(outputs, circuit, error))
        return false;
    if (!dumps_probe(&wanted->dumps, &outputs->plan, circuit, error))
        return false;
    return !wanted->vcd || begin_waveform(outputs, sim, error);
}

static bool write_state(RunOutputs *outputs, size_t index, const Circuit *circuit, Error *error)
{
    char *path = file_plan_path(&outputs->plan, &outputs->plan.outputs.items[index],
                                circuit->generation, 0, error);
    if (!path)
        return false;
    SaveOptions options = outputs->states[index];
    Strings warnings = {0};
    const bool written =
        check_in_place(outputs, &(PlannedOutput){"-o", path}, circuit, &options, error) &&
        save_path(circuit, path, &options, &warnings, error);
    warn_once(outputs, &warnings);
    free(path);
    return written;
}

// A run that resumes from a checkpoint must find its slices and its waveform on disk up to there.
static bool write_all_but_states(RunOutputs *outputs, const Circuit *circuit, Due due, Error *error)
{
    const Strings *patterns = &outputs->arguments->output.states;
    if (outputs->slices.folder && !slices_add(&outputs->slices, circuit, error))
        return false;
    if (outputs->arguments->output.sheet && !write_sheet(outputs, circuit, error))
        return false;
    if (!dumps_write(&outputs->arguments->output.dumps, &outputs->plan, circuit,
                     due == DUE_AT_START, outputs->slices.pool, error))
        return false;
    if (patterns->count && !slices_flush(&outputs->slices, error))
        return false;
    if (!has_checkpoint(outputs->arguments) || !outputs->vcd_file.stream || due == DUE_AT_START ||
        circuit->generation == outputs->last)
        return true;
    vcd_pause(&outputs->vcd, circuit->generation);
    return output_commit(&outputs->vcd_file, error);
}

bool outputs_write(RunOutputs *outputs, const Circuit *circuit, Due due, Error *error)
{
    const Strings *patterns = &outputs->arguments->output.states;
    const bool is_last = circuit->generation == outputs->last;
    bool written = write_all_but_states(outputs, circuit, due, error);
    for (size_t i = 0; i < patterns->count && (written || is_last); i++) {
        if (due == DUE_AT_START && !is_sequence(patterns->items[i]))
            continue;
        Error later;
        written &= write_state(outputs, i, circuit, written ? error : &later);
    }
    return written;
}

bool outputs_drain(RunOutputs *outputs, Sim *sim, Error *error)
{
    if (!outputs->vcd_file.stream)
        return true;
    if (!vcd_continue(&outputs->vcd, sim, error))
        return false;
    sim_clear_traces(sim);
    return output_check(&outputs->vcd_file, error);
}

bool outputs_finish(RunOutputs *outputs, uint64_t generation, Error *error)
{
    if (outputs->vcd_file.stream)
        vcd_reach(&outputs->vcd, generation);
    const bool flushed = slices_flush(&outputs->slices, error);
    return output_finish(&outputs->vcd_file, error) && flushed;
}

void outputs_free(RunOutputs *outputs)
{
    // Slices that were drawn before a failure are still right.
    if (outputs->slices.queue.count)
        slices_flush(&outputs->slices, &(Error){0});
    vcd_free(&outputs->vcd);
    vcd_cycles_free(&outputs->vcd_cycles);
    output_discard(&outputs->vcd_file);
    file_plan_free(&outputs->plan);
    names_free(&outputs->warned);
    free(outputs->slice_names);
    free(outputs->states);
}
