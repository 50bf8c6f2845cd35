/* A trial asks whether some selection obeys a subset of the rules. It is a scenario that ends at
 * its first selection, and has the caller's values only if the cutoff is in the set. It leaves out
 * the items that cannot help to obey any rule of the set. */
#ifndef PN_SCENARIO_TRIALS_H
#define PN_SCENARIO_TRIALS_H

#include "scenario/witness.h"

typedef enum pn_trial_outcome {
    PN_FEASIBLE,
    PN_INFEASIBLE,
    PN_OUT_OF_TIME, /* a longer trial may decide */
    PN_UNDECIDED    /* memory ran out, the trial was refused, or rounding left it open */
} pn_trial_outcome;

typedef struct pn_trials {
    const pn_rule_list *list;
    pn_witness witness; /* of the last trial that found one; at first the empty selection */
    bool witnessed;     /* the last trial did */
    double work;        /* the items and entries of all trials so far */
    int64_t *zeros;     /* for each item */
    uint32_t *places;   /* of each of the caller's items in the trial, plus 1; else 0 */
} pn_trials;

/* False if memory runs out or the run halts; end them either way. */
bool pn_trials_begin(pn_trials *trials, const pn_rule_list *list);
void pn_trials_end(pn_trials *trials);

pn_trial_outcome pn_try_rules(pn_trials *trials, const uint32_t *set, size_t count, double seconds);

#endif
