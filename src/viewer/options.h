// What the viewer is asked to show, and where it reports to.
#pragma once

#include "formats/file_plan.h"
#include "render/shot.h"
#include "viewer/playback.h"

typedef enum {
    NOTICE_DONE,
    NOTICE_RESULT, // for standard output
    NOTICE_WARNING,
    NOTICE_ERROR,
} NoticeKind;

typedef struct {
    PlaybackOptions playback;
    Shot shot;
    uint32_t exposure;
    const FilePlan *plan;
    // May hold {gen}. If NULL, a save gets a new name after the circuit's, in the current folder.
    const char *state_pattern, *picture_pattern;
    // Hears of all that the window shows as a notice.
    void (*notify)(NoticeKind kind, const char *text);
} ViewerOptions;
