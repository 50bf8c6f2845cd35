/* platform.h and machine.h for Windows, with MinGW-w64 and its POSIX threads. */
#include "runtime/machine.h"
#include "runtime/platform.h"

#include <fenv.h>
#include <limits.h>
#include <malloc.h>
#include <windows.h>

#include <psapi.h>

const pn_jemalloc pn_linked_jemalloc = {0};

void *pn_aligned_take(size_t bytes, size_t alignment) { return _aligned_malloc(bytes, alignment); }

void pn_aligned_give(void *block) { _aligned_free(block); }

size_t pn_system_page(void) { return 4096; }

void *pn_map(size_t bytes, size_t alignment) {
    (void)alignment;
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pn_unmap(void *block, size_t bytes) {
    (void)bytes;
    VirtualFree(block, 0, MEM_RELEASE);
}

void pn_advise_huge(void *start, size_t bytes) { (void)start, (void)bytes; }

void pn_discard(void *start, size_t bytes) { VirtualFree(start, bytes, MEM_DECOMMIT); }

void pn_condition_init(pthread_cond_t *condition) { pthread_cond_init(condition, NULL); }

bool pn_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t nanoseconds) {
    struct timespec span = {.tv_sec = nanoseconds / 1000000000,
                            .tv_nsec = (long)(nanoseconds % 1000000000)};
    return pthread_cond_timedwait_relative_np(condition, lock, &span) == 0;
}

/* Since the thread never ends, its code must never be unloaded. */
bool pn_start_thread(void *(*run)(void *argument), void *argument) {
    HMODULE own = NULL;
    pthread_t thread;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const char *)&pn_linked_jemalloc, &own);
    return pthread_create(&thread, NULL, run, argument) == 0;
}

void pn_prepare_workers(bool unpinned) { (void)unpinned; }

int pn_ask_keeping_cores(int (*ask)(void)) { return ask(); }

void pn_after_each_fork(void (*in_child)(void)) { (void)in_child; }

/* A thread here starts with long doubles cut to the precision of doubles. */
void pn_set_default_arithmetic(void) {
    fesetenv(FE_DFL_ENV);
#ifdef __x86_64__
    __asm__ volatile("fninit");
#endif
}

size_t pn_machine_free_bytes(const char *root) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    (void)root;
    GlobalMemoryStatusEx(&status);
    return min(status.ullAvailPhys, status.ullAvailPageFile);
}

size_t pn_machine_resident_bytes(const char *root) {
    PROCESS_MEMORY_COUNTERS usage = {0};
    (void)root;
    GetProcessMemoryInfo(GetCurrentProcess(), &usage, sizeof usage);
    return usage.WorkingSetSize;
}

int pn_machine_thread_cap(const char *root) {
    (void)root;
    return INT_MAX;
}

size_t pn_machine_cores(void) { return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }
