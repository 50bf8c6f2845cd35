/* A series of steps that must go in order, each with parallel loops of its own. On a caller's
 * thread every long loop would cost a hand-over to the parallel region, and short ones would not be
 * shared at all. So the rest of the series moves there once, before its first long step. */
#ifndef PN_RUNTIME_SERIES_H
#define PN_RUNTIME_SERIES_H

#include "runtime/run.h"
#include "runtime/tuning.h"

typedef struct pn_series {
    double (*work_ahead)(const void *context); /* what the next step should have for tasks */
    bool (*step)(void *context);               /* false ends the series */
} pn_series;

void pn_run_series(pn_run *run, const pn_series *series, void *context);

/* For a search that cannot tell what is ahead: once it is long, about as much as is behind. */
static inline double pn_work_to_come(double work_so_far) {
    return work_so_far < pn_tuning.long_search_work ? 0 : work_so_far;
}

#endif
