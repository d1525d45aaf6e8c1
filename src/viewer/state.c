#include "viewer/state.h"

#include "os/clock.h"

#define NOTICE_SECONDS 5.0

void viewer_notify(Viewer *viewer, NoticeKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    free(viewer->notice.text);
    viewer->notice.text = memory_vformat(format, arguments);
    va_end(arguments);
    viewer->notice.kind = kind;
    viewer->notice.until = kind == NOTICE_DONE ? clock_seconds() + NOTICE_SECONDS : INFINITY;
    viewer->needs_showing = true;
    viewer->options->notify(kind, viewer->notice.text);
}

static bool step_and_upload(Viewer *viewer)
{
    Playback *playback = &viewer->playback;
    if (!playback_advance(playback, &viewer->failure))
        return false;
    const Change change = playback->change;
    if (change == CHANGED_NOTHING)
        return true;
    playback->change = CHANGED_NOTHING;
    viewer_recast(viewer);
    if (change == CHANGED_CIRCUIT)
        return caster_load(viewer->caster, playback->circuit, &viewer->failure);
    return caster_update(viewer->caster, playback->circuit, &viewer->failure);
}

bool viewer_catch_up(Viewer *viewer)
{
    if (!viewer->failed && !step_and_upload(viewer))
        viewer->failed = true;
    return !viewer->failed;
}
