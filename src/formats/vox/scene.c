#include "formats/vox/scene.h"

#include "circuit/limits.h"

// Shared groups multiply even when they place nothing.
enum {
    MOST_VISITS = 4 * VOX_MOST_INSTANCES
};

typedef struct {
    const VoxFile *file;
    VoxScene *scene;
    uint64_t visits, voxels, bricks;
    Error *error;
} Walk;

static VoxTransform compose(const VoxTransform *outer, const VoxTransform *inner)
{
    VoxTransform both;
    for (int axis = 0; axis < AXES; axis++) {
        const uint8_t from = outer->source[axis];
        both.source[axis] = inner->source[from];
        both.sign[axis] = (int8_t)(outer->sign[axis] * inner->sign[from]);
        both.shift[axis] = vox_apply(outer, axis, inner->shift[from]);
    }
    return both;
}

static bool place_model(Walk *walk, const VoxModel *model, VoxTransform transform, Span name)
{
    VoxScene *scene = walk->scene;
    if (!vec3_volume(model->size))
        return true;
    if (scene->instances.count == VOX_MOST_INSTANCES)
        return fail_input(walk->error, "the scene places more objects than the limit of %d",
                          VOX_MOST_INSTANCES);

    for (int axis = 0; axis < AXES; axis++) {
        // A model turns about the corner of its middle voxel, so a flipped axis lands one cell
        // lower.
        const int32_t pivot = model->size.on[transform.source[axis]] / 2;
        transform.shift[axis] += transform.sign[axis] > 0 ? -pivot : pivot - 1;

        const int64_t a = transform.shift[axis],
                      b = vox_apply(&transform, axis, model->size.on[transform.source[axis]] - 1);
        const bool first = !scene->instances.count;
        scene->low[axis] = first ? MIN(a, b) : MIN(scene->low[axis], MIN(a, b));
        scene->high[axis] = first ? MAX(a, b) : MAX(scene->high[axis], MAX(a, b));
    }
    if (!ARRAY_TRY_PUSH(scene->instances, walk->error, (VoxInstance){model, transform, name}))
        return false;
    walk->voxels += model->count;
    walk->bricks += model->bricks;
    scene->bricks += model->bricks + model->uncounted_bricks;
    return limits_check_cells(walk->voxels, walk->error);
}

static bool visit(Walk *walk, const VoxNode *parent, int32_t id, const VoxTransform *above,
                  int32_t depth)
{
    const VoxFile *file = walk->file;
    const uint64_t number = map_get(&file->node_numbers, (uint32_t)id);
    if (!number)
        return fail_input(walk->error, "byte %zu: the scene refers to node %d, which is missing",
                          parent->offset, id);
    const VoxNode *node = &file->nodes.items[number - 1];
    if (depth > VOX_MOST_DEPTH)
        return fail_input(walk->error,
                          "byte %zu: the scene has a cycle, or is deeper than the limit of %d",
                          node->offset, VOX_MOST_DEPTH);
    if (++walk->visits > MOST_VISITS)
        return fail_input(walk->error,
                          "the scene places more objects and groups than the limit of %d",
                          VOX_MOST_INSTANCES);
    if (node->hidden ||
        (node->layer >= 0 && map_get(&file->hidden_layers, (uint64_t)node->layer))) {
        walk->scene->has_hidden = true;
        return true;
    }

    const VoxTransform transform = compose(above, &node->transform);
    for (size_t i = 0; i < node->children; i++) {
        const int32_t child = file->children.items[node->first_child + i];
        if (node->kind == VOX_SHAPE && (uint32_t)child >= file->models.count)
            return fail_input(walk->error,
                              "byte %zu: the scene refers to model %d, which is missing",
                              node->offset, child);
        bool placed;
        if (node->kind == VOX_SHAPE)
            placed = place_model(walk, &file->models.items[child], transform, parent->name);
        else
            placed = visit(walk, node, child, &transform, depth + 1);
        if (!placed)
            return false;
    }
    return true;
}

bool vox_build_scene(const VoxFile *file, VoxScene *scene, Error *error)
{
    *scene = (VoxScene){0};
    Walk walk = {.file = file, .scene = scene, .error = error};
    if (!file->nodes.count)
        return !file->models.count ||
               place_model(&walk, file->models.items, VOX_IDENTITY, span_of(""));
    if (!visit(&walk, file->nodes.items, 0, &VOX_IDENTITY, 0))
        return false;
    // A port's voxel shares its block with the tile around it, but was counted apart.
    if (walk.bricks > LIMIT_BRICKS + LIMIT_PORTS)
        return limits_check_bricks(walk.bricks, error);
    return true;
}
