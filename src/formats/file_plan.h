// All that a command reads and writes. Before any work, each output is checked against every input
// and every other output, so that none can damage another file.
#pragma once

#include "base/names.h"
#include "formats/numbering.h"
#include "os/files.h"

typedef struct {
    const char *option; // that names it, for messages
    const char *path;
    bool by_generation, by_frame; // which marks in `path` or `names` become numbers
    const char *names;            // if not NULL, `path` is a folder, and this a glob of its files
    const void *content;          // outputs with the same one write the same bytes; may be NULL
    bool may_replace_input;       // its writer makes sure that this loses nothing
    const char *own_extension;    // of sources that it may replace, on the same condition; or NULL
    bool is_report;               // it is no circuit, whatever its name, and may replace none
} PlannedOutput;

// The numbers that sequences will take.
typedef struct {
    uint64_t first, last; // generations
    uint64_t every;       // 0: only the last is written
    uint64_t frames;
} Schedule;

// All zeroes is an empty plan.
typedef struct {
    Names inputs;
    ARRAY(PlannedOutput) outputs;
    Schedule schedule;
} FilePlan;

// A folder stands for its PNG slices.
bool file_plan_read(FilePlan *plan, const char *path, Error *error);
// The strings must outlive the plan.
void file_plan_write(FilePlan *plan, PlannedOutput output);
void file_plan_free(FilePlan *plan);

// Standard output is checked against the inputs too, since a shell may have pointed it at one.
bool file_plan_check(const FilePlan *plan, Error *error);
// For plain files: the same, and that each could be written.
bool file_plan_check_writable(const FilePlan *plan, Error *error);
// Whether any file of the output is an input.
bool file_plan_replaces_input(const FilePlan *plan, const PlannedOutput *output);
// Changes whenever any input is written.
FileStamp file_plan_stamp(const FilePlan *plan);
bool file_plan_uses_stdout(const FilePlan *plan);

// The name of an output's next file, to be freed; or NULL. It checks that name once more, since a
// link may lie in wait under it, and makes the folder of a sequence.
char *file_plan_path(const FilePlan *plan, const PlannedOutput *output, uint64_t generation,
                     uint64_t frame, Error *error);
// Fails if the file of that generation could not be written.
bool file_plan_probe(const FilePlan *plan, const PlannedOutput *output, uint64_t generation,
                     Error *error);
