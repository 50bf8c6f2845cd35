/* A series of steps that must go in order, each with parallel loops of its own. On a caller's
 * thread every long loop would cost a hand-over to the parallel region, and short ones would not be
 * shared at all. So the rest of the series moves there once, before its first long step. */
#ifndef PN_RUNTIME_SERIES_H
#define PN_RUNTIME_SERIES_H

#include "runtime/run.h"

typedef struct pn_series {
    double (*work_ahead)(const void *context); /* what the next step should have for tasks */
    bool (*step)(void *context);               /* false ends the series */
} pn_series;

void pn_run_series(pn_run *run, const pn_series *series, void *context);

#endif
