/* The process's one list of open loops, and the fair sharing of threads between them.
 *
 * The thread that opens a loop works on it, and OpenMP tasks join it as helpers. The owner then
 * waits for its helpers here and not in a taskwait, where OpenMP would leave it idle beside the
 * loops that they open in turn. */
#ifndef PN_RUNTIME_SCHEDULER_H
#define PN_RUNTIME_SCHEDULER_H

#include "runtime/run.h"

typedef struct pn_loop { // NOLINT(clang-analyzer-optin.performance.Padding): `next` is contended
    pn_run *run;
    void (*body)(void *context, size_t index);
    void *context;
    size_t count;
    int width; /* the most threads that may work on it at once */
    /* The rest starts as zero. */
    int helpers;
    struct pn_loop *parent, *younger;
    _Alignas(64) atomic_size_t next;
} pn_loop;

/* Returns when every index has been run. They start in order. */
void pn_scheduler_run(pn_loop *loop);

/* Gives up the share of the threads that a team has had since its first loop. */
void pn_scheduler_leave(pn_team *team);

#endif
