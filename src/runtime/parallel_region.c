/* The leader threads, and the library's only OpenMP pragmas. */
#include "runtime/parallel_region.h"

#include "runtime/platform.h"
#include "runtime/run.h"
#include "runtime/tuning.h"

#include <omp.h>
#include <sched.h>

struct pn_region {
    int size;     /* without the leader, which only sleeps and spawns */
    int requests; /* under the lock */
    atomic_int busy;
    atomic_bool in_region;
    pthread_mutex_t lock;
    pthread_cond_t asked;
    void (*task)(pn_region *region);
};

static pn_region regions[PN_MOST_THREADS];
static atomic_int region_count;
static int worker_count;
static atomic_bool exiting;

void pn_region_after_fork(void) {
    region_count = 0;
    worker_count = 0;
}

int pn_region_usual_threads(void) { return omp_get_max_threads(); }

int pn_region_thread_limit(void) { return omp_get_thread_limit(); }

static void request(pn_region *region) {
    pthread_mutex_lock(&region->lock);
    region->requests++;
    pthread_mutex_unlock(&region->lock);
    pthread_cond_signal(&region->asked);
}

/* Within a region, it is false once the region has been idle for a while. The region then ends,
 * since LLVM's runtime does not let threads sleep in one that has had tasks. */
static bool await_request(pn_region *region) {
    pthread_mutex_lock(&region->lock);
    for (bool waiting = true; waiting && region->requests == 0;)
        waiting = region->in_region
                      ? pn_wait(&region->asked, &region->lock, pn_tuning.region_nanoseconds) ||
                            region->busy > 0
                      : pthread_cond_wait(&region->asked, &region->lock) == 0;
    bool asked = region->requests > 0;
    region->requests -= asked;
    pthread_mutex_unlock(&region->lock);
    return asked && !exiting;
}

static void serve(pn_region *region) {
    pn_set_default_arithmetic();
    region->task(region);
}

/* If OpenMP grants no workers, the leader runs the tasks itself. */
static void spawn_tasks(pn_region *region) {
    do {
#pragma omp task firstprivate(region) if (omp_get_num_threads() > 1)
        serve(region);
    } while (await_request(region));
}

/* The region serves the whole process, so it does not keep the cores of the caller that started it.
 */
static void *lead(void *argument) {
    pn_region *region = argument;
    pn_prepare_workers(omp_get_proc_bind() == omp_proc_bind_false);
    for (;;) {
        if (!await_request(region))
            continue;
        region->in_region = true;
        if (!exiting) {
#pragma omp parallel num_threads(region->size + 1)
#pragma omp master
            spawn_tasks(region);
        }
        region->in_region = false;
    }
    return NULL;
}

/* LLVM's runtime crashes if it is shut down while a region is open. Windows has ended the other
 * threads by now, wherever they were, so this must not wait for their locks. */
__attribute__((destructor)) static void end_regions(void) {
    int64_t end = pn_now() + pn_tuning.region_nanoseconds;
    exiting = true;
    for (pn_region *region = regions; region < regions + region_count; region++) {
        for (bool told = false; region->in_region && pn_now() < end; sched_yield()) {
            if (!told && (told = pthread_mutex_trylock(&region->lock) == 0)) {
                region->requests++;
                pthread_mutex_unlock(&region->lock);
                pthread_cond_signal(&region->asked);
            }
        }
    }
}

static bool add_region(void (*task)(pn_region *region), int size) {
    pn_region *region = &regions[region_count];
    *region = (pn_region){.size = size, .lock = PTHREAD_MUTEX_INITIALIZER, .task = task};
    pn_condition_init(&region->asked);
    bool started = pn_start_thread(lead, region);
    region_count += started;
    worker_count += started ? size : 0;
    return started;
}

bool pn_region_dispatch(void (*task)(pn_region *region), int helpers) {
    pn_region *region = regions;
    while (region < regions + region_count && region->busy == region->size)
        region++;
    if (region == regions + region_count &&
        (worker_count >= helpers || !add_region(task, helpers - worker_count)))
        return false;
    region->busy++;
    request(region);
    return true;
}

void pn_region_return(pn_region *region) { region->busy--; }
