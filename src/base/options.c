#include "base/options.h"

#include <popt.h>
#include <string.h>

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
    error_set(error, FAULT_INPUT, "unknown option '%s'%s", name, suggestion.hint);
    free(name);
    return false;
}

static bool apply_options(poptContext context, const Bindings *bindings, Strings *operands,
                          Error *error)
{
    int code;
    while ((code = poptGetNextOpt(context)) > 0) {
        const Binding *binding = &bindings->items[code - 1];
        char *text = poptGetOptArg(context);
        const bool parsed = binding->option->parse(text, binding->field, error);
        free(text);
        if (!parsed)
            return fail_within(error, "--%s: ", binding->option->name);
    }
    if (code != -1)
        return report_bad_option(context, code, bindings, error);
    for (const char *operand; (operand = poptGetArg(context));)
        strings_add(operands, "%s", operand);
    return true;
}

bool options_parse(const OptionGroup *groups, const char *const *words, size_t count, void *target,
                   Strings *operands, Error *error)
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
    poptContext context =
        memory_check(poptGetContext(NULL, (int)count + 1, argv, table.items, POPT_CONTEXT_NO_EXEC));
    const bool parsed = apply_options(context, &bindings, operands, error);
    poptFreeContext(context);
    free(argv);
    ARRAY_FREE(table);
    ARRAY_FREE(bindings);
    return parsed;
}

void options_release(const OptionGroup *groups, void *target)
{
    for (const OptionGroup *group = groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            void *field = (char *)target + group->offset + option->offset;
            if (option->parse == option_text)
                free(*(char **)field);
            else if (option->parse == option_texts)
                strings_free(field);
        }
    }
}

bool option_flag(const char *text, void *field, Error *error)
{
    *(bool *)field = true;
    return true;
}

bool option_text(const char *text, void *field, Error *error)
{
    char **stored = field;
    free(*stored);
    *stored = span_copy(span_of(text));
    return *text || fail_input(error, "the value is empty");
}

bool option_texts(const char *text, void *field, Error *error)
{
    strings_add(field, "%s", text);
    return *text || fail_input(error, "the value is empty");
}

bool option_count(const char *text, void *field, Error *error)
{
    OptionalCount *count = field;
    count->given = true;
    return parse_count(span_of(text), &count->value, error);
}
