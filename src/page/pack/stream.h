// Numbers as bytes, seven bits in each (LEB128). Small numbers are short, and a cell is given by
// its distance from the one before, so that regular circuits leave a compressor much to find.
//
// A page reads only what the same program wrote, under a checksum, so reading checks nothing.
#pragma once

#include "base/text.h"
#include "circuit/geometry.h"

typedef struct {
    FILE *stream;
    Vec3 cell; // the latest
} Packer;

typedef struct {
    const uint8_t *next;
    Vec3 cell;
} Unpacker;

void pack_number(Packer *packer, uint64_t number);
void pack_signed(Packer *packer, int64_t number);
void pack_real(Packer *packer, double number);
void pack_cell(Packer *packer, Vec3 at);
void pack_box(Packer *packer, Box box);
void pack_text(Packer *packer, const char *text);

uint64_t unpack_number(Unpacker *unpacker);
int64_t unpack_signed(Unpacker *unpacker);
double unpack_real(Unpacker *unpacker);
Vec3 unpack_cell(Unpacker *unpacker);
Box unpack_box(Unpacker *unpacker);
// It points into the bytes.
const char *unpack_text(Unpacker *unpacker);

// For a number that is known to fit.
static inline uint32_t unpack_word(Unpacker *unpacker)
{
    return (uint32_t)unpack_number(unpacker);
}
