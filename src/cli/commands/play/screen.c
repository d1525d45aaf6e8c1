#include "cli/commands/play/screen.h"

enum {
    COLUMNS = 78,
    LEAST_TEXT_LINES = 3,
    DIGIT_LINES = 3,
};

static void write_matrix(FILE *stream, const Display *display, const bool *lit, ScreenStyle style)
{
    static const char *const marks[][4] = {[SCREEN_PLAIN] = {".", "#"},
                                           [SCREEN_WIDE] = {". ", "##"},
                                           [SCREEN_BLOCKS] = {"· ", "██"},
                                           [SCREEN_COMPACT] = {" ", "▀", "▄", "█"}};
    const int32_t width = display->shape.width, height = display->shape.height;
    const bool is_compact = style == SCREEN_COMPACT;
    fprintf(stream, "%s\n", display->name);
    for (int32_t row = 0; row < height; row += 1 + is_compact) {
        fputs(is_compact ? "│" : "", stream);
        for (int32_t pixel = row * width; pixel < (row + 1) * width; pixel++) {
            const bool is_lit_below = is_compact && row + 1 < height && lit[pixel + width];
            fputs(marks[style][lit[pixel] + 2 * is_lit_below], stream);
        }
        fputs(is_compact ? "│\n" : "\n", stream);
    }
}

// Side by side, with their names after them.
static void write_digits(FILE *stream, const Display *digits, size_t count, const bool *lit)
{
    static const char *const segments[DIGIT_LINES] = {" a ", "fgb", "edc"};
    for (size_t line = 0; line < DIGIT_LINES; line++) {
        for (size_t i = 0; i < count; i++) {
            for (size_t column = 0; column < 3; column++) {
                const char segment = segments[line][column];
                const bool is_lit =
                    segment != ' ' && lit[digits[i].first_pixel + (size_t)(segment - 'a')];
                fputc(is_lit ? "|_|"[column] : ' ', stream);
            }
            fputc(' ', stream);
        }
        for (size_t i = 0; i < count && line == DIGIT_LINES - 1; i++)
            fprintf(stream, " %s", digits[i].name);
        fputc('\n', stream);
    }
}

static void write_lamps(FILE *stream, const Display *lamps, size_t count, const bool *lit)
{
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "(%c) %s%s", lit[lamps[i].first_pixel] ? '#' : ' ', lamps[i].name,
                i + 1 < count ? "  " : "\n");
}

static void write_displays(FILE *stream, const Machine *machine, ScreenStyle style)
{
    enum {
        MOST_ABREAST = 8
    };
    const Panel *panel = &machine->circuit->debug.panel;
    for (size_t i = 0; i < panel->displays.count;) {
        const Display *first = &panel->displays.items[i];
        const DisplayKind kind = first->shape.kind;
        size_t count = 1;
        while (kind != DISPLAY_MATRIX && count < MOST_ABREAST &&
               i + count < panel->displays.count && first[count].shape.kind == kind)
            count++;
        if (kind == DISPLAY_MATRIX)
            write_matrix(stream, first, machine->lit + first->first_pixel, style);
        else
            (kind == DISPLAY_DIGIT ? write_digits : write_lamps)(stream, first, count,
                                                                 machine->lit);
        i += count;
    }
}

static bool carries_text(const TextOutput *printer, const MachineOutput *output)
{
    const uint32_t first = output->ports.items[0];
    return printer->bus.width && (first == printer->bus.ports[0] ||
                                  (output->ports.count == 1 && first == printer->strobe));
}

static void write_outputs(FILE *stream, const Machine *machine)
{
    size_t column = 0;
    for (size_t i = 0; i < machine->outputs.count; i++) {
        const MachineOutput *output = &machine->outputs.items[i];
        const size_t width = strlen(output->name) + strlen(output->value) + strlen("=  ");
        if (carries_text(&machine->printer, output))
            continue;
        const bool wraps = column && column + width > COLUMNS;
        if (column)
            fputs(wraps ? "\n" : "  ", stream);
        fprintf(stream, "%s=%s", output->name, output->value);
        column = width + (wraps ? 0 : column);
    }
    if (column)
        fputc('\n', stream);
}

static size_t count_lines(const char *text)
{
    size_t lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static const char *skip_lines(const char *text, size_t lines)
{
    while (lines--)
        text = strchr(text, '\n') + 1;
    return text;
}

// On a terminal, long lines are broken.
static void write_text(FILE *stream, const Machine *machine, bool wraps, size_t most_lines)
{
    const size_t count = machine->text.count;
    const size_t size = wraps ? MIN(count, 4 * (most_lines + 1) * COLUMNS) : count;
    if (!size)
        return;
    char *printable = text_printable((Span){machine->text.items + count - size, size});
    TextStream broken;
    FILE *lines_stream = text_stream_open(&broken);
    size_t column = 0;
    for (const char *at = printable; *at; at++) {
        const bool starts_character = (*at & 0xc0) != 0x80 && *at != '\n';
        if (wraps && starts_character && column && column % COLUMNS == 0)
            fputc('\n', lines_stream);
        column = *at == '\n' ? 0 : column + starts_character;
        fputc(*at, lines_stream);
    }
    if (column)
        fputc('\n', lines_stream);
    char *text = text_stream_close(&broken);
    const size_t lines = count_lines(text);
    fputs(skip_lines(text, lines - MIN(lines, most_lines)), stream);
    free(text);
    free(printable);
}

char *screen_describe(const Machine *machine, ScreenStyle style, size_t text_lines)
{
    TextStream screen;
    write_displays(text_stream_open(&screen), machine, style);
    write_outputs(screen.stream, machine);
    if (text_lines)
        write_text(screen.stream, machine, style != SCREEN_PLAIN, text_lines);
    char *text = text_stream_close(&screen), *printable = text_printable(span_of(text));
    free(text);
    return printable;
}

static size_t measure(const Machine *machine, ScreenStyle style)
{
    char *text = screen_describe(machine, style, 0);
    const size_t lines = count_lines(text);
    free(text);
    return lines;
}

char *screen_fit(const Machine *machine, size_t rows, bool has_blocks, const char *footer)
{
    const size_t room = rows - MIN(rows, count_lines(footer));
    const size_t least_text = machine->printer.bus.width ? LEAST_TEXT_LINES : 0;
    ScreenStyle style = has_blocks ? SCREEN_BLOCKS : SCREEN_WIDE;
    if (has_blocks && measure(machine, style) + least_text > room)
        style = SCREEN_COMPACT;
    char *body = screen_describe(machine, style, room - MIN(room, measure(machine, style)));
    const bool is_cut = count_lines(body) > room;
    const char *end = skip_lines(body, is_cut ? MAX(room, 1) - 1 : count_lines(body));
    char *screen =
        memory_format("%.*s%s%s", (int)(end - body), body,
                      is_cut && room ? "(the terminal is too short for the rest)\n" : "", footer);
    free(body);
    return screen;
}
