/* Takes the steps, on the caller's thread and then in the region. */
#include "runtime/series.h"

#include "runtime/taskgroup.h"

typedef struct rest {
    const pn_series *series;
    void *context;
} rest;

static void take_the_rest(pn_taskgroup *group, void *context) {
    const rest *own = context;
    (void)group;
    while (own->series->step(own->context)) {
    }
}

void pn_run_series(pn_run *run, const pn_series *series, void *context) {
    rest own = {.series = series, .context = context};
    while (!pn_move_to_region(run, series->work_ahead(context), take_the_rest, &own) &&
           series->step(context)) {
    }
}
