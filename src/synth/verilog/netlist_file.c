#include "synth/verilog/netlist_file.h"

#include "os/paths.h"
#include "synth/verilog/module.h"
#include "synth/verilog/yosys.h"

// AIGER need not name its ports. They are then i0, i1, ... and o0, o1, ...
static void name_ports(json_t *module)
{
    json_t *named = json_object(), *port;
    size_t counts[2] = {0};
    const char *name;
    json_object_foreach (json_object_get(module, "ports"), name, port) {
        const bool is_input = module_port_is(port, "input");
        char *numbered = memory_format("%c%zu", is_input ? 'i' : 'o', counts[is_input]++);
        json_object_set(named, *name == '$' ? numbered : name, port);
        free(numbered);
    }
    json_object_set_new(module, "ports", named);
}

// Yosys trusts these files, so on a damaged one it may fail an assertion, or crash.
static void blame_file(const char *path, Error *error)
{
    const Error original = *error;
    const char *line = strstr(original.message, "yntax error in line ");
    if (line)
        error_set(error, ERROR_INPUT, "%s:%ld: syntax error, or the file ends too soon", path,
                  strtol(line + strlen("yntax error in line "), NULL, 10));
    else if (!strstr(original.message, "not installed"))
        error_set(error, ERROR_INPUT, "%s: the netlist is damaged, and Yosys cannot read it (%s)",
                  path, original.message);
}

static json_t *convert(const VerilogSources *sources, const char *reader, Span text, Error *error)
{
    json_t *design = NULL, *module;
    if (!yosys_run((YosysRun){reader, .limits = yosys_limits(sources), .design = &design}, text,
                   error)) {
        blame_file(sources->files->items[0], error);
        return NULL;
    }
    const char *name;
    json_object_foreach (json_object_get(design, "modules"), name, module)
        name_ports(module);
    return design;
}

static json_t *read_blif(const VerilogSources *sources, Span text, Error *error)
{
    char *plain = text_with_plain_lines(text);
    json_t *design = convert(sources, "blif -sop", span_of(plain), error);
    free(plain);
    return design;
}

static json_t *read_aiger(const VerilogSources *sources, Span content, Error *error)
{
    char *plain =
        span_starts(lines_of(content).rest, "aag") ? text_with_plain_lines(content) : NULL;
    // Yosys takes a blank line at the end for a damaged name.
    for (size_t size = plain ? strlen(plain) : 0;
         size > 1 && strcmp(plain + size - 2, "\n\n") == 0;)
        plain[--size] = '\0';
    json_t *design =
        convert(sources, "aiger -module_name top", plain ? span_of(plain) : content, error);
    free(plain);
    return design;
}

json_t *netlist_file_read(const VerilogSources *sources, Error *error)
{
    const char *path = sources->files->items[0];
    Bytes bytes = {0};
    json_t *design = NULL;
    if (path_ends_with(path, ".aig") || path_ends_with(path, ".aag"))
        design =
            file_read(path, &bytes, error) ? read_aiger(sources, bytes_span(&bytes), error) : NULL;
    else if (file_read_text(path, &bytes, error))
        design = path_ends_with(path, ".blif") ? read_blif(sources, bytes_span(&bytes), error)
                                               : module_parse_json(path, bytes_span(&bytes), error);
    ARRAY_FREE(bytes);
    return design;
}
