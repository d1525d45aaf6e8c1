#include "base/option.h"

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

static bool require_text(const char *text, Error *error)
{
    if (!*text)
        return fail_input(error, "the value is empty");
    return true;
}

bool option_text(const char *text, void *field, Error *error)
{
    char **stored = field;
    free(*stored);
    *stored = text_copy(text);
    return require_text(text, error);
}

bool option_texts(const char *text, void *field, Error *error)
{
    strings_add(field, "%s", text);
    return require_text(text, error);
}

bool option_count(const char *text, void *field, Error *error)
{
    OptionalCount *count = field;
    count->given = true;
    return parse_count(span_of(text), &count->value, error);
}

bool option_bytes(const char *text, void *field, Error *error)
{
    return parse_bytes(span_of(text), field, error);
}

bool option_seconds(const char *text, void *field, Error *error)
{
    return parse_count_within(span_of(text), 1, INT32_MAX, field, error);
}
