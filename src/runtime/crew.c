#include "runtime/crew.h"

#include "runtime/run.h"
#include "runtime/tuning.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

struct pn_crew {
    int size; /* without the leader, which only sleeps and spawns */
    atomic_int busy;
    atomic_bool in_region;
    sem_t requests;
    void (*task)(pn_crew *crew);
};

static pn_crew crews[PN_MOST_THREADS];
static atomic_int crew_count;
static int hired;
static atomic_bool exiting;

void pn_crew_after_fork(void) {
    crew_count = 0;
    hired = 0;
}

/* False once the crew has been idle for a while. The region then ends, since LLVM's runtime does
 * not let threads sleep in one that has had tasks. */
static bool await_request(pn_crew *crew) {
    do {
        struct timespec until = pn_moment_in(pn_tuning.region_nanoseconds);
        if (sem_clockwait(&crew->requests, CLOCK_MONOTONIC, &until) == 0)
            return !exiting;
    } while (crew->busy > 0);
    return false;
}

/* If OpenMP grants no workers, the leader runs the tasks itself. */
static void spawn_tasks(pn_crew *crew) {
    do {
#pragma omp task firstprivate(crew) if (omp_get_num_threads() > 1)
        crew->task(crew);
    } while (await_request(crew));
}

/* The crew serves the whole process, so it does not keep the cores of the caller that started it.
 */
static void use_all_cores(void) {
    cpu_set_t cores;
    if (omp_get_proc_bind() == omp_proc_bind_false &&
        sched_getaffinity(getpid(), sizeof cores, &cores) == 0)
        sched_setaffinity(0, sizeof cores, &cores);
}

static void *lead(void *argument) {
    pn_crew *crew = argument;
    use_all_cores();
    for (;;) {
        if (sem_wait(&crew->requests) != 0)
            continue;
        crew->in_region = true;
        if (!exiting) {
#pragma omp parallel num_threads(crew->size + 1)
#pragma omp master
            spawn_tasks(crew);
        }
        crew->in_region = false;
    }
    return NULL;
}

/* LLVM's runtime crashes if it is shut down while a region is open. */
__attribute__((destructor)) static void end_regions(void) {
    int64_t end = pn_now() + pn_tuning.region_nanoseconds;
    exiting = true;
    for (pn_crew *crew = crews; crew < crews + crew_count; crew++) {
        sem_post(&crew->requests);
        while (crew->in_region && pn_now() < end)
            sched_yield();
    }
}

/* The leader, and so its workers, block signals, which belong to the host. */
static bool add_crew(void (*task)(pn_crew *crew), int size) {
    pn_crew *crew = &crews[crew_count];
    pthread_t leader;
    sigset_t all;
    sigset_t before;
    *crew = (pn_crew){.size = size, .task = task};
    sem_init(&crew->requests, 0, 0);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&leader, NULL, lead, crew) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    crew_count += started;
    hired += started ? size : 0;
    return started;
}

bool pn_crew_dispatch(void (*task)(pn_crew *crew), int helpers) {
    pn_crew *crew = crews;
    while (crew < crews + crew_count && crew->busy == crew->size)
        crew++;
    if (crew == crews + crew_count && (hired >= helpers || !add_crew(task, helpers - hired)))
        return false;
    crew->busy++;
    sem_post(&crew->requests);
    return true;
}

void pn_crew_return(pn_crew *crew) { crew->busy--; }
