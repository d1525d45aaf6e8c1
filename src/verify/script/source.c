#include "verify/script/source.h"

#include "base/map.h"
#include "synth/open.h"

static bool add_source(const char *path, ScriptSources *sources, Error *error)
{
    if (!ARRAY_TRY_PUSH(*sources, error, (ScriptSource){text_copy(path)}))
        return false;
    ScriptSource *source = ARRAY_LAST(*sources);
    Error failure;
    if (!file_read(path, &source->text, &failure)) {
        error_prefix(&failure, "%s: ", path);
        source->failure = memory_copy(&failure, 1, sizeof failure);
    }
    return true;
}

static bool search(const char *path, Map *visited, ScriptSources *sources, Error *error)
{
    if (!path_is_folder(path))
        return add_source(path, sources, error);
    // A link may lead back up.
    const FileStamp folder = file_stamp(path);
    if (map_get(visited, folder))
        return true;
    if (!map_try_put(visited, folder, true, error))
        return false;
    Strings entries = {0};
    bool listed = folder_list(path, &entries, error);
    for (size_t i = 0; i < entries.count && listed; i++) {
        const char *entry = entries.items[i];
        if (path_is_folder(entry) || path_ends_with(entry, ".wwtest"))
            listed = search(entry, visited, sources, error);
    }
    strings_free(&entries);
    return listed;
}

bool sources_find(const char *path, ScriptSources *sources, Error *error)
{
    Map visited = {0};
    const bool listed = search(path, &visited, sources, error);
    map_free(&visited);
    return listed;
}

void sources_free(ScriptSources *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        free(sources->items[i].path);
        ARRAY_FREE(sources->items[i].text);
        free(sources->items[i].failure);
    }
    ARRAY_FREE(*sources);
}

static bool plan_line(const ScriptSource *source, const Strings *words, bool with_goldens,
                      FilePlan *plan, Error *error)
{
    const bool expects = words->count > 2 && strcmp(words->items[0], "expect") == 0;
    const bool golden = with_goldens && expects && strcmp(words->items[1], "state") == 0;
    const bool circuit = (words->count > 1 && strcmp(words->items[0], "circuit") == 0) ||
                         (expects && strcmp(words->items[1], "equivalent") == 0);
    // Any later word might be the file, and protecting too much does no harm.
    for (size_t i = expects ? 2 : 1; i < words->count && (circuit || golden); i++) {
        char *path = path_beside(source->path, words->items[i]);
        const bool planned = open_plan_sources(plan, path, error);
        free(path);
        if (!planned)
            return false;
    }
    return true;
}

bool sources_plan(const ScriptSources *sources, bool with_goldens, FilePlan *plan, Error *error)
{
    bool planned = true;
    for (size_t i = 0; i < sources->count && planned; i++) {
        const ScriptSource *source = &sources->items[i];
        planned = open_plan_sources(plan, source->path, error);
        for (Lines lines = lines_of(bytes_span(&source->text));
             planned && !source->failure && lines_next(&lines);) {
            Strings words = {0};
            text_split(lines.line, &words, &(Error){0});
            planned = plan_line(source, &words, with_goldens, plan, error);
            strings_free(&words);
        }
    }
    return planned;
}
