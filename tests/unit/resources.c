// Limits in control groups, read from made-up trees of files.
#include "testing.h"

#include "os/output.h"
#include "os/resources.h"

#include <ftw.h>

#define MOUNT(subtree, place, type, options)                                                       \
    "30 20 0:27 " subtree " " place " rw shared:4 - " type " x " options "\n"

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

// `files` is pairs of a path and its content, ended by NULL.
static void assert_limits(const char *const *files, uint64_t cpus, uint64_t memory)
{
    char root[] = "/tmp/wwsim-test-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (; *files; files += 2) {
        char *path = path_join(root, files[0]), *folder = path_folder(path);
        assert_succeeds(folder_create(folder, &error) &&
                        output_write_file(path, span_of(files[1]), &error));
        free(folder);
        free(path);
    }
    const Resources limits = resources_of_cgroups(root);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    assert_int_equal(limits.cpus, cpus);
    assert_int_equal(limits.memory, memory);
}

TEST(in_version_2_the_tightest_group_above_the_process_counts)
{
    assert_limits(
        (const char *const[]){
            "proc/self/cgroup", "0::/jobs/ci:7/step\n", "proc/self/mountinfo",
            MOUNT("/", "/sys/fs/cgroup", "cgroup2", "rw"), "sys/fs/cgroup/jobs/memory.max",
            "1000000\n", "sys/fs/cgroup/jobs/cpu.max", "max 100000\n",
            "sys/fs/cgroup/jobs/ci:7/memory.max", "3000000\n", "sys/fs/cgroup/jobs/ci:7/cpu.max",
            "250000 100000\n", "sys/fs/cgroup/jobs/ci:7/step/memory.max", "max\n",
            "sys/fs/cgroup/other/memory.max", "5\n", NULL},
        3, 1000000);
}

TEST(in_version_1_a_container_sees_only_its_own_subtree)
{
    assert_limits(
        (const char *const[]){
            "proc/self/cgroup", "5:cpuset:/x\n4:memory:/docker/ab/job\n3:cpu,cpuacct:/docker/ab\n",
            "proc/self/mountinfo",
            MOUNT("/docker/ab", "/c/memory", "cgroup", "rw,memory")
                MOUNT("/docker/ab", "/c/cpu,cpuacct", "cgroup", "rw,cpu,cpuacct"),
            "c/memory/memory.limit_in_bytes", "9223372036854771712\n",
            "c/memory/job/memory.limit_in_bytes", "4096\n", "c/cpu,cpuacct/cpu.cfs_quota_us",
            "50000\n", "c/cpu,cpuacct/cpu.cfs_period_us", "100000\n", NULL},
        1, 4096);
}

TEST(with_no_group_or_no_quota_there_is_no_limit)
{
    assert_limits((const char *const[]){NULL}, UINT64_MAX, UINT64_MAX);
    assert_limits((const char *const[]){"proc/self/cgroup", "3:cpu:/\n", "proc/self/mountinfo",
                                        MOUNT("/", "/c", "cgroup", "rw,cpu"), "c/cpu.cfs_quota_us",
                                        "-1\n", "c/cpu.cfs_period_us", "100000\n", NULL},
                  UINT64_MAX, UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_version_2_the_tightest_group_above_the_process_counts),
        cmocka_unit_test(in_version_1_a_container_sees_only_its_own_subtree),
        cmocka_unit_test(with_no_group_or_no_quota_there_is_no_limit),
    };
    return cmocka_run_group_tests_name("resources", tests, NULL, NULL) != 0;
}
