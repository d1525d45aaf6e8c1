// A circuit's signals, regions, displays, keys and memories as lines of text, which a .ww holds as
// they are and a .vox holds in a chunk:
//
//     signal cpu.pc[2:0] 4,0,1@35 !9,0,1@41 0
//     region cpu.alu cpu.alu.sum[3] 4,0,1 7,2,1
//     display led lamp 2,0,8@2,0,0..10,0,8
//     key space fire
//     bank ram 256 4,0,1@35 +x+y+z
//     memory cpu.ram 1024x8 0 banks 4 0
#pragma once

#include "formats/reader.h"

bool debug_text_write(const DebugInfo *debug, FILE *stream, Error *error);

bool debug_text_is_keyword(Span keyword);
// `rest` is what follows the keyword.
bool debug_text_read_line(DebugInfo *debug, Span keyword, Span rest, Error *error);
// Once the lines and the cells have been read, this drops the names that an edit has made untrue,
// and warns of it.
bool debug_text_finish(Reader *reader);
