/* The last check of a pool's selections, against the caller's own arrays. */
#ifndef PN_API_AUDIT_H
#define PN_API_AUDIT_H

#include "api/index_map.h"
#include "model/pool.h"

/* Of one column over a selection. */
typedef struct pn_sum_of {
    pn_wide rounded[2]; /* down and up */
} pn_sum_of;

typedef struct pn_totals {
    pn_wide copies;
    pn_wide faults; /* picks that their group does not allow */
    pn_sum_of value, weights[PANNIER_MOST_CAPACITIES];
} pn_totals;

typedef enum pn_verdict {
    PN_OBEYS,
    PN_UNSURE, /* that depends on digits that have been lost */
    PN_BREAKS, /* only rounding let it pass */
    PN_FAULTY  /* a bug */
} pn_verdict;

/* The run must not halt during these. */
void pn_total_reference(const pn_index_map *map, const pn_pool *pool, pn_totals *totals);

void pn_total_ranked(const pn_index_map *map, const pn_pool *pool, const pn_pool_entry *ranked,
                     const pn_totals *reference, pn_totals *totals);

pn_verdict pn_judge(const pn_index_map *map, const pn_pool *pool, const pn_pool_entry *ranked,
                    const pn_totals *totals);

/* Where the search saw rounded or saturated values: puts the first `count` of a sorted pool in
 * the order of the caller's own. */
void pn_order_by_given_values(const pn_index_map *map, pn_pool *pool, size_t count);

#endif
