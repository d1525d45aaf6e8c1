// The interactive window.
#pragma once

#include "viewer/options.h"

// Takes over `input`, and returns when the window is closed.
bool viewer_run(const ViewerOptions *options, ViewInput *input, FileStamp stamp, Error *error);
