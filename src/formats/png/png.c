// One PNG that holds a whole circuit: a flat one, or its layers stacked.
#include "formats/format.h"

#include "circuit/limits.h"
#include "circuit/topology.h"
#include "formats/png/read.h"
#include "image/slice.h"

static bool sniff(Span content)
{
    return span_starts(content, "\x89PNG");
}

static bool lay_out_own(Reader *reader, Settings *settings)
{
    Slicing *slicing = &settings->slicing;
    int32_t *depth = &settings->size.on[slicing->axis];
    const int32_t asked = reader->options->layers;
    const bool is_whole = !slicing->first && slicing->layers == *depth;
    if (asked && asked != slicing->layers && !is_whole)
        return reader_fail(reader, 0, 0, "wwsim wrote it with %d layers, not --layers %d",
                           slicing->layers, asked);
    if (asked && asked != slicing->layers)
        reader_warn(reader, "wwsim wrote it with %d layers, so --layers %d was ignored",
                    slicing->layers, asked);
    if (!asked && !is_whole)
        return reader_fail(
            reader, 0, 0,
            "it holds only %d of a circuit's %d layers; give the folder of all slices, "
            "or --layers %d to take this part alone",
            slicing->layers, *depth, slicing->layers);
    slicing->first = 0;
    *depth = slicing->layers;
    return true;
}

static bool draw_whole(Reader *reader, Span content, PngInfo *info)
{
    *info = (PngInfo){info->width, info->height, info->has_settings, info->settings};
    const Vec3 recorded_size = info->settings.size;
    const bool laid_out = info->has_settings ? lay_out_own(reader, &info->settings)
                                             : png_lay_out(reader, reader->options, info);
    if (!laid_out || !png_begin(reader, info))
        return false;
    if (info->has_settings && !vec3_equal(recorded_size, info->settings.size))
        reader->loaded->not_carried = "its place among the slices";
    return png_draw(reader, content, info);
}

// 0 if it cannot be told.
static uint32_t count_pieces(const Circuit *circuit)
{
    Topology topology;
    topology_survey(&topology, circuit, 0, &(Error){0});
    topology_free(&topology);
    return topology.pieces;
}

// Layers that stand side by side also divide as a stack, but their wire then falls apart.
static void consider_layers_across(Reader *reader, Span content, PngInfo info)
{
    LoadOptions options = *reader->options;
    if (info.has_settings || options.layers < 2 || info.width <= info.height)
        return;
    options.layers_across = options.layers;
    options.layers = 0;
    Loaded other = {0};
    Error error;
    if (draw_whole(&(Reader){reader->name, &options, &other, &error}, content, &info)) {
        const uint32_t stacked = count_pieces(reader->loaded->circuit),
                       across = count_pieces(other.circuit);
        if (across && across < stacked)
            reader_doubt(reader,
                         "its wire is in %u pieces, and would be in %u with --layers-across %d in "
                         "place of --layers",
                         stacked, across, options.layers_across);
    }
    circuit_destroy(other.circuit);
}

static bool read_png(Reader *reader, Span content)
{
    PngInfo info;
    if (!png_inspect(reader, content, &info))
        return false;
    const bool had_settings = info.has_settings;
    if (!draw_whole(reader, content, &info))
        return false;
    if (info.has_settings != had_settings)
        return draw_whole(reader, content, &info);
    consider_layers_across(reader, content, info);
    return true;
}

static bool fits(const Writer *writer)
{
    Vec3 shown = writer->circuit->size;
    shown.on[writer->slicing.axis] = writer->slicing.layers;
    return slice_check_size(shown, &writer->slicing, writer->error) &&
           limits_check_dense(shown, writer->error);
}

static bool write_png(const Writer *writer)
{
    const SliceStyle style = slice_style(writer->circuit);
    Slicing slicing = writer->slicing;
    slicing.transparent = style.transparent;
    Image image;
    if (!slice_draw(writer->circuit, &slicing, style.alpha, &image, writer->error))
        return false;
    char *settings = settings_format(writer->circuit, &slicing);
    const bool written = image_write_png(&image, settings, writer->stream, writer->error);
    free(settings);
    image_free(&image);
    return written;
}

const Format format_png = {
    .name = "png",
    .keeps = KEEPS_GENERATION | KEEPS_NEIGHBORHOOD | KEEPS_SCENERY,
    .sniff = sniff,
    .read = read_png,
    .fits = fits,
    .write = write_png,
};
