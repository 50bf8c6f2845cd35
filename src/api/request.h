/* What one call asks: the caller's structs in this release's layout. Refinement (refine.h) changes
 * how the columns are read, or the capacity, and sends the request through the pipeline again. */
#ifndef PN_API_REQUEST_H
#define PN_API_REQUEST_H

#include "api/number.h"
#include "runtime/run.h"

/* The linear rules that a request had before they were upgraded (upgrade.h). */
typedef struct pn_stated_rules {
    const pannier_rules *rules;
    size_t
        budgets[PANNIER_MOST_CAPACITIES]; /* the constraint that each capacity was, or SIZE_MAX */
} pn_stated_rules;

typedef struct pn_request {
    pn_run *run;
    pannier_problem problem;
    pannier_rules rules; /* zero if there are none */
    bool frontier;
    pn_column values, weights;     /* the problem's arrays, as they are to be read */
    const pn_stated_rules *stated; /* NULL unless it has been upgraded */
    bool refuted; /* it is known to have no selection, and only the cause is asked */
} pn_request;

/* 1 to maximise, -1 to minimise. A value times this is a profit. */
static inline int pn_sense(const pn_request *request) {
    return request->rules.flags & PANNIER_MINIMIZE ? -1 : 1;
}

/* Whether differ_by asks for more than that the ranks are distinct. */
static inline bool pn_must_differ(const pn_request *request) {
    return request->rules.best > 1 && request->rules.differ_by > (request->problem.counts ? 0 : 1);
}

/* Under capacity i, where 0 is the problem's own, and as the caller gave them. */
static inline pn_column pn_given_weights(const pn_request *request, size_t i) {
    const pannier_capacity *more = i > 0 ? &request->rules.capacities[i - 1] : NULL;
    return more ? pn_column_of(more->weights, more->real_weights, more->decimal_weights)
                : pn_unsaturated(request->weights);
}

#endif
