#include "os/output.h"

#include "base/parse.h"
#include "os/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/sendfile.h>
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

static bool is_open_as(const char *path, int descriptor)
{
    struct stat named, opened;
    return stat(path, &named) == 0 && !S_ISCHR(named.st_mode) && fstat(descriptor, &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

// /dev/stderr and /dev/fd/3 are links into /proc/self/fd. Its entries are links too, to the files
// behind the descriptors, but those files are not ours to replace.
static int descriptor_named_by(const char *path)
{
    char *link = text_copy(path);
    int32_t descriptor = -1;
    for (int32_t i = 0; link && i < PATH_MOST_LINKS && descriptor < 0; i++) {
        char *folder = path_folder(link), *target = path_follow_link(link);
        int32_t number;
        if (parse_int32(span_of(path_name(link)), &number) &&
            (path_same_file(folder, "/proc/self/fd") ||
             path_same_file(folder, "/proc/thread-self/fd")))
            descriptor = number;
        free(folder);
        free(link);
        link = target;
    }
    free(link);
    return descriptor;
}

int output_descriptor(const char *path)
{
    if (path_is_stream(path))
        return STDOUT_FILENO;
    const int named = descriptor_named_by(path);
    if (named >= 0)
        return named;
    // Replacing the file that a standard stream writes to would cut that stream off.
    if (is_open_as(path, STDOUT_FILENO))
        return STDOUT_FILENO;
    return is_open_as(path, STDERR_FILENO) ? STDERR_FILENO : -1;
}

bool output_is_stdout(const char *path)
{
    return output_descriptor(path) == STDOUT_FILENO || is_open_as(path, STDOUT_FILENO);
}

bool output_is_in_place(const char *path)
{
    return output_descriptor(path) >= 0 || path_is_special(path);
}

// Returns the descriptor, or -1 with errno set, as do the next three.
static int create_beside_target(Output *output)
{
    static atomic_uint serial;
    for (;;) {
        char name[64];
        snprintf(name, sizeof name, ".wwsim-%d-%u.tmp", getpid(), serial++);
        char *temporary = path_beside(output->target, name);
        const int descriptor = open(temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            output->temporary = temporary;
            replace_registered(NULL, temporary);
            return descriptor;
        }
        free(temporary);
        if (errno != EEXIST)
            return -1;
    }
}

static int open_temporary(Output *output, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return -1;
    if (exists ? S_ISDIR(old.st_mode) : path_ends_with(path, "/")) {
        errno = EISDIR;
        return -1;
    }
    output->target = text_copy(path);
    for (int32_t i = 0; i < PATH_MOST_LINKS; i++) {
        char *next = path_follow_link(output->target);
        if (!next)
            break;
        free(output->target);
        output->target = next;
    }
    const int descriptor = create_beside_target(output);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

static int duplicate_for_writing(int descriptor)
{
    const int flags = fcntl(descriptor, F_GETFL);
    if (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY)
        return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}

// A named pipe has to wait for its reader, but not in a call that a stop could not end.
static int open_special(const char *path)
{
    struct stat status;
    const bool is_pipe = stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
    for (;;) {
        const int descriptor = open(path, O_WRONLY | O_CLOEXEC | (is_pipe ? O_NONBLOCK : 0));
        if (descriptor >= 0 || errno != ENXIO || !is_pipe || !sinks_may_wait())
            return descriptor;
        usleep(5000);
    }
}

bool output_open(Output *output, const char *path, Error *error)
{
    *output = (Output){.name = text_copy(path_is_stream(path) ? "standard output" : path)};
    int descriptor = output_descriptor(path);
    if (descriptor >= 0)
        descriptor = duplicate_for_writing(descriptor);
    else if (path_is_special(path))
        descriptor = open_special(path);
    else
        descriptor = open_temporary(output, path);

    if (descriptor < 0) {
        error_set(error, ERROR_SYSTEM, "%s: cannot write: %s", output->name, strerror(errno));
        output_discard(output);
        return false;
    }
    output->sink = sink_of(descriptor);
    output->stream = sink_stream(&output->sink);
    return true;
}

bool output_check(const Output *output, Error *error)
{
    const int cause = output->sink.first_errno;
    if (cause == ETIMEDOUT && output->sink.may_stall)
        return fail_system(error, "%s: cannot write: its reader has stalled", output->name);
    if (cause)
        return fail_system(error, "%s: cannot write: %s", output->name, strerror(cause));
    return true;
}

// Returns whether all has gone well so far.
static bool note_result(Output *output, ssize_t result)
{
    if (result < 0 && !output->sink.first_errno)
        output->sink.first_errno = errno;
    return !output->sink.first_errno;
}

static void forget_temporary(Output *output)
{
    if (!output->temporary)
        return;
    unlink(output->temporary);
    // If a signal handler has taken the name, it may still be reading it.
    if (replace_registered(output->temporary, NULL))
        free(output->temporary);
    output->temporary = NULL;
}

// Until its folder is on disk, a crash could undo a rename. Some file systems cannot sync a folder,
// and then there is nothing more to be done.
static void sync_folder_of(const char *path)
{
    char *folder = path_folder(path);
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    free(folder);
}

static void rename_into_place(Output *output)
{
    // A network file system may report a failed write only when a descriptor is closed.
    const int descriptor = output->sink.descriptor;
    if (!note_result(output, output->skip_fsync ? close(dup(descriptor)) : fsync(descriptor)))
        return;
    if (note_result(output, rename(output->temporary, output->target)) && !output->skip_fsync)
        sync_folder_of(output->target);
    forget_temporary(output);
}

static void append_the_rest(Output *output)
{
    const int rest = output->sink.descriptor, file = output->committed_descriptor;
    const off_t whole_size = lseek(file, 0, SEEK_CUR), size = lseek(rest, 0, SEEK_CUR);
    for (off_t offset = 0; offset < size;)
        if (!note_result(output, sendfile(file, rest, &offset, (size_t)(size - offset))))
            break;
    if (!note_result(output, fsync(file))) {
        note_result(output, ftruncate(file, whole_size));
        return;
    }
    note_result(output, ftruncate(rest, 0));
    note_result(output, lseek(rest, 0, SEEK_SET));
}

static bool publish(Output *output, Error *error)
{
    fflush(output->stream);
    if (!output_check(output, error))
        return false;
    if (output->committed)
        append_the_rest(output);
    else if (output->temporary)
        rename_into_place(output);
    return output_check(output, error);
}

bool output_commit(Output *output, Error *error)
{
    if (!publish(output, error))
        return false;
    if (output->committed || !output->target)
        return true;
    const int rest = create_beside_target(output);
    if (note_result(output, rest)) {
        forget_temporary(output);
        output->committed = true;
        output->committed_descriptor = output->sink.descriptor;
        output->sink.descriptor = rest;
    }
    return output_check(output, error);
}

bool output_finish(Output *output, Error *error)
{
    if (!output->stream)
        return true;
    fflush(output->stream);
    sink_drain(&output->sink);
    const bool whole = publish(output, error);
    output_discard(output);
    return whole;
}

void output_discard(Output *output)
{
    if (output->stream) {
        output->sink.first_errno = ECANCELED; // drops what is still buffered
        fclose(output->stream);
        sink_drain(&output->sink);
        close(output->sink.descriptor);
    }
    if (output->committed)
        close(output->committed_descriptor);
    forget_temporary(output);
    free(output->name);
    free(output->target);
    *output = (Output){0};
}

// An open stream must not be abandoned: it would be flushed at exit, from a stack that is gone.
static bool write_and_finish(Output *output, OutputWriter *write, const void *context, Error *error)
{
    Rescue rescue __attribute__((cleanup(rescue_leave)));
    rescue_enter(&rescue);
    if (setjmp(rescue.place))
        return fail_memory(error);
    return write(output, context, error) && output_finish(output, error);
}

bool output_write(const char *path, OutputWriter *write, const void *context, Error *error)
{
    Output output;
    const bool written =
        output_open(&output, path, error) && write_and_finish(&output, write, context, error);
    output_discard(&output);
    return written;
}

static bool write_span(Output *output, const void *context, Error *error)
{
    const Span *content = context;
    fwrite(content->at, 1, content->size, output->stream);
    return true;
}

bool output_write_file(const char *path, Span content, Error *error)
{
    return output_write(path, write_span, &content, error);
}

bool output_probe(const char *path, Error *error)
{
    // Opening a pipe would wait for its reader, and closing it would end the reader's input.
    if (path_is_special(path) && output_descriptor(path) < 0) {
        if (access(path, W_OK) != 0)
            return fail_system(error, "%s: cannot write: %s", path, strerror(errno));
        return true;
    }
    Output output;
    if (!output_open(&output, path, error))
        return false;
    output_discard(&output);
    return true;
}

bool output_is_free_or_marked(const char *path, const char *mark)
{
    if (output_is_in_place(path) || !path_exists(path))
        return true;
    Bytes text = {0};
    const bool is_marked = file_read(path, &text, &(Error){0}) &&
                           (!text.count || span_starts(bytes_span(&text), mark));
    ARRAY_FREE(text);
    return is_marked;
}
