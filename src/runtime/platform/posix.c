/* The parts of platform.h and machine.h that Linux and macOS share. */
#include "runtime/machine.h"
#include "runtime/platform.h"

#include <fenv.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *pn_aligned_take(size_t bytes, size_t alignment) {
    void *block = NULL;
    return posix_memalign(&block, alignment, bytes) == 0 ? block : NULL;
}

void pn_aligned_give(void *block) { free(block); }

size_t pn_system_page(void) { return (size_t)sysconf(_SC_PAGESIZE); }

void *pn_map(size_t bytes, size_t alignment) {
    bytes += -bytes % pn_system_page();
    char *block =
        mmap(NULL, bytes + alignment, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (block == MAP_FAILED || alignment == 0)
        return block == MAP_FAILED ? NULL : block;
    size_t skip = -(uintptr_t)block % alignment;
    if (skip > 0)
        munmap(block, skip);
    munmap(block + skip + bytes, alignment - skip);
    return block + skip;
}

void pn_unmap(void *block, size_t bytes) { munmap(block, bytes); }

bool pn_start_thread(void *(*run)(void *argument), void *argument) {
    pthread_attr_t attributes;
    pthread_t thread;
    size_t stack = 0;
    sigset_t all;
    sigset_t before;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &stack);
    if (stack < PN_LEAST_STACK)
        pthread_attr_setstacksize(&attributes, PN_LEAST_STACK);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, &attributes, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void pn_after_each_fork(void (*in_child)(void)) { pthread_atfork(NULL, NULL, in_child); }

void pn_set_default_arithmetic(void) { fesetenv(FE_DFL_ENV); }

size_t pn_machine_cores(void) {
    static atomic_size_t known;
    if (known == 0) {
        long cores = sysconf(_SC_NPROCESSORS_ONLN);
        known = cores > 1 ? (size_t)cores : 1;
    }
    return known;
}
