#include "build/open.h"

#include "build/design/compile.h"
#include "build/design/library.h"

#include <sys/stat.h>

// One file that is being opened, perhaps as a part of others.
typedef struct Opening {
    const struct Opening *outer;
    int32_t depth;
    const char *path; // NULL if it has none
    size_t *parts;    // of all the designs so far
    Product product;
} Opening;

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

static bool load_source(const Opening *outer, const PartLine *part, Loaded *loaded, Error *error)
{
    Opening opening = {outer, outer->depth + 1, part->path, outer->parts};
    const GuestFormat guest = {&format_wwd, &opening};
    if (part->path)
        return check_part_file(outer, part, error) &&
               load_path(part->path, part->loading, &guest, loaded, error);
    char *clock = library_make_clock(part->label);
    if (clock) {
        const bool made =
            load_memory(part->label, span_of(clock), part->loading, &guest, loaded, error);
        free(clock);
        return made;
    }
    const LibraryPart *built_in = library_find(part->label, error);
    return built_in &&
           load_memory(part->label, (Span){(const char *)built_in->bytes, built_in->size},
                       part->loading, &guest, loaded, error);
}

static Circuit *load_part(void *context, const PartLine *part, Error *error)
{
    Opening *opening = context;
    Loaded loaded = {0};
    Circuit *circuit = NULL;
    if (load_source(opening, part, &loaded, error) && load_require_no_doubt(&loaded, error)) {
        circuit = loaded.circuit;
        loaded.circuit = NULL;
        strings_append(&opening->product.warnings, &loaded.unused_options);
        strings_append(&opening->product.warnings, &loaded.warnings);
    }
    loaded_free(&loaded);
    return circuit;
}

static bool check_limits(const Opening *opening, const Reader *reader, const Design *design)
{
    const Neighborhood neighborhood = reader->options->neighborhood;
    if (design->links.count && neighborhood && neighborhood != NEIGHBORS_26)
        return design_fail(design, design->links.items[0].line, reader->error,
                           "links need 26 neighbours, not %d", neighborhood);
    if (opening->depth >= DESIGN_MOST_NESTING)
        return design_fail(design, 1, reader->error, "over the limit of %d designs in one another",
                           DESIGN_MOST_NESTING);
    *opening->parts += design->parts.count;
    if (*opening->parts > DESIGN_MOST_NESTED_PARTS)
        return design_fail(design, 1, reader->error, "over the limit of %d parts in all designs",
                           DESIGN_MOST_NESTED_PARTS);
    return true;
}

static bool read_design(Reader *reader, Span content)
{
    Opening *opening = reader->guest->context;
    Product *product = &opening->product;
    Design design;
    const bool built = design_parse(reader->name, content, &design, reader->error) &&
                       check_limits(opening, reader, &design) &&
                       design_compile(&design, load_part, opening, product, reader->error);
    design_free(&design);
    reader->loaded->warnings = product->warnings;
    reader->loaded->circuit = product->circuit;
    reader->loaded->not_carried = "a source of the design";
    reader->loaded->has_settings = reader->loaded->is_saved_state = true;
    return built && reader_recolor(reader);
}

const Format format_wwd = {
    .name = "wwd",
    .keeps = KEEPS_NEIGHBORHOOD | KEEPS_PORTS | KEEPS_SCENERY,
    .text = true,
    .sniff = design_sniff,
    .read = read_design,
};

bool open_circuit(const char *path, const LoadOptions *options, Loaded *loaded, Error *error)
{
    Opening opening = {.path = path, .parts = &(size_t){0}};
    return load_path(path, options, &(GuestFormat){&format_wwd, &opening}, loaded, error);
}

bool open_memory(const char *name, Span content, Loaded *loaded, Error *error)
{
    Opening opening = {.parts = &(size_t){0}};
    return load_memory(name, content, &(LoadOptions){0}, &(GuestFormat){&format_wwd, &opening},
                       loaded, error);
}

bool open_design(const char *path, Product *product, Error *error)
{
    Opening opening = {.path = path, .parts = &(size_t){0}, .product = *product};
    Loaded loaded;
    bool built =
        load_path(path, &(LoadOptions){0}, &(GuestFormat){&format_wwd, &opening}, &loaded, error);
    if (built && loaded.format != &format_wwd)
        built = fail_input(error, "%s is a circuit already; convert it with 'wwsim FILE -o FILE'",
                           path);
    product->gates = opening.product.gates;
    product->circuit = loaded.circuit;
    loaded.circuit = NULL;
    strings_append(&product->warnings, &loaded.warnings);
    loaded_free(&loaded);
    return built;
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
    }
    design_free(&design);
    ARRAY_FREE(text);
    return planned;
}

bool open_plan_sources(FilePlan *plan, const char *path, Error *error)
{
    return plan_sources(plan, path, 0, error);
}
