// The picture of a difference. Equal wire is grey, wire only in the first circuit red, only in the
// second green, and wire in different states yellow. A flat circuit is seen from above. Any other
// is seen from three sides, as in an engineer's drawing, with the first differences numbered.
#pragma once

#include "verify/diff.h"

bool diff_save_picture(const Diff *diff, const char *const labels[2], const char *path,
                       Error *error);
