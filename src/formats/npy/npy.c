// NumPy arrays, [z][y][x] or [y][x].
#include "formats/format.h"

#include "base/parse.h"
#include "circuit/limits.h"
#include "formats/enlargement.h"

#include <inttypes.h>
#include <string.h>

// A state that would look misread has this as the last blank of its header, where NumPy ignores it.
#define SAVED_MARK '\t'
#define MAGIC "\x93NUMPY"

enum {
    DIGITS = 10
};

typedef struct {
    uint64_t size[AXES];
    uint64_t item_size;
    bool big_endian, fortran_order;
    Span data;
} Array;

static bool sniff(Span content)
{
    return span_starts(content, MAGIC);
}

// What follows a key of the header's Python dictionary.
static Span value_of(Span header, const char *key)
{
    span_take_until(&header, key);
    span_take_until(&header, ":");
    return span_trim(header);
}

static bool parse_type(Span header, Array *array, Error *error)
{
    Span rest = value_of(header, "descr");
    const char *quote = span_starts(rest, "\"") ? "\"" : "'";
    span_take_prefix(&rest, quote);
    const Span type = span_take_until(&rest, quote);
    if (type.size != 3 || !span_only((Span){type.at, 1}, "<>|") ||
        !span_only((Span){type.at + 1, 1}, "iu") || !span_only(span_from(type, 2), "1248"))
        return fail_input(
            error, "the array's type is '%.*s', not an integer type; save it with .astype('uint8')",
            SHOW(type));
    array->big_endian = type.at[0] == '>';
    array->item_size = (uint64_t)(type.at[2] - '0');
    return true;
}

static bool parse_shape(Span header, Array *array, Error *error)
{
    Span rest = value_of(header, "shape");
    span_take_prefix(&rest, "(");
    const Span shape = span_take_until(&rest, ")");
    size_t dimensions = 0;
    bool valid = true;
    for (rest = span_trim(shape); valid && rest.size; dimensions++) {
        Span number = span_take_until(&rest, ",");
        // The last index is x, so each new one pushes the others up.
        memmove(array->size + 1, array->size, (AXES - 1) * sizeof *array->size);
        valid = parse_digits(span_trim(span_take_until(&number, "L")), 10, &array->size[AXIS_X]) &&
                array->size[AXIS_X];
    }
    if (!valid || dimensions < 2 || dimensions > 3)
        return fail_input(error, "the array's shape is (%.*s), not (z, y, x) or (y, x)",
                          SHOW(shape));
    array->size[AXIS_Z] = MAX(array->size[AXIS_Z], 1);
    return true;
}

static bool parse_array(Span content, Array *array, Error *error)
{
    if (!span_take_prefix(&content, MAGIC))
        return fail_input(error, "byte 0: not a NumPy file");
    if (content.size && (content.at[0] < 1 || content.at[0] > 3))
        return fail_input(error, "byte 6: NumPy format version %d is not 1, 2 or 3", content.at[0]);
    const size_t start = content.size && content.at[0] == 1 ? 4 : 6;
    size_t length = 0;
    for (size_t i = start; i > 2 && content.size >= start; i--)
        length = length << 8 | (uint8_t)content.at[i - 1];
    if (content.size < start + length)
        return fail_input(error, "byte %zu: the file is truncated in its header",
                          content.size + strlen(MAGIC));

    const Span header = {content.at + start, length};
    array->data = span_from(content, start + length);
    array->fortran_order = span_starts(value_of(header, "fortran_order"), "True");
    return parse_type(header, array, error) && parse_shape(header, array, error);
}

static uint64_t item_at(const Array *array, const char *bytes)
{
    uint64_t value = 0;
    for (uint64_t i = 0; i < array->item_size; i++)
        value = value << 8 | (uint8_t)bytes[array->big_endian ? i : array->item_size - 1 - i];
    return value;
}

static bool draw(Reader *reader, const Array *array)
{
    Circuit *circuit = reader->loaded->circuit;
    const int inner = array->fortran_order ? AXIS_Z : AXIS_X, outer = AXIS_Z - inner;
    const char *item = array->data.at;
    Cell states[DIGITS + 1];
    uint64_t uses[DIGITS + 1] = {0};
    for (size_t number = 0; number <= DIGITS; number++) {
        const uint8_t *found = memchr(circuit->state_numbers, (int)number, CELL_STATES);
        states[number] = found ? (Cell)(found - circuit->state_numbers) : CELL_STATES;
    }
    Vec3 at;
    for (at.on[outer] = 0; at.on[outer] < circuit->size.on[outer]; at.on[outer]++) {
        for (at.y = 0; at.y < circuit->size.y; at.y++) {
            for (at.on[inner] = 0; at.on[inner] < circuit->size.on[inner]; at.on[inner]++) {
                const uint64_t value = item_at(array, item), number = MIN(value, DIGITS);
                item += array->item_size;
                if (states[number] == CELL_STATES)
                    return reader_fail(reader, 0, 0,
                                       "the value at [%d][%d][%d] is not a state from 0 to 3, nor "
                                       "one that --states names",
                                       at.z, at.y, at.x);
                uses[number]++;
                if (states[number])
                    circuit_set(circuit, at, states[number]);
            }
        }
    }
    SymbolTally tally = {0};
    for (int32_t number = 0; number < DIGITS; number++)
        tally_add(&tally, '0' + number, uses[number]);
    reader->loaded->advice = tally_advise(&tally);
    return true;
}

static bool read_npy(Reader *reader, Span content)
{
    Array array = {0};
    if (!parse_array(content, &array, reader->error))
        return reader_blame(reader, 0, 0);
    if (reader->options->states.given && !symbols_are_digits(&reader->options->states))
        return reader_fail(reader, 0, 0, "--states: an array needs four digits, such as 0231");
    if (!reader_begin(reader, array.size, NULL))
        return false;
    const Vec3 size = reader->loaded->circuit->size;
    if (!limits_check_dense(size, reader->error))
        return reader_blame(reader, 0, 0);
    const uint64_t needed = vec3_volume(size) * array.item_size;
    if (array.data.size != needed)
        return reader_fail(
            reader, 0, 0,
            "byte %zu: the file %s: its shape needs %" PRIu64 " bytes of data and it has %zu",
            content.size, array.data.size < needed ? "is truncated" : "holds more than one array",
            needed, array.data.size);
    const struct {
        const char *items;
        size_t count;
    } header = {content.at, content.size - array.data.size};
    reader->loaded->is_saved_state = header.items[header.count - 2] == SAVED_MARK;
    return ARRAY_TRY_COPY(reader->loaded->npy_header, header, reader->error) &&
           draw(reader, &array);
}

static bool fits(const Writer *writer)
{
    return limits_check_dense(writer->circuit->size, writer->error);
}

static char last_blank(const Circuit *circuit)
{
    return census_is_odd(circuit_census(circuit)) || enlargement_pitch(circuit) ? SAVED_MARK : ' ';
}

// An array that is written over keeps its type, order and dimensions, for the program that reads
// it.
static bool write_header(const Writer *writer, Array *array)
{
    enum {
        HEADER_SIZE = 128 - 10 // the data is aligned to 64 bytes
    };
    const Vec3 size = writer->circuit->size;
    if (writer->replaced) {
        const Span old = bytes_span(&writer->replaced->npy_header);
        if (!parse_array(old, array, writer->error))
            return false;
        if (vec3_equal(size, vec3((int32_t)array->size[AXIS_X], (int32_t)array->size[AXIS_Y],
                                  (int32_t)array->size[AXIS_Z]))) {
            const char blank = old.at[old.size - 2];
            fwrite(old.at, 1, old.size - 2, writer->stream);
            fputc(blank == ' ' ? last_blank(writer->circuit) : blank, writer->stream);
            fputc(old.at[old.size - 1], writer->stream);
            return true;
        }
    }
    *array = (Array){.item_size = 1};
    char header[HEADER_SIZE];
    snprintf(header, sizeof header,
             "{'descr': '|u1', 'fortran_order': False, 'shape': (%d, %d, %d), }", size.z, size.y,
             size.x);
    fprintf(writer->stream, MAGIC "%c%c%c%c%-*s%c\n", 1, 0, HEADER_SIZE, 0, HEADER_SIZE - 2, header,
            last_blank(writer->circuit));
    return true;
}

static bool write_npy(const Writer *writer)
{
    const Circuit *circuit = writer->circuit;
    const Vec3 size = circuit->size;
    Array array = {0};
    if (!write_header(writer, &array))
        return false;
    uint8_t *items = memory_try(vec3_volume(size), array.item_size, writer->error);
    if (!items)
        return false;
    uint8_t *low_bytes = items + (array.big_endian ? array.item_size - 1 : 0);
    for (uint64_t i = 0; i < vec3_volume(size) && circuit->state_numbers[CELL_EMPTY]; i++)
        low_bytes[i * array.item_size] = circuit->state_numbers[CELL_EMPTY];
    const int inner = array.fortran_order ? AXIS_Z : AXIS_X, outer = AXIS_Z - inner;
    for (Cursor cursor = {0}; circuit_next_wire(circuit, &cursor);) {
        const Vec3 at = cursor.at;
        const int64_t index =
            ((int64_t)at.on[outer] * size.y + at.y) * size.on[inner] + at.on[inner];
        low_bytes[(uint64_t)index * array.item_size] = circuit->state_numbers[cursor.cell];
    }
    fwrite(items, array.item_size, vec3_volume(size), writer->stream);
    free(items);
    return true;
}

const Format format_npy = {
    .name = "npy",
    .takes_states = true,
    .sniff = sniff,
    .read = read_npy,
    .fits = fits,
    .write = write_npy,
};
