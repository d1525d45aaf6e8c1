#include "formats/vox/chunks.h"

#include "base/parse.h"

#include <string.h>

// Reads little-endian fields. Running out is remembered and reported once for the whole chunk.
typedef struct {
    Span rest;
    bool overrun;
} Fields;

static Span take_bytes(Fields *fields, uint64_t size)
{
    fields->overrun |= size > fields->rest.size;
    const Span taken = {fields->rest.at, fields->overrun ? 0 : size};
    fields->rest = span_from(fields->rest, taken.size);
    return taken;
}

static uint32_t take_count(Fields *fields)
{
    const Span bytes = take_bytes(fields, sizeof(uint32_t));
    uint32_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value |= (uint32_t)(uint8_t)bytes.at[i] << 8 * i;
    return value;
}

static int32_t take_int(Fields *fields)
{
    return (int32_t)take_count(fields);
}

// The entries of a dictionary that matter here; a missing one is empty.
typedef struct {
    Span name, hidden, rotation, translation, frame, type;
} Dictionary;

static Dictionary take_dictionary(Fields *fields)
{
    const Span none = span_of("");
    Dictionary dictionary = {none, none, none, none, none, none};
    const struct {
        const char *key;
        Span *value;
    } known[] = {
        {"_name", &dictionary.name},  {"_hidden", &dictionary.hidden},
        {"_r", &dictionary.rotation}, {"_t", &dictionary.translation},
        {"_f", &dictionary.frame},    {"_type", &dictionary.type},
    };
    for (uint32_t left = take_count(fields); left && !fields->overrun; left--) {
        const Span key = take_bytes(fields, take_count(fields));
        const Span value = take_bytes(fields, take_count(fields));
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (span_is(key, known[i].key))
                *known[i].value = value;
    }
    return dictionary;
}

static bool parse_size(Fields *fields, VoxFile *file, Error *error)
{
    VoxModel model = {0};
    for (int axis = 0; axis < AXES; axis++) {
        const int32_t side = model.size.on[axis] = take_int(fields);
        if (side < 0 || side > VOX_MODEL_SIDE)
            return fail_input(error, "a model's side is %d, outside the limit of %d", side,
                              VOX_MODEL_SIDE);
    }
    return ARRAY_TRY_PUSH(file->models, error, model);
}

// Blocks are counted so that a scene with too many is refused before any is drawn. For a dense
// model that would take about as long as drawing it.
static void count_blocks(VoxModel *model)
{
    enum {
        BLOCKS = VOX_MODEL_SIDE / BRICK_SIDE,
        DENSE = 32, // voxels for each block of the box
    };
    const uint32_t in_box =
        (uint32_t)(howmany(model->size.x, BRICK_SIDE) * howmany(model->size.y, BRICK_SIDE) *
                   howmany(model->size.z, BRICK_SIDE));
    if (model->count / DENSE >= in_box) {
        model->uncounted_bricks = in_box;
        return;
    }
    uint32_t occupied[BLOCKS][BLOCKS] = {0};
    for (size_t i = 0; i < model->count; i++) {
        const uint8_t *voxel = model->voxels + i * VOX_VOXEL_BYTES;
        uint32_t *row = &occupied[voxel[2] / BRICK_SIDE][voxel[1] / BRICK_SIDE];
        model->bricks += !(*row >> voxel[0] / BRICK_SIDE & 1);
        *row |= UINT32_C(1) << voxel[0] / BRICK_SIDE;
    }
}

static bool measure_model(VoxModel *model, Error *error)
{
    const Box box = box_of_size(model->size);
    const bool holds_any = box_holds(box, vec3(UINT8_MAX, UINT8_MAX, UINT8_MAX));
    for (size_t i = 0; i < model->count && !holds_any; i++) {
        const uint8_t *voxel = model->voxels + i * VOX_VOXEL_BYTES;
        const Vec3 at = vec3(voxel[0], voxel[1], voxel[2]);
        if (!box_holds(box, at))
            return fail_input(error, "voxel %d,%d,%d is outside its model of %dx%dx%d", XYZ(at),
                              XYZ(model->size));
    }
    count_blocks(model);
    return true;
}

static bool parse_voxels(Fields *fields, VoxFile *file, Error *error)
{
    if (!file->models.count || ARRAY_LAST(file->models)->voxels)
        return fail_input(error, "no SIZE chunk comes before it");
    VoxModel *model = ARRAY_LAST(file->models);
    const Span bytes = take_bytes(fields, (uint64_t)take_count(fields) * VOX_VOXEL_BYTES);
    model->voxels = (const uint8_t *)bytes.at;
    model->count = (uint32_t)(bytes.size / VOX_VOXEL_BYTES);
    if (!fields->overrun && fields->rest.size)
        return fail_input(error, "it holds more voxels than the %u that it counts", model->count);

    return measure_model(model, error);
}

static void parse_palette(Fields *fields, VoxFile *file)
{
    for (int32_t index = 1; index < PALETTE_SIZE; index++) {
        const Span rgba = take_bytes(fields, 4);
        const Color color = rgba.size ? color_from_rgba((const uint8_t *)rgba.at) : 0;
        // MagicaVoxel ignores alpha, and some writers leave it at 0.
        file->palette[index] = color_alpha(color) ? color : color | COLOR_OPAQUE;
    }
}

static void parse_index_map(Fields *fields, VoxFile *file)
{
    const Span map = take_bytes(fields, PALETTE_SIZE - 1);
    memcpy(file->indices + 1, map.at, map.size);
}

static bool parse_transform_key(const Dictionary *key, VoxTransform *transform, Error *error)
{
    *transform = VOX_IDENTITY;
    Span rest = key->translation;
    for (int axis = 0; axis < AXES && key->translation.size; axis++) {
        int32_t shift;
        if (!parse_int32(span_take_word(&rest), &shift))
            return fail_input(error, "the translation '%.*s' is not three whole numbers",
                              SHOW(key->translation));
        transform->shift[axis] = shift;
    }
    if (!key->rotation.size)
        return true;

    int32_t bits = 0;
    const bool is_number = parse_int32(span_trim(key->rotation), &bits) && bits >= 0 && bits < 128;
    const int32_t first = bits & 3, second = bits >> 2 & 3;
    if (!is_number || first == 3 || second == 3 || first == second)
        return fail_input(error, "'%.*s' is not a valid rotation", SHOW(key->rotation));
    const int32_t sources[AXES] = {first, second, 3 - first - second};
    for (int axis = 0; axis < AXES; axis++) {
        transform->source[axis] = (uint8_t)sources[axis];
        transform->sign[axis] = (int8_t)(bits >> (4 + axis) & 1 ? -1 : 1);
    }
    return true;
}

// Of a list of keyframes, takes the earliest. `model` is NULL for a transform's list.
static Dictionary take_first_key(Fields *fields, VoxFile *file, int32_t *model)
{
    Dictionary first = {0};
    int64_t earliest = INT64_MAX;
    const uint32_t keys = take_count(fields);
    file->animated |= keys > 1;
    for (uint32_t i = 0; i < keys && !fields->overrun; i++) {
        const int32_t id = model ? take_int(fields) : 0;
        const Dictionary key = take_dictionary(fields);
        int32_t frame = 0;
        parse_int32(key.frame, &frame);
        if (frame >= earliest)
            continue;
        earliest = frame;
        first = key;
        if (model)
            *model = id;
    }
    return first;
}

static bool parse_node(Fields *fields, VoxFile *file, VoxNodeKind kind, Error *error)
{
    const uint32_t id = take_count(fields);
    const Dictionary attributes = take_dictionary(fields);
    VoxNode node = {
        kind,        .name = attributes.name,   .hidden = span_is(attributes.hidden, "1"),
        .layer = -1, .transform = VOX_IDENTITY, .first_child = file->children.count};
    // No node has more children than its chunk has numbers.
    if (!ARRAY_TRY_RESERVE(file->children, file->children.count + fields->rest.size / 4 + 1, error))
        return false;
    if (kind == VOX_TRANSFORM) {
        ARRAY_PUSH(file->children, take_int(fields));
        take_int(fields); // reserved
        node.layer = take_int(fields);
        const Dictionary key = take_first_key(fields, file, NULL);
        if (!parse_transform_key(&key, &node.transform, error))
            return false;
    } else if (kind == VOX_GROUP) {
        for (uint32_t left = take_count(fields); left && !fields->overrun; left--)
            ARRAY_PUSH(file->children, take_int(fields));
    } else {
        int32_t model = 0;
        if (take_first_key(fields, file, &model).frame.at)
            ARRAY_PUSH(file->children, model);
    }
    node.children = file->children.count - node.first_child;

    if (map_get(&file->node_numbers, id) && !fields->overrun)
        return fail_input(error, "node %u is defined twice", id);
    if (!ARRAY_TRY_PUSH(file->nodes, error, node))
        return false;
    return map_try_put(&file->node_numbers, id, file->nodes.count, error);
}

static bool parse_chunk(Span id, Fields *fields, VoxFile *file, Error *error)
{
    static const char *const node_ids[] = {
        [VOX_TRANSFORM] = "nTRN", [VOX_GROUP] = "nGRP", [VOX_SHAPE] = "nSHP"};
    for (size_t kind = 0; kind < COUNT_OF(node_ids); kind++)
        if (span_is(id, node_ids[kind]))
            return parse_node(fields, file, (VoxNodeKind)kind, error);
    if (span_is(id, "SIZE"))
        return parse_size(fields, file, error);
    if (span_is(id, "TDCZ"))
        return fail_input(error, "this is Teardown's compressed form of a model; expand it with a "
                                 "Teardown converter, or use the .vox that it was made from");
    if (span_is(id, "XYZI"))
        return parse_voxels(fields, file, error);

    if (span_is(id, "RGBA")) {
        parse_palette(fields, file);
    } else if (span_is(id, VOX_NAMES_CHUNK)) {
        file->names = fields->rest;
    } else if (span_is(id, "IMAP")) {
        parse_index_map(fields, file);
    } else if (span_is(id, "LAYR")) {
        const int32_t layer = take_int(fields);
        if (span_is(take_dictionary(fields).hidden, "1") && layer >= 0)
            return map_try_put(&file->hidden_layers, (uint64_t)layer, true, error);
    } else if (span_is(id, "MATL")) {
        const uint8_t index = (uint8_t)take_count(fields);
        const Span type = take_dictionary(fields).type;
        file->has_material[index] = type.size && !span_is(type, "_diffuse");
    } else if (span_is(id, "MATT")) {
        const uint8_t index = (uint8_t)take_count(fields);
        file->has_material[index] = take_int(fields) != 0;
    }
    return true;
}

// A colour cube without black, then ramps of red, green, blue and grey.
static Color default_color(int32_t index)
{
    enum {
        CUBE = 215,
        RAMP = 10
    };
    static const uint32_t shades[RAMP] = {238, 221, 187, 170, 136, 119, 85, 68, 34, 17};
    static const uint32_t hues[] = {0x010000, 0x000100, 0x000001, 0x010101};
    const uint32_t n = (uint32_t)index - 1;
    if (n >= CUBE)
        return COLOR_OPAQUE | hues[(n - CUBE) / RAMP] * shades[(n - CUBE) % RAMP];
    return COLOR_OPAQUE | (255 - 51 * (n / 36)) << 16 | (255 - 51 * (n / 6 % 6)) << 8 |
           (255 - 51 * (n % 6));
}

static bool parse_children(Span content, Fields *chunks, VoxFile *file, Error *error)
{
    while (chunks->rest.size) {
        const size_t offset = (size_t)(chunks->rest.at - content.at), nodes = file->nodes.count;
        const Span id = take_bytes(chunks, 4);
        const uint32_t size = take_count(chunks), children_size = take_count(chunks);
        Fields fields = {take_bytes(chunks, size), false};
        take_bytes(chunks, children_size);
        if (chunks->overrun)
            return fail_input(error, "byte %zu: the chunk there runs past the end of the file",
                              offset);
        const bool valid = parse_chunk(id, &fields, file, error);
        if (fields.overrun)
            error_set(error, ERROR_INPUT, "it is shorter than what it counts");
        if (!valid || fields.overrun)
            return fail_within(error, "byte %zu: %.*s chunk: ", offset, SHOW(id));
        if (file->nodes.count > nodes)
            ARRAY_LAST(file->nodes)->offset = offset;
    }
    for (size_t i = 0; i < file->models.count; i++)
        if (!file->models.items[i].voxels)
            return fail_input(error, "model %zu has a SIZE chunk and no XYZI chunk", i);
    return true;
}

bool vox_parse(Span content, VoxFile *file, Error *error)
{
    *file = (VoxFile){0};
    for (int32_t index = 1; index < PALETTE_SIZE; index++) {
        file->palette[index] = default_color(index);
        file->indices[index] = (uint8_t)index;
    }

    Fields fields = {content, false};
    if (!span_is(take_bytes(&fields, 4), "VOX "))
        return fail_input(error, "byte 0: not a MagicaVoxel file: it does not start with 'VOX '");
    file->version = take_int(&fields);
    const bool has_main = span_is(take_bytes(&fields, 4), "MAIN");
    const uint32_t size = take_count(&fields), children_size = take_count(&fields);
    if (!has_main && !fields.overrun)
        return fail_input(error, "byte 8: no MAIN chunk");
    take_bytes(&fields, size);
    if (fields.overrun || children_size > fields.rest.size)
        return fail_input(error, "byte %zu: the file is truncated: it ends inside its MAIN chunk",
                          content.size);

    // Some writers count MAIN too short. What follows it is read too, unless it is mere padding.
    const Span after = span_from(fields.rest, children_size);
    if (span_only(after, " \r\n"))
        fields.rest.size = children_size;
    return parse_children(content, &fields, file, error);
}

void vox_file_free(VoxFile *file)
{
    ARRAY_FREE(file->models);
    ARRAY_FREE(file->nodes);
    ARRAY_FREE(file->children);
    map_free(&file->node_numbers);
    map_free(&file->hidden_layers);
}
