#include "os/command_line.h"

#include "os/pool.h"

#include <popt.h>
#include <string.h>

// What poptGetNextOpt returns, besides an option's number and errors.
enum {
    OPERAND = 0,
    END_OF_WORDS = -1,
};

typedef struct {
    const Option *option;
    void *field;
} Binding;

typedef ARRAY(Binding) Bindings;

static bool report_bad_option(poptContext context, int code, const Bindings *bindings, Error *error)
{
    const char *typed = poptBadOption(context, POPT_BADOPTION_NOALIAS);
    if (code == POPT_ERROR_NOARG)
        return fail_input(error, "%s needs a value", typed);
    if (code != POPT_ERROR_BADOPT)
        return fail_input(error, "%s: %s", typed, poptStrerror(code));

    char *name = span_copy((Span){typed, strcspn(typed, "=")});
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < bindings->count; i++) {
        char *candidate = memory_format("--%s", bindings->items[i].option->name);
        suggestion_consider(&suggestion, candidate);
        free(candidate);
    }
    error_set(error, ERROR_INPUT, "unknown option '%s'%s", name, suggestion.hint);
    free(name);
    return false;
}

static bool apply_options(poptContext context, const Bindings *bindings, CommandLine *line,
                          Error *error)
{
    int code;
    while ((code = poptGetNextOpt(context)) >= 0) {
        char *text = poptGetOptArg(context);
        if (code == OPERAND) {
            ARRAY_PUSH(line->operands, memory_check(text));
            continue;
        }
        const Binding *binding = &bindings->items[code - 1];
        ARRAY_PUSH(line->options, (GivenOption){binding->option, text});
        if (!binding->option->parse(text, binding->field, error))
            return fail_within(error, "--%s: ", binding->option->name);
    }
    if (code != END_OF_WORDS)
        return report_bad_option(context, code, bindings, error);
    return true;
}

bool command_line_parse(const OptionGroup *groups, const char *const *words, size_t count,
                        void *target, CommandLine *line, Error *error)
{
    Bindings bindings = {0};
    ARRAY(struct poptOption) table = {0};
    ARRAY_RESERVE(bindings, 1);
    for (const OptionGroup *group = groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            ARRAY_PUSH(bindings,
                       (Binding){option, (char *)target + group->offset + option->offset});
            ARRAY_PUSH(table, (struct poptOption){.longName = option->name,
                                                  .shortName = option->letter,
                                                  .argInfo = option->value ? POPT_ARG_STRING
                                                                           : POPT_ARG_NONE,
                                                  .val = (int)bindings.count});
        }
    }
    ARRAY_PUSH(table, (struct poptOption){0});

    const char **argv = memory_zeroed(count + 2, sizeof *argv);
    argv[0] = "wwsim";
    for (size_t i = 0; i < count; i++)
        argv[i + 1] = words[i];
    poptContext context = memory_check(poptGetContext(
        NULL, (int)count + 1, argv, table.items, POPT_CONTEXT_NO_EXEC | POPT_CONTEXT_ARG_OPTS));
    const bool parsed = apply_options(context, &bindings, line, error);
    poptFreeContext(context);
    free(argv);
    ARRAY_FREE(table);
    ARRAY_FREE(bindings);
    return parsed;
}

void command_line_free(CommandLine *line)
{
    for (size_t i = 0; i < line->options.count; i++)
        free(line->options.items[i].text);
    ARRAY_FREE(line->options);
    strings_free(&line->operands);
}

bool option_threads(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, POOL_MOST_THREADS, field, error);
}
