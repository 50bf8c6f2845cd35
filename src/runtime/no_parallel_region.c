/* Stands in for parallel_region.c where there is no OpenMP: each call stays on its caller's thread.
 */
#include "runtime/parallel_region.h"

int pn_region_usual_threads(void) { return 1; }

int pn_region_thread_limit(void) { return 1; }

bool pn_in_region(void) { return false; }

int pn_region_threads(void) { return 0; }

bool pn_region_hand_over(pn_run *run, int threads, void (*start)(void *context), void *context) {
    (void)run, (void)threads, (void)start, (void)context;
    return false;
}

bool pn_region_add_task(pn_team *team, int most) {
    (void)team, (void)most;
    return false;
}

void pn_region_end_task(pn_team *team) { (void)team; }
