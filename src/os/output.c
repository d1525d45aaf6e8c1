#include "os/output.h"

#include "os/files.h"
#include "os/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *_Atomic temporaries[2 * POOL_MOST_THREADS];

static bool replace_registered(const char *old, const char *replacement)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
        const char *expected = old;
        if (atomic_compare_exchange_strong(&temporaries[i], &expected, replacement))
            return true;
    }
    return false;
}

void output_remove_temporaries(void)
{
    for (size_t i = 0; i < COUNT_OF(temporaries); i++) {
        const char *path = atomic_exchange(&temporaries[i], NULL);
        if (path)
            unlink(path);
    }
}

bool output_is_stdout(const char *path)
{
    struct stat named, standard;
    return path_is_stream(path) ||
           (stat(path, &named) == 0 && !S_ISCHR(named.st_mode) &&
            fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
            named.st_ino == standard.st_ino);
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static char *follow_links(const char *path)
{
    enum {
        MOST_LINKS = 40
    };
    char *target = span_copy(span_of(path));
    for (int32_t i = 0; i < MOST_LINKS; i++) {
        char link[PATH_MAX] = "";
        if (readlink(target, link, sizeof link - 1) < 0)
            break;
        char *next = path_beside(target, link);
        free(target);
        target = next;
    }
    return target;
}

// Returns the descriptor, or -1 with errno set.
static int open_temporary(Output *output, const char *path)
{
    static atomic_uint serial;
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return -1;
    if (exists ? S_ISDIR(old.st_mode) : path_ends_with(path, "/")) {
        errno = EISDIR;
        return -1;
    }

    output->target = follow_links(path);
    int descriptor;
    do {
        char name[64];
        snprintf(name, sizeof name, ".wwsim-%d-%u.tmp", getpid(), serial++);
        char *temporary = path_beside(output->target, name);
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0)
            free(temporary);
        else
            output->temporary = temporary;
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        return -1;
    replace_registered(NULL, output->temporary);
    if (exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

static ssize_t write_fully(void *cookie, const char *data, size_t size)
{
    Output *output = cookie;
    for (size_t done = 0; done < size && !output->first_errno;) {
        const ssize_t wrote = write(output->descriptor, data + done, size - done);
        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno != EINTR)
            output->first_errno = errno;
    }
    return output->first_errno ? 0 : (ssize_t)size;
}

bool output_open(Output *output, const char *path, Error *error)
{
    *output = (Output){.name = span_copy(span_of(path_is_stream(path) ? "standard output" : path))};
    if (output_is_stdout(path))
        output->descriptor = dup(STDOUT_FILENO);
    else if (path_is_special(path))
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else
        output->descriptor = open_temporary(output, path);

    if (output->descriptor < 0) {
        error_set(error, FAULT_SYSTEM, "%s: cannot write: %s", output->name, strerror(errno));
        output_discard(output);
        return false;
    }
    output->stream =
        memory_check(fopencookie(output, "w", (cookie_io_functions_t){.write = write_fully}));
    return true;
}

bool output_check(const Output *output, Error *error)
{
    return !output->first_errno ||
           fail_system(error, "%s: cannot write: %s", output->name, strerror(output->first_errno));
}

static void note_result(Output *output, int result)
{
    if (result != 0 && !output->first_errno)
        output->first_errno = errno;
}

bool output_finish(Output *output, Error *error)
{
    if (!output->stream)
        return true;
    fclose(output->stream);
    output->stream = NULL;
    if (output->temporary && !output->hasty)
        note_result(output, fsync(output->descriptor));
    note_result(output, close(output->descriptor));
    if (output->temporary && !output->first_errno)
        note_result(output, rename(output->temporary, output->target));
    const bool whole = output_check(output, error);
    output_discard(output);
    return whole;
}

void output_discard(Output *output)
{
    if (output->stream) {
        output->first_errno = ECANCELED; // drops what is still buffered
        fclose(output->stream);
        close(output->descriptor);
    }
    if (output->temporary) {
        unlink(output->temporary);
        // If a signal handler has taken the name, it may still be reading it.
        if (replace_registered(output->temporary, NULL))
            free(output->temporary);
    }
    free(output->name);
    free(output->target);
    *output = (Output){0};
}

bool output_write_file(const char *path, Span content, Error *error)
{
    Output output;
    if (!output_open(&output, path, error))
        return false;
    fwrite(content.at, 1, content.size, output.stream);
    return output_finish(&output, error);
}

bool output_probe(const char *path, Error *error)
{
    if (output_is_stdout(path))
        return true;
    // Opening a pipe would wait for its reader, and closing it would end the reader's input.
    if (path_is_special(path))
        return access(path, W_OK) == 0 ||
               fail_system(error, "%s: cannot write: %s", path, strerror(errno));
    Output output;
    if (!output_open(&output, path, error))
        return false;
    output_discard(&output);
    return true;
}
