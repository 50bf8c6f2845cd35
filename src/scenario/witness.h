/* A witness is a selection that shows some set of rules to be feasible. Which other rules it breaks
 * tells where to look next (infeasible_rules.h). */
#ifndef PN_SCENARIO_WITNESS_H
#define PN_SCENARIO_WITNESS_H

#include "scenario/rule_list.h"

typedef struct pn_witness {
    int64_t *copies; /* of each of the caller's items */
    uint32_t *items; /* those that it takes */
    size_t item_count;
} pn_witness;

/* With the caller's own numbers, added up exactly. False if their lost digits leave a doubt. */
bool pn_surely_obeys(const pn_rule_list *list, const pn_witness *witness, pn_listed_rule rule);

#endif
