// The `display` and `key` lines of debug_text.h. The words are those after the keyword.
#pragma once

#include "circuit/panel.h"

void panel_text_write(const Panel *panel, FILE *stream);
bool panel_text_read_display(Panel *panel, const Strings *words, Error *error);
bool panel_text_read_key(Panel *panel, const Strings *words, Error *error);
