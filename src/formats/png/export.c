#include "formats/png/export.h"

#include "formats/settings.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/output.h"

#include <inttypes.h>

enum {
    QUEUED_A_THREAD = 4,
    MOST_QUEUED_BYTES = 64 << 20,
};

// Frames that come more slowly than this gain nothing by waiting for each other.
#define SLOW_FRAME_SECONDS 0.2

// NULL if a link under that name leads to an input.
static char *slice_path(const SliceExport *export, int32_t layer, uint64_t generation, Error *error)
{
    char name[64];
    snprintf(name, sizeof name, "%c%04d-g%0*" PRIu64 ".png", 'x' + export->slicing.axis, layer,
             NUMBER_DIGITS, generation);
    char *path = path_join(export->folder, name), *target = path_follow_link(path);
    if (!target)
        return path;
    char *checked = file_plan_path(export->plan, &(PlannedOutput){"--slices", path}, 0, 0, error);
    free(target);
    free(path);
    return checked;
}

char *slices_names(const SliceExport *export)
{
    return memory_format("%c+([0-9])-g" GENERATION_MARK ".png", 'x' + export->slicing.axis);
}

bool slices_prepare(const SliceExport *export, const Circuit *circuit, Error *error)
{
    Slicing one = export->slicing;
    one.layers = 1;
    if (!slice_check_size(circuit->size, &one, error) || !folder_create(export->folder, error))
        return false;
    char *path = slice_path(export, one.first, export->plan->schedule.last, error);
    const bool ready = path && output_probe(path, error);
    free(path);
    return ready;
}

static void write_slice(void *context, size_t index)
{
    QueuedSlice *slice = (QueuedSlice *)context + index;
    image_save_png(&slice->image, slice->settings, slice->path, &slice->error);
}

bool slices_flush(SliceExport *export, Error *error)
{
    pool_run(export->pool, export->queue.count, write_slice, export->queue.items);
    bool written = true;
    for (size_t i = 0; i < export->queue.count; i++) {
        QueuedSlice *slice = &export->queue.items[i];
        if (written && slice->error.kind) {
            *error = slice->error;
            written = false;
        }
        image_free(&slice->image);
        free(slice->path);
        free(slice->settings);
    }
    ARRAY_FREE(export->queue);
    export->queued_bytes = 0;
    return written;
}

bool slices_add(SliceExport *export, const Circuit *circuit, Error *error)
{
    const bool slow = clock_seconds() - export->last_frame_time > SLOW_FRAME_SECONDS;
    const SliceStyle style = slice_style(circuit);
    const size_t threads = (size_t)pool_threads(export->pool);
    for (int32_t i = 0;
         i < export->slicing.layers && !(export->should_stop && export->should_stop()); i++) {
        const Slicing one = {export->slicing.axis, export->slicing.first + i, 1,
                             export->slicing.scale, style.transparent};
        Image image;
        char *path = slice_path(export, one.first, circuit->generation, error);
        if (!path || !slice_draw(circuit, &one, style.alpha, &image, error)) {
            free(path);
            return false;
        }
        ARRAY_PUSH(export->queue, (QueuedSlice){.image = image,
                                                .path = path,
                                                .settings = settings_format(circuit, &one)});
        export->queued_bytes += image_bytes(&ARRAY_LAST(export->queue)->image);
        const bool full = export->queue.count >= threads * QUEUED_A_THREAD ||
                          export->queued_bytes >= MOST_QUEUED_BYTES;
        if (full && !slices_flush(export, error))
            return false;
    }
    const bool written = !slow || slices_flush(export, error);
    export->last_frame_time = clock_seconds();
    return written;
}
