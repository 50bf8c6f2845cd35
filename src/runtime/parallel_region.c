/* The leader thread, and the hand-over between it and the callers. */
#include "runtime/parallel_region.h"

#include "runtime/platform.h"
#include "runtime/tuning.h"

#include <omp.h>
#include <sched.h>

/* Work that a caller is waiting for. It lives in that caller's stack. */
typedef struct pn_handover {
    pn_team *team;
    void (*start)(void *context);
    void *context;
    struct pn_handover *next;
    bool done;
    pthread_cond_t ended;
} handover;

static struct region {
    pthread_mutex_t lock; /* for all but the counts, and for each hand-over's `done` */
    pthread_cond_t asked;
    bool has_leader;
    handover *waiting;  /* for the leader to spawn them */
    atomic_int threads; /* it changes only while there is no task */
    atomic_int tasks;   /* of all calls, queued or running */
    atomic_bool open, exiting;
} region = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool in_region;

/* In a child after fork: the parent's leader and workers are gone. */
static void after_fork(void) { region = (struct region){.lock = PTHREAD_MUTEX_INITIALIZER}; }

__attribute__((constructor)) static void watch_forks(void) { pn_after_each_fork(after_fork); }

static bool binds_threads(void) { return omp_get_proc_bind() != omp_proc_bind_false; }

/* LLVM's runtime binds the thread that calls omp_get_max_threads to one place. */
int pn_region_usual_threads(void) {
    return binds_threads() ? pn_ask_keeping_cores(omp_get_max_threads) : omp_get_max_threads();
}

int pn_region_thread_limit(void) { return omp_get_thread_limit(); }

bool pn_in_region(void) { return in_region; }

int pn_region_threads(void) { return region.threads; }

bool pn_region_add_task(pn_team *team, int most) {
    for (int tasks = team->tasks; tasks < most;) {
        if (atomic_compare_exchange_weak(&team->tasks, &tasks, tasks + 1)) {
            region.tasks++;
            return true;
        }
    }
    return false;
}

void pn_region_end_task(pn_team *team) {
    region.tasks--;
    if (--team->tasks > 0)
        return;
    pthread_mutex_lock(&region.lock);
    team->handover->done = true;
    pthread_cond_signal(&team->handover->ended);
    pthread_mutex_unlock(&region.lock);
}

static void run_handover(const handover *work) {
    work->start(work->context);
    pn_region_end_task(work->team);
}

/* NULL if the region must end: to change its size, or because it has been idle for a while. LLVM's
 * runtime does not let threads sleep in a region that has had tasks. */
static handover *next_handover(int threads) {
    pthread_mutex_lock(&region.lock);
    for (bool busy = true; busy && !region.waiting && !region.exiting;)
        busy =
            pn_wait(&region.asked, &region.lock, pn_tuning.region_nanoseconds) || region.tasks > 0;
    handover *work = region.threads == threads ? region.waiting : NULL;
    if (work)
        region.waiting = work->next;
    pthread_mutex_unlock(&region.lock);
    return work;
}

/* The region has one thread more than the budget, since the leader sleeps. If OpenMP grants no such
 * extra thread, it spawns one task and goes on to the barrier, where it works too. */
static void spawn_handovers(int threads) {
    for (handover *work = NULL; (work = next_handover(threads));) {
#pragma omp task firstprivate(work)
        run_handover(work);
        if (omp_get_num_threads() <= threads)
            return;
    }
}

static void enter_region(void) {
    in_region = true;
    pn_set_default_arithmetic();
}

/* The region serves the whole process, so it does not keep the cores of the caller that started it.
 * With OMP_PROC_BIND, OpenMP binds its threads to the places. */
static void *lead(void *nothing) {
    pn_prepare_workers(!binds_threads());
    omp_set_dynamic(false);
    for (;;) {
        pthread_mutex_lock(&region.lock);
        while (!region.waiting || region.exiting)
            pthread_cond_wait(&region.asked, &region.lock);
        int threads = region.threads;
        region.open = true;
        pthread_mutex_unlock(&region.lock);
#pragma omp parallel num_threads(threads + 1)
        {
            enter_region();
#pragma omp master
            spawn_handovers(threads);
#pragma omp barrier
            in_region = false;
        }
        region.open = false;
    }
    return nothing;
}

/* LLVM's runtime crashes if it is shut down while a region is open. Windows has ended the other
 * threads by now, wherever they were, so this must not wait for their locks. */
__attribute__((destructor)) static void end_region(void) {
    int64_t end = pn_now() + pn_tuning.region_nanoseconds;
    region.exiting = true;
    for (bool told = false; region.open && pn_now() < end; sched_yield()) {
        if (!told && (told = pthread_mutex_trylock(&region.lock) == 0)) {
            pthread_mutex_unlock(&region.lock);
            pthread_cond_signal(&region.asked);
        }
    }
}

/* Where OMP_THREAD_LIMIT leaves no thread to spare for the leader, it takes one call at a time. */
static bool has_free_thread(int threads) {
    if (!region.has_leader) {
        pn_condition_init(&region.asked);
        region.has_leader = pn_start_thread(lead, NULL);
    }
    if (region.tasks == 0)
        region.threads = threads;
    return region.has_leader && !region.exiting &&
           region.tasks < (region.threads < omp_get_thread_limit() ? region.threads : 1);
}

bool pn_region_hand_over(pn_run *run, int threads, void (*start)(void *context), void *context) {
    pthread_mutex_lock(&region.lock);
    if (!has_free_thread(threads)) {
        pthread_mutex_unlock(&region.lock);
        return false;
    }
    handover work = {.team = run->team, .start = start, .context = context, .next = region.waiting};
    pn_condition_init(&work.ended);
    region.waiting = run->team->handover = &work;
    pn_region_add_task(run->team, 1);
    pthread_cond_signal(&region.asked);
    while (!work.done) {
        if (pn_wait(&work.ended, &region.lock, pn_tuning.report_nanoseconds / 5))
            continue;
        pthread_mutex_unlock(&region.lock);
        pn_deliver_report(run);
        pthread_mutex_lock(&region.lock);
    }
    run->team->handover = NULL;
    pthread_mutex_unlock(&region.lock);
    pthread_cond_destroy(&work.ended);
    return true;
}
