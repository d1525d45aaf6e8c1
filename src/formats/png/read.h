// Reading pictures of layers: what one PNG and a folder of them share.
#pragma once

#include "formats/reader.h"

typedef struct {
    uint32_t width, height;
    bool has_settings; // from wwsim's text chunk
    Settings settings;
    // Only in a picture from another program.
    int32_t cell_size;  // pixels, of which the middle one decides
    bool layers_across; // the layers stand side by side, and y runs downwards
} PngInfo;

// A text chunk that follows the pixels is seen only by png_draw.
bool png_inspect(Reader *reader, Span content, PngInfo *info);
// Lays out a picture from another program as `options` say, in one or more layers.
bool png_lay_out(Reader *reader, const LoadOptions *options, PngInfo *info);
// Starts the circuit that `info->settings` describes.
bool png_begin(Reader *reader, const PngInfo *info);
// Draws the picture into the circuit, where `info->settings.slicing` places it. If it comes upon
// settings that `info` lacked, it stores them there, and the caller must start again.
bool png_draw(Reader *reader, Span content, PngInfo *info);

bool png_read_folder(Reader *reader, const char *path);
