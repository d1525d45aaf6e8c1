#include "synth/verilog/preprocess.h"

#include "synth/verilog/preamble.h"
#include "synth/verilog/rewrite.h"
#include "synth/verilog/tokens.h"
#include "synth/verilog/yosys.h"

#define DUMP_START "-- Verilog code after preprocessor --\n"
#define DUMP_END "-- END OF DUMP --\n"

typedef struct {
    const VerilogSources *sources;
    Preprocessed *result;
    Strings *files_read;
    Inherited defines, *folders;
    Error *error;
} Preprocessor;

// Yosys puts the name into the text, on a line of its own.
static bool check_name(const char *path, Error *error)
{
    if (strpbrk(path, "\r\n"))
        return fail_input(error, "%s: Yosys cannot read a file with a line break in its name",
                          path);
    return true;
}

// Yosys names neither of the usual ways in which an editor spoils a file for it.
static bool check_file(const char *path, Error *error)
{
    Bytes text = {0};
    bool is_plain = file_read_text(path, &text, error);
    if (is_plain && lines_of(bytes_span(&text)).rest.size != text.count)
        is_plain = fail_input(error,
                              "%s:1: the file starts with a byte-order mark, which Yosys cannot "
                              "read; save it as UTF-8 without one",
                              path);
    ARRAY_FREE(text);
    return is_plain && check_name(path, error);
}

static bool open_inputs(Preprocessor *preprocessor)
{
    const VerilogSources *sources = preprocessor->sources;
    Error *error = preprocessor->error;
    for (size_t i = 0; i < sources->files->count; i++) {
        if (!check_file(sources->files->items[i], error))
            return false;
        preprocessor->result->is_system_verilog |= path_ends_with(sources->files->items[i], ".sv");
    }
    for (size_t i = 0; i < sources->include_folders.count; i++) {
        const char *folder = sources->include_folders.items[i];
        if (!check_name(folder, error) ||
            !inherited_open_folder(&preprocessor->folders[i], folder, error))
            return fail_within(error, "-I ");
    }
    char *text = preamble_defines(&sources->defines, error);
    const bool created = text && inherited_create(&preprocessor->defines, span_of(text), error);
    free(text);
    return created;
}

// Gives the file at the start of `text` the name by which the user knows it.
static char *restore_name(const Preprocessor *preprocessor, Span text)
{
    const Strings *folders = &preprocessor->sources->include_folders;
    span_take_prefix(&text, "./");
    for (size_t i = 0; i < folders->count; i++) {
        Span rest = text;
        if (span_take_prefix(&rest, preprocessor->folders[i].path) && span_starts(rest, "/"))
            return memory_format("%s%.*s", folders->items[i], (int)rest.size, rest.at);
    }
    return span_copy(text);
}

static void explain_failure(const Preprocessor *preprocessor)
{
    Error *error = preprocessor->error;
    char *message = restore_name(preprocessor, span_of(error->message));
    const bool may_be_newer =
        strstr(message, "syntax error") && !preprocessor->result->is_system_verilog;
    error_set(error, error->kind, "%s%s", message,
              may_be_newer ? " (SystemVerilog needs the extension .sv)" : "");
    free(message);
}

static bool run_yosys(const Preprocessor *preprocessor, Bytes *log)
{
    const VerilogSources *sources = preprocessor->sources;
    TextStream stream;
    fprintf(text_stream_open(&stream), "verilog -defer -ppdump%s",
            preprocessor->result->is_system_verilog ? " -sv" : "");
    for (size_t i = 0; i < sources->include_folders.count; i++)
        fprintf(stream.stream, " -I%s", preprocessor->folders[i].path);
    char *reader = text_stream_close(&stream);
    Strings files = {0};
    strings_add(&files, "%s", preprocessor->defines.path);
    strings_append(&files, sources->files);
    // A file that includes itself, or a macro that holds itself, grows without end.
    const ProcessLimits limits = yosys_limits(sources);
    const bool ran =
        yosys_run(&(YosysRun){reader, &files, .limits = limits, .log = log}, preprocessor->error);
    if (!ran)
        explain_failure(preprocessor);
    strings_free(&files);
    free(reader);
    return ran;
}

static void copy_dump(const Preprocessor *preprocessor, Span dump, FILE *output)
{
    // Yosys forgets this directive between files, and now there will be only one.
    fputs("`default_nettype wire\n", output);
    while (dump.size) {
        const Token token = token_take(&dump);
        if (token.kind != TOKEN_FILE_PUSH) {
            fwrite(token.text.at, 1, token.text.size, output);
            continue;
        }
        char *path = restore_name(preprocessor, token_unquote(token));
        fprintf(output, "`file_push \"%s\"", path);
        if (strcmp(path, preprocessor->defines.path) != 0)
            strings_add(preprocessor->files_read, "%s", path);
        free(path);
    }
}

static char *join_dumps(const Preprocessor *preprocessor, Span log)
{
    TextStream stream;
    FILE *output = text_stream_open(&stream);
    for (span_take_until(&log, DUMP_START); log.size; span_take_until(&log, DUMP_START))
        copy_dump(preprocessor, span_take_until(&log, DUMP_END), output);
    return text_stream_close(&stream);
}

static bool rewrite_parameter(const Preprocessor *preprocessor, const char *parameter,
                              MemoryFiles *files)
{
    Span value = span_of(parameter), text;
    const Span name = span_take_until(&value, "=");
    char *copy = NULL;
    if (files && preamble_is_text(value, &text) &&
        !memory_files_copy(files, text, preprocessor->sources->files->items[0], &copy,
                           preprocessor->error))
        return false;
    if (copy)
        strings_add(&preprocessor->result->parameters, "%.*s=\"%s\"", (int)name.size, name.at,
                    copy);
    else
        strings_add(&preprocessor->result->parameters, "%s", parameter);
    free(copy);
    return true;
}

static bool rewrite_all(const Preprocessor *preprocessor, Span log)
{
    Preprocessed *result = preprocessor->result;
    const Strings *parameters = &preprocessor->sources->parameters;
    char *text = join_dumps(preprocessor, log);
    const RewriteOptions options = {result->is_system_verilog,
                                    strstr(text, "$readmem") ? &result->memory_files : NULL};
    TextStream stream;
    bool rewritten =
        rewrite_verilog(span_of(text), options, text_stream_open(&stream), preprocessor->error);
    result->text = text_stream_close(&stream);
    free(text);
    for (size_t i = 0; i < parameters->count && rewritten; i++)
        rewritten = rewrite_parameter(preprocessor, parameters->items[i], options.memory_files);
    strings_append(preprocessor->files_read, &result->memory_files.paths.list);
    return rewritten;
}

bool preprocess(const VerilogSources *sources, Preprocessed *result, Strings *files_read,
                Error *error)
{
    *result = (Preprocessed){.memory_files.include_folders = &sources->include_folders};
    const size_t folders = sources->include_folders.count;
    Preprocessor preprocessor = {sources, result, files_read,
                                 .folders = memory_zeroed(folders + 1, sizeof(Inherited)),
                                 .error = error};
    Bytes log = {0};
    const bool done = open_inputs(&preprocessor) && run_yosys(&preprocessor, &log) &&
                      rewrite_all(&preprocessor, bytes_span(&log));
    ARRAY_FREE(log);
    for (size_t i = 0; i < folders; i++)
        inherited_close(&preprocessor.folders[i]);
    free(preprocessor.folders);
    inherited_close(&preprocessor.defines);
    return done;
}

void preprocessed_free(Preprocessed *preprocessed)
{
    free(preprocessed->text);
    strings_free(&preprocessed->parameters);
    memory_files_free(&preprocessed->memory_files);
}

const char *preprocessed_reader(const Preprocessed *preprocessed)
{
    return preprocessed->is_system_verilog ? "verilog -nopp -defer -noblackbox -sv"
                                           : "verilog -nopp -defer -noblackbox";
}
