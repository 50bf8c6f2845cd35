/* What a call asks, and its answer in one whole unit for each column. */
#ifndef PN_API_REQUEST_H
#define PN_API_REQUEST_H

#include "api/number.h"
#include "runtime/run.h"

typedef struct pn_request {
    pn_run *run;
    pannier_problem problem; /* both are whole copies of the caller's */
    pannier_rules rules;     /* zero if there are none */
    bool frontier;
    pn_column values, weights; /* the problem's arrays, as they are to be read */
} pn_request;

/* 1 to maximise, -1 to minimise. A value times this is a profit. */
static inline int pn_sense(const pn_request *request) {
    return request->rules.flags & PANNIER_MINIMIZE ? -1 : 1;
}

/* Under the capacity of this rank, from 0, and as the caller gave them. */
static inline pn_column pn_given_weights(const pn_request *request, size_t rank) {
    const pannier_capacity *more = rank > 0 ? &request->rules.capacities[rank - 1] : NULL;
    return more ? pn_column_of(more->weights, more->real_weights, more->decimal_weights)
                : pn_unsaturated(request->weights);
}

/* Its totals are those of the rounded numbers. Never NULL. */
pannier_result *pn_answer_in_units(const pn_request *request);

#endif
