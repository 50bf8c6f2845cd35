/* Applies the bounds and reductions to the open items. */
#ifndef PN_TIGHTEN_H
#define PN_TIGHTEN_H

#include "bound/cardinality.h"
#include "problem/incumbent.h"
#include "reduce/merge.h"

/* A limit on the number of items, counted with those fixed in, and the prices that go with it. */
typedef struct pn_count_limit {
    bool known;
    pn_count_case which;
    int64_t count;
    pn_prices prices; /* of no use while the price per item is 0 */
    int64_t bound;
} pn_count_limit;

typedef struct pn_search {
    pn_incumbent *incumbent;
    pn_open open;
    int64_t capacity; /* of the whole instance */
    pn_merged merged;
    pn_break found; /* of the open items, as of the last linear pass */
    pn_prices linear;
    pn_wide linear_margin;
    pn_count_limit limit;
    bool in_branch;             /* the limit is assumed, not proven */
    pn_count_limit branches[2]; /* if known: two cases worth searching apart, the likelier first */
    int64_t tightened_for, thorough_for; /* the targets of the last passes */
    size_t counted_among;                /* open items when the count was last priced */
    int64_t counted_gap;                 /* and bound - target then */
} pn_search;

/* False if the search is over. Otherwise the open items each fit, and not all together. A
 * `thorough` pass adds the reductions that sort. Nothing is done twice for the same target. */
bool pn_tighten(pn_search *search, bool thorough);

const pn_prices *pn_tightest_prices(pn_search *search);

/* Offers the incumbent the items fixed in, with the open items that have a note. They must fit. */
void pn_search_accept(pn_search *search);

#endif
