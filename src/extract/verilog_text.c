#include "extract/verilog_text.h"

#include "circuit/bus.h"
#include "logic/memories.h"

#include <ctype.h>

typedef struct {
    const Logic *logic;
    const Circuit *circuit;
    Names taken;     // identifiers, without any escape
    char **spelling; // by port of the circuit, once it is declared
    char prefix[64]; // of the inner wires
    Strings ties;    // bits of output vectors that have no port
    FILE *stream;
    Error *error;
} VerilogWriter;

// Of Verilog, SystemVerilog and Icarus.
static const char keywords[] =
    "accept_on alias always always_comb always_ff always_latch and assert assign assume automatic "
    "before begin bind bins binsof bit bool break buf bufif0 bufif1 byte case casex casez cell "
    "chandle checker class clocking cmos config const constraint context continue cover "
    "covergroup coverpoint cross deassign default defparam design disable dist do edge else end "
    "endcase endchecker endclass endclocking endconfig endfunction endgenerate endgroup "
    "endinterface endmodule endpackage endprimitive endprogram endproperty endsequence endspecify "
    "endtable endtask enum event eventually expect export extends extern final first_match for "
    "force foreach forever fork forkjoin function generate genvar global highz0 highz1 if iff "
    "ifnone ignore_bins illegal_bins implements implies import incdir include initial inout input "
    "inside instance int integer interconnect interface intersect join join_any join_none large "
    "let liblist library local localparam logic longint macromodule matches medium modport module "
    "nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output "
    "package packed parameter pmos posedge primitive priority program property protected pull0 "
    "pull1 pulldown pullup pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase "
    "randsequence rcmos real realtime ref reg reject_on release repeat restrict return rnmos "
    "rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with scalared "
    "sequence shortint shortreal showcancelled signed small soft solve specify specparam static "
    "string strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on "
    "table tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 "
    "tri1 triand trior trireg type typedef union unique unique0 unsigned until until_with untyped "
    "use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while wildcard "
    "wire with within wone wor wreal xnor xor ";

static bool needs_escape(const char *name)
{
    for (Span rest = span_of(keywords); rest.size;)
        if (span_is(span_take_word(&rest), name))
            return true;
    return isdigit((uint8_t)*name) ||
           !span_only(span_of(name),
                      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

// An identifier is ASCII with no blank, so other bytes become '_', and more follow until it is new.
static char *choose_identifier(VerilogWriter *writer, const char *wanted)
{
    char *name = span_copy(span_of(wanted));
    for (char *letter = name; *letter; letter++)
        if (*letter <= ' ' || *letter > '~' || strchr("`\"/", *letter))
            *letter = '_';
    while (names_find(&writer->taken, name) != NAME_MISSING) {
        char *longer = memory_format("%s_", name);
        free(name);
        name = longer;
    }
    names_add(&writer->taken, name, writer->error);
    char *identifier = memory_format(needs_escape(name) ? "\\%s " : "%s", name);
    free(name);
    return identifier;
}

static void declare(VerilogWriter *writer, PortDirection direction, const Bus *bus,
                    const char *identifier)
{
    fprintf(writer->stream, "%s\n  %sput ", writer->taken.list.count > 1 ? "," : "",
            direction_name(direction));
    if (bus)
        fprintf(writer->stream, "[%d:%d] ", bus->left, bus->right);
    fputs(identifier, writer->stream);
}

// The direction that all its ports have, if they agree.
static PortDirection bus_direction(const Circuit *circuit, const Bus *bus)
{
    uint32_t seen = 0;
    for (uint32_t place = 0; place < bus_width(bus); place++) {
        const size_t port = bus_port(circuit, bus, place);
        seen |= port == NAME_MISSING ? 0 : 1U << circuit->ports.items[port].direction;
    }
    return seen == 1 << PORT_IN ? PORT_IN : seen == 1 << PORT_OUT ? PORT_OUT : PORT_UNDIRECTED;
}

static void declare_bus(VerilogWriter *writer, const Bus *bus)
{
    const PortDirection direction = bus_direction(writer->circuit, bus);
    char *identifier = choose_identifier(writer, bus->name);
    declare(writer, direction, bus, identifier);
    for (uint32_t place = 0; place < bus_width(bus); place++) {
        const size_t port = bus_port(writer->circuit, bus, place);
        if (port != NAME_MISSING && !writer->spelling[port])
            writer->spelling[port] = memory_format("%s[%d]", identifier, bus_index(bus, place));
        else if (direction == PORT_OUT)
            strings_add(&writer->ties, "%s[%d]", identifier, bus_index(bus, place));
    }
    free(identifier);
}

// A bus stands where its first port does.
static bool declare_ports(VerilogWriter *writer)
{
    const Circuit *circuit = writer->circuit;
    Buses buses = {0};
    Names bus_names = {0};
    Map bus_of = {0}; // a port -> its bus, plus one
    const bool listed = bus_list(circuit, &buses, &bus_names, writer->error);
    for (size_t i = 0; i < buses.count; i++) {
        const Bus *bus = &buses.items[i];
        const bool is_vector = bus_direction(circuit, bus) &&
                               names_find(&circuit->port_names, bus->name) == NAME_MISSING;
        for (uint32_t place = 0; is_vector && place < bus_width(bus); place++)
            map_put(&bus_of, bus_port(circuit, bus, place), i + 1);
    }
    for (size_t i = 0; i < circuit->ports.count; i++) {
        const Port *port = &circuit->ports.items[i];
        if (!port->direction || writer->spelling[i])
            continue;
        if (map_get(&bus_of, i)) {
            declare_bus(writer, &buses.items[map_get(&bus_of, i) - 1]);
            continue;
        }
        writer->spelling[i] = choose_identifier(writer, port->name);
        declare(writer, port->direction, NULL, writer->spelling[i]);
    }
    ARRAY_FREE(buses);
    names_free(&bus_names);
    map_free(&bus_of);
    return listed;
}

static const char *port_spelling(const VerilogWriter *writer, const char *name)
{
    return writer->spelling[names_find(&writer->circuit->port_names, name)];
}

static void choose_prefix(VerilogWriter *writer)
{
    for (uint32_t attempt = 0;; attempt++) {
        snprintf(writer->prefix, sizeof writer->prefix, attempt ? "n%u_" : "n", attempt);
        const size_t length = strlen(writer->prefix);
        bool is_free = true;
        for (size_t i = 0; i < writer->taken.list.count; i++) {
            const char *name = writer->taken.list.items[i];
            is_free &=
                strncmp(name, writer->prefix, length) != 0 || !isdigit((uint8_t)name[length]);
        }
        if (is_free)
            return;
    }
}

static void write_literal(const VerilogWriter *writer, Literal literal, const char *after)
{
    const LogicNode *node = &writer->logic->nodes.items[literal_node(literal)];
    const char *sign = literal_is_inverted(literal) ? "~" : "";
    if (node->kind == LOGIC_CONSTANT)
        fprintf(writer->stream, "1'b%u%s", literal, after);
    else if (node->kind == LOGIC_INPUT)
        fprintf(writer->stream, "%s%s%s", sign,
                port_spelling(writer, writer->logic->input_names.items[node->number]), after);
    else
        fprintf(writer->stream, "%s%s%u%s", sign, writer->prefix, literal_node(literal), after);
}

// A concatenation, from the highest bit down.
static void write_bits(const VerilogWriter *writer, const Literal *bits, size_t count,
                       const char *after)
{
    fputc('{', writer->stream);
    while (count--)
        write_literal(writer, bits[count], count ? ", " : "}");
    fputs(after, writer->stream);
}

static void declare_memory(const VerilogWriter *writer, size_t number)
{
    const LogicMemory *memory = &writer->logic->memories.items[number];
    FILE *stream = writer->stream;
    char *name = memory_format("%s%zu_memory", writer->prefix, number);
    fprintf(stream,
            "  reg [%u:0] %s [0:%u];\n"
            "  initial begin : %s_contents\n"
            "    integer i;\n"
            "    for (i = 0; i < %u; i = i + 1) %s[i] = 0;\n",
            memory->width - 1, name, memory->depth - 1, name, memory->depth, name);
    for (uint32_t address = 0; address < memory->depth; address++)
        if (memory_first_word(memory, address))
            fprintf(stream, "    %s[%u] = %u'h%x;\n", name, address, memory->width,
                    memory_first_word(memory, address));
    fputs("  end\n", stream);
    free(name);
}

static void write_read(const VerilogWriter *writer, const MemoryRead *read)
{
    const uint32_t width = writer->logic->memories.items[read->memory].width,
                   first = literal_node(read->data);
    const char *prefix = writer->prefix;
    fprintf(writer->stream, "  wire [%u:0] %s%u_word = %s%u_memory[", width - 1, prefix, first,
            prefix, read->memory);
    write_bits(writer, read->address.items, read->address.count, "];\n");
    for (uint32_t bit = 0; bit < width; bit++)
        fprintf(writer->stream, "  wire %s%u = %s%u_word[%u];\n", prefix, first + bit, prefix,
                first, bit);
}

// One statement for each run of bits that have the same enable.
static void write_write(const VerilogWriter *writer, size_t memory, const MemoryWrite *write)
{
    const Literal *enables = write->enables.items;
    for (size_t low = 0, end = 0; low < write->enables.count; low = end) {
        while (end < write->enables.count && enables[end] == enables[low])
            end++;
        if (enables[low] == LITERAL_FALSE)
            continue;
        fputs("    if (", writer->stream);
        write_literal(writer, enables[low], ") ");
        fprintf(writer->stream, "%s%zu_memory[", writer->prefix, memory);
        write_bits(writer, write->address.items, write->address.count, "]");
        fprintf(writer->stream, "[%zu:%zu] <= ", end - 1, low);
        write_bits(writer, write->data.items + low, end - low, ";\n");
    }
}

static void write_writes(const VerilogWriter *writer, size_t number, const char *clock)
{
    const LogicMemory *memory = &writer->logic->memories.items[number];
    if (!memory->writes.count)
        return;
    fprintf(writer->stream, "  always @(posedge %s) begin\n", clock);
    for (size_t i = 0; i < memory->writes.count; i++)
        write_write(writer, number, &memory->writes.items[i]);
    fputs("  end\n", writer->stream);
}

static void write_body(const VerilogWriter *writer, const char *clock)
{
    const Logic *logic = writer->logic;
    FILE *stream = writer->stream;
    for (size_t i = 0; i < logic->memories.count; i++)
        declare_memory(writer, i);
    for (size_t i = 0; i < logic->nodes.count; i++) {
        const LogicNode *node = &logic->nodes.items[i];
        if (node->kind == LOGIC_READ && logic->reads.items[node->number].data == 2 * i)
            write_read(writer, &logic->reads.items[node->number]);
        if (node->kind == LOGIC_REGISTER)
            fprintf(stream, "  reg %s%zu = 1'b%d;\n", writer->prefix, i,
                    logic->registers.items[node->number].initial);
        if (!node_is_gate(node))
            continue;
        fprintf(stream, "  wire %s%zu = ", writer->prefix, i);
        write_literal(writer, node->operands[0], node->kind == LOGIC_AND ? " & " : " ^ ");
        write_literal(writer, node->operands[1], ";\n");
    }
    for (size_t i = 0; i < logic->registers.count; i++) {
        fprintf(stream, "  always @(posedge %s) ", clock);
        write_literal(writer, logic->registers.items[i].value, " <= ");
        write_literal(writer, logic->registers.items[i].next, ";\n");
    }
    for (size_t i = 0; i < logic->memories.count; i++)
        write_writes(writer, i, clock);
    for (size_t i = 0; i < logic->outputs.count; i++) {
        fprintf(stream, "  assign %s = ", port_spelling(writer, logic->output_names.items[i]));
        write_literal(writer, logic->outputs.items[i], ";\n");
    }
    for (size_t i = 0; i < writer->ties.count; i++)
        fprintf(stream, "  assign %s = 1'b0;\n", writer->ties.items[i]);
}

bool verilog_text_write(const Logic *logic, const Circuit *circuit, FILE *stream, Error *error)
{
    VerilogWriter writer = {logic, circuit,
                            .spelling = memory_zeroed(circuit->ports.count + 1, sizeof(char *)),
                            .stream = stream, error};
    fputs(VERILOG_TEXT_MARK "\nmodule circuit(", stream);
    char *clock = NULL;
    if (logic_has_state(logic)) {
        const bool is_free = names_find(&circuit->port_names, "clk") == NAME_MISSING &&
                             !bus_find(circuit, "clk", &(Bus){0});
        clock = choose_identifier(&writer, is_free ? "clk" : "wwsim_clk");
        declare(&writer, PORT_IN, NULL, clock);
    }
    const bool declared = declare_ports(&writer);
    fputs("\n);\n", stream);
    choose_prefix(&writer);
    if (declared)
        write_body(&writer, clock);
    fputs("endmodule\n", stream);

    for (size_t i = 0; i < circuit->ports.count; i++)
        free(writer.spelling[i]);
    free(writer.spelling);
    free(clock);
    names_free(&writer.taken);
    strings_free(&writer.ties);
    return declared;
}
