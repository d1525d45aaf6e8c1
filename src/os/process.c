#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void adopt(Inherited *file, int descriptor)
{
    file->descriptor = descriptor;
    snprintf(file->path, sizeof file->path, INHERITED_FOLDER "%d", descriptor);
}

bool inherited_create(Inherited *file, Span content, Error *error)
{
    const int descriptor = memfd_create("wwsim", 0);
    if (descriptor >= 0)
        adopt(file, descriptor);
    if (descriptor < 0 || write(descriptor, content.at, content.size) != (ssize_t)content.size)
        return fail_system(error, "cannot make a file in memory: %s", strerror(errno));
    return true;
}

bool inherited_open_folder(Inherited *folder, const char *path, Error *error)
{
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0)
        return fail_input(error, "%s: %s", path, strerror(errno));
    adopt(folder, descriptor);
    return true;
}

void inherited_close(Inherited *file)
{
    if (*file->path)
        close(file->descriptor);
    *file = (Inherited){0};
}

// Returns an errno value.
static int spawn(const char *const *arguments, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    const int failure =
        posix_spawnp(child, *arguments, &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void lower_limit(pid_t child, __rlimit_resource_t resource, uint64_t most)
{
    struct rlimit limit;
    if (prlimit(child, resource, NULL, &limit) == 0 && most < limit.rlim_cur) {
        limit.rlim_cur = most;
        prlimit(child, resource, &limit, NULL);
    }
}

static void impose(pid_t child, ProcessLimits limits)
{
    // Passing a limit would leave a core file in the user's folder.
    lower_limit(child, RLIMIT_CORE, 0);
    if (limits.seconds)
        lower_limit(child, RLIMIT_CPU, limits.seconds);
    if (limits.bytes)
        lower_limit(child, RLIMIT_AS, limits.bytes);
}

static bool run_into(const char *const *arguments, ProcessLimits limits, const Inherited *log,
                     ProcessResult *result, Error *error)
{
    pid_t child;
    int failure = spawn(arguments, log->descriptor, &child), status = 0;
    if (!failure)
        impose(child, limits);
    while (!failure && waitpid(child, &status, 0) < 0)
        failure = errno == EINTR ? 0 : errno;
    result->missing = failure == ENOENT;
    if (failure)
        return fail_system(error, "cannot run %s: %s", *arguments, strerror(failure));
    result->succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->timed_out = result->signal == SIGXCPU;
    return file_read(log->path, &result->printed, error);
}

bool process_run(const char *const *arguments, ProcessLimits limits, ProcessResult *result,
                 Error *error)
{
    *result = (ProcessResult){0};
    Inherited log = {0};
    const bool ran = inherited_create(&log, span_of(""), error) &&
                     run_into(arguments, limits, &log, result, error);
    inherited_close(&log);
    return ran;
}
