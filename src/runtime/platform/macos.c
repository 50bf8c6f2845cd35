/* What posix.c leaves of platform.h and machine.h, for macOS. */
#include "runtime/machine.h"
#include "runtime/platform.h"

#include <limits.h>
#include <mach/mach.h>
#include <sys/mman.h>
#include <sys/sysctl.h>

const pn_jemalloc pn_linked_jemalloc = {0};

void pn_advise_huge(void *start, size_t bytes) { (void)start, (void)bytes; }

/* madvise would leave the pages resident until memory is short. */
void pn_discard(void *start, size_t bytes) {
    (void)mmap(start, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_FIXED, -1, 0);
}

void pn_condition_init(pthread_cond_t *condition) { pthread_cond_init(condition, NULL); }

bool pn_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t nanoseconds) {
    struct timespec span = {.tv_sec = nanoseconds / 1000000000,
                            .tv_nsec = nanoseconds % 1000000000};
    return pthread_cond_timedwait_relative_np(condition, lock, &span) == 0;
}

void pn_prepare_workers(bool unpinned) { (void)unpinned; }

int pn_ask_keeping_cores(int (*ask)(void)) { return ask(); }

/* The system keeps next to nothing free, and compresses what is idle. The level is the percentage
 * that it counts as available. */
size_t pn_machine_free_bytes(const char *root) {
    uint64_t total = 0;
    int level = 50;
    (void)root;
    sysctlbyname("hw.memsize", &total, &(size_t){sizeof total}, NULL, 0);
    sysctlbyname("kern.memorystatus_level", &level, &(size_t){sizeof level}, NULL, 0);
    return total / 100 * (uint64_t)level;
}

size_t pn_machine_resident_bytes(const char *root) {
    mach_task_basic_info_data_t usage = {0};
    mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
    (void)root;
    task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&usage, &count);
    return usage.resident_size;
}

int pn_machine_thread_cap(const char *root) {
    (void)root;
    return INT_MAX;
}
