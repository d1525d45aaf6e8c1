#include "os/files.h"

#include "base/map.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_all(int descriptor, Bytes *bytes, Error *error)
{
    struct stat status;
    const size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    while (MAX(expected, bytes->count) <= FILE_MOST_BYTES) {
        ARRAY_RESERVE(*bytes, MAX(MAX(expected, BUFSIZ), bytes->count) + 1);
        const ssize_t got =
            read(descriptor, bytes->items + bytes->count, bytes->capacity - bytes->count);
        if (got <= 0)
            return got == 0 || fail_input(error, "cannot read: %s", strerror(errno));
        bytes->count += (size_t)got;
    }
    return fail_input(error, "the file is over the limit of %d bytes", FILE_MOST_BYTES);
}

bool file_read(const char *path, Bytes *bytes, Error *error)
{
    if (path_is_stream(path))
        return read_all(STDIN_FILENO, bytes, error);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_input(error, "cannot open: %s", strerror(errno));
    const bool done = read_all(descriptor, bytes, error);
    close(descriptor);
    return done;
}

FileStamp file_stamp(const char *path)
{
    struct stat status;
    if (path_is_stream(path) || path_is_special(path) || stat(path, &status) != 0)
        return 0;
    const uint64_t written =
        hash_mix((uint64_t)status.st_ctim.tv_sec) + (uint64_t)status.st_ctim.tv_nsec;
    const uint64_t identity = hash_mix(status.st_dev) + status.st_ino;
    return hash_mix(hash_mix(hash_mix(written) + (uint64_t)status.st_size) + identity);
}

bool path_is_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_special(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool same_inode(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool path_same_file(const char *a, const char *b)
{
    if (path_is_stream(a) || path_is_stream(b))
        return false;
    char *folder_a = path_folder(a), *folder_b = path_folder(b);
    const bool same = same_inode(a, b) ||
                      (strcmp(path_name(a), path_name(b)) == 0 && same_inode(folder_a, folder_b));
    free(folder_a);
    free(folder_b);
    return same;
}

bool path_replaces(const char *output, const char *input)
{
    return !path_is_special(output) &&
           path_same_file(path_is_stream(input) ? "/dev/stdin" : input, output);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    char *scratch = span_copy(span_of(path));
    char *folder = span_copy(span_of(dirname(scratch)));
    free(scratch);
    return folder;
}

char *path_join(const char *folder, const char *name)
{
    if (strcmp(folder, ".") == 0)
        return span_copy(span_of(name));
    return memory_format("%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", name);
}

char *path_beside(const char *file, const char *path)
{
    const int folder_size = path[0] == '/' ? 0 : (int)(path_name(file) - file);
    return memory_format("%.*s%s", folder_size, file, path);
}

bool path_ends_with(const char *path, const char *suffix)
{
    const Span whole = span_of(path);
    return whole.size >= strlen(suffix) &&
           span_is_any_case(span_from(whole, whole.size - strlen(suffix)), suffix);
}

char *path_number(const char *pattern, const char *mark, uint64_t number)
{
    char *path = span_copy(span_of(pattern));
    for (const char *found; (found = strstr(path, mark));) {
        char *longer = memory_format("%.*s%08" PRIu64 "%s", (int)(found - path), path, number,
                                     found + strlen(mark));
        free(path);
        path = longer;
    }
    return path;
}

char *path_unused(const char *stem, const char *extension)
{
    char *path = memory_format("%s.%s", stem, extension);
    for (int32_t copy = 2; path_exists(path); copy++) {
        free(path);
        path = memory_format("%s-%d.%s", stem, copy, extension);
    }
    return path;
}

bool path_protect_slices(const char *input, const char *output, Error *error)
{
    char *folder = path_folder(output);
    const bool joins = path_ends_with(output, ".png") && path_same_file(input, folder);
    free(folder);
    return !joins ||
           fail_input(error,
                      "%s would be mixed with the slices of the input; write to another folder",
                      output);
}

bool path_protect(const char *input, const char *output, Error *error)
{
    if (path_replaces(output, input))
        return fail_input(error, "%s is also an input, and would be lost; write to another file",
                          output);
    return path_protect_slices(input, output, error);
}

bool folder_create_for(const char *pattern, const char *path, Error *error)
{
    char *folder = path_folder(path);
    const bool made = strcmp(pattern, path) == 0 || folder_create(folder, error);
    free(folder);
    return made;
}

bool folder_create(const char *path, Error *error)
{
    char *partial = span_copy(span_of(path));
    const size_t size = strlen(path);
    int cause = 0;
    for (size_t end = 1; end <= size && !cause; end++) {
        if (path[end] != '/' && end < size)
            continue;
        partial[end] = '\0';
        const int refusal = mkdir(partial, 0777) == 0 ? 0 : errno;
        if (refusal && !path_is_folder(partial))
            cause = refusal == EEXIST ? ENOTDIR : refusal;
        partial[end] = path[end];
    }
    free(partial);
    return !cause || fail_system(error, "%s: cannot create the folder: %s", path, strerror(cause));
}

bool folder_list(const char *path, Strings *entries, Error *error)
{
    struct dirent **found;
    const int count = scandir(path, &found, NULL, alphasort);
    if (count < 0)
        return fail_input(error, "%s: cannot list: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        if (found[i]->d_name[0] != '.')
            ARRAY_PUSH(*entries, path_join(path, found[i]->d_name));
        free(found[i]);
    }
    free(found);
    return true;
}
