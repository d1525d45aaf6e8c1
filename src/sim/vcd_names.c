#include "sim/vcd_names.h"

#include "circuit/bit_range.h"

#include <inttypes.h>

const char *vcd_add_name(const char *name, const Names *taken, Names *given, Error *error)
{
    char *chosen = span_copy(span_of(name));
    for (size_t number = given->list.count + 2;
         names_find(taken, chosen) != NAME_MISSING || names_find(given, chosen) != NAME_MISSING;
         number++) {
        free(chosen);
        chosen = memory_format("%s_%zu", name, number);
    }
    const char *kept = names_add(given, chosen, error);
    free(chosen);
    return kept;
}

const char *vcd_choose_name(const char *name, const Names *taken, Names *given, Error *error)
{
    if (!strpbrk(name, " $"))
        return name;
    char *plain = span_copy(span_of(name));
    for (char *letter = plain; (letter = strpbrk(letter, " $"));)
        *letter = '_';
    const char *kept = vcd_add_name(plain, taken, given, error);
    free(plain);
    return kept;
}

void vcd_declare_variable(FILE *stream, size_t identifier, const char *name, int32_t left,
                          int32_t right)
{
    fprintf(stream, "$var wire %" PRIu64 " ", bit_range_width(left, right));
    vcd_write_identifier(stream, identifier);
    fprintf(stream, " %s", name);
    if (left != right)
        fprintf(stream, " [%d:%d]", left, right);
    fputs(" $end\n", stream);
}
