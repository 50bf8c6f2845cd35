/* Stands in for parallel_region.c where there is no OpenMP: each call stays on its caller's thread.
 */
#include "runtime/parallel_region.h"

int pn_region_usual_threads(void) { return 1; }

int pn_region_thread_limit(void) { return 1; }

bool pn_region_dispatch(void (*task)(pn_region *region), int helpers) {
    (void)task, (void)helpers;
    return false;
}

void pn_region_return(pn_region *region) { (void)region; }

void pn_region_after_fork(void) {}
