/* Loops as OpenMP tasks. A loop gets a task for each thread that could work on it, and each task
 * takes the next index until none is left, as with schedule(dynamic).
 *
 * A taskloop would not do: the indexes must start in order, their memory may limit how many run at
 * once, and libgomp runs a taskloop serially if it has over 64 tasks for each thread. */
#ifndef PN_RUNTIME_PARALLEL_FOR_H
#define PN_RUNTIME_PARALLEL_FOR_H

#include "runtime/taskgroup.h"

typedef void pn_loop_body(void *context, size_t index);

/* Calls body(context, i) for each i below count, and waits. `work` is for all of them, as in
 * pn_run_taskgroup. A body may have loops of its own. */
void pn_parallel_for(pn_run *run, size_t count, double work, pn_loop_body *body, void *context);

/* The same with at most `width` indexes at once. They start in order, so each may wait for earlier
 * ones. */
void pn_limited_parallel_for(pn_run *run, size_t count, size_t width, double work,
                             pn_loop_body *body, void *context);

typedef struct pn_loop { // NOLINT(clang-analyzer-optin.performance.Padding): `next` is contended
    size_t count, width;
    double work;
    pn_loop_body *body;
    void *context;
    /* The rest starts as zero. */
    pn_taskgroup *group;
    pn_times origin;       /* of each index, for --stats, */
    _Atomic int64_t spent; /* and the nanoseconds in those that have ended */
    atomic_size_t tasks;   /* that are working on it, or queued to */
    _Alignas(64) atomic_size_t next;
} pn_loop;

/* A spawner whose context is a pn_loop. It does not wait for the loop's other tasks.
 * The loop must last until the group ends. */
void pn_spawn_loop(pn_taskgroup *group, void *context);

#endif
