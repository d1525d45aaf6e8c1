#include "page/pack/package.h"

#include "page/pack/cells.h"

static void pack_point(Packer *packer, Point place)
{
    for (int axis = 0; axis < AXES; axis++)
        pack_real(packer, place.on[axis]);
}

static Point unpack_point(Unpacker *unpacker)
{
    Point place;
    for (int axis = 0; axis < AXES; axis++)
        place.on[axis] = unpack_real(unpacker);
    return place;
}

// The size is the browser's to choose.
static void pack_shot(Packer *packer, const ShotArguments *shot)
{
    pack_number(packer, shot->angles.given);
    pack_real(packer, shot->angles.value.azimuth);
    pack_real(packer, shot->angles.value.elevation);
    pack_number(packer, shot->look_at.given);
    pack_point(packer, shot->look_at.value);
    pack_real(packer, shot->zoom);
    pack_real(packer, shot->distance);
    for (int axis = 0; axis < AXES; axis++) {
        pack_number(packer, shot->clip[axis].given);
        pack_number(packer, shot->clip[axis].range.first);
        pack_number(packer, shot->clip[axis].range.last);
    }
    pack_signed(packer, shot->lights.count);
    for (int32_t i = 0; i < shot->lights.count; i++) {
        pack_number(packer, shot->lights.items[i].is_point);
        pack_point(packer, shot->lights.items[i].place);
        pack_number(packer, shot->lights.items[i].color);
    }
    pack_number(packer, shot->background.plain);
    pack_number(packer, shot->background.color);
    pack_number(packer, shot->ortho);
    pack_number(packer, shot->no_scenery);
    pack_number(packer, shot->labels);
}

static void unpack_shot(Unpacker *unpacker, ShotArguments *shot)
{
    shot->angles.given = unpack_word(unpacker);
    shot->angles.value.azimuth = unpack_real(unpacker);
    shot->angles.value.elevation = unpack_real(unpacker);
    shot->look_at.given = unpack_word(unpacker);
    shot->look_at.value = unpack_point(unpacker);
    shot->zoom = unpack_real(unpacker);
    shot->distance = unpack_real(unpacker);
    for (int axis = 0; axis < AXES; axis++) {
        shot->clip[axis].given = unpack_word(unpacker);
        shot->clip[axis].range.first = unpack_number(unpacker);
        shot->clip[axis].range.last = unpack_number(unpacker);
    }
    shot->lights.count = (int32_t)unpack_signed(unpacker);
    for (int32_t i = 0; i < shot->lights.count; i++) {
        shot->lights.items[i].is_point = unpack_word(unpacker);
        shot->lights.items[i].place = unpack_point(unpacker);
        shot->lights.items[i].color = unpack_word(unpacker);
    }
    shot->background.plain = unpack_word(unpacker);
    shot->background.color = unpack_word(unpacker);
    shot->ortho = unpack_word(unpacker);
    shot->no_scenery = unpack_word(unpacker);
    shot->labels = unpack_word(unpacker);
}

static void pack_stimuli(Packer *packer, const Stimuli *stimuli)
{
    pack_number(packer, stimuli->count);
    uint64_t generation = 0;
    for (size_t i = 0; i < stimuli->count; i++) {
        const Stimulus *stimulus = &stimuli->items[i];
        pack_signed(packer, (int64_t)(stimulus->generation - generation));
        generation = stimulus->generation;
        pack_number(packer, stimulus->is_edit);
        pack_number(packer, stimulus->is_edit ? stimulus->edit : stimulus->port);
        if (stimulus->is_edit)
            pack_box(packer, stimulus->box);
        pack_number(packer, stimulus->every);
        pack_number(packer, stimulus->last);
    }
}

static void unpack_stimuli(Unpacker *unpacker, Stimuli *stimuli)
{
    uint64_t generation = 0;
    for (uint32_t count = unpack_word(unpacker); count; count--) {
        generation += (uint64_t)unpack_signed(unpacker);
        Stimulus stimulus = {generation, .is_edit = unpack_word(unpacker)};
        if (stimulus.is_edit) {
            stimulus.edit = (Edit)unpack_word(unpacker);
            stimulus.box = unpack_box(unpacker);
        } else {
            stimulus.port = unpack_word(unpacker);
        }
        stimulus.every = unpack_number(unpacker);
        stimulus.last = unpack_number(unpacker);
        ARRAY_PUSH(*stimuli, stimulus);
    }
}

static void pack_ports(Packer *packer, const Ports *ports)
{
    pack_number(packer, ports->count);
    for (size_t i = 0; i < ports->count; i++) {
        pack_text(packer, ports->items[i].name);
        pack_cell(packer, ports->items[i].at);
        pack_number(packer, ports->items[i].direction);
    }
}

static bool unpack_ports(Unpacker *unpacker, Circuit *circuit, Error *error)
{
    for (uint32_t count = unpack_word(unpacker); count; count--) {
        Port port = {unpack_text(unpacker)};
        port.at = unpack_cell(unpacker);
        port.direction = (PortDirection)unpack_word(unpacker);
        if (!circuit_append_port(circuit, port, error))
            return false;
    }
    return true;
}

static void pack_pixels(Packer *packer, const Panel *panel)
{
    pack_number(packer, panel->pixels.count);
    for (size_t i = 0; i < panel->pixels.count; i++) {
        pack_box(packer, panel->pixels.items[i].face);
        pack_cell(packer, panel->pixels.items[i].probe);
    }
}

// Only the script needs to know the displays, so here each pixel is a lamp.
static bool unpack_pixels(Unpacker *unpacker, Panel *panel, Error *error)
{
    for (uint32_t count = unpack_word(unpacker); count; count--) {
        DisplayPixel pixel = {unpack_box(unpacker)};
        pixel.probe = unpack_cell(unpacker);
        if (!panel_add_display(panel, "", (DisplayShape){DISPLAY_LAMP, 1, 1}, &pixel, error))
            return false;
    }
    return true;
}

static void pack_modules(Packer *packer, const DebugInfo *debug)
{
    pack_number(packer, debug->regions.count);
    for (size_t i = 0; i < debug->regions.count; i++)
        pack_text(packer, debug->regions.items[i].module);
    pack_number(packer, debug->marks.count);
    for (size_t i = 0; i < debug->marks.count; i++) {
        pack_cell(packer, debug->marks.items[i].at);
        pack_number(packer, debug->marks.items[i].region);
    }
}

static bool unpack_modules(Unpacker *unpacker, DebugInfo *debug, Error *error)
{
    for (uint32_t count = unpack_word(unpacker); count; count--)
        if (!debug_add_region(debug, unpack_text(unpacker), "", error))
            return false;
    for (uint32_t count = unpack_word(unpacker); count; count--) {
        const Vec3 at = unpack_cell(unpacker);
        ARRAY_PUSH(debug->marks, (RegionMark){at, unpack_word(unpacker)});
    }
    return true;
}

bool pack_package(Packer *packer, const Package *package, Error *error)
{
    const Circuit *circuit = package->circuit;
    pack_cell(packer, circuit->size);
    pack_number(packer, circuit->generation);
    pack_number(packer, circuit->neighborhood);
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++)
        pack_number(packer, circuit->scheme.of[cell].items[0]);
    if (!pack_cells(packer, circuit, error))
        return false;
    pack_ports(packer, &circuit->ports);
    pack_pixels(packer, &circuit->debug.panel);
    pack_stimuli(packer, &package->stimuli);
    pack_shot(packer, &package->shot);
    pack_number(packer, package->color_by);
    pack_number(packer, package->exposure);
    if (package->color_by == COLOR_BY_MODULE)
        pack_modules(packer, &circuit->debug);
    return true;
}

bool unpack_package(Unpacker *unpacker, Package *package, Error *error)
{
    Circuit *circuit = circuit_create(unpack_cell(unpacker));
    *package = (Package){circuit};
    circuit->generation = unpack_number(unpacker);
    circuit->neighborhood = (Neighborhood)unpack_word(unpacker);
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++)
        circuit->scheme.of[cell] = (ColorList){{unpack_word(unpacker)}, 1};
    unpack_cells(unpacker, circuit);
    if (!circuit_check(circuit, error) || !unpack_ports(unpacker, circuit, error) ||
        !unpack_pixels(unpacker, &circuit->debug.panel, error))
        return false;
    unpack_stimuli(unpacker, &package->stimuli);
    unpack_shot(unpacker, &package->shot);
    package->color_by = (ColorBy)unpack_word(unpacker);
    package->exposure = unpack_word(unpacker);
    return package->color_by != COLOR_BY_MODULE || unpack_modules(unpacker, &circuit->debug, error);
}

void package_free(Package *package)
{
    circuit_destroy(package->circuit);
    ARRAY_FREE(package->stimuli);
    *package = (Package){0};
}
