#include "build/netlist/yosys.h"

#include "build/netlist/module.h"
#include "build/netlist/preamble.h"
#include "os/process.h"

enum {
    MOST_WARNINGS = 10
};

static const char read_script[] = "delete */p:*";

static const char synthesis_script[] =
    "hierarchy -check -top " PREAMBLE_ROOT "; delete " PREAMBLE_ROOT "; hierarchy -auto-top; "
    "proc; flatten; delete t:$print t:$check t:$assert t:$assume t:$cover t:$scopeinfo; "
    "setattr -set " MODULE_CLOCK_MARK " 1 t:$dff t:$adff %u %x:+[CLK] %a i:* %i; "
    "tribuf; opt_clean; check; "
    // Yosys would use an unknown first value as it liked, so all are made 0 before it optimises.
    "memory_collect; memory_map; setundef -zero -undriven -init; "
    // State machines keep their encoding, and with it their first state.
    "synth -nofsm -noabc; async2sync t:$_DFF_???_ t:$_DFFE_????_; dffunmap; techmap; "
    // ABC's own script calls a SAT solver, which on a large multiplier takes hours to gain little.
    "abc -g AND,NAND,OR,NOR,XOR,XNOR,ANDNOT,ORNOT -script +strash;dc2;&get,-n;&nf;&put; opt_clean";

typedef struct {
    const VerilogSources *sources;
    Strings arguments;
    Inherited defines, root, script, result;
    Inherited *folders;
    ProcessResult process;
    Error *error;
} Invocation;

// Yosys expands patterns in a file's name, and gives a meaning to some beginnings.
static void add_file(Invocation *invocation, const char *path)
{
    // Some versions split an argument at its commas. This pattern matches a comma and has none.
    static const char comma[] = "[!\1-+--\377]";
    char *escaped = memory_zeroed(sizeof comma * strlen(path) + 1, 1), *end = escaped;
    for (const char *c = path; *c; c++) {
        if (strchr("*?[]\\", *c))
            *end++ = '\\';
        if (*c == ',')
            end = stpcpy(end, comma);
        else
            *end++ = *c;
    }
    strings_add(&invocation->arguments, "%s%s", *path == '/' ? "" : "./", escaped);
    free(escaped);
}

static bool is_system_verilog(const VerilogSources *sources)
{
    for (size_t i = 0; i < sources->files->count; i++)
        if (path_ends_with(sources->files->items[i], ".sv"))
            return true;
    return false;
}

static bool add_verilog_reader(Invocation *invocation, bool defers)
{
    const VerilogSources *sources = invocation->sources;
    strings_add(&invocation->arguments, "verilog -noblackbox%s%s", defers ? " -defer" : "",
                is_system_verilog(sources) ? " -sv" : "");
    char **reader = ARRAY_LAST(invocation->arguments);
    for (size_t i = 0; i < sources->include_folders.count; i++) {
        if (!inherited_open_folder(&invocation->folders[i], sources->include_folders.items[i],
                                   invocation->error))
            return fail_within(invocation->error, "-I ");
        char *longer = memory_format("%s -I%s", *reader, invocation->folders[i].path);
        free(*reader);
        *reader = longer;
    }
    char *text = preamble_defines(&sources->defines, invocation->error);
    const bool created =
        text && inherited_create(&invocation->defines, span_of(text), invocation->error);
    free(text);
    strings_add(&invocation->arguments, "%s", invocation->defines.path);
    return created;
}

static bool create_root(Invocation *invocation, const char *top)
{
    char *text = preamble_root(top, &invocation->sources->parameters, invocation->error);
    const bool created =
        text && inherited_create(&invocation->root, span_of(text), invocation->error);
    free(text);
    return created;
}

// The script has commas too, so it is passed as a file.
static bool add_script(Invocation *invocation, const char *top)
{
    if (!inherited_create(&invocation->result, span_of(""), invocation->error))
        return false;
    if (top && !create_root(invocation, top))
        return false;
    char *text =
        top ? memory_format("read_verilog -defer %s; %s; write_json %s\n", invocation->root.path,
                            synthesis_script, invocation->result.path)
            : memory_format("%s; write_json %s\n", read_script, invocation->result.path);
    const bool created = inherited_create(&invocation->script, span_of(text), invocation->error);
    free(text);
    strings_add(&invocation->arguments, "-s");
    strings_add(&invocation->arguments, "%s", invocation->script.path);
    return created;
}

static bool prepare(Invocation *invocation, const char *top)
{
    // A loop is looked for later, bit by bit: Yosys sees one wherever a bus feeds itself.
    static const char *const start[] = {
        "yosys", "-q",
        "-e",    "multiple conflicting drivers",
        "-w",    "found logic loop|Replacing memory|support for tri-state|did not match any",
        "-f"};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        strings_add(&invocation->arguments, "%s", start[i]);
    if (invocation->sources->is_json)
        strings_add(&invocation->arguments, "json");
    else if (!add_verilog_reader(invocation, top != NULL))
        return false;
    for (size_t i = 0; i < invocation->sources->files->count; i++)
        add_file(invocation, invocation->sources->files->items[i]);
    return add_script(invocation, top);
}

// Gives files the names by which the user knows them, and drops Yosys's word for the severity.
static char *reword(const Invocation *invocation, Span line, const char *severity)
{
    const Strings *folders = &invocation->sources->include_folders;
    span_take_prefix(&line, "./");
    const char *folder = "";
    for (size_t i = 0; i < folders->count && !*folder; i++) {
        Span rest = line;
        if (span_take_prefix(&rest, invocation->folders[i].path) && span_starts(rest, "/")) {
            folder = folders->items[i];
            line = rest;
        }
    }
    const bool is_ours = *invocation->root.path && span_starts(line, invocation->root.path);
    Span place = span_take_until(&line, severity);
    if (is_ours)
        place = span_of("--param: ");
    return memory_format("%s%.*s%.*s", folder, (int)place.size, place.at, (int)line.size, line.at);
}

static bool mentions(Span line, const char *word)
{
    return memmem(line.at, line.size, word, strlen(word)) != NULL;
}

// The user knows nothing of the module that holds the top.
static void explain_in_options(const Invocation *invocation, Span line)
{
    const bool names_parameter = mentions(line, "for defparam `");
    const bool names_top = mentions(line, "referenced in module `\\" PREAMBLE_ROOT);
    span_take_until(&line, "`");
    const Span name = span_take_until(&line, "`");
    if (names_parameter)
        error_set(invocation->error, FAULT_INPUT, "--param: the top module has no parameter '%.*s'",
                  SHOW(name));
    else if (names_top)
        error_set(invocation->error, FAULT_INPUT, "--top: there is no module '%s'",
                  invocation->sources->top);
}

static bool explain_failure(const Invocation *invocation)
{
    for (Lines lines = lines_of(bytes_span(&invocation->process.printed)); lines_next(&lines);) {
        if (!mentions(lines.line, "ERROR: "))
            continue;
        char *message = reword(invocation, lines.line, "ERROR: ");
        error_set(invocation->error, FAULT_INPUT, "%s", message);
        free(message);
        if (mentions(lines.line, "syntax error") && !is_system_verilog(invocation->sources))
            error_append(invocation->error, " (SystemVerilog needs the extension .sv)");
        explain_in_options(invocation, lines.line);
        return false;
    }
    if (invocation->process.signal)
        return fail_system(invocation->error, "Yosys was killed: %s",
                           strsignal(invocation->process.signal));
    return fail_system(invocation->error, "Yosys failed: %.*s",
                       SHOW(span_trim(bytes_span(&invocation->process.printed))));
}

static void pass_on_warnings(const Invocation *invocation, Strings *warnings)
{
    size_t count = 0;
    for (Lines lines = lines_of(bytes_span(&invocation->process.printed)); lines_next(&lines);)
        if (mentions(lines.line, "Warning: ") && count++ < MOST_WARNINGS)
            ARRAY_PUSH(*warnings, reword(invocation, lines.line, "Warning: "));
    if (mentions(bytes_span(&invocation->process.printed), "is used but has no driver"))
        strings_add(warnings, "a wire with no driver is taken as 0; a register that it clocks "
                              "never changes, and is left out");
    if (count > MOST_WARNINGS)
        strings_add(warnings, "Yosys has %zu more warnings", count - MOST_WARNINGS);
}

static json_t *run(Invocation *invocation, Strings *warnings)
{
    if (!process_run(&invocation->arguments, &invocation->process, invocation->error)) {
        if (invocation->process.missing)
            error_set(invocation->error, FAULT_SYSTEM,
                      "building Verilog needs Yosys, which is not installed; on Debian or Ubuntu: "
                      "sudo apt-get install yosys");
        return NULL;
    }
    if (!invocation->process.succeeded) {
        explain_failure(invocation);
        return NULL;
    }
    if (warnings)
        pass_on_warnings(invocation, warnings);
    Bytes text = {0};
    json_t *design = NULL;
    if (file_read(invocation->result.path, &text, invocation->error))
        design = module_parse_json("Yosys's netlist", bytes_span(&text), invocation->error);
    ARRAY_FREE(text);
    return design;
}

// With no `top` it only reads.
json_t *yosys_synthesize(const VerilogSources *sources, const char *top, Strings *warnings,
                         Error *error)
{
    const size_t folders = sources->include_folders.count;
    Invocation invocation = {sources, .folders = memory_zeroed(folders + 1, sizeof(Inherited)),
                             .error = error};
    json_t *design = prepare(&invocation, top) ? run(&invocation, warnings) : NULL;
    for (size_t i = 0; i < folders; i++)
        inherited_close(&invocation.folders[i]);
    free(invocation.folders);
    inherited_close(&invocation.defines);
    inherited_close(&invocation.root);
    inherited_close(&invocation.script);
    inherited_close(&invocation.result);
    strings_free(&invocation.arguments);
    ARRAY_FREE(invocation.process.printed);
    return design;
}

json_t *yosys_read(const VerilogSources *sources, Error *error)
{
    return yosys_synthesize(sources, NULL, NULL, error);
}
