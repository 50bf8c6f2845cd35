#include "runtime/crew.h"

#include "runtime/platform.h"
#include "runtime/run.h"
#include "runtime/tuning.h"

#include <omp.h>
#include <sched.h>

struct pn_crew {
    int size;     /* without the leader, which only sleeps and spawns */
    int requests; /* under the lock */
    atomic_int busy;
    atomic_bool in_region;
    pthread_mutex_t lock;
    pthread_cond_t asked;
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

int pn_crew_usual_threads(void) { return omp_get_max_threads(); }

int pn_crew_thread_limit(void) { return omp_get_thread_limit(); }

static void request(pn_crew *crew) {
    pthread_mutex_lock(&crew->lock);
    crew->requests++;
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(&crew->asked);
}

/* Within a region, it is false once the crew has been idle for a while. The region then ends, since
 * LLVM's runtime does not let threads sleep in one that has had tasks. */
static bool await_request(pn_crew *crew) {
    pthread_mutex_lock(&crew->lock);
    for (bool patient = true; patient && crew->requests == 0;)
        patient =
            crew->in_region
                ? pn_wait(&crew->asked, &crew->lock, pn_tuning.region_nanoseconds) || crew->busy > 0
                : pthread_cond_wait(&crew->asked, &crew->lock) == 0;
    bool asked = crew->requests > 0;
    crew->requests -= asked;
    pthread_mutex_unlock(&crew->lock);
    return asked && !exiting;
}

static void serve(pn_crew *crew) {
    pn_set_default_arithmetic();
    crew->task(crew);
}

/* If OpenMP grants no workers, the leader runs the tasks itself. */
static void spawn_tasks(pn_crew *crew) {
    do {
#pragma omp task firstprivate(crew) if (omp_get_num_threads() > 1)
        serve(crew);
    } while (await_request(crew));
}

/* The crew serves the whole process, so it does not keep the cores of the caller that started it.
 */
static void *lead(void *argument) {
    pn_crew *crew = argument;
    pn_prepare_workers(omp_get_proc_bind() == omp_proc_bind_false);
    for (;;) {
        if (!await_request(crew))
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

/* LLVM's runtime crashes if it is shut down while a region is open. Windows has ended the other
 * threads by now, wherever they were, so this must not wait for their locks. */
__attribute__((destructor)) static void end_regions(void) {
    int64_t end = pn_now() + pn_tuning.region_nanoseconds;
    exiting = true;
    for (pn_crew *crew = crews; crew < crews + crew_count; crew++) {
        for (bool told = false; crew->in_region && pn_now() < end; sched_yield()) {
            if (!told && (told = pthread_mutex_trylock(&crew->lock) == 0)) {
                crew->requests++;
                pthread_mutex_unlock(&crew->lock);
                pthread_cond_signal(&crew->asked);
            }
        }
    }
}

static bool add_crew(void (*task)(pn_crew *crew), int size) {
    pn_crew *crew = &crews[crew_count];
    *crew = (pn_crew){.size = size, .lock = PTHREAD_MUTEX_INITIALIZER, .task = task};
    pn_condition_init(&crew->asked);
    bool started = pn_start_thread(lead, crew);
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
    request(crew);
    return true;
}

void pn_crew_return(pn_crew *crew) { crew->busy--; }
