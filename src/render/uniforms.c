#include "render/uniforms.h"

// Columns of a mat3, or an array of vec3.
static void store(Point value, float into[AXES])
{
    for (int axis = 0; axis < AXES; axis++)
        into[axis] = (float)value.on[axis];
}

static Point linear_light(Color color)
{
    uint8_t rgba[4];
    color_to_rgba(color, rgba);
    return point(pow(rgba[0] / 255.0, 2.2), pow(rgba[1] / 255.0, 2.2), pow(rgba[2] / 255.0, 2.2));
}

void uniforms_set_colors(GLuint program, const Scheme *scheme)
{
    float colors[CELL_STATES][AXES] = {{0}};
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++)
        store(linear_light(coloring_of_state(scheme, cell)), colors[cell]);
    glUniform3fv(glGetUniformLocation(program, "state_colors"), CELL_STATES, colors[0]);
}

static void set_rays(GLuint program, const Camera *camera, Point origin, int32_t sample)
{
    // The R2 sequence covers a pixel evenly wherever it is cut off, and starts at the centre.
    const double x = fmod(0.5 + sample * 0.7548776662466927, 1) - 0.5,
                 y = fmod(0.5 + sample * 0.5698402909980532, 1) - 0.5 + camera->height;
    const Ray corner = camera_ray(camera, x, y), right = camera_ray(camera, x + 1, y),
              up = camera_ray(camera, x, y - 1);
    float origins[3][AXES], directions[3][AXES];
    store(point_subtract(right.origin, corner.origin), origins[0]);
    store(point_subtract(up.origin, corner.origin), origins[1]);
    store(point_subtract(corner.origin, origin), origins[2]);
    store(point_subtract(right.direction, corner.direction), directions[0]);
    store(point_subtract(up.direction, corner.direction), directions[1]);
    store(corner.direction, directions[2]);
    glUniformMatrix3fv(glGetUniformLocation(program, "ray_origins"), 1, GL_FALSE, origins[0]);
    glUniformMatrix3fv(glGetUniformLocation(program, "ray_directions"), 1, GL_FALSE, directions[0]);
}

// Above the camera and to its left, as a photographer would put it.
static Lights key_light(Angles camera)
{
    const Point place = point_towards(camera.azimuth - 58, camera.elevation < 0 ? -55 : 55);
    return (Lights){{{.place = place, .color = 0xfffffaf0}}, 1};
}

static void set_lights(GLuint program, const Shot *shot, const Trees *trees)
{
    const Lights lights = shot->lights.count ? shot->lights : key_light(shot->camera.angles);
    const Point size = point_of(box_size(trees->bounds)),
                center = point_along(point_of(trees->bounds.low), size, 0.5);
    float places[SHOT_MOST_LIGHTS][4] = {{0}}, colors[SHOT_MOST_LIGHTS][AXES];
    for (int32_t i = 0; i < lights.count; i++) {
        const Light *light = &lights.items[i];
        store(light->is_point ? point_subtract(light->place, point_of(trees->origin))
                              : light->place,
              places[i]);
        // Wherever a point light is put, it is bright enough for the middle of the circuit.
        if (light->is_point)
            places[i][3] = (float)fmax(point_length(point_subtract(light->place, center)),
                                       point_length(size) / 4);
        store(point_scale(linear_light(light->color), 1.1 / sqrt(lights.count)), colors[i]);
    }
    glUniform1i(glGetUniformLocation(program, "light_count"), lights.count);
    glUniform4fv(glGetUniformLocation(program, "light_places"), lights.count, places[0]);
    glUniform3fv(glGetUniformLocation(program, "light_colors"), lights.count, colors[0]);
}

// Two stimuli tell apart wires that lie behind each other: lower ones are duller, and further ones
// darker.
static void set_depth_cues(GLuint program, const Shot *shot, const Trees *trees)
{
    const Camera *camera = &shot->camera;
    const Box drawn = box_overlap(shot->clip, trees->wire_bounds);
    const int32_t height = box_is_empty(drawn) ? 0 : drawn.high.z - drawn.low.z;
    glUniform2f(glGetUniformLocation(program, "storeys"),
                height ? (float)(drawn.high.z - trees->origin.z) : 0,
                height ? 1.0F / (float)MAX(height, 6) : 0);

    const Basis basis = camera_basis(camera->angles);
    double near = INFINITY, far = 0;
    for (int32_t corner = 0; corner < 8 && height; corner++) {
        const double depth = camera_see(camera, &basis, point_of_corner(drawn, corner)).z;
        near = fmin(near, fmax(depth, 0));
        far = fmax(far, depth);
    }
    glUniform2f(glGetUniformLocation(program, "haze"), height ? (float)near : 0,
                height ? (float)(1 / fmax(far - near, 40)) : 0);
}

void uniforms_set_shot(GLuint program, const Shot *shot, const Trees *trees, int32_t sample)
{
    set_rays(program, &shot->camera, point_of(trees->origin), sample);
    set_lights(program, shot, trees);
    set_depth_cues(program, shot, trees);

    const Box clip = box_overlap(shot->clip, trees->bounds);
    const Vec3 low = vec3_subtract(clip.low, trees->origin),
               high = vec3_subtract(clip.high, trees->origin);
    glUniform3i(glGetUniformLocation(program, "clip_low"), XYZ(low));
    glUniform3i(glGetUniformLocation(program, "clip_high"), XYZ(high));
    glUniform1i(glGetUniformLocation(program, "has_floor"), !shot->background.plain);
    glUniform1f(glGetUniformLocation(program, "floor_height"), (float)low.z);

    const Camera *camera = &shot->camera;
    const float pixel = (float)(1 / camera_cell_pixels(camera));
    glUniform2f(glGetUniformLocation(program, "pixel_spread"), camera->ortho ? pixel : 0,
                camera->ortho ? 0 : pixel / (float)camera->distance);
    // The first pass must hit every wire, however far away. Later ones add detail to the average.
    glUniform1f(glGetUniformLocation(program, "block_pixels"), sample == 0 ? 1.2F : 0.55F);
    glUniform1i(glGetUniformLocation(program, "hides_electrons"),
                shot->color_by == COLOR_BY_ACTIVITY);
    glUniform1i(glGetUniformLocation(program, "root_shift"), trees->root_shift);
    const bool nothing = box_is_empty(clip);
    glUniform1i(glGetUniformLocation(program, "wire_root"),
                nothing ? -1 : (GLint)trees->wire.count - 1);
    glUniform1i(glGetUniformLocation(program, "scenery_root"),
                nothing || shot->no_scenery ? -1 : (GLint)trees->scenery.count - 1);
}
