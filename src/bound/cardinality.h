/* The cardinality bound (Martello and Toth; COMBO). The linear relaxation takes the greedy prefix
 * and a fraction of one more item. A selection has no more items than the prefix, or at least one
 * more. In each case a price on the number of items gives a tighter bound, and often only one case
 * is possible at all. */
#ifndef PN_CARDINALITY_H
#define PN_CARDINALITY_H

#include "bound/greedy.h"
#include "bound/multipliers.h"

typedef enum pn_count_case { PN_AT_MOST, PN_AT_LEAST } pn_count_case;

/* `found` is the break of these items at this capacity. */
typedef struct pn_count_problem {
    const pn_item *items;
    size_t n;
    int64_t capacity;
    const pn_break *found;
} pn_count_problem;

/* Looks for the prices that give the least bound on selections of at most, or at least, `count`
 * items. The linear relaxation must break that limit. If time or memory runs out, the prices are
 * still valid. False if that many items cannot fit. */
bool pn_find_count_multipliers(pn_run *run, const pn_count_problem *problem, pn_count_case which,
                               size_t count, pn_multipliers *multipliers);

#endif
