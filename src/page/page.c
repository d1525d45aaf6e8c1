#include "page/page.h"

#include "circuit/wiring.h"
#include "os/files.h"
#include "os/output.h"
#include "page/extraction.h"
#include "page/manifest.h"
#include "page/pack/package.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <resolv.h>

enum {
    COMPRESSION_LEVEL = 9
};

extern const unsigned char page_template[];

static bool count_neighbors(void *total, uint32_t node, Vec3 at, const uint32_t *neighbors,
                            uint32_t count)
{
    *(uint64_t *)total += count;
    return *(uint64_t *)total / 2 <= PAGE_MOST_CONTACTS;
}

// The graph engine keeps an edge for each, so dense wire would not fit in a browser's memory.
static bool check_contacts(const Circuit *circuit, Error *error)
{
    Wiring wiring;
    const bool is_numbered = wiring_create(&wiring, circuit, error);
    const bool fits =
        is_numbered && ((uint64_t)wiring.nodes * circuit->neighborhood / 2 <= PAGE_MOST_CONTACTS ||
                        wiring_visit(&wiring, count_neighbors, &(uint64_t){0}));
    wiring_free(&wiring);
    if (is_numbered && !fits)
        error_set(error, ERROR_INPUT,
                  "the wire is too dense for a page, whose limit is %d pairs of cells that touch",
                  PAGE_MOST_CONTACTS);
    return fits;
}

bool page_check_size(const Circuit *circuit, size_t stimuli, uint64_t generation, Error *error)
{
    const Census census = circuit_census(circuit);
    const uint64_t cells = census_wire(census) + census.scenery;
    if (cells > PAGE_MOST_CELLS)
        return fail_input(error, "%" PRIu64 " cells are too many for a page, whose limit is %d",
                          cells, PAGE_MOST_CELLS);
    if (circuit->bricks.count > PAGE_MOST_BRICKS)
        return fail_input(error,
                          "cells in %zu blocks of 8x8x8 are too many for a page, whose limit is %d",
                          circuit->bricks.count, PAGE_MOST_BRICKS);
    if (stimuli > PAGE_MOST_STIMULI)
        return fail_input(error, "%zu pulses are too many for a page, whose limit is %d", stimuli,
                          PAGE_MOST_STIMULI);
    if (generation > PAGE_LAST_START)
        return fail_input(error,
                          "generation %" PRIu64 " is too late for a page, whose limit is 2^52",
                          generation);
    return check_contacts(circuit, error);
}

typedef struct {
    Package package;
    FrameLogic frames;
    char *manifest;
    Bytes packed;
    PageSummary *summary;
} Page;

// An edit that cannot be made would otherwise stop the page halfway.
static bool check_edits(const Package *package, Error *error)
{
    Circuit *edited = NULL;
    bool is_sound = true;
    for (size_t i = 0; i < package->stimuli.count && is_sound; i++) {
        const Stimulus *stimulus = &package->stimuli.items[i];
        if (!stimulus->is_edit)
            continue;
        edited = edited ? edited : circuit_copy(package->circuit, error);
        is_sound = edited && circuit_edit(edited, stimulus->edit, stimulus->box, error);
    }
    is_sound = is_sound && (!edited || page_check_size(edited, 0, 0, error));
    circuit_destroy(edited);
    return is_sound;
}

// The logic is read from the next state at which a frame starts, if the wire is then the same.
static bool find_logic(Page *page, Sim *sim, Error *error)
{
    const uint64_t period = MAX(extraction_recorded_period(page->package.circuit), 1);
    const Circuit *circuit = sim_advance(sim, roundup(sim_generation(sim), period), error)
                                 ? sim_cells(sim, error)
                                 : NULL;
    if (!circuit)
        return false;
    Error *obstacle = &page->summary->obstacle;
    if (circuit->revision == page->package.circuit->revision)
        page->summary->has_logic = extraction_find_logic(circuit, &page->frames, obstacle);
    else
        error_set(obstacle, ERROR_INPUT, "its wire is edited");
    return true;
}

// The logic comes last, since only the worker reads it.
static bool pack(const void *context, FILE *stream, Error *error)
{
    const Page *page = context;
    Packer packer = {stream};
    if (!pack_package(&packer, &page->package, error))
        return false;
    pack_frame_logic(&packer, &page->frames);
    return true;
}

static bool write_block(const Page *page, FILE *stream, const char *name, Span content,
                        Error *error)
{
    struct libdeflate_compressor *compressor =
        memory_check(libdeflate_alloc_compressor(COMPRESSION_LEVEL));
    const size_t most = libdeflate_gzip_compress_bound(compressor, content.size);
    const size_t room = 4 * howmany(most, 3) + 1;
    uint8_t *compressed = memory_try(most, 1, error);
    char *text = memory_try(room, 1, error);
    const bool has_room = compressed && text;
    if (has_room) {
        const size_t size =
            libdeflate_gzip_compress(compressor, content.at, content.size, compressed, most);
        b64_ntop(compressed, size, text, room);
        const int written = fprintf(
            stream, "<script type=\"application/gzip\" id=\"%s\">%s</script>\n", name, text);
        page->summary->bytes += (uint64_t)MAX(written, 0);
    }
    free(text);
    free(compressed);
    libdeflate_free_compressor(compressor);
    return has_room;
}

static bool write_html(Output *output, const void *context, Error *error)
{
    const Page *page = context;
    page->summary->bytes = strlen((const char *)page_template);
    fputs((const char *)page_template, output->stream);
    return write_block(page, output->stream, "manifest", span_of(page->manifest), error) &&
           write_block(page, output->stream, "package", bytes_span(&page->packed), error);
}

static bool gather(Page *page, Sim *sim, const PageOptions *options, Error *error)
{
    const Circuit *circuit = sim_cells(sim, error);
    Package *package = &page->package;
    *package =
        (Package){.stimuli = sim_pending_stimuli(sim),
                  .shot = options->shot,
                  .color_by = options->color_by,
                  .exposure = options->color_by == COLOR_BY_ACTIVITY ? options->exposure : 0};
    if (!circuit || !page_check_size(circuit, package->stimuli.count, circuit->generation, error))
        return false;
    page->manifest = manifest_describe(circuit, options, error);
    package->circuit = page->manifest ? circuit_copy(circuit, error) : NULL;
    return package->circuit && check_edits(package, error) && find_logic(page, sim, error);
}

bool page_write(Sim *sim, const PageOptions *options, const char *path, PageSummary *summary,
                Error *error)
{
    *summary = (PageSummary){0};
    Page page = {.summary = summary};
    const bool written = gather(&page, sim, options, error) &&
                         bytes_capture(pack, &page, &page.packed, error) &&
                         output_write(path, write_html, &page, error);
    package_free(&page.package);
    frame_logic_free(&page.frames);
    free(page.manifest);
    ARRAY_FREE(page.packed);
    return written;
}
