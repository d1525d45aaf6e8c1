#include "cli/commands/run/dumps.h"

#include "formats/contents_file.h"
#include "sim/dump.h"

// It may replace a memory's file, unless that is an input.
static PlannedOutput planned(const char *option)
{
    const char *path = contents_option_file(option);
    const char *own = path_ends_with(path, ".bin")   ? ".bin"
                      : path_ends_with(path, ".mem") ? ".mem"
                                                     : ".hex";
    return (PlannedOutput){"--dump", path, .by_generation = true, .own_extension = own,
                           .is_report = true};
}

bool dumps_check(const Strings *options, Error *error)
{
    for (size_t i = 0; i < options->count; i++) {
        if (!contents_option_check(options->items[i], error))
            return fail_within(error, "--dump: ");
        if (path_ends_with(options->items[i], ".gz"))
            return fail_input(error, "--dump does not compress; use --dump NAME=- | gzip");
    }
    return true;
}

void dumps_plan(const Strings *options, FilePlan *plan)
{
    for (size_t i = 0; i < options->count; i++)
        file_plan_write(plan, planned(options->items[i]));
}

bool dumps_probe(const Strings *options, const FilePlan *plan, const Circuit *circuit, Error *error)
{
    for (size_t i = 0; i < options->count; i++) {
        const PlannedOutput output = planned(options->items[i]);
        if (!contents_option_memory(options->items[i], circuit, error))
            return fail_within(error, "--dump: ");
        if (!file_plan_probe(plan, &output, plan->schedule.last, error))
            return false;
    }
    return true;
}

static bool write_dump(const char *option, const FilePlan *plan, const Circuit *circuit, Pool *pool,
                       Error *error)
{
    const PlannedOutput output = planned(option);
    const MemoryRecord *memory = contents_option_memory(option, circuit, error);
    uint8_t *bytes = memory ? memory_try(contents_size(memory), 1, error) : NULL;
    char *path = bytes && dump_memory(circuit, memory, pool, bytes, error)
                     ? file_plan_path(plan, &output, circuit->generation, 0, error)
                     : NULL;
    const bool written = path && contents_file_save(memory, bytes, path, error);
    free(path);
    free(bytes);
    return written;
}

bool dumps_write(const Strings *options, const FilePlan *plan, const Circuit *circuit,
                 bool sequences_only, Pool *pool, Error *error)
{
    for (size_t i = 0; i < options->count; i++)
        if ((!sequences_only || strstr(contents_option_file(options->items[i]), GENERATION_MARK)) &&
            !write_dump(options->items[i], plan, circuit, pool, error))
            return false;
    return true;
}
