/* Depth-first search on several threads, with a result that does not depend on their number.
 *
 * Workers search disjoint subtrees, in rounds of a fixed amount of work. In a round each is a task,
 * and only reads what they share. One that finds something pauses. Between rounds their finds are
 * collected, in the workers' order, which may raise the cutoff; and idle workers take subtrees from
 * busy ones. */
#ifndef PN_RUNTIME_ROUNDS_H
#define PN_RUNTIME_ROUNDS_H

#include "runtime/run.h"
#include "runtime/tuning.h"

enum { PN_MOST_WORKERS = 128 };

/* How many workers of this size a tree may have. */
static inline size_t pn_workers_of_size(size_t bytes) {
    return pn_max_size(pn_min_size(pn_tuning.tree_bytes / bytes, PN_MOST_WORKERS), 2);
}

typedef struct pn_worker {
    _Alignas(64) size_t work; /* in this round */
    bool busy;                /* it has nodes left */
    bool paused;              /* it has something to collect */
    void *state;              /* the search's own; NULL until the worker is first started */
} pn_worker;

/* What a search supplies. Only `search` runs as a task. */
typedef struct pn_worker_calls {
    /* Before each round; false ends the search. May be NULL. */
    bool (*prepare)(void *context);
    /* Until the worker has done the allowed work, pauses, or is no longer busy. */
    void (*search)(void *context, pn_worker *worker);
    void (*collect)(void *context, pn_worker *paused);
    /* Starts the idle worker in a subtree of the donor's, if that has one to spare. False if memory
     * runs out, after which the search goes on with the workers that it has. */
    bool (*donate)(void *context, pn_worker *donor, pn_worker *idle);
} pn_worker_calls;

/* The search sets the fields from `run` to `work`, and starts the first worker. Afterwards it frees
 * the workers' states; those that have one come first. */
typedef struct pn_rounds {
    pn_run *run;
    const pn_worker_calls *calls;
    void *context;
    size_t most_workers; /* that may be started */
    size_t round_work;   /* of each worker */
    double work_limit, work;
    size_t allowed_work;                  /* of each worker, in this round */
    size_t busy_count;                    /* in this round, */
    uint8_t busy_places[PN_MOST_WORKERS]; /* and where they are */
    pn_worker workers[PN_MOST_WORKERS];
} pn_rounds;

/* True once no worker is busy. False past the limit on work, if the run halts, or if `prepare` says
 * so. */
bool pn_run_rounds(pn_rounds *rounds);

#endif
