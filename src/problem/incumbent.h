/* The best selection so far, the best bound so far, and what it takes to beat the selection. */
#ifndef PN_INCUMBENT_H
#define PN_INCUMBENT_H

#include "runtime/run.h"

typedef struct pn_incumbent {
    pn_run *run;
    uint8_t *best; /* the incumbent: a flag for each id */
    size_t ids;
    int64_t fixed_value; /* the value of weightless items, which are taken outside the search */
    int64_t value, bound;
    int64_t elsewhere; /* where `bound` is for one case only: a bound for the other */
    int64_t target;    /* only selections worth this much are sought; it never falls */
} pn_incumbent;

static inline bool pn_is_proved(const pn_incumbent *incumbent) {
    return incumbent->bound < incumbent->target;
}

/* Records that the incumbent is now worth `value`, which is below INT64_MAX. */
void pn_improve(pn_incumbent *incumbent, int64_t value);

/* Records that every selection that reaches the target is worth at most `bound`. */
void pn_tighten_bound(pn_incumbent *incumbent, pn_wide bound);

/* Records that the incumbent is the best of the selections worth `target`, if there are any. */
void pn_close(pn_incumbent *incumbent, int64_t target);

#endif
