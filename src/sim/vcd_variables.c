#include "sim/vcd_variables.h"

// VCD has no quoting: a space would end a name, and a '$' could begin a keyword. They become '_',
// and if another port then has the same name, a number follows.
static const char *choose_name(const Circuit *circuit, const char *name, Names *given, Error *error)
{
    if (!strpbrk(name, " $"))
        return name;
    char *plain = span_copy(span_of(name));
    for (char *letter = plain; (letter = strpbrk(letter, " $"));)
        *letter = '_';
    char *chosen = span_copy(span_of(plain));
    for (size_t number = given->list.count + 2;
         names_find(&circuit->port_names, chosen) != NAME_MISSING ||
         names_find(given, chosen) != NAME_MISSING;
         number++) {
        free(chosen);
        chosen = memory_format("%s_%zu", plain, number);
    }
    const char *kept = names_add(given, chosen, error);
    free(chosen);
    free(plain);
    return kept;
}

static bool add_vector(VcdVariables *variables, const Circuit *circuit, const Bus *bus,
                       Error *error)
{
    if (!ARRAY_TRY_PUSH(variables->vectors, error,
                        (VcdVector){variables->bits.count, bus_width(bus)}))
        return false;
    for (uint32_t place = 0; place < bus_width(bus); place++) {
        const size_t port = bus_port(circuit, bus, place);
        if (!ARRAY_TRY_PUSH(variables->bits, error, port))
            return false;
        if (port != NAME_MISSING)
            variables->ports[port] = (VcdPort){bus->is_bare, (uint32_t)variables->vectors.count};
    }
    return true;
}

static bool write_header(const VcdVariables *variables, const Circuit *circuit, const Buses *buses,
                         Names *given, FILE *stream, Error *error)
{
    fputs(VCD_FIRST_LINE "$timescale 1 ns $end\n$scope module circuit $end\n", stream);
    for (size_t number = 0; number < circuit->ports.count + buses->count; number++) {
        const Bus *bus =
            number < circuit->ports.count ? NULL : &buses->items[number - circuit->ports.count];
        if (!bus && !variables->ports[number].is_scalar)
            continue;
        const char *name =
            choose_name(circuit, bus ? bus->name : circuit->ports.items[number].name, given, error);
        if (!name)
            return false;
        fprintf(stream, "$var wire %u ", bus ? bus_width(bus) : 1);
        vcd_write_identifier(stream, number);
        fprintf(stream, " %s", name);
        if (bus)
            fprintf(stream, " [%d:%d]", bus->left, bus->right);
        fputs(" $end\n", stream);
    }
    fputs("$upscope $end\n" VCD_LAST_DEFINITION, stream);
    return true;
}

bool vcd_variables_create(VcdVariables *variables, const Circuit *circuit, Error *error)
{
    *variables = (VcdVariables){memory_try(circuit->ports.count, sizeof(VcdPort), error),
                                circuit->ports.count};
    if (!variables->ports)
        return false;
    for (size_t port = 0; port < circuit->ports.count; port++)
        variables->ports[port].is_scalar = true;
    Buses buses = {0};
    Names given = {0};
    bool created = bus_list(circuit, &buses, &given, error);
    for (size_t i = 0; i < buses.count && created; i++)
        created = add_vector(variables, circuit, &buses.items[i], error);
    TextStream header;
    FILE *stream = text_stream_open(&header);
    created = created && write_header(variables, circuit, &buses, &given, stream, error);
    variables->header = text_stream_close(&header);
    ARRAY_FREE(buses);
    names_free(&given);
    return created;
}

void vcd_variables_free(VcdVariables *variables)
{
    free(variables->ports);
    ARRAY_FREE(variables->vectors);
    ARRAY_FREE(variables->bits);
    free(variables->header);
}
