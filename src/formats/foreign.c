#include "formats/foreign.h"

#define AS_PNG "; save it as a PNG"
#define UNPACK "; unpack it first, since wwsim unpacks only gzip"
#define AS_VOX "; export it as MagicaVoxel .vox"

// In a signature, '?' is any byte and '^' a zero.
static const struct {
    const char *signature, *explanation;
} kinds[] = {
    {"BM????^^^^", "a BMP picture" AS_PNG},
    {"\xff\xd8\xff", "a JPEG picture, whose colours are not exact; save the original as a PNG"},
    {"GIF8?a", "a GIF picture" AS_PNG},
    {"RIFF????WEBP", "a WebP picture" AS_PNG},
    {"II*^", "a TIFF picture" AS_PNG},
    {"MM^*", "a TIFF picture" AS_PNG},
    {"P3\n", "a PPM picture" AS_PNG},
    {"P6\n", "a PPM picture" AS_PNG},
    {"P2\n", "a PGM picture" AS_PNG},
    {"P5\n", "a PGM picture" AS_PNG},
    {"P1\n", "a PBM picture" AS_PNG},
    {"P4\n", "a PBM picture" AS_PNG},
    {"qoif", "a QOI picture" AS_PNG},
    {"8BPS", "a Photoshop document" AS_PNG},
    {"gimp xcf", "a GIMP document" AS_PNG},
    {"PK\3\4", "a zip archive; unzip it first"},
    {"\xfd"
     "7zXZ",
     "an xz file" UNPACK},
    {"BZh?1AY", "a bzip2 file" UNPACK},
    {"\x28\xb5\x2f\xfd", "a Zstandard file" UNPACK},
    {"7z\xbc\xaf", "a 7-Zip archive" UNPACK},
    {"Rar!\x1a", "a RAR archive" UNPACK},
    {"GOX ", "Goxel's own format" AS_VOX},
    {"# Goxel ", "Goxel's text export" AS_VOX},
    {"\1\1^^", "a Qubicle file" AS_VOX},
    {"#binvox", "a binvox file, which has no colours" AS_VOX},
    {"ply\n", "a PLY mesh" AS_VOX},
    {"glTF", "a glTF mesh" AS_VOX},
    {"#Life 1.0", "a pattern for Life, which has two states, and not for WireWorld"},
    {"@RULE", "a Golly rule, not a pattern"},
    {"<!DOCTYPE html", "a web page; download the raw file that it shows"},
    {"<!doctype html", "a web page; download the raw file that it shows"},
    {"<html", "a web page; download the raw file that it shows"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the file with 'git lfs pull'"},
};

static bool matches(Span content, const char *signature)
{
    for (size_t i = 0; signature[i]; i++) {
        const int wanted = signature[i] == '^' ? '\0' : signature[i];
        if (i == content.size || (wanted != '?' && content.at[i] != wanted))
            return false;
    }
    return true;
}

const char *foreign_explain(Span content)
{
    // Text may follow a byte-order mark or blank lines.
    Span text = lines_of(content).rest;
    span_take_all(&text, "\r\n");
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (matches(text, kinds[i].signature))
            return kinds[i].explanation;
    return NULL;
}
