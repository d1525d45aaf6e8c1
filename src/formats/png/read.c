#include "formats/png/read.h"

#include "circuit/limits.h"
#include "formats/enlargement.h"
#include "image/slice.h"

#include <inttypes.h>
#include <spng.h>
#include <string.h>

enum {
    RGBA = 4
};

static bool fail_decoding(Reader *reader, int code)
{
    if (code == SPNG_EMEM)
        return fail_memory(reader->error);
    if (code == SPNG_ESIGNATURE)
        return reader_fail(reader, 0, 0, "byte 0: not a PNG file");
    return reader_fail(reader, 0, 0, "the PNG is %s: %s",
                       code == SPNG_IO_EOF ? "truncated" : "damaged", spng_strerror(code));
}

static spng_ctx *open_decoder(Span content)
{
    enum {
        MOST_CHUNK_BYTES = 1 << 26
    };
    spng_ctx *decoder = memory_check(spng_ctx_new(0));
    spng_set_chunk_limits(decoder, MOST_CHUNK_BYTES, MOST_CHUNK_BYTES);
    // By default a damaged text chunk is skipped, and the picture would be read without its
    // settings.
    spng_set_crc_action(decoder, SPNG_CRC_ERROR, SPNG_CRC_ERROR);
    spng_set_png_buffer(decoder, content.at, content.size);
    return decoder;
}

static bool read_settings(Reader *reader, spng_ctx *decoder, PngInfo *info)
{
    const int code = spng_decode_chunks(decoder);
    if (code)
        return fail_decoding(reader, code);
    uint32_t count = 0;
    if (info->has_settings || spng_get_text(decoder, NULL, &count) != 0)
        return true;
    struct spng_text *texts = memory_zeroed(count, sizeof *texts);
    bool valid = true;
    spng_get_text(decoder, texts, &count);
    for (uint32_t i = 0; i < count && !info->has_settings; i++) {
        info->has_settings = texts[i].text && strcmp(texts[i].keyword, IMAGE_TEXT_KEY) == 0;
        if (info->has_settings)
            valid = settings_parse(span_of(texts[i].text), &info->settings, reader->error);
    }
    free(texts);
    if (!valid)
        return reader_blame(reader, 0, 0);
    return true;
}

bool png_inspect(Reader *reader, Span content, PngInfo *info)
{
    // libspng stops reading before the last chunk's checksum.
    static const char end[] = "IEND\xae\x42\x60\x82";
    if (span_starts(content, "\x89PNG") && !span_contains(content, end))
        return reader_fail(reader, 0, 0, "byte %zu: the PNG is truncated", content.size);
    spng_ctx *decoder = open_decoder(content);
    struct spng_ihdr header = {0};
    const int code = spng_get_ihdr(decoder, &header);
    *info = (PngInfo){.width = header.width, .height = header.height};
    const bool valid = code ? fail_decoding(reader, code) : read_settings(reader, decoder, info);
    spng_ctx_free(decoder);
    if (valid && !image_check_size(info->width, info->height, reader->error))
        return reader_blame(reader, 0, 0);
    return valid;
}

// A last cell counts if its middle is in the picture, so that a closing grid line makes none.
static int32_t cells_in(uint32_t pixels, int32_t cell_size)
{
    return (int32_t)((pixels + (uint32_t)(cell_size - 1 - cell_size / 2)) / (uint32_t)cell_size);
}

bool png_lay_out(Reader *reader, const LoadOptions *options, PngInfo *info)
{
    if (options->layers && options->layers_across)
        return reader_fail(reader, 0, 0, "give --layers or --layers-across, not both");
    const int32_t down = MAX(options->layers, 1), across = MAX(options->layers_across, 1);
    info->cell_size = MAX(options->cell_size, 1);
    info->layers_across = options->layers_across != 0;
    const int32_t columns = cells_in(info->width, info->cell_size),
                  rows = cells_in(info->height, info->cell_size);
    if (!columns || !rows)
        return reader_fail(reader, 0, 0, "its %ux%u pixels hold no cell of --cell-size %d",
                           info->width, info->height, info->cell_size);
    if (rows % down)
        return reader_fail(reader, 0, 0, "its %d rows do not divide into --layers %d", rows, down);
    if (columns % across)
        return reader_fail(reader, 0, 0, "its %d columns do not divide into --layers-across %d",
                           columns, across);
    info->settings.size = vec3(columns / across, rows / down, down * across);
    info->settings.slicing = (Slicing){.axis = AXIS_Z, .layers = down * across, .scale = 1};
    return true;
}

bool png_begin(Reader *reader, const PngInfo *info)
{
    const Vec3 size = info->settings.size;
    if (size.x < 1 || size.y < 1 || size.z < 1)
        return reader_fail(reader, 0, 0, "its wwsim settings are damaged: they give no size");
    if (!limits_check_dense(size, reader->error))
        return reader_blame(reader, 0, 0);
    reader->loaded->has_generation = reader->loaded->is_saved_state = info->has_settings;
    reader->loaded->is_foreign_picture = !info->has_settings;
    reader->loaded->not_carried = info->cell_size > 1 || info->layers_across ? "its layout" : NULL;
    return reader_begin(reader,
                        (const uint64_t[]){(uint64_t)size.x, (uint64_t)size.y, (uint64_t)size.z},
                        info->has_settings ? &info->settings : NULL);
}

typedef struct {
    Reader *reader;
    const PngInfo *info;
    Slicing slicing;
    bool black_is_empty;
    uint8_t *earlier_row; // in the present row of cells, to compare with
    uint64_t black_pixels, transparent_pixels;
} Canvas;

static bool row_is_in_blocks(Canvas *canvas, const uint8_t *pixels, size_t width, uint32_t row)
{
    const size_t scale = (size_t)canvas->slicing.scale;
    if (row % scale)
        return memcmp(pixels, canvas->earlier_row, width * RGBA) == 0;
    memcpy(canvas->earlier_row, pixels, width * RGBA);
    for (size_t x = 0; x < width; x += scale)
        if (memcmp(pixels + x * RGBA, pixels + (x + 1) * RGBA, (scale - 1) * RGBA) != 0)
            return false;
    return true;
}

static void draw_pixel(Canvas *canvas, Vec3 at, Color color)
{
    if (!color_alpha(color))
        canvas->transparent_pixels++;
    else if (color == COLOR_BLACK && canvas->black_is_empty)
        canvas->black_pixels++;
    else
        circuit_set_color(canvas->reader->loaded->circuit, at, color);
}

// Smoothing mixes a little of its neighbours into the middle of a cell. A pixel that is like those
// beside and above it has had hardly any.
static Color middle_color(const Canvas *canvas, const uint8_t *pixels, size_t x)
{
    enum {
        MOST_FLAT_BLUR = 12
    };
    const Scheme *scheme = &canvas->reader->loaded->circuit->scheme;
    const Color color = color_from_rgba(pixels + x * RGBA);
    if (canvas->info->cell_size < 2 || scheme_state(scheme, color))
        return color;
    const size_t right = x + (canvas->info->cell_size > 2);
    const bool is_flat = color == color_from_rgba(pixels + (x - 1) * RGBA) &&
                         color == color_from_rgba(pixels + right * RGBA) &&
                         color == color_from_rgba(canvas->earlier_row + x * RGBA);
    const int32_t blur = is_flat ? MOST_FLAT_BLUR : ENLARGEMENT_MOST_BLUR;
    const Cell state = scheme_nearest_state(scheme, color, blur);
    if (state)
        return scheme->of[state].items[0];
    if (color_alpha(color) <= blur)
        return 0;
    return color_difference(color, COLOR_BLACK) <= blur ? COLOR_BLACK : color;
}

static bool draw_row(Canvas *canvas, const uint8_t *pixels, size_t width, uint32_t row)
{
    Circuit *circuit = canvas->reader->loaded->circuit;
    const Slicing *slicing = &canvas->slicing;
    if (slicing->scale > 1 && !row_is_in_blocks(canvas, pixels, width, row))
        return reader_fail(canvas->reader, 0, 0,
                           "pixel row %u: a cell of %dx%d pixels has more than one colour", row,
                           slicing->scale, slicing->scale);
    const int32_t cell_size = MAX(slicing->scale, canvas->info->cell_size), middle = cell_size / 2;
    // In a cell of even size, the row just above the middle is smoothed exactly as much.
    if (canvas->info->cell_size > 1 && (int32_t)row % cell_size == MAX(middle - 2, 0))
        memcpy(canvas->earlier_row, pixels, width * RGBA);
    if ((int32_t)row % cell_size != middle)
        return true;

    const int across = slice_across(slicing->axis), up = slice_up(slicing->axis);
    const int32_t cell_row = (int32_t)row / cell_size, height = circuit->size.on[up];
    const bool side_by_side = canvas->info->layers_across;
    size_t x = (size_t)middle;
    Vec3 at = {0};
    at.on[up] = side_by_side ? cell_row : height - 1 - cell_row % height;
    for (int32_t layer = 0; layer < (side_by_side ? slicing->layers : 1); layer++) {
        at.on[slicing->axis] = slicing->first + layer + cell_row / height;
        for (at.on[across] = 0; at.on[across] < circuit->size.on[across]; at.on[across]++) {
            draw_pixel(canvas, at, middle_color(canvas, pixels, x));
            x += (size_t)cell_size;
        }
    }
    return true;
}

// Only an interlaced picture has to be held whole.
static bool draw_rows(Canvas *canvas, spng_ctx *decoder, const PngInfo *info)
{
    struct spng_ihdr header = {0};
    spng_get_ihdr(decoder, &header);
    const bool whole = header.interlace_method != SPNG_INTERLACE_NONE;
    const size_t row_size = (size_t)info->width * RGBA,
                 size = whole ? row_size * info->height : row_size;
    uint8_t *pixels = memory_try(size, 1, canvas->reader->error);
    if (!pixels)
        return false;
    int code = spng_decode_image(decoder, pixels, size, SPNG_FMT_RGBA8,
                                 SPNG_DECODE_TRNS | (whole ? 0 : SPNG_DECODE_PROGRESSIVE));
    bool drawn = true;
    for (uint32_t row = 0; row < info->height && drawn && !code; row++) {
        if (!whole)
            code = spng_decode_row(decoder, pixels, size);
        if (code == SPNG_EOI && row == info->height - 1)
            code = 0;
        drawn = code || draw_row(canvas, pixels + (whole ? row * row_size : 0), info->width, row);
    }
    free(pixels);
    return code ? fail_decoding(canvas->reader, code) : drawn;
}

bool png_draw(Reader *reader, Span content, PngInfo *info)
{
    const Circuit *circuit = reader->loaded->circuit;
    const Slicing slicing = info->settings.slicing;
    const int64_t width = (int64_t)circuit->size.on[slice_across(slicing.axis)] * slicing.scale;
    const int64_t height =
        (int64_t)circuit->size.on[slice_up(slicing.axis)] * slicing.scale * slicing.layers;
    if (info->has_settings && (width != info->width || height != info->height))
        return reader_fail(reader, 0, 0,
                           "it is %ux%u pixels, but wwsim wrote it as %" PRId64 "x%" PRId64
                           "; save it without wwsim's text chunk, and use --cell-size",
                           info->width, info->height, width, height);

    Canvas canvas = {reader, info, slicing,
                     !slicing.transparent && !scheme_state(&circuit->scheme, COLOR_BLACK),
                     .earlier_row = memory_try(info->width, RGBA, reader->error)};
    if (!canvas.earlier_row)
        return false;
    spng_ctx *decoder = open_decoder(content);
    const bool drawn = draw_rows(&canvas, decoder, info) && read_settings(reader, decoder, info);
    spng_ctx_free(decoder);
    free(canvas.earlier_row);
    if (canvas.transparent_pixels)
        reader->loaded->black_as_empty += canvas.black_pixels;
    return drawn;
}
