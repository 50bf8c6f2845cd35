/* Sizes a call's team, and runs each loop on the calling thread or through the scheduler. */
#include "runtime/team.h"

#include "runtime/machine.h"
#include "runtime/parallel_region.h"
#include "runtime/scheduler.h"
#include "runtime/stats.h"
#include "runtime/tuning.h"

static int default_threads(void) {
    static atomic_int cap;
    if (cap == 0)
        cap = pn_machine_thread_cap("");
    return (int)pn_min(pn_min(pn_region_usual_threads(), cap), PN_MOST_THREADS);
}

/* The defaults are the calling thread's, and that is the first to ask: a team has no helpers
 * until it knows its size. */
static pn_team *sized_team(const pn_run *run) {
    pn_team *team = run->team;
    if (team->planned == 0) {
        int asked = run->options.threads;
        int limit = asked == 1 ? 1 : pn_region_thread_limit();
        int usual = asked == 1 ? 1 : default_threads();
        team->planned = asked > 0 ? (int)pn_min(asked, PN_MOST_THREADS) : usual;
        team->threads = (int)pn_min(team->planned, limit);
        team->default_threads = (int)pn_min(usual, limit);
    }
    return team;
}

size_t pn_threads_planned(const pn_run *run) { return (size_t)sized_team(run)->planned; }

/* A run asks for helpers only once it has had enough work that they could have shared. */
static bool worth_sharing(pn_run *run, double work) {
    if (!run->shared) {
        run->shareable_work += work;
        run->shared = run->shareable_work >= pn_tuning.team_work && sized_team(run)->threads > 1;
    }
    return run->shared;
}

static void run_loop(pn_run *run, size_t count, size_t width, bool sharing, pn_task *task,
                     void *context) {
    if (sharing) {
        pn_scheduler_run(&(pn_loop){.run = run,
                                    .body = task,
                                    .context = context,
                                    .count = count,
                                    .width = (int)pn_min_size(width, PN_MOST_THREADS)});
        return;
    }
    for (size_t i = 0; i < count; i++)
        task(context, i);
}

typedef struct timed_loop {
    pn_run *run;
    pn_task *task;
    void *context;
    pn_fork fork;
} timed_loop;

static void time_task(void *context, size_t index) {
    timed_loop *loop = context;
    pn_strand strand;
    pn_strand_begin(&loop->fork, &strand);
    loop->task(loop->context, index);
    pn_strand_end(loop->run, &loop->fork, &strand);
}

/* A loop that is too short to share counts as serial. */
void pn_pipeline(pn_run *run, size_t count, size_t width, double work, pn_task *task,
                 void *context) {
    bool parallel = count > 1 && width > 1 && work >= pn_tuning.task_work;
    bool sharing = parallel && worth_sharing(run, work);
    if (!parallel || !run->stats) {
        run_loop(run, count, width, sharing, task, context);
        return;
    }
    timed_loop loop = {.run = run, .task = task, .context = context, .fork = pn_fork_begin(run)};
    run_loop(run, count, width, sharing, time_task, &loop);
    pn_fork_end(&loop.fork, count, width);
}

void pn_parallel_for(pn_run *run, size_t count, double work, pn_task *task, void *context) {
    pn_pipeline(run, count, count, work, task, context);
}

void pn_team_end(pn_run *run) {
    if (run->own_team.working > 0)
        pn_scheduler_leave(&run->own_team);
}
