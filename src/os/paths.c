#include "os/paths.h"

#include <libgen.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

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

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    char *scratch = text_copy(path);
    char *folder = text_copy(dirname(scratch));
    free(scratch);
    return folder;
}

char *path_join(const char *folder, const char *name)
{
    if (strcmp(folder, ".") == 0)
        return text_copy(name);
    return memory_format("%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", name);
}

char *path_beside(const char *file, const char *path)
{
    const int folder_size = path[0] == '/' ? 0 : (int)(path_name(file) - file);
    return memory_format("%.*s%s", folder_size, file, path);
}

void paths_put_beside(const char *file, const Strings *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        char *given = paths->items[i];
        paths->items[i] = path_beside(file, given);
        free(given);
    }
}

bool path_ends_with(const char *path, const char *suffix)
{
    const Span whole = span_of(path);
    return whole.size >= strlen(suffix) &&
           span_is_any_case(span_from(whole, whole.size - strlen(suffix)), suffix);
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

char *path_follow_link(const char *path)
{
    char link[PATH_MAX] = "";
    return readlink(path, link, sizeof link - 1) < 0 ? NULL : path_beside(path, link);
}

static char *resolve(const char *path, int32_t *links)
{
    char *resolved = realpath(path, NULL);
    if (resolved)
        return resolved;
    char *folder = path_folder(path), *scratch = text_copy(path);
    for (size_t size = strlen(scratch); size > 1 && scratch[size - 1] == '/'; size--)
        scratch[size - 1] = '\0';
    const char *name = path_name(scratch);
    char *parent = strcmp(folder, path) == 0 ? text_copy(path) : resolve(folder, links);
    if (strcmp(name, "..") == 0)
        resolved = path_folder(parent);
    else if (strcmp(name, ".") == 0)
        resolved = text_copy(parent);
    else
        resolved = path_join(parent, name);
    free(parent);
    free(scratch);
    free(folder);

    char *target = *links < PATH_MOST_LINKS ? path_follow_link(resolved) : NULL;
    if (!target)
        return resolved;
    ++*links;
    free(resolved);
    resolved = resolve(target, links);
    free(target);
    return resolved;
}

char *path_resolve(const char *path)
{
    return resolve(path, &(int32_t){0});
}

bool path_same_file(const char *a, const char *b)
{
    struct stat first, second;
    if (stat(a, &first) == 0 && stat(b, &second) == 0)
        return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    char *one = path_resolve(a), *other = path_resolve(b);
    const bool same = strcmp(one, other) == 0;
    free(one);
    free(other);
    return same;
}

char *path_relative(const char *file, const char *path)
{
    char *folder = path_folder(file), *target_folder = path_folder(path);
    char *from = path_resolve(folder), *to = path_resolve(target_folder);
    char *start = path_join(from, ""), *target = path_join(to, path_name(path));
    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == target[i]; i++)
        if (start[i] == '/')
            shared = i + 1;
    char *relative = text_copy(target + shared);
    for (const char *slash = start + shared; (slash = strchr(slash, '/')); slash++) {
        char *longer = path_join("..", relative);
        free(relative);
        relative = longer;
    }
    char *const temporaries[] = {folder, target_folder, from, to, start, target};
    for (size_t i = 0; i < COUNT_OF(temporaries); i++)
        free(temporaries[i]);
    return relative;
}

const char *path_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}
