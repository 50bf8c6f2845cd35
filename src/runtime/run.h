/* A run is the state of one call: its time limit, cancelling and progress reports, its threads
 * (team.h), its memory (workspace.h) and its counters. Nearly every function of the solver takes
 * one.
 *
 * Stopping is cooperative. Long loops poll with pn_stopped. When a limit is reached the run records
 * why, but work that is worth finishing may defer the stop for a moment. After that the run is
 * `halted`: every poll is true, and each function unwinds, leaving the incumbent and the bound
 * valid. */
#ifndef PN_RUN_H
#define PN_RUN_H

#include "pannier.h"
#include "runtime/host.h"
#include "runtime/integer.h"
#include "runtime/pages.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { PN_MOST_THREADS = 256, PN_SCRATCH_BYTES = 64 << 10, PN_SCRATCH_CLASSES = 11 };

/* Small solves live in one block on the caller's stack, so they never reach an allocator. */
typedef struct pn_scratch {
    _Alignas(64) char bytes[PN_SCRATCH_BYTES];
} pn_scratch;

/* See workspace.h. */
typedef struct pn_workspace {
    size_t limit, peak;
    atomic_bool has_long_rows; /* some have taken much of the default allowance */
    size_t loose;              /* bytes in use outside the pages */
    pn_pages pages;
    pn_scratch *scratch;
    size_t scratch_used;
    void *spare[PN_SCRATCH_CLASSES]; /* freed scratch blocks of 64 << i bytes, linked */
} pn_workspace;

/* See team.h. */
typedef struct pn_team {
    int requested;                /* threads; 0 until they are first needed */
    int granted;                  /* those, within OpenMP's limit */
    int default_threads;          /* the process's, within that limit too */
    bool has_share;               /* of the process's budget */
    atomic_int tasks;             /* in the parallel region, queued or running */
    struct pn_handover *handover; /* what its caller is waiting for */
} pn_team;

/* For progress reports, while there is no selection. */
#define PN_NO_VALUE INT64_MIN

typedef struct pn_run {
    pannier_options options;
    struct pn_run *batch;
    pn_host *host;
    pthread_t caller;
    int64_t start, deadline;
    bool reserved;        /* the deadline leaves time to write the result */
    _Atomic int64_t owed; /* nanoseconds that the runners-up so far will take after the search */
    atomic_int stop;      /* PANNIER_OPTIMAL until a limit is reached */
    atomic_bool halted;   /* work has been left unfinished for that reason */
    _Atomic int64_t stopped_at, deferral;
    pn_team own_team, *team; /* the members of a batch share its team */
    bool shared;             /* whether other threads may be working on this run */
    double shareable_work;
    struct pn_stats *stats;       /* NULL unless the caller asks */
    _Atomic uint64_t cells;       /* and states, updated in rows */
    _Atomic int64_t value, bound; /* for progress reports, in `unit` */
    pannier_unit unit;
    double excess; /* by which the caller's own values may beat that bound */
    bool negated;  /* the caller minimises */
    atomic_bool has_report;
    _Atomic int64_t next_report; /* INT64_MAX while `report` is being written or delivered */
    pannier_progress report;
    pn_workspace workspace;
    pthread_mutex_t lock;
} pn_run;

/* Monotonic nanoseconds. */
int64_t pn_now(void);

/* Polls the limits. Any thread of the run may ask, and should about every 100 microseconds. Once
 * the answer has been true, the run is `halted`, and it stays true. */
#define pn_stopped(run) pn_poll((run), __FILE__, __LINE__)
bool pn_poll(pn_run *run, const char *file, int line);

/* Asks the run to stop, unless something has already. */
void pn_stop(pn_run *run, pannier_status why);

/* Lets work that is worth finishing go on for this long after a stop. Withdraw it when that work is
 * done. */
static inline void pn_defer_stop_by(pn_run *run, int64_t nanoseconds) {
    run->deferral += nanoseconds;
}
static inline void pn_end_deferral(pn_run *run, int64_t nanoseconds) {
    run->deferral -= nanoseconds;
}

/* Defers a stop for the greedy selection of this many items: without end for a few, and for a
 * moment if they are so many that the stop would come late. Returns the deferral, for
 * pn_end_deferral. Call it only while no task of the run is open. */
int64_t pn_defer_stop(pn_run *run, size_t items);

/* Once many items have been loaded: brings the deadline forward by the time that their result will
 * take. Only the first call counts. */
void pn_reserve_finish(pn_run *run, double nanoseconds);

/* Sets `owed`. The members of a batch add theirs up, since its deadline is the one that counts. */
void pn_reserve_for_ranks(pn_run *run, double nanoseconds);

/* If a progress report is due, writes it, and on the caller's thread delivers it. */
void pn_report(pn_run *run);

/* For the caller's thread alone: calls the progress callback if a report has been written. */
void pn_deliver_report(pn_run *run);

/* For a lock that is usually held for so short a time that sleeping on it would cost far more. */
void pn_lock_briefly(pthread_mutex_t *lock);

/* Guards the workspace, and whatever else the run's tasks share. */
static inline void pn_lock(pn_run *run) {
    if (run->shared)
        pn_lock_briefly(&run->lock);
}

static inline void pn_unlock(pn_run *run) {
    if (run->shared)
        pthread_mutex_unlock(&run->lock);
}

/* x units as a double. */
double pn_to_real(int64_t x, pannier_unit unit);

/* Test hook: if set, it sees every poll, and interrupts the run by returning true. */
extern bool (*pn_poll_hook)(const char *file, int line);

#endif
