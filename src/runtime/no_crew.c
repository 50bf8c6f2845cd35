/* Stands in for crew.c where there is no OpenMP: each call stays on its caller's thread. */
#include "runtime/crew.h"

int pn_crew_usual_threads(void) { return 1; }

int pn_crew_thread_limit(void) { return 1; }

bool pn_crew_dispatch(void (*task)(pn_crew *crew), int helpers) {
    (void)task, (void)helpers;
    return false;
}

void pn_crew_return(pn_crew *crew) { (void)crew; }

void pn_crew_after_fork(void) {}
