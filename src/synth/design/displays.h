// The lamps, digits and matrices of a design: their clocks, and where they stand.
#pragma once

#include "synth/design/schematic.h"

// Makes `common` suit one more part. Its cycle starts as PIXEL_PERIOD, and ends as 0 if it
// overflows.
void displays_follow(Timing *common, const Timing *part);
// The circuit of a display's line; or NULL. A display of one row with no link to its `write` gets a
// clock, which ticks as often as the `common` timing of the other parts lets inputs come.
Circuit *displays_draw(const Design *design, const PartLine *part, Timing common, Error *error);
// Fails if a display would be written out of step with its pixels, or never. The parts have been
// characterized.
bool displays_check_clocks(const Schematic *schematic, Error *error);
// Puts them side by side in the order of their lines, unless the design gives coordinates.
void displays_line_up(Schematic *schematic);
// The least y at which nothing hides a display. False if no display has a place and faces low y.
bool displays_find_backstage(const Schematic *schematic, int32_t *least_y);
