/* Spawns the tasks of a loop, and deals its indexes out to them. */
#include "runtime/parallel_for.h"

#include "runtime/team.h"
#include "runtime/tuning.h"

/* For the span, an index waits for those before it only where the width makes it. */
static void run_timed_index(pn_loop *loop, size_t index) {
    pn_taskgroup *group = loop->group;
    pn_times origin = loop->origin;
    pn_strand strand;
    origin.span += loop->width < loop->count ? loop->spent / (int64_t)loop->width : 0;
    pn_path_so_far(group->run);
    pn_strand_begin(&group->times, origin, &strand);
    loop->body(loop->context, index);
    pn_strand_end(group->run, &group->times, &strand);
    loop->spent += strand.own.work;
}

/* False if none is left. */
static bool run_next_index(pn_loop *loop) {
    size_t index = loop->next++;
    if (index >= loop->count)
        return false;
    if (loop->group->timed && loop->width > 1)
        run_timed_index(loop, index);
    else
        loop->body(loop->context, index);
    return true;
}

static void help_with_loop(void *context);

static size_t indexes_left(const pn_loop *loop) {
    return loop->count - pn_min_size(loop->next, loop->count);
}

/* Only the first task spawns others, so they are siblings, and never too many. They are counted
 * here, since one that OpenMP runs at once has left loop->tasks again before the next is spawned.
 */
static void spawn_helpers(pn_loop *loop) {
    size_t share = (size_t)pn_thread_share(loop->group->run->team);
    size_t wanted = pn_min_size(pn_min_size(loop->width, indexes_left(loop)), share);
    for (size_t tasks = loop->tasks; tasks < wanted; tasks++) {
        pn_task task = pn_new_task(loop->group);
        if (!task.deferred)
            return;
        loop->tasks++;
#pragma omp task firstprivate(task, loop)
        pn_run_task(&task, help_with_loop, loop);
    }
}

/* It ends early if the call's share has shrunk, which frees a thread for another call. */
static void help_with_loop(void *context) {
    pn_loop *loop = context;
    while (run_next_index(loop) && !pn_has_too_many_tasks(loop->group->run)) {
    }
    loop->tasks--;
}

/* On a caller's thread, the rest of the loop moves to the region as soon as that has room. */
static bool move_rest(pn_loop *loop) {
    size_t left = indexes_left(loop);
    return left > 1 && loop->width > 1 &&
           pn_move_to_region(loop->group->run, loop->work * (double)left / (double)loop->count,
                             pn_spawn_loop, loop);
}

void pn_spawn_loop(pn_taskgroup *group, void *context) {
    pn_loop *loop = context;
    loop->group = group;
    loop->tasks = 1;
    if (group->timed)
        loop->origin = pn_path_so_far(group->run);
    do {
        if (group->shared)
            spawn_helpers(loop);
        else if (group->run->shared && move_rest(loop))
            return;
    } while (run_next_index(loop));
}

void pn_limited_parallel_for(pn_run *run, size_t count, size_t width, double work,
                             pn_loop_body *body, void *context) {
    if (count > 1 && width > 1 && work >= pn_tuning.task_work) {
        pn_loop loop = {
            .count = count, .width = width, .work = work, .body = body, .context = context};
        pn_run_taskgroup(run, work, pn_spawn_loop, &loop);
        return;
    }
    for (size_t i = 0; i < count; i++)
        body(context, i);
}

void pn_parallel_for(pn_run *run, size_t count, double work, pn_loop_body *body, void *context) {
    pn_limited_parallel_for(run, count, count, work, body, context);
}
