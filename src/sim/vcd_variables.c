#include "sim/vcd_variables.h"

#include "sim/vcd_names.h"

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

static bool declare_ports(const VcdVariables *variables, const Circuit *circuit, const Buses *buses,
                          Names *given, FILE *stream, Error *error)
{
    fputs(VCD_FIRST_LINE "$timescale 1 ns $end\n$scope module circuit $end\n", stream);
    for (size_t number = 0; number < circuit->ports.count + buses->count; number++) {
        const Bus *bus =
            number < circuit->ports.count ? NULL : &buses->items[number - circuit->ports.count];
        if (!bus && !variables->ports[number].is_scalar)
            continue;
        const char *name = vcd_choose_name(bus ? bus->name : circuit->ports.items[number].name,
                                           &circuit->port_names, given, error);
        if (!name)
            return false;
        vcd_declare_variable(stream, number, name, bus ? bus->left : 0, bus ? bus->right : 0);
    }
    fputs("$upscope $end\n", stream);
    return true;
}

bool vcd_variables_create(VcdVariables *variables, const Circuit *circuit, VcdCycles *cycles,
                          Error *error)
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
    created = created && declare_ports(variables, circuit, &buses, &given, stream, error);
    if (created && cycles)
        created = vcd_cycles_declare(cycles, circuit->ports.count + buses.count, stream, error);
    fputs("$enddefinitions $end\n", stream);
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
