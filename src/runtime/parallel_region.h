/* The OpenMP threads that help callers. A region is one parallel region, opened on a leader thread
 * of the library's own, which turns each request for help into an OpenMP task.
 *
 * Regions never open on a caller's thread. That keeps them apart from the host's regions and
 * settings, lets all callers share them, and works after fork, where libgomp's old team hangs.
 * Leaders never exit: LLVM's runtime corrupts its task memory when a thread that has spawned tasks
 * exits before its workers. */
#ifndef PN_RUNTIME_PARALLEL_REGION_H
#define PN_RUNTIME_PARALLEL_REGION_H

#include <stdbool.h>

typedef struct pn_region pn_region;

/* OpenMP's settings for the calling thread. */
int pn_region_usual_threads(void);
int pn_region_thread_limit(void);

/* Runs `task` as an OpenMP task on an idle thread, adding a region if there are fewer than
 * `helpers` threads in all. False if none is idle. The task is the same in every call, and ends by
 * calling pn_region_return. Calls of these two must not overlap. */
bool pn_region_dispatch(void (*task)(pn_region *region), int helpers);
void pn_region_return(pn_region *region);

/* In a child after fork: the parent's regions are gone. */
void pn_region_after_fork(void);

#endif
