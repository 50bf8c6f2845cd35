/* OpenMP tasks and taskgroups, with the library's bookkeeping: whether the work pays for threads,
 * the call's share of them (team.h), and the times for --stats. Code spawns a task like this:
 *
 *     pn_task task = pn_new_task(group);
 *     if (task.deferred) {
 *     #pragma omp task firstprivate(task, data)
 *         pn_run_task(&task, body, &data);
 *     } else {
 *         pn_run_task(&task, body, &data);
 *     }
 *
 * An `if` clause would not do, since a caller's own thread must meet no directive.
 *
 * A libgomp thread that waits for a taskgroup runs none of the tasks in a nested one. So a task
 * spawns its children in its own group where it can, and does not wait for them.
 *
 * Each of these layers uses those below it:
 *
 *     rounds.h, pass.h     a depth-first search by workers; a pass over an array
 *     parallel_for.h       a loop
 *     series.h             steps in order, each with loops of its own
 *     taskgroup.h          tasks
 *     team.h               how many threads a call gets
 *     parallel_region.h    the threads
 *
 * Three thresholds decide where a group runs. With less work than `task_work` it is plain calls. On
 * a caller's thread it moves to the region only with `handover_work`, and only once the call's
 * groups total `team_work`. A solve of very many items moves there whole (api/solve.c). */
#ifndef PN_RUNTIME_TASKGROUP_H
#define PN_RUNTIME_TASKGROUP_H

#include "runtime/stats.h"

typedef struct pn_taskgroup {
    pn_run *run;
    bool shared; /* it is in the parallel region, so other threads may run its tasks */
    bool timed;
    pn_fork times;
} pn_taskgroup;

typedef void pn_spawner(pn_taskgroup *group, void *context);

/* Calls `spawn`, and waits for every task of the group, however deeply nested. `work` is about how
 * many sparse states take as long as all of them together. Little work stays on this thread, and
 * so does any while the region has no thread free. */
void pn_run_taskgroup(pn_run *run, double work, pn_spawner *spawn, void *context);

/* Runs the group in the region, and returns true. Returns false, with nothing run, if the work is
 * small, this thread is in the region already, or no thread there is free. */
bool pn_move_to_region(pn_run *run, double work, pn_spawner *spawn, void *context);

typedef struct pn_task {
    pn_taskgroup *group;
    bool deferred; /* it may be left for another thread */
    pn_times origin;
} pn_task;

/* One that is deferred must be run. */
pn_task pn_new_task(pn_taskgroup *group);
void pn_run_task(const pn_task *task, void (*body)(void *context), void *context);

/* Whether the call's share has shrunk, so that a task should end if others can do its work. */
bool pn_has_too_many_tasks(const pn_run *run);

#endif
