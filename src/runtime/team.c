/* Sizes a call's team, and divides the process's budget between the calls. */
#include "runtime/team.h"

#include "runtime/machine.h"
#include "runtime/parallel_region.h"
#include "runtime/platform.h"
#include "runtime/tuning.h"

static pthread_mutex_t budget_lock = PTHREAD_MUTEX_INITIALIZER; /* for writing the next two */
static atomic_int budget, sharing_calls;

/* In a child after fork: the parent's calls are gone. */
static void after_fork(void) {
    budget_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    budget = sharing_calls = 0;
}

__attribute__((constructor)) static void watch_forks(void) { pn_after_each_fork(after_fork); }

static int default_threads(void) {
    static atomic_int cap;
    if (cap == 0)
        cap = pn_machine_thread_cap("");
    return (int)pn_min(pn_min(pn_region_usual_threads(), cap), PN_MOST_THREADS);
}

/* The defaults are the calling thread's, and that is the first to ask: a call has no tasks until
 * it knows its size. */
static pn_team *sized_team(const pn_run *run) {
    pn_team *team = run->team;
    if (team->requested == 0) {
        int asked = run->options.threads;
        int limit = asked == 1 ? 1 : pn_region_thread_limit();
        int usual = asked == 1 ? 1 : default_threads();
        team->requested = asked > 0 ? (int)pn_min(asked, PN_MOST_THREADS) : usual;
        team->granted = (int)pn_min(team->requested, limit);
        team->default_threads = (int)pn_min(usual, limit);
    }
    return team;
}

size_t pn_threads_planned(const pn_run *run) { return (size_t)sized_team(run)->requested; }

size_t pn_threads_for(const pn_run *run, double work) {
    bool is_due = run->shared || run->shareable_work + work >= pn_tuning.team_work;
    return is_due ? pn_threads_planned(run) : 1;
}

static void take_share(pn_team *team) {
    pthread_mutex_lock(&budget_lock);
    budget = (int)pn_max(budget, pn_max(team->granted, team->default_threads));
    sharing_calls++;
    pthread_mutex_unlock(&budget_lock);
    team->has_share = true;
}

bool pn_add_shareable_work(pn_run *run, double work) {
    if (!run->shared) {
        run->shareable_work += work;
        run->shared = run->shareable_work >= pn_tuning.team_work && sized_team(run)->granted > 1;
        if (run->shared && !run->team->has_share)
            take_share(run->team);
    }
    return run->shared;
}

int pn_thread_budget(void) { return budget; }

/* The budget over the calls, rounded up. What one call cannot use does not go to the others. */
int pn_thread_share(const pn_team *team) {
    int calls = sharing_calls;
    return (int)pn_min(team->granted, (budget + calls - 1) / calls);
}

void pn_team_end(pn_run *run) {
    if (!run->own_team.has_share)
        return;
    pthread_mutex_lock(&budget_lock);
    if (--sharing_calls == 0)
        budget = 0;
    pthread_mutex_unlock(&budget_lock);
}
