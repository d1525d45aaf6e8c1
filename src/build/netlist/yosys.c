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
} Session;

// Yosys expands patterns in a file's name, and gives a meaning to some beginnings.
static void add_file(Session *session, const char *path)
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
    strings_add(&session->arguments, "%s%s", *path == '/' ? "" : "./", escaped);
    free(escaped);
}

static bool is_system_verilog(const VerilogSources *sources)
{
    for (size_t i = 0; i < sources->files->count; i++)
        if (path_ends_with(sources->files->items[i], ".sv"))
            return true;
    return false;
}

static bool add_verilog_reader(Session *session, bool defers)
{
    const VerilogSources *sources = session->sources;
    strings_add(&session->arguments, "verilog -noblackbox%s%s", defers ? " -defer" : "",
                is_system_verilog(sources) ? " -sv" : "");
    char **reader = ARRAY_LAST(session->arguments);
    for (size_t i = 0; i < sources->include_folders.count; i++) {
        if (!inherited_open_folder(&session->folders[i], sources->include_folders.items[i],
                                   session->error))
            return fail_within(session->error, "-I ");
        char *longer = memory_format("%s -I%s", *reader, session->folders[i].path);
        free(*reader);
        *reader = longer;
    }
    char *text = preamble_defines(&sources->defines, session->error);
    const bool created = text && inherited_create(&session->defines, span_of(text), session->error);
    free(text);
    strings_add(&session->arguments, "%s", session->defines.path);
    return created;
}

static bool create_root(Session *session, const char *top)
{
    char *text = preamble_root(top, &session->sources->parameters, session->error);
    const bool created = text && inherited_create(&session->root, span_of(text), session->error);
    free(text);
    return created;
}

// The script has commas too, so it is passed as a file.
static bool add_script(Session *session, const char *top)
{
    if (!inherited_create(&session->result, span_of(""), session->error))
        return false;
    if (top && !create_root(session, top))
        return false;
    char *text = top ? memory_format("read_verilog -defer %s; %s; write_json %s\n",
                                     session->root.path, synthesis_script, session->result.path)
                     : memory_format("%s; write_json %s\n", read_script, session->result.path);
    const bool created = inherited_create(&session->script, span_of(text), session->error);
    free(text);
    strings_add(&session->arguments, "-s");
    strings_add(&session->arguments, "%s", session->script.path);
    return created;
}

static bool prepare(Session *session, const char *top)
{
    // A loop is looked for later, bit by bit: Yosys sees one wherever a bus feeds itself.
    static const char *const start[] = {
        "yosys", "-q",
        "-e",    "multiple conflicting drivers",
        "-w",    "found logic loop|Replacing memory|support for tri-state|did not match any",
        "-f"};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        strings_add(&session->arguments, "%s", start[i]);
    if (session->sources->is_json)
        strings_add(&session->arguments, "json");
    else if (!add_verilog_reader(session, top != NULL))
        return false;
    for (size_t i = 0; i < session->sources->files->count; i++)
        add_file(session, session->sources->files->items[i]);
    return add_script(session, top);
}

// Gives files the names by which the user knows them, and drops Yosys's word for the severity.
static char *reword(const Session *session, Span line, const char *severity)
{
    const Strings *folders = &session->sources->include_folders;
    span_take_prefix(&line, "./");
    const char *folder = "";
    for (size_t i = 0; i < folders->count && !*folder; i++) {
        Span rest = line;
        if (span_take_prefix(&rest, session->folders[i].path) && span_starts(rest, "/")) {
            folder = folders->items[i];
            line = rest;
        }
    }
    const bool is_ours = *session->root.path && span_starts(line, session->root.path);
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
static void explain_in_options(const Session *session, Span line)
{
    const bool names_parameter = mentions(line, "for defparam `");
    const bool names_top = mentions(line, "referenced in module `\\" PREAMBLE_ROOT);
    span_take_until(&line, "`");
    const Span name = span_take_until(&line, "`");
    if (names_parameter)
        error_set(session->error, FAULT_INPUT, "--param: the top module has no parameter '%.*s'",
                  SHOW(name));
    else if (names_top)
        error_set(session->error, FAULT_INPUT, "--top: there is no module '%s'",
                  session->sources->top);
}

static bool explain_failure(const Session *session)
{
    for (Lines lines = lines_of(bytes_span(&session->process.printed)); lines_next(&lines);) {
        if (!mentions(lines.line, "ERROR: "))
            continue;
        char *message = reword(session, lines.line, "ERROR: ");
        error_set(session->error, FAULT_INPUT, "%s", message);
        free(message);
        if (mentions(lines.line, "syntax error") && !is_system_verilog(session->sources))
            error_append(session->error, " (SystemVerilog needs the extension .sv)");
        explain_in_options(session, lines.line);
        return false;
    }
    if (session->process.signal)
        return fail_system(session->error, "Yosys was killed: %s",
                           strsignal(session->process.signal));
    return fail_system(session->error, "Yosys failed: %.*s",
                       SHOW(span_trim(bytes_span(&session->process.printed))));
}

static void pass_on_warnings(const Session *session, Strings *warnings)
{
    size_t count = 0;
    for (Lines lines = lines_of(bytes_span(&session->process.printed)); lines_next(&lines);)
        if (mentions(lines.line, "Warning: ") && count++ < MOST_WARNINGS)
            ARRAY_PUSH(*warnings, reword(session, lines.line, "Warning: "));
    if (mentions(bytes_span(&session->process.printed), "is used but has no driver"))
        strings_add(warnings, "a wire with no driver is taken as 0; a register that it clocks "
                              "never changes, and is left out");
    if (count > MOST_WARNINGS)
        strings_add(warnings, "Yosys has %zu more warnings", count - MOST_WARNINGS);
}

static json_t *run(Session *session, Strings *warnings)
{
    if (!process_run(&session->arguments, &session->process, session->error)) {
        if (session->process.missing)
            error_set(session->error, FAULT_SYSTEM,
                      "building Verilog needs Yosys, which is not installed; on Debian or Ubuntu: "
                      "sudo apt-get install yosys");
        return NULL;
    }
    if (!session->process.succeeded) {
        explain_failure(session);
        return NULL;
    }
    if (warnings)
        pass_on_warnings(session, warnings);
    Bytes text = {0};
    json_t *design = NULL;
    if (file_read(session->result.path, &text, session->error))
        design = module_parse_json("Yosys's netlist", bytes_span(&text), session->error);
    ARRAY_FREE(text);
    return design;
}

// With no `top` it only reads.
json_t *yosys_synthesize(const VerilogSources *sources, const char *top, Strings *warnings,
                         Error *error)
{
    const size_t folders = sources->include_folders.count;
    Session session = {sources, .folders = memory_zeroed(folders + 1, sizeof(Inherited)),
                       .error = error};
    json_t *design = prepare(&session, top) ? run(&session, warnings) : NULL;
    for (size_t i = 0; i < folders; i++)
        inherited_close(&session.folders[i]);
    free(session.folders);
    inherited_close(&session.defines);
    inherited_close(&session.root);
    inherited_close(&session.script);
    inherited_close(&session.result);
    strings_free(&session.arguments);
    ARRAY_FREE(session.process.printed);
    return design;
}

json_t *yosys_read(const VerilogSources *sources, Error *error)
{
    return yosys_synthesize(sources, NULL, NULL, error);
}
