/* A model's linear rules: any number of sparse constraints, beside its few dense ones.
 *
 *     low[i] <= sum of constraint i's terms <= high[i]
 *
 * With t[j] = 1 if x[j] > 0 and else 0, "a needs b" is t[a] - t[b] <= 0, and a conflict is
 * t[a] + t[b] <= 1. */
#ifndef PN_MODEL_LINEAR_RULES_H
#define PN_MODEL_LINEAR_RULES_H

#include "runtime/integer.h"

/* amount x[item], or amount t[item]. */
typedef struct pn_term {
    int64_t amount; /* neither 0 nor INT64_MIN */
    uint32_t item;
    bool if_taken; /* it counts once, however many copies are taken */
} pn_term;

/* No item has two terms in one constraint, and the sizes of a constraint's terms total less than
 * 2^PN_WEIGHT_BITS at the most copies. A constraint may have no terms. */
typedef struct pn_linear_rules {
    size_t count;
    const uint32_t *starts; /* each constraint's first term, and then the number of terms */
    const pn_term *terms;
    const pn_wide *low, *high; /* between -PN_INFINITY and PN_INFINITY, which mean no limit */
    /* If positive, the pool's selections are those that are each the best to differ from all the
     * earlier ones in this many t[j]. */
    size_t differ_by;
    uint8_t *priced; /* the search sets the flag of each constraint that has a multiplier */
} pn_linear_rules;

#endif
