/* The best selection so far, the best bound so far, and what it takes to beat the selection. */
#ifndef PN_MODEL_INCUMBENT_H
#define PN_MODEL_INCUMBENT_H

#include "model/subproblem.h"

typedef struct pn_incumbent {
    pn_run *run;
    uint8_t *best;  /* a flag for each id; it means nothing while the value is negative */
    uint8_t *draft; /* a new selection is written here first, so a stop never leaves half of one */
    size_t ids;
    int64_t value, bound;
    int64_t target; /* only selections worth this much are sought; it never falls */
    int64_t step;   /* if set, it replaces the call's gap: the target is the value and this */
    int64_t origin; /* what the call's values are beyond these, for the gap and for reports */
    bool reported;  /* it is the call's own, which progress reports follow */
} pn_incumbent;

/* It starts with no selection. False if memory runs out; end it either way. */
bool pn_incumbent_begin(pn_run *run, pn_incumbent *incumbent, size_t ids, int64_t bound);
void pn_incumbent_end(pn_incumbent *incumbent);

/* pn_defer_stop, for the call's own selection. Any other is given up at a stop. */
static inline int64_t pn_defer_stop_for(const pn_incumbent *incumbent, size_t items) {
    return incumbent->reported ? pn_defer_stop(incumbent->run, items) : 0;
}

static inline bool pn_is_proved(const pn_incumbent *incumbent) {
    return incumbent->bound < incumbent->target;
}

/* The most that a bound may exceed a value by and still be within the gap. */
pn_wide pn_tolerance(int64_t value, double gap);

/* Records that `best` is now worth `value`. */
void pn_improve(pn_incumbent *incumbent, int64_t value);

/* The same after a selection has been written to the draft. */
void pn_adopt_draft(pn_incumbent *incumbent, int64_t value);

/* Offers a subproblem's fixed items with some free ones, which are worth `value` and fit: those
 * with a flag in `chosen`, or without it all. The subproblem's target follows the incumbent's.
 * False if the run halts. */
bool pn_offer(pn_incumbent *incumbent, pn_subproblem *sub, const uint8_t *chosen, int64_t value);

/* Records that every selection that reaches the target is worth at most `bound`. */
void pn_tighten_bound(pn_incumbent *incumbent, int64_t bound);

/* Records that the incumbent is the best of the selections worth `target`, if there are any. */
void pn_close(pn_incumbent *incumbent, int64_t target);

#endif
