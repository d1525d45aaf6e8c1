// Feeds the reader that FUZZ_FORMAT names. What loads must also survive being saved and loaded.
#include "formats/load.h"
#include "formats/save.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", what);
    abort();
}

static void check_round_trip(const Circuit *circuit, const Format *format)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    Strings warnings = {0};
    Error error = {0};
    require(save_stream(circuit, stream, &(SaveOptions){.format = format}, &warnings, &error),
            error.message);
    fclose(stream);

    Loaded again;
    require(load_memory("saved", (Span){bytes, size}, &(LoadOptions){0}, &again, &error),
            error.message);
    require(vec3_equal(circuit->size, again.circuit->size) &&
                circuit_same_cells(circuit, again.circuit),
            "the cells changed");
    require(!(format->keeps & KEEPS_PORTS) || again.circuit->ports.count == circuit->ports.count,
            "a port was lost");
    loaded_free(&again);
    strings_free(&warnings);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum {
        MOST_CELLS_SAVED = 1 << 14
    };
    static const Format *const written[] = {&format_vox, &format_ww, &format_rle, &format_npy,
                                            &format_png};
    const char *extension = getenv("FUZZ_FORMAT");
    char *name = memory_format("input.%s", extension ? extension : "vox");
    LoadOptions options = {0};
    Loaded loaded;
    Error error = {0};
    if (format_by_path(name) == &format_csv)
        symbols_parse(span_of("0123"), &options.states, &error);
    if (!load_memory(name, (Span){(const char *)data, size}, &options, &loaded, &error))
        require(error.kind == ERROR_INPUT && strstr(error.message, name),
                "the error names no file");
    else if (vec3_volume(loaded.circuit->size) <= MOST_CELLS_SAVED)
        check_round_trip(loaded.circuit, written[size % COUNT_OF(written)]);
    loaded_free(&loaded);
    free(name);
    return 0;
}
