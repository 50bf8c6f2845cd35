/* What differs between systems, beside machine.h. Each has one file in platform/, and posix.c is
 * what Linux and macOS share. Threads and the clock are POSIX's everywhere. */
#ifndef PN_PLATFORM_H
#define PN_PLATFORM_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Tasks recurse, and hold a scratch block. */
enum { PN_LEAST_STACK = 1 << 20 };

/* jemalloc's documented interface. */
typedef struct pn_jemalloc {
    void *(*take)(size_t size, int flags);
    void (*give)(void *block, int flags);
    int (*control)(const char *name, void *old, size_t *old_size, void *given, size_t size);
} pn_jemalloc;

/* Null functions unless the process has it. */
extern const pn_jemalloc pn_linked_jemalloc;

/* From the C library's heap; or NULL. */
void *pn_aligned_take(size_t bytes, size_t alignment);
void pn_aligned_give(void *block);

size_t pn_system_page(void);

/* Whole pages from the system; or NULL. The alignment is a wish, or 0. */
void *pn_map(size_t bytes, size_t alignment);
void pn_unmap(void *block, size_t bytes);

/* These take whole pages. Once discarded, those are not touched until their block is freed. */
void pn_advise_huge(void *start, size_t bytes);
void pn_discard(void *start, size_t bytes);

/* A condition for pn_wait, which is false once the time is up. */
void pn_condition_init(pthread_cond_t *condition);
bool pn_wait(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t nanoseconds);

/* The thread never ends. It and its own threads block signals, which belong to the host. */
bool pn_start_thread(void *(*run)(void *argument), void *argument);

/* For that thread, before it starts others. If `unpinned`, it gives up the cores that it inherited
 * for all of the process's. */
void pn_prepare_workers(bool unpinned);

/* Returns the answer, and gives this thread back the cores that it had before it asked. */
int pn_ask_keeping_cores(int (*ask)(void));

void pn_after_each_fork(void (*in_child)(void));

/* No traps, rounding to the nearest, and full precision. */
void pn_set_default_arithmetic(void);

#endif
