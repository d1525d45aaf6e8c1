#include "synth/verilog/sources.h"

#include "os/paths.h"

#define FIELD(name) offsetof(VerilogSources, name)

const Option source_options[] = {
    {"top", 0, "NAME", "the top module (default: the only one that no other uses)", option_text,
     FIELD(top)},
    {"param", 0, "NAME=VALUE", "set a parameter of the top module; repeatable", option_texts,
     FIELD(parameters)},
    {"define", 'D', "NAME=VALUE", "define a macro, as 1 if there is no value; repeatable",
     option_texts, FIELD(defines)},
    {"include", 'I', "DIR", "look for included files here too; repeatable", option_texts,
     FIELD(include_folders)},
    {"no-icarus", 0, NULL, "do not compare with Icarus Verilog's run of the source", option_flag,
     FIELD(no_icarus)},
    {0},
};

SourceKind source_kind(const char *path)
{
    if (path_ends_with(path, ".v") || path_ends_with(path, ".sv"))
        return SOURCE_VERILOG;
    static const char *const netlists[] = {".json", ".blif", ".aig", ".aag"};
    for (size_t i = 0; i < COUNT_OF(netlists); i++)
        if (path_ends_with(path, netlists[i]))
            return SOURCE_NETLIST;
    return SOURCE_DESIGN;
}

bool verilog_check_sources(const VerilogSources *sources, const Strings *files, const char *command,
                           Error *error)
{
    for (size_t i = 0; i < files->count && files->count > 1; i++)
        if (source_kind(files->items[i]) != SOURCE_VERILOG)
            return fail_input(error,
                              "%s is not a .v or .sv file; %s takes Verilog files, or one "
                              "design, or one netlist",
                              files->items[i], command);
    const SourceKind kind = source_kind(files->items[0]);
    if (kind != SOURCE_VERILOG &&
        (sources->parameters.count || sources->defines.count || sources->include_folders.count))
        return fail_input(error, "--param, -D and -I are only for Verilog");
    if (kind != SOURCE_VERILOG && (sources->seconds || sources->no_icarus))
        return fail_input(error, "--seconds and --no-icarus are only for Verilog");
    if (kind == SOURCE_DESIGN && (sources->top || sources->signals.count))
        return fail_input(error, "%s is only for Verilog or a netlist",
                          sources->top ? "--top" : "--signal");
    return true;
}
