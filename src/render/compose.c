#include "render/compose.h"

#include "render/framing.h"

static bool compose_clip(const OptionalRange ranges[AXES], Box bounds, Box *clip, Error *error)
{
    *clip = shot_no_clip();
    for (int axis = 0; axis < AXES; axis++) {
        if (!ranges[axis].given)
            continue;
        clip->low.on[axis] = (int32_t)MIN(ranges[axis].range.first, LIMIT_SIDE);
        clip->high.on[axis] = (int32_t)MIN(ranges[axis].range.last, LIMIT_SIDE);
        if (box_is_empty(box_overlap(*clip, bounds)))
            return fail_input(error, "--clip leaves nothing: the cells lie within %c=%d..%d",
                              'x' + axis, bounds.low.on[axis], bounds.high.on[axis]);
    }
    return true;
}

// With --distance the eye is placed freely, as the viewer leaves it.
static bool aim(const ShotArguments *arguments, Box bounds, Camera *camera, Error *error)
{
    if (arguments->distance > 0)
        camera->distance = arguments->distance;
    if (!arguments->look_at.given)
        return true;
    const Point place = arguments->look_at.value;
    const Vec3 cell =
        vec3((int32_t)floor(place.x), (int32_t)floor(place.y), (int32_t)floor(place.z));
    if (!box_holds(bounds, cell) && arguments->distance == 0)
        return fail_input(error, "--look-at: the cells lie within %d,%d,%d..%d,%d,%d",
                          XYZ(bounds.low), XYZ(bounds.high));
    camera_look_at(camera, place);
    return true;
}

bool shot_compose(const ShotArguments *arguments, const Circuit *circuit, const Staging *staging,
                  Shot *shot, Error *error)
{
    const Box bounds = circuit_voxel_bounds(circuit);
    const PictureSize size = arguments->size.width ? arguments->size : (PictureSize){1280, 720};
    const bool has_legend = staging->color_by || staging->legend.count;
    *shot = (Shot){
        .camera = {.width = size.width,
                   .height = size.height,
                   .inset_bottom = has_legend
                                       ? legend_height(coloring_legend_lines(staging->color_by),
                                                       size.width, size.height)
                                       : 0,
                   .zoom = arguments->zoom > 0 ? arguments->zoom : 1,
                   .ortho = arguments->ortho},
        .lights = arguments->lights,
        .background = arguments->background,
        .no_scenery = arguments->no_scenery,
        .labels = arguments->labels,
        .color_by = staging->color_by,
        .legend = staging->legend,
        .caption = staging->caption,
    };
    if (!compose_clip(arguments->clip, bounds, &shot->clip, error))
        return false;
    const Box drawn = framing_bounds(shot, circuit);
    shot->camera.angles =
        arguments->angles.given
            ? arguments->angles.value
            : framing_choose_angles(circuit, box_size(box_is_empty(drawn) ? bounds : drawn));
    framing_fit(shot, circuit, staging->orbit);
    return aim(arguments, bounds, &shot->camera, error);
}
