#include "synth/verilog/preprocess.h"

#include "synth/verilog/constructs.h"
#include "synth/verilog/preamble.h"
#include "synth/verilog/rewrite.h"
#include "synth/verilog/tokens.h"
#include "synth/verilog/unused.h"
#include "synth/verilog/yosys.h"

#define DUMP_START "-- Verilog code after preprocessor --\n"
#define STOPPER "endmodule"
#define DUMP_END "-- END OF DUMP --\n"

typedef struct {
    const VerilogSources *sources;
    Preprocessed *result;
    Strings *files_read;
    Inherited *folders;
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

// The directives are those that Yosys puts round a file itself. It forgets `default_nettype`
// between files, and here there is only one.
static bool add_file(const char *path, FILE *stream, Error *error)
{
    Bytes text = {0};
    const bool added = file_read_text(path, &text, error) && check_name(path, error);
    if (added) {
        char *plain = text_with_plain_lines(bytes_span(&text));
        fprintf(stream, "`default_nettype wire\n`file_push \"%s%s\"\n%s\n`file_pop\n",
                *path == '/' ? "" : "./", path, plain);
        free(plain);
    }
    ARRAY_FREE(text);
    return added;
}

// Yosys parses each file as soon as it has preprocessed it, and a test bench would stop it there.
// So all are given to it as one, whose first word is an error that spares it the parsing.
static bool join_files(const VerilogSources *sources, FILE *stream, Error *error)
{
    char *defines = preamble_defines(&sources->defines, error);
    bool joined = defines;
    if (joined)
        fprintf(stream, STOPPER "\n%s", defines);
    free(defines);
    for (size_t i = 0; i < sources->files->count && joined; i++)
        joined = add_file(sources->files->items[i], stream, error);
    return joined;
}

static bool open_folders(const Preprocessor *preprocessor)
{
    const Strings *folders = &preprocessor->sources->include_folders;
    for (size_t i = 0; i < folders->count; i++)
        if (!check_name(folders->items[i], preprocessor->error) ||
            !inherited_open_folder(&preprocessor->folders[i], folders->items[i],
                                   preprocessor->error))
            return fail_within(preprocessor->error, "-I ");
    return true;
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

static bool run_yosys(const Preprocessor *preprocessor, Span text, Bytes *log)
{
    const VerilogSources *sources = preprocessor->sources;
    TextStream stream;
    fprintf(text_stream_open(&stream), "verilog -defer -ppdump%s",
            preprocessor->result->is_system_verilog ? " -sv" : "");
    for (size_t i = 0; i < sources->include_folders.count; i++)
        fprintf(stream.stream, " -I%s", preprocessor->folders[i].path);
    char *reader = text_stream_close(&stream);
    // A file that includes itself, or a macro that holds itself, grows without end.
    Error error = {ERROR_SYSTEM, "Yosys did not print the preprocessed text"};
    yosys_run((YosysRun){reader, .limits = yosys_limits(sources), .log = log}, text, &error);
    free(reader);
    if (span_contains(bytes_span(log), DUMP_END))
        return true;
    *preprocessor->error = error;
    return error.kind == ERROR_INPUT
               ? fail_within(preprocessor->error, "%s: ", sources->files->items[0])
               : false;
}

static char *copy_dump(const Preprocessor *preprocessor, Span log)
{
    span_take_until(&log, DUMP_START);
    span_take_until(&log, STOPPER);
    TextStream stream;
    FILE *output = text_stream_open(&stream);
    fputs("`file_push \"-D\"", output);
    for (Span dump = span_take_until(&log, DUMP_END); dump.size;) {
        const Token token = token_take(&dump);
        if (token.kind != TOKEN_FILE_PUSH) {
            fwrite(token.text.at, 1, token.text.size, output);
            continue;
        }
        char *path = restore_name(preprocessor, token_unquote(token));
        fprintf(output, "`file_push \"%s\"", path);
        ARRAY_PUSH(*preprocessor->files_read, path);
    }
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
    char *text = copy_dump(preprocessor, log);
    const RewriteOptions options = {result->is_system_verilog,
                                    strstr(text, "$readmem") ? &result->memory_files : NULL};
    TextStream stream;
    bool rewritten =
        rewrite_verilog(span_of(text), options, text_stream_open(&stream), preprocessor->error);
    result->text = text_stream_close(&stream);
    free(text);
    rewritten =
        rewritten && unused_empty(&result->text, preprocessor->sources->top, preprocessor->error);
    rewritten = rewritten && constructs_check(span_of(result->text), preprocessor->error);
    for (size_t i = 0; i < parameters->count && rewritten; i++)
        rewritten = rewrite_parameter(preprocessor, parameters->items[i], options.memory_files);
    strings_append(preprocessor->files_read, &result->memory_files.paths.list);
    return rewritten;
}

bool preprocess(const VerilogSources *sources, bool is_system_verilog, Preprocessed *result,
                Strings *files_read, Error *error)
{
    *result = (Preprocessed){.is_system_verilog = is_system_verilog,
                             .memory_files.include_folders = &sources->include_folders};
    const size_t folders = sources->include_folders.count;
    Preprocessor preprocessor = {sources, result, files_read,
                                 .folders = memory_zeroed(folders + 1, sizeof(Inherited)),
                                 .error = error};
    Bytes log = {0};
    TextStream stream;
    bool done = join_files(sources, text_stream_open(&stream), error);
    char *text = text_stream_close(&stream);
    done = done && open_folders(&preprocessor) && run_yosys(&preprocessor, span_of(text), &log) &&
           rewrite_all(&preprocessor, bytes_span(&log));
    free(text);
    ARRAY_FREE(log);
    for (size_t i = 0; i < folders; i++)
        inherited_close(&preprocessor.folders[i]);
    free(preprocessor.folders);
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
