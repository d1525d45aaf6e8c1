#include "os/files.h"

#include "base/map.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_all(int descriptor, Bytes *bytes, Error *error)
{
    struct stat status;
    const size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    if (!bytes->items && expected <= FILE_MOST_BYTES &&
        !ARRAY_TRY_RESERVE_DENSE(*bytes, MAX(expected, BUFSIZ) + 1, error))
        return false;
    while (MAX(expected, bytes->count) <= FILE_MOST_BYTES) {
        if (!ARRAY_TRY_RESERVE(*bytes, bytes->count + 1, error))
            return false;
        const ssize_t got =
            read(descriptor, bytes->items + bytes->count, bytes->capacity - bytes->count);
        if (got < 0 && (errno == EAGAIN || errno == EINTR)) {
            poll(&(struct pollfd){descriptor, POLLIN}, 1, -1);
            continue;
        }
        if (got == 0)
            return true;
        if (got < 0)
            return fail_input(error, "cannot read: %s", strerror(errno));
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

bool file_read_text(const char *path, Bytes *bytes, Error *error)
{
    if (!file_read(path, bytes, error) || !text_check_plain(bytes_span(bytes), error))
        return fail_within(error, "%s: ", path);
    return true;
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

bool folder_create(const char *path, Error *error)
{
    char *partial = text_copy(path);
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
    if (!cause)
        return true;
    return fail_system(error, "%s: cannot create the folder: %s", path, strerror(cause));
}

bool folder_list(const char *path, Strings *entries, Error *error)
{
    struct dirent **found;
    const int count = scandir(path, &found, NULL, alphasort);
    if (count < 0)
        return fail_input(error, "%s: cannot list: %s", path, strerror(errno));
    const bool listed = ARRAY_TRY_RESERVE(*entries, entries->count + (size_t)count, error);
    for (int i = 0; i < count; i++) {
        if (listed && found[i]->d_name[0] != '.')
            ARRAY_PUSH(*entries, path_join(path, found[i]->d_name));
        free(found[i]);
    }
    free(found);
    return listed;
}

bool bytes_capture(StreamWriter *write, const void *context, Bytes *bytes, Error *error)
{
    FILE *stream = memory_check(open_memstream(&bytes->items, &bytes->count));
    const bool written = write(context, stream, error), lacked_memory = ferror(stream);
    if (fclose(stream) != 0 || lacked_memory || !bytes->items)
        return fail_memory(error);
    bytes->capacity = bytes->count;
    return written;
}

FILE *file_open_scratch(Error *error)
{
    char *path = path_join(path_temporary_folder(), "wwsim-XXXXXX");
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        error_set(error, ERROR_SYSTEM, "cannot make a temporary file in %s: %s",
                  path_temporary_folder(), strerror(errno));
    else
        unlink(path);
    free(path);
    return descriptor < 0 ? NULL : memory_check(fdopen(descriptor, "w+"));
}
