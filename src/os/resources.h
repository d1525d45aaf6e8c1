// What this process may use: the machine's resources, less what its container withholds.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t cpus;
    uint64_t memory; // bytes
} Resources;

Resources resources_available(void);
// The limits of the process's control groups, in cgroup v1 or v2; UINT64_MAX where there is none.
// `root` is put before every path, and is "" but in tests.
Resources resources_of_cgroups(const char *root);
