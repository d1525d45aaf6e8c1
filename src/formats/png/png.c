// One PNG that holds a whole circuit: a flat one, or its layers stacked.
#include "formats/format.h"

#include "circuit/limits.h"
#include "formats/png/read.h"
#include "image/slice.h"

static bool sniff(Span content)
{
    return span_starts(content, "\x89PNG");
}

static bool lay_out_foreign(Reader *reader, PngInfo *info)
{
    const int32_t layers = MAX(reader->options->layers, 1);
    if (info->height % (uint32_t)layers)
        return reader_fail(reader, 0, 0, "its %u rows do not divide into --layers %d", info->height,
                           layers);
    info->settings.size = vec3((int32_t)info->width, (int32_t)info->height / layers, layers);
    info->settings.slicing = (Slicing){.axis = AXIS_Z, .layers = layers, .scale = 1};
    return true;
}

static bool lay_out_own(Reader *reader, Settings *settings)
{
    Slicing *slicing = &settings->slicing;
    int32_t *depth = &settings->size.on[slicing->axis];
    const int32_t asked = reader->options->layers;
    if (asked && asked != slicing->layers)
        return reader_fail(reader, 0, 0, "wwsim wrote it with %d layers, not --layers %d",
                           slicing->layers, asked);
    if (!asked && (slicing->first || slicing->layers != *depth))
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
    return (info->has_settings ? lay_out_own(reader, &info->settings)
                               : lay_out_foreign(reader, info)) &&
           png_begin(reader, info) && png_draw(reader, content, info);
}

static bool read_png(Reader *reader, Span content)
{
    PngInfo info;
    if (!png_inspect(reader, content, &info))
        return false;
    const bool had_settings = info.has_settings;
    return draw_whole(reader, content, &info) &&
           (info.has_settings == had_settings || draw_whole(reader, content, &info));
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
