/* The state of the reductions of one 0/1 subproblem: the break item, the multipliers of its two
 * bounds, and how things stood at each reduction's last turn. reduce.h runs them. The cores and the
 * techniques for structure read the multipliers from here, and report their bounds through it. */
#ifndef PN_PRESOLVE_REDUCER_H
#define PN_PRESOLVE_REDUCER_H

#include "bound/cardinality.h"
#include "model/pool.h"

/* A limit on the number of items, counted with those fixed in, and the multipliers that go with it.
 */
typedef struct pn_count_limit {
    bool known;
    pn_count_case which;
    int64_t count;
    pn_multipliers multipliers; /* of no use while per_item is 0 */
    int64_t bound;              /* on whole selections within the limit */
} pn_count_limit;

/* The entries of the table in reduce.c. */
typedef enum pn_reduction {
    PN_FIX_BY_COUNT,
    PN_FIX_BY_RATIO,
    PN_MERGE_MANY,
    PN_DIVIDE,
    PN_BOUND_BY_COUNT,
    PN_FIX_DOMINATED,
    PN_MERGE_SOME,
    PN_REDUCTIONS
} pn_reduction;

/* How things stood at a reduction's last turn; all zero if it has had none that still counts. */
typedef struct pn_turn {
    int64_t target, bound; /* when it began */
    size_t n;              /* free items when it ended */
} pn_turn;

typedef struct pn_reducer {
    pn_subproblem *sub;
    pn_pool *pool;
    int64_t whole_capacity; /* before any item was fixed */
    pn_turn turns[PN_REDUCTIONS];
    bool thorough, was_thorough; /* whether the reductions that sort may run, and ever might */
    pn_break prefix;
    size_t prefix_among;        /* the number of items that `prefix` is the break of; 0 if none */
    pn_multipliers linear;      /* of the last linear bound */
    pn_wide linear_gap;         /* and its gap, scaled */
    pn_count_limit limit;       /* in a branch it is assumed, not proven */
    bool unmerged;              /* its items are to stay as they are */
    pn_count_limit branches[2]; /* if known: two cases worth searching apart, the likelier first */
} pn_reducer;

/* Those of the cardinality bound if it has any, else those of the linear bound. */
static inline pn_multipliers pn_tightest_multipliers(const pn_reducer *r) {
    pn_multipliers counted = r->limit.multipliers;
    counted.count = r->limit.count - r->sub->fixed_count;
    return counted.per_item != 0 ? counted : r->linear;
}

/* The bound, on the free items alone. */
static inline int64_t pn_free_bound(const pn_reducer *r) {
    return (pn_leaf_bound(r->pool) - r->sub->fixed_value) / r->sub->value_unit;
}

/* Like the reductions, these return PN_OPEN, PN_STOPPED, or PN_NONE once nothing can reach the
 * target. */

/* Takes a bound on the free items. */
static inline pn_outcome pn_bound_free_items(pn_reducer *r, int64_t bound) {
    pn_tighten_bound(r->pool, pn_whole_value(r->sub, bound));
    return pn_is_proved(r->pool) ? PN_NONE : PN_OPEN;
}

/* Finds the break item again, if the free items have changed. */
static inline pn_outcome pn_update_break(pn_reducer *r) {
    const pn_subproblem *sub = r->sub;
    if (r->prefix_among != sub->n &&
        !pn_find_break(sub->run, sub->items, sub->n, sub->total, sub->capacity, &r->prefix))
        return PN_STOPPED;
    r->prefix_among = sub->n;
    return PN_OPEN;
}

#endif
