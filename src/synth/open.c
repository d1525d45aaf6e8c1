#include "synth/open.h"

#include "formats/foreign.h"
#include "os/clock.h"
#include "synth/cells/library.h"
#include "synth/design/compile.h"
#include "synth/design/part_line.h"
#include "synth/verilog/verilog.h"

#include <sys/stat.h>

// One file that is being opened, perhaps as a part of others.
typedef struct Opening {
    const struct Opening *outer;
    int32_t depth;
    const char *path; // NULL if it has none
    size_t *parts;    // of all the designs so far
    Product *product;
    Confines *confines;     // of the outermost design; or NULL
    const Fitting *fitting; // for a part of Verilog; or NULL
} Opening;

// A design is built here, and so has no reader.
const Format format_wwd = {.name = "wwd",
                           .keeps = KEEPS_NEIGHBORHOOD | KEEPS_PORTS | KEEPS_SCENERY};

// A part is opened as its design is, and may be a design itself.
static bool open_file(Opening *opening, const LoadOptions *options, Loaded *loaded, Error *error);
static bool open_content(Opening *opening, const char *name, Span content,
                         const LoadOptions *options, Loaded *loaded, Error *error);

// Only a plain file can be looked through beforehand, to keep outputs off the parts that it names.
static bool read_plain_design(const char *path, Bytes *text)
{
    struct stat status;
    if (path_is_stream(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > DESIGN_MOST_BYTES)
        return false;
    return file_read(path, text, &(Error){0}) && design_sniff(bytes_span(text));
}

static bool check_part_file(const Opening *opening, const PartLine *part, Error *error)
{
    Bytes text = {0};
    const bool is_plain = opening->path && read_plain_design(opening->path, &text);
    ARRAY_FREE(text);
    if (!is_plain)
        return fail_input(error,
                          "a design that is piped or compressed can use only built-in parts");
    if (path_is_stream(part->path) || path_is_special(part->path))
        return fail_input(error, "%s is a pipe or a device, and a part must be a file", part->path);
    for (; opening; opening = opening->outer)
        if (opening->path && path_same_file(opening->path, part->path))
            return fail_input(error, "the design %s includes itself", part->label);
    return true;
}

// The product's circuit and warnings pass to `loaded`.
static void hand_over(Product *product, Loaded *loaded)
{
    *loaded = (Loaded){product->circuit,
                       &format_wwd,
                       .has_settings = true,
                       .is_saved_state = true,
                       .not_carried = "a source of the design",
                       .warnings = product->warnings};
    product->circuit = NULL;
    product->warnings = (Strings){0};
}

static bool build_verilog(Opening *opening, const PartLine *part, Loaded *loaded, Error *error)
{
    const double start = clock_seconds();
    Product *product = opening->product;
    char *path = part->path;
    VerilogSources sources = part->options->verilog;
    sources.files = &(Strings){&path, 1};
    const bool built =
        verilog_build(&sources, opening->fitting, product, error) &&
        (!product->verify_part || product->verify_part(product, clock_seconds() - start, error));
    hand_over(product, loaded);
    return built && load_finish(path, &part->options->loading, loaded, error);
}

static bool open_part(Opening *opening, const PartLine *part, Loaded *loaded, Error *error)
{
    const LoadOptions *loading = &part->options->loading;
    if (part->path && part->line && !check_part_file(opening->outer, part, error))
        return false;
    if (part_is_verilog(part))
        return build_verilog(opening, part, loaded, error);
    if (part->path)
        return open_file(opening, loading, loaded, error);
    char *clock = library_make_clock(part->label);
    if (clock) {
        const bool made = load_memory(part->label, span_of(clock), loading, loaded, error);
        free(clock);
        return made;
    }
    const LibraryPart *built_in = library_find(part->label, error);
    return built_in &&
           open_content(opening, part->label, (Span){(const char *)built_in->bytes, built_in->size},
                        loading, loaded, error);
}

static Circuit *load_part(void *context, const PartLine *part, const Fitting *fitting,
                          bool *is_fitted, Error *error)
{
    const Opening *outer = context;
    Product product = {.verify_part = outer->product->verify_part};
    Opening opening = {outer,        outer->depth + 1, part->path,
                       outer->parts, &product,         .fitting = fitting};
    Loaded loaded = {0};
    Circuit *circuit = NULL;
    if (open_part(&opening, part, &loaded, error) && load_require_no_doubt(&loaded, error)) {
        circuit = loaded.circuit;
        loaded.circuit = NULL;
        strings_append(&outer->product->warnings, &loaded.unused_options);
        strings_append(&outer->product->warnings, &loaded.warnings);
    }
    if (fitting)
        *is_fitted = product.is_fitted;
    loaded_free(&loaded);
    product_free(&product);
    return circuit;
}

static bool check_limits(const Opening *opening, const LoadOptions *options, const Design *design,
                         Error *error)
{
    const Neighborhood neighborhood = options->neighborhood;
    if (design->links.count && neighborhood && neighborhood != NEIGHBORS_26)
        return design_fail(design, design->links.items[0].line, error,
                           "links need 26 neighbours, not %d", neighborhood);
    if (opening->depth >= DESIGN_MOST_NESTING)
        return design_fail(design, 1, error, "over the limit of %d designs in one another",
                           DESIGN_MOST_NESTING);
    *opening->parts += design->parts.count;
    if (*opening->parts > DESIGN_MOST_NESTED_PARTS)
        return design_fail(design, 1, error, "over the limit of %d parts in all designs",
                           DESIGN_MOST_NESTED_PARTS);
    return true;
}

static bool build_design(Opening *opening, const char *name, Span content,
                         const LoadOptions *options, Loaded *loaded, Error *error)
{
    Product *product = opening->product;
    Design design;
    const bool built =
        design_parse(name, content, &design, error) &&
        check_limits(opening, options, &design, error) &&
        (!opening->confines || design_add_options(&design, opening->confines, error)) &&
        design_compile(&design, load_part, opening, opening->confines, product, error);
    design_free(&design);
    hand_over(product, loaded);
    return built && load_finish(name, options, loaded, error);
}

static bool is_design(const char *name, Span content)
{
    return design_sniff(content) || (path_ends_with(name, ".wwd") && content.size &&
                                     !foreign_explain(content) && !format_by_content(content));
}

static bool open_content(Opening *opening, const char *name, Span content,
                         const LoadOptions *options, Loaded *loaded, Error *error)
{
    *loaded = (Loaded){0};
    Bytes plain = {0};
    bool opened = load_inflate(name, &content, &plain, error);
    if (opened && is_design(name, content))
        opened = build_design(opening, name, content, options, loaded, error);
    else if (opened)
        opened = load_memory(name, content, options, loaded, error);
    ARRAY_FREE(plain);
    return opened;
}

static bool open_file(Opening *opening, const LoadOptions *options, Loaded *loaded, Error *error)
{
    const char *path = opening->path;
    if (!path_is_stream(path) && path_is_folder(path))
        return load_path(path, options, loaded, error);
    *loaded = (Loaded){0};
    Bytes bytes = {0};
    const bool opened =
        load_bytes(path, &bytes, error) &&
        open_content(opening, load_name(path), bytes_span(&bytes), options, loaded, error);
    ARRAY_FREE(bytes);
    return opened;
}

bool open_circuit(const char *path, const LoadOptions *options, Loaded *loaded, Error *error)
{
    Product product = {0};
    const bool opened =
        open_file(&(Opening){.path = path, &(size_t){0}, &product}, options, loaded, error);
    product_free(&product);
    return opened;
}

bool open_memory(const char *name, Span content, Loaded *loaded, Error *error)
{
    Product product = {0};
    const bool opened = open_content(&(Opening){.parts = &(size_t){0}, &product}, name, content,
                                     &(LoadOptions){0}, loaded, error);
    product_free(&product);
    return opened;
}

bool open_design(const char *path, Confines *confines, Product *product, Error *error)
{
    Loaded loaded;
    bool built = open_file(&(Opening){.path = path, &(size_t){0}, product, confines},
                           &(LoadOptions){0}, &loaded, error);
    if (built && loaded.format != &format_wwd)
        built = fail_input(error, "%s is a circuit already; convert it with 'wwsim FILE -o FILE'",
                           path);
    product->circuit = loaded.circuit;
    loaded.circuit = NULL;
    strings_append(&product->warnings, &loaded.warnings);
    loaded_free(&loaded);
    return built;
}

Circuit *open_hull(const char *path, Strings *warnings, Error *error)
{
    Product product = {0};
    PartLine part = part_line_of_hull(path);
    Circuit *whole =
        load_part(&(Opening){.parts = &(size_t){0}, &product}, &part, NULL, NULL, error);
    Circuit *bare = whole ? fitting_strip(whole, vec3(0, 0, 0), error) : NULL;
    strings_append(warnings, &product.warnings);
    circuit_destroy(whole);
    part_line_free(&part);
    product_free(&product);
    return bare;
}

// Only reading Verilog shows which files it includes, and from which it fills its memories.
static bool plan_verilog(FilePlan *plan, const PartLine *part, Error *error)
{
    char *path = part->path;
    VerilogSources sources = part->options->verilog;
    sources.files = &(Strings){&path, 1};
    Strings files = {0};
    if (!path_is_stream(path) && !path_is_special(path))
        verilog_list_files(&sources, &files);
    bool planned = true;
    for (size_t i = 0; i < files.count && planned; i++)
        planned = file_plan_read(plan, files.items[i], error);
    strings_free(&files);
    return planned;
}

static bool plan_sources(FilePlan *plan, const char *path, int32_t depth, Error *error)
{
    if (names_find(&plan->inputs, path) != NAME_MISSING)
        return true;
    Bytes text = {0};
    Design design = {0};
    bool planned = file_plan_read(plan, path, error);
    if (depth < DESIGN_MOST_NESTING && read_plain_design(path, &text))
        design_parse(path, bytes_span(&text), &design, &(Error){0});
    for (size_t i = 0; i < design.parts.count && planned; i++) {
        const char *part = design.parts.items[i].path;
        if (part && !path_same_file(part, path) &&
            plan->inputs.list.count < DESIGN_MOST_NESTED_PARTS)
            planned = plan_sources(plan, part, depth + 1, error);
        if (planned && design.parts.items[i].options)
            planned = load_plan_options(plan, &design.parts.items[i].options->loading, error);
        if (planned && part && design.parts.items[i].options && source_kind(part) == SOURCE_VERILOG)
            planned = plan_verilog(plan, &design.parts.items[i], error);
    }
    design_free(&design);
    ARRAY_FREE(text);
    return planned;
}

bool open_plan_sources(FilePlan *plan, const char *path, Error *error)
{
    return plan_sources(plan, path, 0, error);
}
