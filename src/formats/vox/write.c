// Writes the plainest scene that every reader takes: version 150, one group of tiles of at most 256
// a side, and one object of one voxel for each port. Nothing is rotated, shared or overlapped.
#include "formats/vox/write.h"

#include "formats/vox/names.h"
#include "formats/vox/palette.h"
#include "formats/vox/scene.h"
#include "os/files.h"

#include <string.h>

enum {
    VERSION = 150,
    EDITOR_WIDTH = 2000, // MagicaVoxel's world
    EDITOR_HEIGHT = 1000,
};

#define LAST_COLOR UINT32_C(0xff282828) // the chunk has room for one that no voxel can have

typedef struct {
    Vec3 corner, size;
    const char *name; // or NULL
} Object;

typedef struct {
    const Circuit *circuit;
    VoxPalette palette;
    Map port_cells;
    ARRAY(Object) objects;
    Vec3 corner;   // of the object in hand
    Bytes bytes;   // lengths come before content, so the file is built in memory
    Error failure; // once memory has run out, nothing more is put
} Builder;

static void put_bytes(Builder *builder, const void *data, size_t size)
{
    if (builder->failure.kind ||
        !ARRAY_TRY_RESERVE(builder->bytes, builder->bytes.count + size, &builder->failure))
        return;
    memcpy(builder->bytes.items + builder->bytes.count, data, size);
    builder->bytes.count += size;
}

static void patch_int(Builder *builder, size_t offset, int64_t value)
{
    for (size_t i = 0; i < sizeof(int32_t) && !builder->failure.kind; i++)
        builder->bytes.items[offset + i] = (char)((uint64_t)value >> 8 * i);
}

static void put_int(Builder *builder, int64_t value)
{
    put_bytes(builder, &(int32_t){0}, sizeof(int32_t));
    patch_int(builder, builder->bytes.count - sizeof(int32_t), value);
}

static void put_string(Builder *builder, const char *text)
{
    put_int(builder, (int64_t)strlen(text));
    put_bytes(builder, text, strlen(text));
}

// A dictionary of one entry, or of none if `value` is NULL.
static void put_dictionary(Builder *builder, const char *key, const char *value)
{
    put_int(builder, value != NULL);
    if (value) {
        put_string(builder, key);
        put_string(builder, value);
    }
}

// Returns where the content starts.
static size_t begin_chunk(Builder *builder, const char *id)
{
    put_bytes(builder, id, 4);
    put_int(builder, 0);
    put_int(builder, 0);
    return builder->bytes.count;
}

static void end_chunk(Builder *builder, size_t start)
{
    patch_int(builder, start - 2 * sizeof(int32_t), (int64_t)(builder->bytes.count - start));
}

// Returns what end_model needs.
static size_t begin_model(Builder *builder, Object object)
{
    if (ARRAY_TRY_RESERVE(builder->objects, builder->objects.count + 1, &builder->failure))
        ARRAY_PUSH(builder->objects, object);
    builder->corner = object.corner;
    const size_t size_chunk = begin_chunk(builder, "SIZE");
    for (int axis = 0; axis < AXES; axis++)
        put_int(builder, object.size.on[axis]);
    end_chunk(builder, size_chunk);
    const size_t start = begin_chunk(builder, "XYZI");
    put_int(builder, 0);
    return start;
}

static void put_voxel(Builder *builder, Vec3 at, Color color)
{
    const Vec3 local = vec3_subtract(at, builder->corner);
    const uint8_t voxel[VOX_VOXEL_BYTES] = {(uint8_t)local.x, (uint8_t)local.y, (uint8_t)local.z,
                                            (uint8_t)map_get(&builder->palette.indices, color)};
    put_bytes(builder, voxel, sizeof voxel);
}

static void end_model(Builder *builder, size_t start)
{
    patch_int(builder, start, (int64_t)(builder->bytes.count - start) / VOX_VOXEL_BYTES - 1);
    end_chunk(builder, start);
}

typedef struct {
    Vec3 tile;          // its low corner
    const Brick *brick; // NULL only makes sure that the tile is written
} Placement;

static Placement placement_of(Vec3 at, const Brick *brick)
{
    return (Placement){vec3(at.x & -VOX_MODEL_SIDE, at.y & -VOX_MODEL_SIDE, at.z & -VOX_MODEL_SIDE),
                       brick};
}

static int compare_placements(const void *a, const void *b)
{
    const Placement *first = a, *second = b;
    if (!vec3_equal(first->tile, second->tile))
        return vec3_key(first->tile) < vec3_key(second->tile) ? -1 : 1;
    if (!first->brick || !second->brick)
        return (first->brick != NULL) - (second->brick != NULL);
    return vec3_key(first->brick->origin) < vec3_key(second->brick->origin) ? -1 : 1;
}

static void put_brick(Builder *builder, const Brick *brick)
{
    for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
        for (uint64_t bits = brick_voxels(builder->circuit, brick, layer); bits; bits &= bits - 1) {
            const int32_t bit = __builtin_ctzll(bits);
            const Vec3 at = brick_position(brick, layer, bit);
            if (!map_get(&builder->port_cells, vec3_key(at)))
                put_voxel(builder, at, brick_color(builder->circuit, brick, layer, bit));
        }
    }
}

// The tiles at two opposite corners are written even if empty, since they carry the size.
static void put_tiles(Builder *builder, const char *settings)
{
    const Circuit *circuit = builder->circuit;
    ARRAY(Placement) order = {0};
    if (!ARRAY_TRY_RESERVE(order, circuit->bricks.count + 2, &builder->failure))
        return;
    ARRAY_PUSH(order, placement_of(vec3(0, 0, 0), NULL));
    ARRAY_PUSH(order, placement_of(box_of_size(circuit->size).high, NULL));
    for (size_t i = 0; i < circuit->bricks.count; i++)
        ARRAY_PUSH(order, placement_of(circuit->bricks.items[i].origin, &circuit->bricks.items[i]));
    qsort(order.items, order.count, sizeof *order.items, compare_placements);

    for (size_t i = 0; i < order.count;) {
        Object tile = {.corner = order.items[i].tile, .name = i ? NULL : settings};
        for (int axis = 0; axis < AXES; axis++)
            tile.size.on[axis] = MIN(circuit->size.on[axis] - tile.corner.on[axis], VOX_MODEL_SIDE);
        const size_t start = begin_model(builder, tile);
        for (; i < order.count && vec3_equal(order.items[i].tile, tile.corner); i++)
            if (order.items[i].brick)
                put_brick(builder, order.items[i].brick);
        end_model(builder, start);
    }
    ARRAY_FREE(order);
}

static void put_ports(Builder *builder)
{
    for (size_t i = 0; i < builder->circuit->ports.count; i++) {
        const Port *port = &builder->circuit->ports.items[i];
        const size_t start = begin_model(builder, (Object){port->at, vec3(1, 1, 1), port->name});
        put_voxel(builder, port->at, circuit_color(builder->circuit, port->at));
        end_model(builder, start);
    }
}

// The child is the next id. The root has no layer and no translation.
static void put_transform(Builder *builder, int64_t id, const char *name, const char *translation)
{
    const size_t start = begin_chunk(builder, "nTRN");
    put_int(builder, id);
    put_dictionary(builder, "_name", name);
    put_int(builder, id + 1);
    put_int(builder, -1); // reserved
    put_int(builder, translation ? 0 : -1);
    put_int(builder, 1); // keyframes
    put_dictionary(builder, "_t", translation);
    end_chunk(builder, start);
}

static void put_object(Builder *builder, int64_t model)
{
    // The world is centred on the editor's ground, as far as that leaves it room.
    const Vec3 size = builder->circuit->size;
    const Vec3 world = vec3(-size.x / 2, -size.y / 2, MIN(EDITOR_HEIGHT - size.z, 0));
    const Object *object = &builder->objects.items[model];
    const Vec3 pivot =
        vec3_add(object->corner, vec3(object->size.x / 2, object->size.y / 2, object->size.z / 2));
    char translation[64];
    snprintf(translation, sizeof translation, "%d %d %d", XYZ(vec3_add(world, pivot)));
    put_transform(builder, 2 + 2 * model, object->name, translation);

    const size_t start = begin_chunk(builder, "nSHP");
    put_int(builder, 3 + 2 * model);
    put_dictionary(builder, NULL, NULL);
    put_int(builder, 1); // keyframes
    put_int(builder, model);
    put_dictionary(builder, NULL, NULL);
    end_chunk(builder, start);
}

static void put_scene(Builder *builder)
{
    const int64_t count = (int64_t)builder->objects.count;
    put_transform(builder, 0, NULL, NULL);
    const size_t group = begin_chunk(builder, "nGRP");
    put_int(builder, 1);
    put_dictionary(builder, NULL, NULL);
    put_int(builder, count);
    for (int64_t model = 0; model < count; model++)
        put_int(builder, 2 + 2 * model);
    end_chunk(builder, group);
    for (int64_t model = 0; model < count; model++)
        put_object(builder, model);

    const size_t layer = begin_chunk(builder, "LAYR");
    put_int(builder, 0);
    put_dictionary(builder, NULL, NULL);
    put_int(builder, -1); // reserved
    end_chunk(builder, layer);
}

static void put_palette(Builder *builder)
{
    const size_t start = begin_chunk(builder, "RGBA");
    for (uint32_t index = 1; index <= PALETTE_SIZE; index++) {
        uint8_t rgba[4];
        color_to_rgba(index < PALETTE_SIZE ? builder->palette.colors[index] : LAST_COLOR, rgba);
        put_bytes(builder, rgba, sizeof rgba);
    }
    end_chunk(builder, start);
}

static void put_names(Builder *builder)
{
    const DebugInfo *debug = &builder->circuit->debug;
    Bytes content = {0};
    if (!debug_is_empty(debug) && vox_names_encode(debug, &content, &builder->failure)) {
        const size_t start = begin_chunk(builder, VOX_NAMES_CHUNK);
        put_bytes(builder, content.items, content.count);
        end_chunk(builder, start);
    }
    ARRAY_FREE(content);
}

static void build(Builder *builder)
{
    char *settings = settings_format(builder->circuit, NULL);
    put_bytes(builder, "VOX ", 4);
    put_int(builder, VERSION);
    const size_t children = begin_chunk(builder, "MAIN");
    put_tiles(builder, settings);
    put_ports(builder);
    put_scene(builder);
    put_palette(builder);
    put_names(builder);
    patch_int(builder, children - sizeof(int32_t), (int64_t)(builder->bytes.count - children));
    free(settings);
}

static bool encode(Builder *builder, Error *error)
{
    const Circuit *circuit = builder->circuit;
    if (!vox_palette_build(circuit, &builder->palette, error))
        return false;
    for (size_t i = 0; i < circuit->ports.count; i++)
        if (!map_try_put(&builder->port_cells, vec3_key(circuit->ports.items[i].at), true, error))
            return false;
    build(builder);
    if (builder->failure.kind)
        *error = builder->failure;
    return !builder->failure.kind;
}

static void builder_free(Builder *builder)
{
    ARRAY_FREE(builder->bytes);
    ARRAY_FREE(builder->objects);
    map_free(&builder->port_cells);
    map_free(&builder->palette.indices);
}

static bool write_encoded(const Builder *builder, const Writer *writer)
{
    const Circuit *circuit = writer->circuit;
    if (builder->objects.count > VOX_MOST_INSTANCES || builder->bytes.count > FILE_MOST_BYTES)
        return fail_input(writer->error,
                          "as .vox this circuit is over the limit of %d tiles or %d bytes",
                          VOX_MOST_INSTANCES, FILE_MOST_BYTES);

    if (builder->palette.merged)
        strings_add(writer->warnings,
                    "a .vox palette holds 255 colours, so %zu scenery colours became similar ones",
                    builder->palette.merged);
    if (MAX(MAX(circuit->size.x, circuit->size.y), circuit->size.z) > EDITOR_WIDTH)
        strings_add(writer->warnings,
                    "MagicaVoxel shows only %d cells a side of this .vox; wwsim reads all of it",
                    EDITOR_WIDTH);
    fwrite(builder->bytes.items, 1, builder->bytes.count, writer->stream);
    return true;
}

bool vox_write(const Writer *writer)
{
    Builder builder = {.circuit = writer->circuit};
    const bool written = encode(&builder, writer->error) && write_encoded(&builder, writer);
    builder_free(&builder);
    return written;
}

bool vox_is_written_as(const Circuit *circuit, Span content)
{
    Builder builder = {.circuit = circuit};
    const bool same = encode(&builder, &(Error){0}) && builder.bytes.count == content.size &&
                      memcmp(builder.bytes.items, content.at, content.size) == 0;
    builder_free(&builder);
    return same;
}
