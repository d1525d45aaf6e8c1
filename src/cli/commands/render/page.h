// `render` with an output that is a web page.
#pragma once

#include "cli/commands/render/arguments.h"

extern const Option page_options[]; // of PageArguments

bool page_is_asked_for(const FilmArguments *film);
// For any other output: fails if an option was given that only a page takes.
bool page_refuse_options(const PageArguments *page, Error *error);
bool page_render(const RenderArguments *arguments, const char *path, Error *error);
