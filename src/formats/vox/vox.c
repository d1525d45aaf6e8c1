// MagicaVoxel files are read in steps: chunks.c parses the file, scene.c walks its scene graph to a
// list of placed models, and paint.c draws those. This file finds the settings and ports among
// them.
#include "formats/vox/names.h"
#include "formats/vox/paint.h"
#include "formats/vox/write.h"

#include "circuit/ports.h"

#include <string.h>

typedef struct {
    Reader *reader;
    const VoxFile *file;
    const VoxScene *placed;
    Span settings; // the name that holds them, or empty
    bool used[PALETTE_SIZE];
} Drawn;

static bool sniff(Span content)
{
    return span_starts(content, "VOX ");
}

static const VoxModel *model_named_by(const VoxFile *file, const VoxNode *node)
{
    if (node->kind != VOX_TRANSFORM)
        return NULL;
    const uint64_t number =
        map_get(&file->node_numbers, (uint32_t)file->children.items[node->first_child]);
    const VoxNode *shape = number ? &file->nodes.items[number - 1] : NULL;
    if (!shape || shape->kind != VOX_SHAPE || !shape->children)
        return NULL;
    const uint32_t model = (uint32_t)file->children.items[shape->first_child];
    return model < file->models.count ? &file->models.items[model] : NULL;
}

// A port may have any name, even one that reads as settings. So an object that is a single voxel
// holds them only where no other does, as in a circuit of one cell. Hidden objects count too:
// hiding a tile must not reset the generation.
static bool find_settings(Reader *reader, const VoxFile *file, Span *text)
{
    Span on_voxel = span_of("");
    *text = on_voxel;
    for (size_t i = 0; i < file->nodes.count; i++) {
        const VoxNode *node = &file->nodes.items[i];
        const Span name = node->name;
        if (!settings_recognize(name))
            continue;
        const VoxModel *model = model_named_by(file, node);
        if (model && model->count == 1 && vec3_volume(model->size) == 1) {
            if (!on_voxel.size && span_contains(name, " generation="))
                on_voxel = name;
            continue;
        }
        if (text->size && !span_equals(*text, name))
            return reader_fail(
                reader, 0, 0,
                "two objects hold different wwsim settings in their names; rename one");
        *text = name;
    }
    if (!text->size)
        *text = on_voxel;
    return true;
}

// A copy of a tile has the settings too.
static bool holds_settings(const Drawn *drawn, const VoxInstance *instance)
{
    return instance->name.at == drawn->settings.at ||
           (vec3_volume(instance->model->size) > 1 && settings_recognize(instance->name));
}

// Cells are told apart by colour, so choosing a palette number also chooses its twins.
static void warn_of_twin_numbers(const Drawn *drawn)
{
    const VoxFile *file = drawn->file;
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++) {
        const ColorList *chosen = &drawn->reader->options->colors.of[cell];
        for (uint32_t number = 1; number < PALETTE_SIZE; number++) {
            const Color color = file->palette[file->indices[number]];
            if (drawn->used[file->indices[number]] && !color_list_holds(chosen, number) &&
                !color_list_holds(chosen, color) && chosen->count &&
                scheme_state(&drawn->reader->loaded->circuit->scheme, color) == cell)
                reader_warn(drawn->reader, "palette number %u is #%s too, so it is also read as %s",
                            number, color_name(color).text, cell_name(cell));
        }
    }
}

// Whether the object is one named voxel of wire, and if so where.
static bool is_port(const Drawn *drawn, const VoxInstance *instance, Vec3 *at)
{
    if (instance->model->count != 1 || !instance->name.size || holds_settings(drawn, instance))
        return false;
    const Circuit *circuit = drawn->reader->loaded->circuit;
    const uint8_t *voxel = instance->model->voxels;
    *at = vox_cell_of(drawn->placed, instance, voxel);
    return scheme_state(&circuit->scheme, drawn->file->palette[voxel[3]]) &&
           circuit_get(circuit, *at);
}

// Copying an object in the editor copies its name. Such a port is put off the wire, to be dropped.
static bool add_port(Reader *reader, const char *name, Vec3 at)
{
    const Vec3 nowhere = vec3(-1, -1, -1);
    Circuit *circuit = reader->loaded->circuit;
    const Port *twin = ports_find(circuit, name);
    if (!twin)
        return ports_place(circuit, name, at, reader->error);
    if (vec3_equal(twin->at, at) || vec3_equal(twin->at, nowhere))
        return true;
    reader_warn(reader,
                "the objects at %d,%d,%d and %d,%d,%d are both named '%s', so neither is a port",
                XYZ(twin->at), XYZ(at), name);
    circuit->ports.items[twin - circuit->ports.items].at = nowhere;
    return true;
}

static bool add_ports(const Drawn *drawn)
{
    Reader *reader = drawn->reader;
    for (size_t i = 0; i < drawn->placed->instances.count; i++) {
        const VoxInstance *instance = &drawn->placed->instances.items[i];
        Vec3 at;
        if (!is_port(drawn, instance, &at))
            continue;
        char *name = text_printable(instance->name);
        const bool added = add_port(reader, name, at);
        free(name);
        if (!added)
            return reader_blame(reader, 0, 0);
    }
    if (!ports_drop_loose(reader->loaded->circuit, reader->error))
        return reader_blame(reader, 0, 0);
    return true;
}

// Whether the writer would make this object again, as a tile.
static bool is_tile(const Drawn *drawn, const VoxInstance *instance)
{
    const Vec3 size = drawn->reader->loaded->circuit->size;
    const Vec3 last = box_of_size(instance->model->size).high;
    const uint8_t near[AXES] = {0}, far[] = {(uint8_t)last.x, (uint8_t)last.y, (uint8_t)last.z};
    const Box box = box_between(vox_cell_of(drawn->placed, instance, near),
                                vox_cell_of(drawn->placed, instance, far));
    for (int axis = 0; axis < AXES; axis++)
        if (box.low.on[axis] % VOX_MODEL_SIDE ||
            box_size(box).on[axis] != MIN(size.on[axis] - box.low.on[axis], VOX_MODEL_SIDE))
            return false;
    return true;
}

static const char *objects_not_carried(const Drawn *drawn)
{
    const Circuit *circuit = drawn->reader->loaded->circuit;
    for (size_t i = 0; i < drawn->file->nodes.count; i++) {
        const VoxNode *node = &drawn->file->nodes.items[i];
        if (!node->name.size || settings_recognize(node->name))
            continue;
        char *name = text_printable(node->name);
        const VoxModel *model = model_named_by(drawn->file, node);
        const bool is_port_name = model && model->count == 1 && ports_find(circuit, name);
        free(name);
        if (!is_port_name)
            return "its named objects";
    }
    for (size_t i = 0; i < drawn->placed->instances.count; i++) {
        const VoxInstance *instance = &drawn->placed->instances.items[i];
        Vec3 at;
        if (!is_port(drawn, instance, &at) && !is_tile(drawn, instance))
            return "its division into objects";
    }
    return NULL;
}

static const char *not_carried(const Drawn *drawn)
{
    const VoxFile *file = drawn->file;
    if (drawn->placed->has_hidden)
        return "hidden objects";
    if (file->animated || (!file->nodes.count && file->models.count > 1))
        return "animation";
    for (size_t index = 1; index < PALETTE_SIZE; index++)
        if (drawn->used[index] && file->has_material[index])
            return "materials";
    return objects_not_carried(drawn);
}

static bool draw(Reader *reader, const VoxFile *file, const VoxScene *scene)
{
    Drawn drawn = {.reader = reader, .file = file, .placed = scene};
    Settings settings;
    uint64_t size[AXES];
    for (int axis = 0; axis < AXES; axis++)
        size[axis] = (uint64_t)(scene->high[axis] - scene->low[axis] + 1);
    for (size_t number = 1; number < PALETTE_SIZE; number++)
        reader->palette.of[number] = file->palette[file->indices[number]];
    if (!find_settings(reader, file, &drawn.settings))
        return false;
    if (drawn.settings.size && !settings_parse(drawn.settings, &settings, reader->error))
        return reader_blame(reader, 0, 0);
    if (!reader_begin(reader, size, drawn.settings.size ? &settings : NULL))
        return false;

    vox_paint(reader, file, scene, drawn.used);
    warn_of_twin_numbers(&drawn);
    if (!add_ports(&drawn))
        return false;
    if (drawn.settings.size &&
        !settings_record_buses(&settings, reader->loaded->circuit, reader->error))
        return reader_blame(reader, 0, 0);
    const size_t missing =
        drawn.settings.size ? settings_direct_ports(&settings, reader->loaded->circuit) : 0;
    if (missing)
        reader_warn(reader,
                    "%zu of the inputs and outputs that its wwsim settings list %s no longer among "
                    "its ports",
                    missing, missing == 1 ? "is" : "are");
    reader->loaded->not_carried = not_carried(&drawn);
    if (drawn.settings.size && settings.has_names && !file->names.at)
        reader_warn(reader, "another program has saved it without the names of its signals and "
                            "modules; build it again to have them");
    return !file->names.at || vox_names_read(reader, file->names);
}

static bool read_vox(Reader *reader, Span content)
{
    VoxFile file;
    VoxScene scene = {0};
    const bool parsed =
        vox_parse(content, &file, reader->error) && vox_build_scene(&file, &scene, reader->error);
    const bool read = parsed ? draw(reader, &file, &scene) : reader_blame(reader, 0, 0);
    ARRAY_FREE(scene.instances);
    vox_file_free(&file);
    return read;
}

const Format format_vox = {
    .name = "vox",
    .keeps = KEEPS_GENERATION | KEEPS_NEIGHBORHOOD | KEEPS_PORTS | KEEPS_SCENERY,
    .sniff = sniff,
    .read = read_vox,
    .write = vox_write,
};
