// The interactive window.
#pragma once

#include "viewer/options.h"

// Takes over `feature`, and returns when the window is closed.
bool viewer_run(const ViewerOptions *options, Feature *feature, FileStamp stamp, Error *error);
