// The interactive window.
#pragma once

#include "viewer/options.h"

// Takes over `circuit`, and returns when the window is closed.
bool viewer_run(const ViewerOptions *options, Circuit *circuit, FileStamp stamp, Error *error);
