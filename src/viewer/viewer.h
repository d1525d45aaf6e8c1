// The interactive window.
#pragma once

#include "render/caster.h"
#include "viewer/playback.h"

typedef enum {
    NOTICE_DONE,
    NOTICE_WARNING,
    NOTICE_ERROR,
} NoticeKind;

typedef struct {
    PlaybackOptions playback;
    Shot shot;
    // May hold {gen}. If NULL, a save gets a new name after the circuit's, in the current folder.
    const char *state_pattern, *picture_pattern;
    // Hears of all that the window shows as a notice.
    void (*notify)(NoticeKind kind, const char *text);
} ViewerOptions;

// Takes over `circuit`, and returns when the window is closed.
bool viewer_run(const ViewerOptions *options, Circuit *circuit, FileStamp stamp, Error *error);
