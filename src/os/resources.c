#include "os/resources.h"

#include "base/parse.h"
#include "os/files.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

// A missing file is empty. The caller frees the bytes.
static Bytes read_text(const char *folder, const char *name)
{
    char *path = memory_format("%s/%s", folder, name);
    Bytes bytes = {0};
    ARRAY_RESERVE(bytes, 1);
    if (!file_read(path, &bytes, &(Error){0}))
        bytes.count = 0;
    free(path);
    return bytes;
}

// The number that is word `index` of a file. Anything else there, such as "max" or -1, gives 0.
static uint64_t read_number(const char *folder, const char *name, size_t index)
{
    Bytes bytes = read_text(folder, name);
    Span rest = bytes_span(&bytes);
    rest = span_take_until(&rest, "\n");
    for (size_t i = 0; i < index; i++)
        span_take_word(&rest);
    uint64_t number;
    if (!parse_digits(span_take_word(&rest), 10, &number))
        number = 0;
    ARRAY_FREE(bytes);
    return number;
}

static void lower(uint64_t *limit, uint64_t amount, uint64_t unit)
{
    if (amount && unit)
        *limit = MIN(*limit, howmany(amount, unit));
}

static void apply_group(const char *folder, bool unified, Resources *limits)
{
    if (unified) {
        lower(&limits->cpus, read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
        lower(&limits->memory, read_number(folder, "memory.max", 0), 1);
    } else {
        lower(&limits->cpus, read_number(folder, "cpu.cfs_quota_us", 0),
              read_number(folder, "cpu.cfs_period_us", 0));
        lower(&limits->memory, read_number(folder, "memory.limit_in_bytes", 0), 1);
    }
}

static bool lists(Span commas, const char *item)
{
    while (commas.size)
        if (span_is(span_take_until(&commas, ","), item))
            return true;
    return false;
}

// The process's group in the hierarchy of a controller, or with NULL in the unified one.
static Span find_group(Span groups, const char *controller)
{
    for (Lines lines = lines_of(groups); lines_next(&lines);) {
        Span rest = lines.line;
        span_take_until(&rest, ":");
        const Span controllers = span_take_until(&rest, ":");
        if (controller ? lists(controllers, controller) : !controllers.size)
            return rest;
    }
    return span_of("");
}

// A line of mountinfo is "ID PARENT DEVICE SUBTREE PLACE OPTIONS... - TYPE SOURCE OPTIONS".
static void apply_mount(const char *root, Span line, Span groups, Resources *limits)
{
    Span mount = span_take_until(&line, " - ");
    const Span type = span_take_word(&line);
    span_take_word(&line);
    const bool unified = span_is(type, "cgroup2");
    const char *controller = lists(line, "cpu") ? "cpu" : "memory";
    if (!unified && !(span_is(type, "cgroup") && lists(line, controller)))
        return;
    for (int32_t i = 0; i < 3; i++)
        span_take_word(&mount);
    char *subtree = span_copy(span_take_word(&mount));
    const Span place = span_take_word(&mount);

    // A container often sees only its own subtree. Every group from its own upwards may set a
    // limit.
    Span group = find_group(groups, unified ? NULL : controller);
    if (!span_take_prefix(&group, subtree))
        group.size = 0;
    for (;;) {
        char *folder = memory_format("%s%.*s/%.*s", root, (int)place.size, place.at,
                                     (int)group.size, group.at);
        apply_group(folder, unified, limits);
        free(folder);
        if (!group.size)
            break;
        const char *slash = memrchr(group.at, '/', group.size);
        group.size = slash ? (size_t)(slash - group.at) : 0;
    }
    free(subtree);
}

Resources resources_of_cgroups(const char *root)
{
    Resources limits = {UINT64_MAX, UINT64_MAX};
    Bytes groups = read_text(root, "proc/self/cgroup");
    Bytes mounts = read_text(root, "proc/self/mountinfo");
    for (Lines lines = lines_of(bytes_span(&mounts)); lines_next(&lines);)
        apply_mount(root, lines.line, bytes_span(&groups), &limits);
    ARRAY_FREE(groups);
    ARRAY_FREE(mounts);
    return limits;
}

static Resources available;

static void survey(void)
{
    available = resources_of_cgroups("");
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        lower(&available.cpus, (uint64_t)CPU_COUNT(&allowed), 1);
    lower(&available.cpus, (uint64_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), 1);

    lower(&available.memory, (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
          1);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        lower(&available.memory, address_space.rlim_cur, 1);
}

Resources resources_available(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, survey);
    return available;
}
