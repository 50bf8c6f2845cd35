/* platform.h and machine.h for Linux, with glibc or musl. The limits of a container come from the
 * files of its control groups, in either version. */
#include "runtime/integer.h"
#include "runtime/machine.h"
#include "runtime/platform.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_BYTES = 4096, PATH_BYTES = 1024 };

__attribute__((weak)) void *mallocx(size_t size, int flags);
__attribute__((weak)) void dallocx(void *block, int flags);
__attribute__((weak)) int mallctl(const char *name, void *old, size_t *old_size, void *given,
                                  size_t size);

const pn_jemalloc pn_linked_jemalloc = {.take = mallocx, .give = dallocx, .control = mallctl};

void pn_advise_huge(void *start, size_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }

void pn_discard(void *start, size_t bytes) {
    madvise(start, bytes, MADV_NOHUGEPAGE); /* or the kernel may fill the hole again */
    madvise(start, bytes, MADV_DONTNEED);
}

void pn_condition_init(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool pn_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t nanoseconds) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    nanoseconds += until.tv_nsec;
    until = (struct timespec){.tv_sec = until.tv_sec + nanoseconds / 1000000000,
                              .tv_nsec = nanoseconds % 1000000000};
    return pthread_cond_timedwait(condition, lock, &until) == 0;
}

/* OpenMP's workers get the default stack, which under musl is 128 KB. */
void pn_prepare_workers(bool unpinned) {
    cpu_set_t cores;
    pthread_attr_t usual;
    size_t stack = 0;
    if (unpinned && sched_getaffinity(getpid(), sizeof cores, &cores) == 0)
        sched_setaffinity(0, sizeof cores, &cores);
    if (pthread_getattr_default_np(&usual) != 0)
        return;
    if (pthread_attr_getstacksize(&usual, &stack) == 0 && stack < PN_LEAST_STACK &&
        pthread_attr_setstacksize(&usual, PN_LEAST_STACK) == 0)
        pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
}

int pn_ask_keeping_cores(int (*ask)(void)) {
    cpu_set_t cores;
    bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
    int answer = ask();
    if (known)
        sched_setaffinity(0, sizeof cores, &cores);
    return answer;
}

static bool read_text(const char *folder, const char *name, char text[TEXT_BYTES]) {
    char path[2 * PATH_BYTES];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t length = read(file, text, TEXT_BYTES - 1);
    close(file);
    text[pn_max(length, 0)] = '\0';
    return length > 0;
}

/* The number after the first `key` in a file; negative if there is none, as for "max". */
static int64_t read_number(const char *folder, const char *name, const char *key) {
    char text[TEXT_BYTES];
    const char *at = read_text(folder, name, text) ? strstr(text, key) : NULL;
    if (!at)
        return -1;
    at += strlen(key);
    char *end = NULL;
    int64_t number = strtoll(at, &end, 10);
    return end == at ? -1 : number;
}

/* The process's group in the hierarchy that lists `controller`; "" is the cgroup v2 hierarchy. */
static const char *find_group(char *text, const char *controller) {
    for (char *line = NULL; (line = strsep(&text, "\n"));) {
        strsep(&line, ":");
        char *names = strsep(&line, ":");
        for (char *name = NULL; line && (name = strsep(&names, ","));)
            if (strcmp(name, controller) == 0)
                return line;
    }
    return NULL;
}

/* The least `limit_in` of the process's group and its ancestors. A container mounts its own
 * group at the top, so the walk also finds limits whose full path it cannot see. */
static int64_t least_limit(const char *root, const char *controller,
                           int64_t (*limit_in)(const char *folder)) {
    char text[TEXT_BYTES];
    const char *group =
        read_text(root, "proc/self/cgroup", text) ? find_group(text, controller) : NULL;
    char folder[PATH_BYTES];
    int top = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s", root, controller);
    if (!group || top >= PATH_BYTES)
        return INT64_MAX;
    (void)snprintf(folder + top, (size_t)(PATH_BYTES - top), "%s", group);
    int64_t least = limit_in(folder);
    for (char *slash = NULL; (slash = strrchr(folder + top, '/'));) {
        *slash = '\0';
        least = pn_min(least, limit_in(folder));
    }
    return least;
}

/* The kernel drops file cache before it kills or throttles, however recently that was read. Each
 * key starts with a newline, so that it cannot match the end of another. */
static int64_t memory_left(const char *folder, int64_t limit, const char *usage_file,
                           const char *const cache_keys[3]) {
    if (limit == INT64_MAX)
        return limit;
    int64_t used = read_number(folder, usage_file, "");
    for (int i = 0; i < 3 && cache_keys[i]; i++)
        used -= pn_max(read_number(folder, "memory.stat", cache_keys[i]), 0);
    return pn_max(limit - pn_max(used, 0), 0);
}

static int64_t read_limit(const char *folder, const char *name) {
    int64_t limit = read_number(folder, name, "");
    return limit < 0 ? INT64_MAX : limit;
}

static int64_t memory_v1(const char *folder) {
    return memory_left(folder, read_limit(folder, "memory.limit_in_bytes"), "memory.usage_in_bytes",
                       (const char *[3]){"\ntotal_inactive_file ", "\ntotal_active_file "});
}

/* Above memory.high the kernel stalls the process, which is no better than running out. */
static int64_t memory_v2(const char *folder) {
    int64_t limit = pn_min(read_limit(folder, "memory.max"), read_limit(folder, "memory.high"));
    return memory_left(
        folder, limit, "memory.current",
        (const char *[3]){"\ninactive_file ", "\nactive_file ", "\nslab_reclaimable "});
}

static int64_t cores(int64_t quota, int64_t period) {
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : INT64_MAX;
}

static int64_t cpu_v1(const char *folder) {
    return cores(read_number(folder, "cpu.cfs_quota_us", ""),
                 read_number(folder, "cpu.cfs_period_us", ""));
}

static int64_t cpu_v2(const char *folder) {
    return cores(read_number(folder, "cpu.max", ""), read_number(folder, "cpu.max", " "));
}

size_t pn_machine_free_bytes(const char *root) {
    int64_t kilobytes = read_number(root, "proc/meminfo", "MemAvailable:");
    int64_t bytes = kilobytes >= 0 ? kilobytes * 1024 : sysconf(_SC_AVPHYS_PAGES) * getpagesize();
    bytes = pn_min(bytes, least_limit(root, "", memory_v2));
    return (size_t)pn_min(bytes, least_limit(root, "memory", memory_v1));
}

size_t pn_machine_resident_bytes(const char *root) {
    return (size_t)(pn_max(read_number(root, "proc/self/statm", " "), 0) * getpagesize());
}

int pn_machine_thread_cap(const char *root) {
    const char *given = getenv("OMP_NUM_THREADS");
    if (given && strtol(given, NULL, 10) > 0)
        return INT_MAX;
    int64_t quota = pn_min(least_limit(root, "", cpu_v2), least_limit(root, "cpu", cpu_v1));
    return (int)pn_min(quota, INT_MAX);
}
