#include "synth/verilog/yosys.h"

#include "synth/verilog/module.h"

#include <inttypes.h>
#include <sys/stat.h>

enum {
    LEAST_SECONDS = 10,
    BYTES_PER_SECOND = 50 * 1000,
    MOST_GIBIBYTES = 4,
};

// These warnings tell the user nothing, or wwsim looks into the matter itself.
static const char silenced[] =
    "found logic loop|Replacing memory|support for tri-state|did not match any|"
    "Latch inferred|Async reset value|Ignoring call to system";

typedef struct {
    const YosysRun *run;
    ARRAY(const char *) arguments;
    Inherited input, script, log, dependencies, design;
    ProcessResult process;
    Error *error;
} Invocation;

static void add_option(Invocation *invocation, const char *option, const char *value)
{
    ARRAY_PUSH(invocation->arguments, option);
    ARRAY_PUSH(invocation->arguments, value);
}

static bool add_file_option(Invocation *invocation, const char *option, Inherited *file,
                            const char *content)
{
    if (!inherited_create(file, span_of(content), invocation->error))
        return false;
    add_option(invocation, option, file->path);
    return true;
}

// Some versions split an argument at its commas, so the script is passed as a file.
static bool add_script(Invocation *invocation)
{
    const YosysRun *run = invocation->run;
    if (run->design && !inherited_create(&invocation->design, span_of(""), invocation->error))
        return false;
    char *text = memory_format("%s\n%s%s\n", run->script ? run->script : "",
                               run->design ? "write_json " : "", invocation->design.path);
    const bool added = add_file_option(invocation, "-s", &invocation->script, text);
    free(text);
    return added;
}

static bool prepare(Invocation *invocation, Span text)
{
    const YosysRun *run = invocation->run;
    if (!inherited_create(&invocation->input, text, invocation->error))
        return false;
    add_option(invocation, "yosys", "-q");
    add_option(invocation, "-w", silenced);
    add_option(invocation, "-f", run->reader);
    ARRAY_PUSH(invocation->arguments, invocation->input.path);
    return add_script(invocation) &&
           (!run->log || add_file_option(invocation, "-l", &invocation->log, "")) &&
           (!run->files_read || add_file_option(invocation, "-E", &invocation->dependencies, ""));
}

// Drops Yosys's word for the severity, which may follow a place.
static char *reword(Span line, const char *severity)
{
    span_take_prefix(&line, "./");
    const Span place = span_take_until(&line, severity);
    return memory_format("%.*s%.*s", (int)place.size, place.at, (int)line.size, line.at);
}

static bool explain_failure(const Invocation *invocation)
{
    const ProcessResult *process = &invocation->process;
    const ProcessLimits limits = invocation->run->limits;
    const Span printed = bytes_span(&process->printed);
    for (Lines lines = lines_of(printed); lines_next(&lines);) {
        if (!span_contains(lines.line, "ERROR: "))
            continue;
        char *message = reword(lines.line, "ERROR: ");
        error_set(invocation->error, ERROR_INPUT, "%s", message);
        free(message);
        return false;
    }
    if (process->timed_out && limits.seconds)
        return fail_input(invocation->error,
                          "Yosys is over the limit of %" PRIu64 " seconds, which --seconds raises",
                          limits.seconds);
    if (limits.bytes && span_contains(printed, "bad_alloc"))
        return fail_input(invocation->error, "Yosys is over the limit of %" PRIu64 " GiB of memory",
                          limits.bytes >> 30);
    if (process->signal)
        return fail_system(invocation->error, "Yosys was killed: %s", strsignal(process->signal));
    return fail_system(invocation->error, "Yosys failed: %.*s", SHOW(span_trim(printed)));
}

static void pass_on_warnings(const Invocation *invocation, Strings *warnings)
{
    for (Lines lines = lines_of(bytes_span(&invocation->process.printed)); lines_next(&lines);)
        if (span_contains(lines.line, "Warning: "))
            ARRAY_PUSH(*warnings, reword(lines.line, "Warning: "));
}

// The list is a rule for make, in which a backslash precedes a space that is part of a name.
static bool list_files_read(const Invocation *invocation, Strings *files)
{
    Bytes text = {0};
    if (!file_read(invocation->dependencies.path, &text, invocation->error))
        return false;
    Span all = bytes_span(&text), rest = span_take_until(&all, "\n");
    span_take_until(&rest, ": ");
    while (rest.size) {
        TextStream name;
        FILE *stream = text_stream_open(&name);
        while (rest.size && !span_take_prefix(&rest, " ")) {
            rest = span_from(rest, span_starts(rest, "\\ "));
            fputc(*rest.at, stream);
            rest = span_from(rest, 1);
        }
        char *path = text_stream_close(&name);
        if (!span_starts(span_of(path), INHERITED_FOLDER))
            strings_add(files, "%s", path);
        free(path);
    }
    ARRAY_FREE(text);
    return true;
}

static bool read_design(const Invocation *invocation, json_t **design)
{
    Bytes text = {0};
    *design = file_read(invocation->design.path, &text, invocation->error)
                  ? module_parse_json("Yosys's netlist", bytes_span(&text), invocation->error)
                  : NULL;
    ARRAY_FREE(text);
    return *design;
}

static bool invoke(Invocation *invocation)
{
    const YosysRun *run = invocation->run;
    ARRAY_PUSH(invocation->arguments, NULL);
    if (!process_run(invocation->arguments.items, run->limits, &invocation->process,
                     invocation->error)) {
        if (invocation->process.missing)
            error_set(invocation->error, ERROR_SYSTEM,
                      "building Verilog needs Yosys, which is not installed; on Debian or Ubuntu: "
                      "sudo apt-get install yosys iverilog");
        return false;
    }
    if (run->log && !file_read(invocation->log.path, run->log, invocation->error))
        return false;
    if (!invocation->process.succeeded)
        return explain_failure(invocation);
    if (run->warnings)
        pass_on_warnings(invocation, run->warnings);
    return (!run->files_read || list_files_read(invocation, run->files_read)) &&
           (!run->design || read_design(invocation, run->design));
}

bool yosys_run(YosysRun run, Span text, Error *error)
{
    Invocation invocation = {&run, .error = error};
    const bool ran = prepare(&invocation, text) && invoke(&invocation);
    inherited_close(&invocation.input);
    inherited_close(&invocation.script);
    inherited_close(&invocation.log);
    inherited_close(&invocation.dependencies);
    inherited_close(&invocation.design);
    ARRAY_FREE(invocation.arguments);
    ARRAY_FREE(invocation.process.printed);
    return ran;
}

ProcessLimits yosys_limits(const VerilogSources *sources)
{
    uint64_t bytes = 0;
    struct stat status;
    for (size_t i = 0; i < sources->files->count; i++)
        if (stat(sources->files->items[i], &status) == 0)
            bytes += (uint64_t)status.st_size;
    return (ProcessLimits){sources->seconds ? (uint64_t)sources->seconds
                                            : LEAST_SECONDS + bytes / BYTES_PER_SECOND,
                           (uint64_t)MOST_GIBIBYTES << 30};
}
