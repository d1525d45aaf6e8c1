// The files of --load and --dump. One whose name ends in .bin has a memory's contents as they are.
// Any other has a word on each line in hexadecimal, and is read as $readmemh would read it.
#pragma once

#include "circuit/contents.h"
#include "os/files.h"

// Fails unless the option is NAME=FILE.
bool contents_option_check(const char *option, Error *error);
// The parts of such an option. The first is NULL, with an error, unless it names a memory that can
// be used.
const MemoryRecord *contents_option_memory(const char *option, const Circuit *circuit,
                                           Error *error);
const char *contents_option_file(const char *option);

// Sets the words that the file has, and leaves the others.
bool contents_file_load(Circuit *circuit, const MemoryRecord *memory, const char *path,
                        Strings *warnings, Error *error);
bool contents_file_save(const MemoryRecord *memory, const uint8_t *bytes, const char *path,
                        Error *error);
