/* Decides where a taskgroup runs, and which of its tasks are deferred. */
#include "runtime/taskgroup.h"

#include "runtime/parallel_region.h"
#include "runtime/team.h"
#include "runtime/tuning.h"

#include <limits.h>

/* A call that has the whole region defers every task, and OpenMP finds each a thread. One that has
 * only a part keeps to it by having no more tasks than threads. */
static int most_tasks(const pn_team *team) {
    int share = pn_thread_share(team);
    return share >= pn_region_threads() ? INT_MAX : share;
}

bool pn_has_too_many_tasks(const pn_run *run) { return run->team->tasks > most_tasks(run->team); }

pn_task pn_new_task(pn_taskgroup *group) {
    pn_team *team = group->run->team;
    return (pn_task){.group = group,
                     .deferred = group->shared && pn_region_add_task(team, most_tasks(team)),
                     .origin = group->timed ? pn_path_so_far(group->run) : (pn_times){0}};
}

void pn_run_task(const pn_task *task, void (*body)(void *context), void *context) {
    pn_taskgroup *group = task->group;
    pn_strand strand;
    if (group->timed)
        pn_strand_begin(&group->times, task->origin, &strand);
    body(context);
    if (group->timed)
        pn_strand_end(group->run, &group->times, &strand);
    if (task->deferred)
        pn_region_end_task(group->run->team);
}

/* A group, and the function that spawns its first tasks. */
typedef struct root {
    pn_taskgroup group;
    pn_spawner *spawn;
    void *context;
} root;

static void call_spawner(void *context) {
    root *own = context;
    own->spawn(&own->group, own->context);
}

static void run_root(void *context) {
    pn_run_task(&(pn_task){.group = &((root *)context)->group}, call_spawner, context);
}

static root begin_group(pn_run *run, pn_spawner *spawn, void *context) {
    root own = {
        .group = {.run = run, .timed = run->stats != NULL}, .spawn = spawn, .context = context};
    if (own.group.timed)
        own.group.times = pn_fork_begin(run);
    return own;
}

static void end_group(const root *own) {
    if (own->group.timed)
        pn_fork_end(&own->group.times);
}

/* No thread of the region waits for the outermost group, so each can run any task. */
bool pn_move_to_region(pn_run *run, double work, pn_spawner *spawn, void *context) {
    if (work < pn_tuning.handover_work || pn_in_region() || !pn_add_shareable_work(run, work) ||
        pn_thread_share(run->team) == 1)
        return false;
    root own = begin_group(run, spawn, context);
    own.group.shared = true;
    bool moved = pn_region_hand_over(run, pn_thread_budget(), run_root, &own);
    end_group(&own);
    return moved;
}

/* A group that is too short to share counts as serial. */
void pn_run_taskgroup(pn_run *run, double work, pn_spawner *spawn, void *context) {
    if (work < pn_tuning.task_work) {
        spawn(&(pn_taskgroup){.run = run}, context);
        return;
    }
    if (pn_move_to_region(run, work, spawn, context))
        return;
    root own = begin_group(run, spawn, context);
    own.group.shared = pn_in_region() && pn_add_shareable_work(run, work);
    if (own.group.shared) {
#pragma omp taskgroup
        run_root(&own);
    } else {
        run_root(&own);
    }
    end_group(&own);
}
