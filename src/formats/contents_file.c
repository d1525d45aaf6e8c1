#include "formats/contents_file.h"

#include "base/parse.h"
#include "formats/readmem.h"
#include "os/output.h"

#include <inttypes.h>

bool contents_option_check(const char *option, Error *error)
{
    return (*option != '=' && *contents_option_file(option)) ||
           fail_input(error, "'%s' is not NAME=FILE, as in ram=program.hex", option);
}

const MemoryRecord *contents_option_memory(const char *option, const Circuit *circuit, Error *error)
{
    if (!contents_option_check(option, error))
        return NULL;
    char *name = span_copy((Span){option, strcspn(option, "=")});
    const MemoryRecord *memory = contents_find(circuit, name, error);
    free(name);
    return memory && contents_check(circuit, memory, error) ? memory : NULL;
}

const char *contents_option_file(const char *option)
{
    const char *equals = strchr(option, '=');
    return equals ? equals + 1 : "";
}

static bool is_raw(const char *path)
{
    return path_ends_with(path, ".bin");
}

typedef struct {
    const MemoryRecord *memory;
    const char *name; // of the file
    uint8_t *bytes;
    Strings *warnings;
    Error *error;
} Loader;

static bool read_raw(const Loader *loader, Span content)
{
    const MemoryRecord *memory = loader->memory;
    const size_t size = contents_word_size(memory), words = howmany(content.size, size);
    if (words > memory->packing.depth)
        return fail_input(loader->error, "%s: it has %zu bytes, and '%s' holds only %zu",
                          loader->name, content.size, memory->name, contents_size(memory));
    memset(loader->bytes, 0, words * size);
    memcpy(loader->bytes, content.at, content.size);
    if (content.size % size)
        strings_add(loader->warnings,
                    "%s ends within a word of %zu bytes, whose rest is taken to be 0", loader->name,
                    size);
    return contents_check_words(memory, loader->bytes, words, loader->error) ||
           fail_within(loader->error, "%s: ", loader->name);
}

// An x or a z is 0, as it is in a build.
static bool parse_word(const MemoryRecord *memory, Span digits, uint8_t *word, Error *error)
{
    const uint32_t width = memory->packing.width;
    memset(word, 0, contents_word_size(memory));
    size_t place = 0;
    for (size_t i = digits.size; i--;) {
        uint64_t digit;
        if (parse_digits((Span){digits.at + i, 1}, 16, &digit) && digit) {
            if (place >= width || digit >> MIN(width - place, 4))
                return fail_input(error, "'%.*s' does not fit in the %u bit%s of a word of '%s'",
                                  SHOW(digits), width, text_plural(width), memory->name);
            word[place / 8] |= (uint8_t)(digit << place % 8);
        }
        place += digits.at[i] == '_' ? 0 : 4;
    }
    return true;
}

// `*next` counts from the memory's first word.
static bool take_word(const Loader *loader, const ReadmemScan *scan, uint64_t *next, Error *error)
{
    const MemoryRecord *memory = loader->memory;
    const int64_t first = memory->packing.first, last = first + memory->packing.depth - 1;
    if (scan->is_address) {
        *next = scan->address - (uint64_t)first;
        if (scan->address > INT64_MAX || *next >= memory->packing.depth)
            return fail_input(error,
                              "'%.*s' is outside '%s', whose words are at %" PRId64 " to %" PRId64
                              " (@%" PRIx64 ")",
                              SHOW(scan->word), memory->name, first, last, (uint64_t)MAX(last, 0));
        return true;
    }
    if (*next == memory->packing.depth)
        return fail_input(error, "the file goes on past the last of the %u word%s of '%s'",
                          memory->packing.depth, text_plural(memory->packing.depth), memory->name);
    return parse_word(memory, scan->word, loader->bytes + (*next)++ * contents_word_size(memory),
                      error);
}

// Unless it is told a width, objcopy writes an address of eight digits, and then single bytes.
static bool is_objcopy_bytes(Span content)
{
    ReadmemScan scan = readmem_begin(content);
    size_t count = 0;
    for (; readmem_next(&scan, &(Error){0}); count++)
        if (scan.is_address ? scan.word.size != strlen("@00000000") : !count || scan.word.size != 2)
            return false;
    return count > 1;
}

static bool read_hex(const Loader *loader, Span content)
{
    if (!text_check_plain(content, loader->error)) {
        error_append(loader->error, "; a file of raw bytes needs a name that ends in .bin");
        return fail_within(loader->error, "%s: ", loader->name);
    }
    const size_t size = contents_word_size(loader->memory);
    if (size > 1 && is_objcopy_bytes(content))
        strings_add(
            loader->warnings,
            "%s holds single bytes, and each becomes a whole word of '%s'; if objcopy wrote it, "
            "give that --verilog-data-width=%zu, or use '-O binary' and a .bin file",
            loader->name, loader->memory->name, size);
    ReadmemScan scan = readmem_begin(content);
    Error failure = {0};
    uint64_t next = 0;
    while (readmem_next(&scan, &failure) && take_word(loader, &scan, &next, &failure))
        ;
    if (failure.kind)
        return fail_input(loader->error, "%s:%" PRIu64 ": %s", loader->name, scan.lines.number,
                          failure.message);
    return !scan.open_comment || fail_input(loader->error, "%s:%" PRIu64 ": this /* has no */",
                                            loader->name, scan.open_comment);
}

bool contents_file_load(Circuit *circuit, const MemoryRecord *memory, const char *path,
                        Strings *warnings, Error *error)
{
    const Loader loader = {memory, path, memory_try(contents_size(memory), 1, error), warnings,
                           error};
    Bytes content = {0};
    const bool loaded = loader.bytes && contents_read(circuit, memory, loader.bytes, error) &&
                        (file_read(path, &content, error) || fail_within(error, "%s: ", path)) &&
                        (is_raw(path) ? read_raw : read_hex)(&loader, bytes_span(&content)) &&
                        contents_write(circuit, memory, loader.bytes, error);
    if (loaded && !content.count)
        strings_add(warnings, "%s is empty, so '%s' stays as it is", path, memory->name);
    ARRAY_FREE(content);
    free(loader.bytes);
    return loaded;
}

typedef struct {
    const MemoryRecord *memory;
    const uint8_t *bytes;
} Dump;

static bool write_hex(Output *output, const void *context, Error *error)
{
    const Dump *dump = context;
    const WordPacking *packing = &dump->memory->packing;
    for (size_t word = 0; word < packing->depth; word++) {
        const uint8_t *bytes = dump->bytes + word * contents_word_size(dump->memory);
        for (uint32_t digit = howmany(packing->width, 4); digit--;)
            fputc("0123456789abcdef"[bytes[digit / 2] >> digit % 2 * 4 & 0xf], output -> stream);
        fputc('\n', output->stream);
    }
    return true;
}

bool contents_file_save(const MemoryRecord *memory, const uint8_t *bytes, const char *path,
                        Error *error)
{
    return is_raw(path)
               ? output_write_file(path, (Span){(const char *)bytes, contents_size(memory)}, error)
               : output_write(path, write_hex, &(Dump){memory, bytes}, error);
}
