#include "formats/load.h"

#include "circuit/coordinates.h"
#include "circuit/limits.h"
#include "circuit/ports.h"
#include "formats/color_review.h"
#include "formats/contents_file.h"
#include "formats/foreign.h"
#include "formats/golly/rle.h"
#include "formats/gzip.h"
#include "formats/png/read.h"
#include "formats/review.h"
#include "os/files.h"

#include <string.h>

const char *load_name(const char *path)
{
    return path_is_stream(path) ? "standard input" : path;
}

// Someone's own alphabet may look like bare RLE, or like nothing at all.
static const Format *choose_format(const Reader *reader, Span content)
{
    const Format *format = format_by_content(content);
    const bool bare_rle = format == &format_rle && !rle_is_certain(content);
    if (!format)
        format = format_by_path(reader->name);
    if (reader->options->states.given && (!format || bare_rle))
        return &format_wi;
    return format;
}

static bool read_content(Reader *reader, Span content)
{
    if (!content.size)
        return reader_fail(reader, 0, 0, "the file is empty");
    const char *foreign = foreign_explain(content);
    if (foreign)
        return reader_fail(reader, 0, 0, "byte 0: this is %s", foreign);
    const Format *format = choose_format(reader, content);
    if (!format && path_ends_with(reader->name, ".wwtest"))
        return reader_fail(reader, 0, 0, "this is a test, not a circuit; run it with 'wwsim test'");
    if (!format && (path_ends_with(reader->name, ".v") || path_ends_with(reader->name, ".sv")))
        return reader_fail(reader, 0, 0,
                           "this is Verilog; make a circuit of it with 'wwsim build'");
    if (!format && (path_ends_with(reader->name, ".blif") || path_ends_with(reader->name, ".aig") ||
                    path_ends_with(reader->name, ".aag")))
        return reader_fail(reader, 0, 0,
                           "this is a netlist; make a circuit of it with 'wwsim build'");
    if (!format)
        return reader_fail(reader, 0, 0, "byte 0: not a circuit in a format that wwsim reads (%s)",
                           FORMATS_READ);
    if (format->text && !text_check_plain(content, reader->error))
        return reader_blame(reader, 0, 0);
    reader->loaded->format = format;
    reader->loaded->has_generation = format->keeps & KEEPS_GENERATION;
    const bool read = format->read(reader, content);
    // Where cells were dropped, that is the cause of whatever else went wrong.
    if (reader->loaded->circuit && !circuit_check(reader->loaded->circuit, reader->error))
        return reader_blame(reader, 0, 0);
    return read && review_reading(reader, content);
}

static bool add_port(Circuit *circuit, const char *option, Error *error)
{
    const char *equals = strrchr(option, '=');
    Span facing = span_of(equals ? equals + 1 : "");
    Vec3 at;
    if (!parse_position(span_take_until(&facing, ":"), &at, error))
        return fail_input(error, "--port: '%s' is not NAME=X,Y,Z", option);
    PortDirection direction = PORT_UNDIRECTED;
    if (facing.size && !direction_parse(facing, &direction, error))
        return fail_within(error, "--port: ");
    char *name = span_copy((Span){option, (size_t)(equals - option)});
    const bool placed = ports_place(circuit, name, at, error);
    if (placed && direction)
        ports_direct(circuit, name, direction);
    free(name);
    return placed;
}

static void note_unused_options(const Reader *reader)
{
    const LoadOptions *options = reader->options;
    Loaded *loaded = reader->loaded;
    const char *picture = "a PNG from another program";
    const bool is_picture = loaded->is_foreign_picture;
    const struct {
        const char *name, *use;
        bool unused;
    } uses[] = {
        {"layers", "a PNG", options->layers && loaded->format != &format_png},
        {"layers-across", picture, options->layers_across && !is_picture},
        {"cell-size", picture, options->cell_size && !is_picture},
        // Digits also say how a .npy is written.
        {"states", "a drawing, a grid of digits or a .npy",
         options->states.given && !loaded->format->takes_states &&
             !symbols_are_digits(&options->states)},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (uses[i].unused)
            strings_add(&loaded->unused_options, "%s: --%s is only for %s, and was ignored",
                        reader->name, uses[i].name, uses[i].use);
}

static bool load_contents(const Reader *reader, size_t number)
{
    Loaded *loaded = reader->loaded;
    const MemoryRecord *memory = contents_option_memory(reader->options->contents.items[number],
                                                        loaded->circuit, reader->error);
    char *path = load_options_contents_path(reader->options, number);
    const bool is_set = memory && contents_file_load(loaded->circuit, memory, path,
                                                     &loaded->warnings, reader->error);
    free(path);
    return is_set || fail_within(reader->error, "--load: ");
}

static bool finish(Reader *reader)
{
    const LoadOptions *options = reader->options;
    Circuit *circuit = reader->loaded->circuit;
    if (!circuit_check(circuit, reader->error))
        return reader_blame(reader, 0, 0);
    note_unused_options(reader);
    if (options->neighborhood)
        circuit->neighborhood = options->neighborhood;
    for (size_t i = 0; i < options->contents.count; i++)
        if (!load_contents(reader, i))
            return false;
    const uint64_t cycle = circuit->timing.of[TIMING_CYCLE];
    if (!timing_override(&circuit->timing, &options->timing, reader->error))
        return reader_blame(reader, 0, 0);
    if (cycle && circuit->timing.of[TIMING_CYCLE] % cycle && debug_forget_memories(&circuit->debug))
        reader_warn(reader, "with another cycle, its memories can no longer be loaded or dumped");
    for (size_t i = 0; i < options->ports.count; i++)
        if (!add_port(circuit, options->ports.items[i], reader->error))
            return reader_blame(reader, 0, 0);
    return true;
}

bool load_bytes(const char *path, Bytes *bytes, Error *error)
{
    return file_read(path, bytes, error) || fail_within(error, "%s: ", load_name(path));
}

bool load_inflate(const char *name, Span *content, Bytes *storage, Error *error)
{
    if (!gzip_recognize(*content))
        return true;
    if (!gzip_inflate(*content, storage, error))
        return fail_within(error, "%s: ", name);
    *content = bytes_span(storage);
    return true;
}

bool load_finish(const char *name, const LoadOptions *options, Loaded *loaded, Error *error)
{
    Reader reader = {name, options, loaded, error};
    return reader_recolor(&reader) && review_reading(&reader, span_of("")) && finish(&reader);
}

bool load_memory(const char *name, Span content, const LoadOptions *options, Loaded *loaded,
                 Error *error)
{
    *loaded = (Loaded){0};
    Reader reader = {name, options, loaded, error};
    Bytes plain = {0};
    const bool read = load_inflate(name, &content, &plain, error) && read_content(&reader, content);
    ARRAY_FREE(plain);
    return read && finish(&reader);
}

bool load_path(const char *path, const LoadOptions *options, Loaded *loaded, Error *error)
{
    *loaded = (Loaded){0};
    Reader reader = {load_name(path), options, loaded, error};
    if (!path_is_stream(path) && path_is_folder(path)) {
        loaded->format = &format_png;
        return png_read_folder(&reader, path) && review_reading(&reader, span_of("")) &&
               finish(&reader);
    }
    Bytes bytes = {0};
    const bool read = load_bytes(path, &bytes, error) &&
                      load_memory(reader.name, bytes_span(&bytes), options, loaded, error);
    ARRAY_FREE(bytes);
    return read;
}

bool load_plan_options(FilePlan *plan, const LoadOptions *options, Error *error)
{
    bool planned = true;
    for (size_t i = 0; i < options->contents.count && planned; i++) {
        char *path = load_options_contents_path(options, i);
        planned = file_plan_read(plan, path, error);
        free(path);
    }
    return planned;
}

void loaded_free(Loaded *loaded)
{
    circuit_destroy(loaded->circuit);
    strings_free(&loaded->comments);
    free(loaded->rle_position);
    free(loaded->rle_grid);
    free(loaded->rle_epilogue);
    strings_free(&loaded->unused_options);
    ARRAY_FREE(loaded->npy_header);
    strings_free(&loaded->warnings);
    strings_free(&loaded->doubts);
    *loaded = (Loaded){0};
}

static char *copy_if_any(const char *text)
{
    return text ? text_copy(text) : NULL;
}

Loaded loaded_copy_for_saving(const Loaded *loaded)
{
    Loaded copy = {.format = loaded->format,
                   .not_carried = loaded->not_carried,
                   .rle_position = copy_if_any(loaded->rle_position),
                   .rle_grid = copy_if_any(loaded->rle_grid),
                   .rle_epilogue = copy_if_any(loaded->rle_epilogue)};
    strings_append(&copy.comments, &loaded->comments);
    for (size_t i = 0; i < loaded->npy_header.count; i++)
        ARRAY_PUSH(copy.npy_header, loaded->npy_header.items[i]);
    return copy;
}

bool load_require_wire(const char *path, const Loaded *loaded, Error *error)
{
    Cursor cursor = {0};
    if (circuit_next_wire(loaded->circuit, &cursor))
        return true;
    color_review_explain_no_wire(loaded, error);
    return fail_within(error, "%s: ", load_name(path));
}

bool load_require_no_doubt(const Loaded *loaded, Error *error)
{
    if (!loaded->doubts.count)
        return true;
    return fail_input(error, "%s; if the file is right as it is, add --as-drawn",
                      loaded->doubts.items[0]);
}

bool load_require_sense(const char *path, const Loaded *loaded, Error *error)
{
    return load_require_no_doubt(loaded, error) && load_require_wire(path, loaded, error);
}
