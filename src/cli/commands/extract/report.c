#include "cli/commands/extract/report.h"

#include "cli/console.h"
#include "cli/summary.h"
#include "logic/expression.h"
#include "logic/memories.h"
#include "synth/columns.h"

#include <inttypes.h>

enum {
    MOST_TABLE_INPUTS = 5,
    LONGEST_FORMULA = 100,
    MOST_FORMULAS = 16,
};

static const Port *port_at(const PieceLogic *piece, size_t place)
{
    return &piece->circuit->ports.items[piece->protocol.ports.items[place]];
}

static void print_ports(const PieceLogic *piece, const Columns *columns, FILE *stream)
{
    for (size_t i = 0; i < columns->list.count; i++) {
        const Signal *signal = &columns->list.items[i];
        const char *label = i == columns->inputs ? "outputs:" : i ? "," : "inputs:";
        console_print(stream, "%s%s%s %s", i && i == columns->inputs ? "\n" : "",
                      piece->is_guessed && *label != ',' ? "likely " : "", label, signal->name);
        if (signal->width > 1)
            fprintf(stream, " (%u bits)", signal->width);
        else if (piece->is_guessed)
            fprintf(stream, " at %d,%d,%d", XYZ(port_at(piece, signal->ports[0])->at));
    }
    fputc('\n', stream);
}

static size_t count_memory_bits(const Logic *logic)
{
    size_t bits = 0;
    for (size_t i = 0; i < logic->memories.count; i++)
        bits += memory_bits(&logic->memories.items[i]);
    return bits;
}

static void print_timing(const PieceLogic *piece, FILE *stream)
{
    const Protocol *protocol = &piece->protocol;
    const Range *windows = protocol->windows.items;
    bool are_alike = true;
    for (size_t i = 1; i < protocol->windows.count; i++)
        are_alike &= windows[i].first == windows->first && windows[i].last == windows->last;
    fputs("latency", stream);
    for (size_t i = 0; i < (are_alike ? 1 : protocol->windows.count); i++) {
        console_print(stream, " %s%s%" PRIu64,
                      are_alike ? "" : port_at(piece, protocol->inputs + i)->name,
                      are_alike ? "" : "=", windows[i].first);
        if (windows[i].last != windows[i].first)
            fprintf(stream, "..%" PRIu64, windows[i].last);
    }
    fprintf(stream, ", with a row every %" PRIu64 " generations", protocol->period);
    if (piece->circuit->generation)
        fprintf(stream, " from generation %" PRIu64, piece->circuit->generation);
    const size_t gates = logic_gate_count(&piece->logic), registers = piece->logic.registers.count;
    fprintf(stream, "\n%zu gate%s", gates, text_plural(gates));
    if (registers)
        fprintf(stream, ", %zu register%s", registers, text_plural(registers));
    const size_t memories = piece->logic.memories.count, bits = count_memory_bits(&piece->logic);
    if (memories)
        fprintf(stream, ", %zu memor%s of %zu bits%s", memories, memories == 1 ? "y" : "ies", bits,
                memories == 1 ? "" : " in all");
    fputc('\n', stream);
}

// The last input changes fastest, as in `for all`.
static void print_table(const Logic *logic, const Columns *columns, FILE *stream)
{
    const size_t inputs = logic->inputs.count;
    Vectors rows = vectors_blank(inputs, logic->outputs.count, (size_t)1 << inputs);
    for (size_t row = 0; row < rows.count; row++) {
        size_t rest = inputs;
        for (size_t i = 0; i < columns->inputs; i++)
            for (uint32_t bit = 0; bit < columns->list.items[i].width; bit++)
                if (columns->list.items[i].ports[bit] != SIGNAL_NO_PORT)
                    vectors_at(&rows, row)[columns->list.items[i].ports[bit]] = row >> --rest & 1;
    }
    vectors_answer(&rows, logic);
    fputc('\n', stream);
    columns_write(columns, &rows, rows.count, stream);
    vectors_free(&rows);
}

// All of them, or none if any is too long.
static bool print_formulas(const Logic *logic, FILE *stream)
{
    const size_t outputs = logic->outputs.count, count = outputs + logic->registers.count;
    Strings lines = {0};
    for (size_t i = 0; i < count && count <= MOST_FORMULAS && lines.count == i; i++) {
        const Register *stored = i < outputs ? NULL : &logic->registers.items[i - outputs];
        char *formula = logic_expression(logic, stored ? stored->next : logic->outputs.items[i],
                                         LONGEST_FORMULA);
        if (formula && stored)
            strings_add(&lines, "r%zu starts at %d, and next is %s", i - outputs, stored->initial,
                        formula);
        else if (formula)
            strings_add(&lines, "%s = %s", logic->output_names.items[i], formula);
        free(formula);
    }
    const bool is_whole = lines.count == count;
    for (size_t i = 0; i < lines.count && is_whole; i++)
        console_print(stream, "%s  %s\n", i ? "" : "\n", lines.items[i]);
    strings_free(&lines);
    return is_whole;
}

bool piece_logic_print(const PieceLogic *piece, FILE *stream, Error *error)
{
    const Logic *logic = &piece->logic;
    Columns columns;
    const bool listed = columns_create(&columns, piece->circuit, &piece->protocol.ports,
                                       piece->protocol.inputs, error);
    if (listed) {
        print_ports(piece, &columns, stream);
        print_timing(piece, stream);
        const bool has_table = !logic_has_state(logic) && logic->inputs.count &&
                               logic->inputs.count <= MOST_TABLE_INPUTS;
        if (has_table)
            print_table(logic, &columns, stream);
        if ((logic->memories.count || !print_formulas(logic, stream)) && !has_table)
            fputs("its formulas are too long to show; -o FILE.v writes them\n", stream);
    }
    columns_free(&columns);
    return listed;
}

json_t *piece_logic_json(const PieceLogic *piece)
{
    const Protocol *protocol = &piece->protocol;
    json_t *inputs = json_object(), *outputs = json_object();
    for (size_t i = 0; i < protocol->ports.count; i++)
        json_object_set_new(i < protocol->inputs ? inputs : outputs, port_at(piece, i)->name,
                            summary_json_position(port_at(piece, i)->at));
    return memory_check(json_pack(
        "{s:o, s:o, s:I, s:I, s:I, s:I, s:I, s:I}", "inputs", inputs, "outputs", outputs, "latency",
        (json_int_t)protocol_latency(protocol), "spacing", (json_int_t)protocol->period,
        "generation", (json_int_t)piece->circuit->generation, "gates",
        (json_int_t)logic_gate_count(&piece->logic), "registers",
        (json_int_t)piece->logic.registers.count, "memory_bits",
        (json_int_t)count_memory_bits(&piece->logic)));
}
