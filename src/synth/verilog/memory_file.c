#include "synth/verilog/memory_file.h"

#include "formats/readmem.h"

#include <inttypes.h>

typedef struct {
    uint64_t address;
    Span digits;
} Word;

typedef struct {
    ARRAY(Word) words;
    size_t unaddressed; // how many come before the first @
    bool has_address;
    uint64_t address;      // of the next word
    uint64_t misread_line; // the first that Yosys might misread, or 0
} Scan;

// Yosys stops at the memory's last word, and so may miss what follows an address that goes back.
static bool scan_word(Scan *scan, const ReadmemScan *text, Error *error)
{
    if (!text->is_address) {
        scan->unaddressed += !scan->has_address;
        return ARRAY_TRY_PUSH(scan->words, error, (Word){scan->address++, text->word});
    }
    if (text->address < scan->unaddressed)
        return fail_input(error,
                          "'%.*s' may go back over the first words; give those an @address too",
                          SHOW(text->word));
    if (text->address < scan->address && !scan->misread_line)
        scan->misread_line = text->lines.number;
    scan->has_address = true;
    scan->address = text->address;
    return true;
}

static bool has_lone_return(Span text)
{
    for (size_t i = 0; i + 1 < text.size; i++)
        if (text.at[i] == '\r' && text.at[i + 1] != '\n')
            return true;
    return false;
}

static bool scan_text(Scan *scan, const char *path, Span text, Error *error)
{
    ReadmemScan words = readmem_begin(text);
    scan->misread_line = words.lines.rest.size != text.size || has_lone_return(text);
    Error failure = {0};
    while (readmem_next(&words, &failure) && scan_word(scan, &words, &failure))
        ;
    if (failure.kind) {
        *error = failure;
        return fail_within(error, "%s:%" PRIu64 ": ", path, words.lines.number);
    }
    if (words.odd_comment && (!scan->misread_line || words.odd_comment < scan->misread_line))
        scan->misread_line = words.odd_comment;
    return true;
}

// Of two words at one address, the later in the file comes last, and so counts.
static int compare_words(const void *left, const void *right)
{
    const Word *a = left, *b = right;
    return a->address != b->address
               ? compare_numbers(a->address, b->address)
               : compare_numbers((uintptr_t)a->digits.at, (uintptr_t)b->digits.at);
}

static void write_words(Scan *scan, FILE *stream)
{
    ARRAY_SORT(scan->words, compare_words);
    const Word *words = scan->words.items;
    for (size_t i = 0; i < scan->words.count; i++) {
        if (i + 1 < scan->words.count && words[i + 1].address == words[i].address)
            continue;
        if (i >= scan->unaddressed)
            fprintf(stream, "@%" PRIx64 " ", words[i].address);
        fprintf(stream, "%.*s\n", (int)words[i].digits.size, words[i].digits.at);
    }
}

// `clean` receives the words in the order of their addresses, unless it is NULL.
static bool scan_file(Scan *scan, const char *path, FILE *clean, Error *error)
{
    Bytes text = {0};
    const bool scanned =
        file_read_text(path, &text, error) && scan_text(scan, path, bytes_span(&text), error);
    if (scanned && clean)
        write_words(scan, clean);
    ARRAY_FREE(scan->words);
    ARRAY_FREE(text);
    return scanned;
}

bool memory_file_check(const char *path, Error *error)
{
    if (path_is_special(path))
        return fail_input(error, "%s is a pipe or a device, and $readmem needs a file", path);
    Scan scan = {0};
    if (!scan_file(&scan, path, NULL, error))
        return false;
    if (scan.misread_line)
        return fail_input(error,
                          "%s:%" PRIu64 ": Yosys might misread this line; give $readmem the "
                          "file's name as one string, and wwsim will clean it",
                          path, scan.misread_line);
    return true;
}

static bool is_plain_file(const char *path)
{
    return file_stamp(path) && !path_is_folder(path);
}

// A simulator looks in the current folder, and Yosys beside the source too.
static char *find(const MemoryFiles *files, const char *name, const char *source)
{
    char *path = is_plain_file(name) ? text_copy(name) : path_beside(source, name);
    for (size_t i = 0; i < files->include_folders->count && !is_plain_file(path); i++) {
        free(path);
        path = path_join(files->include_folders->items[i], name);
    }
    if (is_plain_file(path))
        return path;
    free(path);
    return NULL;
}

// Any string may name a file by chance. So one that holds anything but numbers is left alone here,
// and refused later if Yosys reads it.
static bool add_copy(MemoryFiles *files, const char *path, bool is_elsewhere, Error *error)
{
    TextStream stream;
    Scan scan = {0};
    const bool is_needed = scan_file(&scan, path, text_stream_open(&stream), &(Error){0}) &&
                           (is_elsewhere || scan.misread_line);
    char *words = text_stream_close(&stream);
    bool added = true;
    if (is_needed) {
        ARRAY_PUSH(files->copies, (Inherited){0});
        added = names_add(&files->paths, path, error) &&
                inherited_create(ARRAY_LAST(files->copies), span_of(words), error);
    }
    free(words);
    return added;
}

bool memory_files_copy(MemoryFiles *files, Span name, const char *source, char **copy, Error *error)
{
    *copy = NULL;
    char *written = span_copy(name), *path = find(files, written, source);
    const bool is_new = path && names_find(&files->paths, path) == NAME_MISSING;
    const bool copied = !is_new || add_copy(files, path, strcmp(path, written) != 0, error);
    const size_t number = path && copied ? names_find(&files->paths, path) : NAME_MISSING;
    if (number < files->copies.count)
        *copy = text_copy(files->copies.items[number].path);
    free(written);
    free(path);
    return copied;
}

void memory_files_free(MemoryFiles *files)
{
    for (size_t i = 0; i < files->copies.count; i++)
        inherited_close(&files->copies.items[i]);
    ARRAY_FREE(files->copies);
    names_free(&files->paths);
}
