#include "synth/verilog/elaborate.h"

#include "synth/verilog/clearing.h"
#include "synth/verilog/constructs.h"
#include "synth/verilog/edges.h"
#include "synth/verilog/preamble.h"
#include "synth/verilog/signals.h"
#include "synth/verilog/sizes.h"
#include "synth/verilog/tristate.h"
#include "synth/verilog/wording.h"
#include "synth/verilog/yosys.h"

#define ROOT "wwsim_root"

// An `initial` loop leaves wires for each word that it sets, and those need no buffers.
#define INSERT_BUFFERS "insbuf w:* w:$*$memwr$* %d"

// The top is named by its instance in a module of our own, which also sets its parameters.
static const char script[] =
    "hierarchy -check -top " ROOT "; setattr -mod -set top 1 " ROOT "/top %M; delete " ROOT "; "
    // To keep a module or an instance is to keep its outputs.
    "setattr -set " MODULE_SIGNAL_MARK " 1 -set " MODULE_KEEP_MARK " 1 a:keep w:* %i "
    "a:keep a:keep_hierarchy %u c:* %i %M A:keep %u A:keep_hierarchy %u o:* %i %u; "
    "setattr -mod -unset keep_hierarchy -unset keep; setattr -unset keep_hierarchy -unset keep; "
    // Without buffers, a block that reads a bus would be connected to just one of its drivers.
    "insbuf w:* w:$* %d; "
    "proc -noopt; opt_expr -keepdc t:$meminit*; " INSERT_BUFFERS "; "
    "setattr -set " TRISTATE_ASSIGNMENT_MARK " 1 t:$_BUF_; setattr -set " TRISTATE_INOUT_MARK
    " 1 i:* o:* %i; "
    "flatten -wb; " INSERT_BUFFERS "; "
    "delete t:$print t:$check t:$assert t:$assume t:$cover t:$live t:$fair t:$scopeinfo";

static bool run_with_root(YosysRun run, const char *text, const char *top,
                          const Strings *parameters, Error *error)
{
    TextStream stream;
    fputs("`file_push \"--param\"\nmodule " ROOT "; ", text_stream_open(&stream));
    preamble_write_instance(stream.stream, top, parameters);
    fputs("(); endmodule\n", stream.stream);
    char *root_text = text_stream_close(&stream);
    Inherited root = {0};
    bool ran = inherited_create(&root, span_of(root_text), error);
    char *commands = memory_format("read_verilog -nopp -defer %s; %s", root.path, script);
    run.script = commands;
    ran = ran && yosys_run(run, span_of(text), error);
    inherited_close(&root);
    free(commands);
    free(root_text);
    return ran;
}

// Yosys finds a block's reset only if nothing else stands beside its `if`.
static bool run_on_text(YosysRun run, const char *source, const Preprocessed *design,
                        const char *top, Error *error)
{
    char *text = edges_rewrite(span_of(source), false);
    Error first;
    bool ran = run_with_root(run, text, top, &design->parameters, &first);
    free(text);
    if (ran)
        return true;
    if (!strstr(first.message, "Multiple edge sensitive")) {
        *error = first;
        return false;
    }
    text = edges_rewrite(span_of(source), true);
    ran = run_with_root(run, text, top, &design->parameters, error);
    free(text);
    return ran;
}

static bool run_on_design(YosysRun run, const Preprocessed *design, const Review *review,
                          bool ignores_obstacles, Error *error)
{
    Names cleared = {0};
    const char *top = review->top;
    char *text = blocking_defer(span_of(design->text), &review->blocking, ignores_obstacles);
    char *quicker = clearing_remove(span_of(text), &cleared);
    const size_t warnings = run.warnings->count;
    bool ran = run_on_text(run, quicker, design, top, error);
    if (ran && cleared.list.count &&
        !clearing_was_of_memories(module_top(*run.design, &(Error){0}), &cleared)) {
        json_decref(*run.design);
        *run.design = NULL;
        strings_truncate(run.warnings, warnings);
        ran = run_on_text(run, text, design, top, error);
    }
    free(quicker);
    free(text);
    names_free(&cleared);
    return ran;
}

static bool is_at_one_of(const json_t *cell, const Names *places)
{
    bool found = false;
    for (Span rest = span_of(module_attribute(cell, "src")); rest.size && !found;)
        found = names_have(places, span_take_until(&rest, "|"));
    return found;
}

// Yosys lets every assignment to a memory override a $readmem, even one that comes before it. So
// all that is not such an assignment gains the highest bit of priority that an int has.
static void order_initial_values(const json_t *module, const Names *early_assignments)
{
    const char *name;
    json_t *cell;
    json_object_foreach (json_object_get(module, "cells"), name, cell) {
        json_t *parameters = json_object_get(cell, "parameters");
        const char *priority = module_text(parameters, "PRIORITY");
        if (strlen(priority) != 32 || is_at_one_of(cell, early_assignments))
            continue;
        char *raised = memory_format("01%s", priority + 2);
        json_object_set_new(parameters, "PRIORITY", json_string(raised));
        free(raised);
    }
}

// The review knows a memory only by the last part of its path.
static void mark_filled_memories(const json_t *module, const Names *filled)
{
    const char *name;
    json_t *memory;
    json_object_foreach (json_object_get(module, "memories"), name, memory)
        if (names_have(filled, span_last_name(span_of(name))))
            module_mark(memory, MODULE_FILE_MARK);
}

static void mark_clocks(const FlatModule *flat)
{
    Map clocks = {0};
    const char *name;
    json_t *item;
    json_object_foreach (json_object_get(flat->module, "cells"), name, item) {
        const json_t *clock = flat_source(flat, json_array_get(module_pin(item, "CLK"), 0));
        if (json_is_integer(clock))
            map_put(&clocks, (uint64_t)json_integer_value(clock), 1);
    }
    json_object_foreach (json_object_get(flat->module, "netnames"), name, item) {
        const json_t *first = json_array_get(module_bits(item), 0);
        if (map_get(&clocks, (uint64_t)json_integer_value(first)))
            module_mark(item, MODULE_CLOCK_MARK);
    }
    map_free(&clocks);
}

// A netlist has no `review`.
static bool examine(const VerilogSources *sources, const Review *review, Elaborated *result,
                    Error *error)
{
    result->module = module_top(result->design, error);
    if (!result->module || !tristate_join_inouts(result->module, error))
        return false;
    edges_cut_out(result->module);
    FlatModule flat = flat_create(result->module);
    mark_clocks(&flat);
    tristate_resolve(&flat);
    signals_mark(&flat, &sources->signals, review ? &review->scheduled : NULL);
    const bool is_sound =
        sizes_check(&flat, error) && hazards_expose(&flat, !review, &result->hazards, error);
    flat_free(&flat);
    return is_sound;
}

// Yosys is very slow to take a large array apart, and only Yosys can tell an array's size. So it is
// first given the design with `<=` for every write, just to measure them.
static bool check_obstacles(const VerilogSources *sources, const Preprocessed *design,
                            const Review *review, Strings *warnings, Error *error)
{
    const BlockingArrays *arrays = &review->blocking;
    bool has_obstacle = false, fits = true;
    for (size_t i = 0; i < arrays->count; i++)
        has_obstacle |= arrays->items[i].obstacle != NULL;
    json_t *deferred = NULL;
    Strings ignored = {0};
    const YosysRun run = {preprocessed_reader(design), .limits = yosys_limits(sources),
                          .warnings = &ignored, .design = &deferred};
    json_t *module = has_obstacle && run_on_design(run, design, review, true, &(Error){0})
                         ? module_top(deferred, &(Error){0})
                         : NULL;
    if (module) {
        FlatModule flat = flat_create(module);
        for (size_t i = 0; i < arrays->count && fits; i++)
            fits = !arrays->items[i].obstacle ||
                   sizes_check_obstacle(&flat, &arrays->items[i], warnings, error);
        flat_free(&flat);
    }
    json_decref(deferred);
    strings_free(&ignored);
    return fits;
}

static void explain_slowness(const VerilogSources *sources, const Preprocessed *design,
                             Error *error)
{
    error_prefix(error, "%s: a loop or a recursion may have no end: ", sources->files->items[0]);
    if (strstr(design->text, "initial"))
        error_append(error, "; $readmemh fills a large memory much faster than a loop does");
}

bool elaborate_verilog(const VerilogSources *sources, const Preprocessed *design,
                       const Review *review, Elaborated *result, Findings findings, Error *error)
{
    *result = (Elaborated){0};
    if (!check_obstacles(sources, design, review, findings.warnings, error))
        return false;
    Strings memory_files = {0};
    const YosysRun run = {preprocessed_reader(design), .limits = yosys_limits(sources),
                          .files_read = &memory_files, .warnings = findings.warnings,
                          .design = &result->design};
    bool done = run_on_design(run, design, review, false, error);
    wording_tidy(findings.warnings);
    if (!done)
        wording_explain(span_of(design->text), &review->syntax, error);
    done = done && constructs_check_names(findings.warnings, error);
    wording_shorten(findings.warnings);
    if (!done && span_starts(span_of(error->message), "Yosys is over"))
        explain_slowness(sources, design, error);
    for (size_t i = 0; i < memory_files.count && done; i++)
        done = memory_file_check(memory_files.items[i], error);
    strings_append(findings.files_read, &memory_files);
    strings_free(&memory_files);
    if (!done || !examine(sources, review, result, error))
        return false;
    order_initial_values(result->module, &review->early_assignments);
    mark_filled_memories(result->module, &review->filled);
    return true;
}

bool elaborate_netlist(const VerilogSources *sources, const json_t *design, const char *top,
                       Elaborated *result, Strings *warnings, Error *error)
{
    *result = (Elaborated){0};
    char *text = memory_check(json_dumps(design, JSON_COMPACT));
    const YosysRun run = {"json", .warnings = warnings, .design = &result->design};
    const bool done = preamble_check(top, &sources->parameters, error) &&
                      run_with_root(run, text, top, &sources->parameters, error) &&
                      examine(sources, NULL, result, error);
    wording_tidy(warnings);
    wording_shorten(warnings);
    free(text);
    return done;
}

void elaborated_free(Elaborated *elaborated)
{
    json_decref(elaborated->design);
    ARRAY_FREE(elaborated->hazards.list);
}
