// A .wwd file as it was written: which parts there are, and what connects.
#pragma once

#include "circuit/transform.h"
#include "formats/load_options.h"
#include "synth/design/fitting.h"
#include "synth/verilog/sources.h"

enum {
    DESIGN_MOST_BYTES = 1 << 20,
    DESIGN_MOST_PARTS = 2000,
    DESIGN_MOST_LINKS = 8000,
    DESIGN_MOST_DELAY = 100000,    // also of a part's latency and cycle
    DESIGN_LEAST_DELAY = 2,        // with less, the two ports would touch
    DESIGN_MOST_PADDING = 4000000, // cells of wire that only waste time
    DESIGN_MOST_NESTING = 16,
    DESIGN_MOST_NESTED_PARTS = 20000,
};

typedef struct {
    LoadOptions loading;
    VerilogSources verilog; // with no files
} PartOptions;

typedef struct {
    uint64_t line;
    char *name;
    char *path;  // NULL for a part of the built-in library
    char *label; // the source as it was written
    char *key;   // the same for parts that are loaded alike
    PartOptions *options;
    bool is_display;
    DisplayShape display;

    bool fixed, cropped, quiet, is_turned, is_bare;
    Vec3 at;
    Box crop;
    Orientation orientation;
    int32_t latency; // or 0
} PartLine;

static inline bool part_is_verilog(const PartLine *part)
{
    return part->path && source_kind(part->path) != SOURCE_DESIGN;
}

typedef enum {
    LINE_INPUT,
    LINE_LINK,
    LINE_OUTPUT,
} LinkKind;

// An input's name is its `from`, and an output's name is its one `to`.
typedef struct {
    uint64_t line;
    LinkKind kind;
    char *from;
    Strings to;
    int32_t delay; // or 0
} LinkLine;

typedef struct {
    uint64_t line;
    Key key;
    char *port;
} KeyLine;

typedef struct {
    const char *path;
    ARRAY(PartLine) parts;
    ARRAY(LinkLine) links;
    ARRAY(KeyLine) keys;
    uint64_t within_line; // 0 if there is none
    Box within;
    uint64_t latency_line; // likewise
    int32_t latency;
    uint64_t inside_line; // 0 if there is none, or it was given as an option
    char *inside;         // the hull's name, or NULL
    size_t hull;          // its place among the parts, plus one
    PortPlaces places;
} Design;

bool design_sniff(Span text);
// Errors start with "file:line:". It goes on past them, so that the design lists all the parts that
// can be made out. Free `design` whatever the result.
bool design_parse(const char *path, Span text, Design *design, Error *error);
// As if it had these lines too: a bare part of that file, `inside` it, and an `at` for each place.
bool design_add_options(Design *design, const Confines *confines, Error *error);
void design_free(Design *design);
// The first line with a part's `at` or a `within`, or 0.
uint64_t design_first_coordinate(const Design *design);

// Puts the file's name and a line, unless that is 0, before the error.
void design_locate(const Design *design, uint64_t line, Error *error);
#define design_blame(design, line, error) (design_locate(design, line, error), false)
#define design_fail(design, line, error, ...)                                                      \
    (error_set(error, ERROR_INPUT, __VA_ARGS__), design_blame(design, line, error))
