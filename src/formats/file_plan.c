#include "formats/file_plan.h"

#include "base/parse.h"
#include "formats/table.h"
#include "os/output.h"

#include <fnmatch.h>
#include <sys/stat.h>

static bool add_input(FilePlan *plan, const char *path, Error *error)
{
    if (names_find(&plan->inputs, path) != NAME_MISSING)
        return true;
    return names_add(&plan->inputs, path, error) != NULL;
}

bool file_plan_read(FilePlan *plan, const char *path, Error *error)
{
    if (path_is_stream(path))
        return add_input(plan, "/dev/stdin", error);
    if (names_find(&plan->inputs, path) != NAME_MISSING)
        return true;
    // A slice may be a link to a file elsewhere. A folder that cannot be listed fails when it is
    // read.
    Strings entries = {0};
    bool added = add_input(plan, path, error);
    if (path_is_folder(path))
        folder_list(path, &entries, &(Error){0});
    for (size_t i = 0; i < entries.count && added; i++) {
        char *target = path_follow_link(entries.items[i]);
        if (target && path_ends_with(entries.items[i], ".png"))
            added = add_input(plan, target, error);
        free(target);
    }
    strings_free(&entries);
    return added;
}

void file_plan_write(FilePlan *plan, PlannedOutput output)
{
    if (output.path)
        ARRAY_PUSH(plan->outputs, output);
}

void file_plan_free(FilePlan *plan)
{
    names_free(&plan->inputs);
    ARRAY_FREE(plan->outputs);
}

typedef struct {
    uint64_t generation, frame;
} Numbers;

typedef ARRAY(Numbers) NumbersList;

static char *fill_in(const PlannedOutput *output, const char *pattern, Numbers numbers)
{
    char *path = output->by_generation ? numbered_path(pattern, GENERATION_MARK, numbers.generation)
                                       : text_copy(pattern);
    if (!output->by_frame)
        return path;
    char *whole = numbered_path(path, FRAME_MARK, numbers.frame);
    free(path);
    return whole;
}

// The output's file with these numbers, or its folder.
static char *path_of(const PlannedOutput *output, Numbers numbers)
{
    if (output->names)
        return text_copy(output->path);
    return fill_in(output, path_is_stream(output->path) ? "/dev/stdout" : output->path, numbers);
}

static bool is_due(const Schedule *schedule, uint64_t generation)
{
    if (generation == schedule->last)
        return true;
    return schedule->every && generation >= schedule->first && generation < schedule->last &&
           (generation == schedule->first || generation % schedule->every == 0);
}

static void consider_number(const Schedule *schedule, uint64_t number, NumbersList *list)
{
    for (size_t i = 0, known = list->count; i < known; i++) {
        const Numbers other = list->items[i];
        if (other.generation == schedule->last && number != schedule->last &&
            is_due(schedule, number))
            ARRAY_PUSH(*list, (Numbers){number, other.frame});
        if (!other.frame && number && number < schedule->frames)
            ARRAY_PUSH(*list, (Numbers){other.generation, number});
    }
}

// A sequence may be too long to go through, but it can only take the name `path` with a number that
// stands in that name. The caller frees the list.
static NumbersList numbers_in(const Schedule *schedule, const char *path)
{
    enum {
        MOST_DIGITS = 19
    };
    NumbersList list = {0};
    ARRAY_PUSH(list, (Numbers){schedule->last, 0});
    consider_number(schedule, schedule->first, &list);
    char *resolved = path_resolve(path);
    for (const char *start = resolved; *start; start++) {
        const size_t digits = MIN(strspn(start, DECIMAL_DIGITS), MOST_DIGITS);
        // Only the shortest spelling starts with a zero.
        for (size_t size = NUMBER_DIGITS;
             size <= digits && (size == NUMBER_DIGITS || *start != '0'); size++) {
            uint64_t number;
            parse_digits((Span){start, size}, 10, &number);
            consider_number(schedule, number, &list);
        }
    }
    free(resolved);
    return list;
}

static bool is_in_folder(const char *path, const char *folder, const char *names)
{
    char *resolved = path_resolve(path), *parent = path_folder(resolved);
    const bool inside = fnmatch(names, path_name(resolved), FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
                        path_same_file(parent, folder);
    free(parent);
    free(resolved);
    return inside;
}

static bool writes_file(const PlannedOutput *output, Numbers numbers, const char *file)
{
    char *path = path_of(output, numbers);
    char *names = output->names ? fill_in(output, output->names, numbers) : NULL;
    const bool writes = path_same_file(path, file) || (names && is_in_folder(file, path, names));
    free(names);
    free(path);
    return writes;
}

static bool may_write(const FilePlan *plan, const PlannedOutput *output, const char *file)
{
    if (!output->by_generation && !output->by_frame)
        return writes_file(output, (Numbers){0}, file);
    NumbersList list = numbers_in(&plan->schedule, file);
    bool writes = false;
    for (size_t i = 0; i < list.count && !writes; i++)
        writes = writes_file(output, list.items[i], file);
    ARRAY_FREE(list);
    return writes;
}

// The first input that the output may replace, or NULL. Writing to a terminal or a pipe that is
// also read loses nothing.
static const char *find_replaced_input(const FilePlan *plan, const PlannedOutput *output)
{
    for (size_t i = 0; i < plan->inputs.list.count; i++) {
        const char *input = plan->inputs.list.items[i];
        if (may_write(plan, output, input) && !path_is_special(input))
            return input;
    }
    return NULL;
}

bool file_plan_replaces_input(const FilePlan *plan, const PlannedOutput *output)
{
    return find_replaced_input(plan, output) != NULL;
}

// Every PNG in a folder of slices is read as a layer.
static bool joins_input_slices(const FilePlan *plan, const PlannedOutput *output)
{
    char *path = path_of(output, (Numbers){plan->schedule.last, 0});
    bool joins = false;
    for (size_t i = 0; i < plan->inputs.list.count && !joins; i++) {
        const char *input = plan->inputs.list.items[i];
        joins = path_is_folder(input) && is_in_folder(path, input, "*.png");
    }
    free(path);
    return joins;
}

// A slip such as `--vcd *.wwtest` must not cost a file that someone wrote. Says what such a file
// is, or returns NULL.
static const char *protected_kind(const PlannedOutput *output)
{
    static const struct {
        const char *extension, *kind;
    } sources[] = {{".wwd", "a design"},
                   {".wwtest", "a test"},
                   {".v", "Verilog"},
                   {".sv", "Verilog"},
                   {".vh", "Verilog"},
                   {".svh", "Verilog"},
                   {".hex", "a memory's contents"},
                   {".mem", "a memory's contents"},
                   {".bin", "a memory's contents"}};
    if (!path_exists(output->path) || output->names)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (path_ends_with(output->path, sources[i].extension) &&
            !(output->own_extension && strcmp(sources[i].extension, output->own_extension) == 0))
            return sources[i].kind;
    const bool is_circuit = format_by_path(output->path) && !path_ends_with(output->path, ".txt");
    return output->is_report && is_circuit ? "a circuit" : NULL;
}

static bool check_kind(const PlannedOutput *output, Error *error)
{
    const char *kind = protected_kind(output);
    return !kind || fail_input(error, "%s: %s is %s, and would be lost; write to another file",
                               output->option, output->path, kind);
}

static bool check_against_inputs(const FilePlan *plan, const PlannedOutput *output, Error *error)
{
    const char *shown = path_is_stream(output->path) ? "standard output" : output->path;
    if (joins_input_slices(plan, output))
        return fail_input(error,
                          "%s would be mixed with the slices of the input; write to another folder",
                          shown);
    // What is written through a descriptor is added to the file, and does not take its place.
    if (output->may_replace_input && output_descriptor(output->path) < 0)
        return check_kind(output, error);
    const char *input = find_replaced_input(plan, output);
    if (!input)
        return check_kind(output, error);
    if (strcmp(input, output->path) == 0)
        return fail_input(error,
                          "%s: %s is also an input, and would be lost; write to another file",
                          output->option, input);
    return fail_input(error,
                      "%s: %s would write to %s, which is also an input; write to another file",
                      output->option, shown, input);
}

// Whether `output` may write a file of `other`. Any number may go to a terminal or to /dev/null.
static bool collides(const FilePlan *plan, const PlannedOutput *output, const PlannedOutput *other)
{
    NumbersList list = numbers_in(&plan->schedule, other->path);
    bool shared = false;
    for (size_t i = 0; i < list.count && !shared; i++) {
        char *path = path_of(other, list.items[i]);
        struct stat status;
        const bool is_device = stat(path, &status) == 0 && S_ISCHR(status.st_mode);
        shared = !is_device && may_write(plan, output, path);
        free(path);
    }
    ARRAY_FREE(list);
    return shared;
}

static bool check_pair(const FilePlan *plan, const PlannedOutput *a, const PlannedOutput *b,
                       Error *error)
{
    if (output_is_stdout(a->path) && output_is_stdout(b->path))
        return fail_input(error, "two outputs would both go to standard output");
    if (a->content && a->content == b->content && path_same_file(a->path, b->path))
        return true;
    if (!collides(plan, a, b) && !collides(plan, b, a))
        return true;
    if (strcmp(a->path, b->path) == 0)
        return fail_input(error, "%s is named by both %s and %s", a->path, a->option, b->option);
    return fail_input(error, "%s %s and %s %s would write the same file", a->option, a->path,
                      b->option, b->path);
}

bool file_plan_check(const FilePlan *plan, Error *error)
{
    const PlannedOutput *outputs = plan->outputs.items;
    for (size_t i = 0; i < plan->outputs.count; i++) {
        if (!check_against_inputs(plan, &outputs[i], error))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (!check_pair(plan, &outputs[earlier], &outputs[i], error))
                return false;
    }
    if (path_is_special("/dev/stdout"))
        return true;
    return check_against_inputs(plan, &(PlannedOutput){"a redirection", "-"}, error);
}

bool file_plan_check_writable(const FilePlan *plan, Error *error)
{
    bool writable = file_plan_check(plan, error);
    for (size_t i = 0; i < plan->outputs.count && writable; i++)
        writable = output_probe(plan->outputs.items[i].path, error);
    return writable;
}

FileStamp file_plan_stamp(const FilePlan *plan)
{
    FileStamp stamp = 0;
    for (size_t i = 0; i < plan->inputs.list.count; i++)
        stamp = hash_mix(stamp) + file_stamp(plan->inputs.list.items[i]);
    return stamp;
}

bool file_plan_uses_stdout(const FilePlan *plan)
{
    for (size_t i = 0; i < plan->outputs.count; i++)
        if (output_is_stdout(plan->outputs.items[i].path))
            return true;
    return false;
}

char *file_plan_path(const FilePlan *plan, const PlannedOutput *output, uint64_t generation,
                     uint64_t frame, Error *error)
{
    char *path = fill_in(output, output->path, (Numbers){generation, frame});
    const PlannedOutput one = {output->option, path, .may_replace_input = output->may_replace_input,
                               .own_extension = output->own_extension};
    bool ready = check_against_inputs(plan, &one, error);
    if (ready && strcmp(path, output->path) != 0) {
        char *folder = path_folder(path);
        ready = folder_create(folder, error);
        free(folder);
    }
    if (ready)
        return path;
    free(path);
    return NULL;
}

bool file_plan_probe(const FilePlan *plan, const PlannedOutput *output, uint64_t generation,
                     Error *error)
{
    char *path = file_plan_path(plan, output, generation, 0, error);
    const bool writable = path && output_probe(path, error);
    free(path);
    return writable;
}
