// A folder with one PNG for each layer of one generation, as --slices writes it.
#include "formats/png/read.h"

#include "base/parse.h"
#include "os/files.h"

#include <string.h>

typedef struct {
    Reader *reader; // its name is the slice in hand
    const char *path;
    int32_t slices;
    const char *first_name;
    PngInfo first;
    Map layers_seen;
} Folder;

// Without wwsim's settings, a slice is placed by its name: z0003.png or z0003-g00001000.png.
static bool place_by_name(const Folder *folder, PngInfo *info)
{
    Span rest = span_of(path_name(folder->reader->name));
    rest.size -= strlen(".png");
    Settings *settings = &info->settings;
    if (!png_lay_out(folder->reader,
                     &(LoadOptions){.cell_size = folder->reader->options->cell_size}, info))
        return false;
    settings->size.z = folder->slices;
    if (span_take_prefix(&rest, "z") &&
        parse_int32(span_take_until(&rest, "-g"), &settings->slicing.first) &&
        settings->slicing.first >= 0 &&
        (!rest.size || parse_count(rest, &settings->generation, folder->reader->error)))
        return true;
    return reader_fail(folder->reader, 0, 0,
                       "not a slice: wwsim did not write it, and it is not named like z0003.png");
}

static const char *mismatch(const PngInfo *a, const PngInfo *b)
{
    if (a->settings.generation != b->settings.generation)
        return "generation";
    if (a->has_settings != b->has_settings)
        return "having wwsim's settings";
    if (a->settings.slicing.axis != b->settings.slicing.axis)
        return "axis";
    if (!vec3_equal(a->settings.size, b->settings.size) ||
        a->settings.slicing.scale != b->settings.slicing.scale)
        return "size";
    if (a->settings.neighborhood != b->settings.neighborhood)
        return "neighborhood";
    return memcmp(&a->settings.scheme, &b->settings.scheme, sizeof a->settings.scheme) != 0
               ? "colours"
               : NULL;
}

static bool read_slice(Folder *folder, Span content)
{
    Reader *reader = folder->reader;
    PngInfo info;
    if (!png_inspect(reader, content, &info) ||
        (!info.has_settings && !place_by_name(folder, &info)))
        return false;
    if (!folder->first_name) {
        folder->first_name = path_name(reader->name);
        folder->first = info;
        if (!png_begin(reader, &info))
            return false;
    }
    const char *difference = mismatch(&folder->first, &info);
    if (difference)
        return reader_fail(reader, 0, 0, "the folder is mixed: this slice and %s differ in %s",
                           folder->first_name, difference);

    const Slicing *slicing = &info.settings.slicing;
    if (slicing->layers != 1 || map_get(&folder->layers_seen, (uint64_t)slicing->first))
        return reader_fail(reader, 0, 0,
                           "the folder is mixed: another picture in it also holds layer %d",
                           slicing->first);
    if (!map_try_put(&folder->layers_seen, (uint64_t)slicing->first, true, reader->error))
        return false;
    // A layer past the end leaves a gap, which is reported once all have been seen.
    if (slicing->first >= info.settings.size.on[slicing->axis])
        return true;
    if (!png_draw(reader, content, &info))
        return false;
    if (info.has_settings == folder->first.has_settings)
        return true;
    return reader_fail(reader, 0, 0,
                       "another program has moved wwsim's settings behind the pixels; remove the "
                       "text chunk");
}

static bool read_slices(Folder *folder, const Strings *entries)
{
    Reader *reader = folder->reader;
    bool read = true;
    for (size_t i = 0; i < entries->count; i++)
        folder->slices += path_ends_with(entries->items[i], ".png");
    for (size_t i = 0; i < entries->count && read; i++) {
        if (!path_ends_with(entries->items[i], ".png"))
            continue;
        Bytes bytes = {0};
        reader->name = entries->items[i];
        read = file_read(reader->name, &bytes, reader->error)
                   ? read_slice(folder, bytes_span(&bytes))
                   : reader_blame(reader, 0, 0);
        ARRAY_FREE(bytes);
    }
    reader->name = folder->path;
    if (read && !folder->slices)
        return reader_fail(reader, 0, 0, "this is a folder, and holds no PNG slices");
    return read;
}

bool png_read_folder(Reader *reader, const char *path)
{
    Folder folder = {.reader = reader, .path = path};
    Strings entries = {0};
    bool read = folder_list(path, &entries, reader->error) && read_slices(&folder, &entries);
    const int32_t depth = folder.first.settings.size.on[folder.first.settings.slicing.axis];
    for (int32_t layer = 0; read && layer < depth; layer++)
        if (!map_get(&folder.layers_seen, (uint64_t)layer))
            read =
                reader_fail(reader, 0, 0, "the folder is incomplete: layer %d of 0..%d is missing",
                            layer, depth - 1);
    map_free(&folder.layers_seen);
    strings_free(&entries);
    return read;
}
