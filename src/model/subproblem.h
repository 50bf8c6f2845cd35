/* A 0/1 knapsack that is being solved: the leaf's whole problem, a branch, a core or a node of the
 * recursion. It asks for a best selection of the free items j with
 *
 *     sum w[j] x[j] <= capacity,    fixed_value + value_unit * sum v[j] x[j] >= target.
 *
 * The target is the cutoff z of the bounds' formulas, and is usually the incumbent's value plus 1.
 * Reductions fix items and divide the numbers, and all keep this invariant: if any selection
 * reaches the target, a best one agrees with all that has been fixed. */
#ifndef PN_MODEL_SUBPROBLEM_H
#define PN_MODEL_SUBPROBLEM_H

#include "model/item.h"

typedef enum pn_outcome {
    PN_OPEN,      /* not decided yet */
    PN_FOUND,     /* a best selection, which reaches the target */
    PN_NONE,      /* proved: nothing more is to be found that reaches it */
    PN_STOPPED,   /* by a time limit or a cancellation */
    PN_NO_MEMORY, /* another way may still fit */
} pn_outcome;

/* Why a pass or an allocation has just failed. */
static inline pn_outcome pn_failure(const pn_run *run) {
    return run->halted ? PN_STOPPED : PN_NO_MEMORY;
}

/* Work after which a sweep gives up, with PN_OPEN. If there is a `test`, only if that says so. */
typedef struct pn_work_limit {
    double work;
    bool (*test)(const void *context);
    const void *context;
} pn_work_limit;

typedef struct pn_subproblem {
    pn_run *run;
    pn_item *items; /* the free ones; whoever holds the subproblem may reorder and overwrite them */
    size_t n;
    pn_total total;   /* theirs */
    int64_t capacity; /* what is left for them; not negative */
    int64_t target;   /* only selections worth this much, with the fixed items, are of interest */
    int64_t fixed_value, fixed_count; /* of the items fixed in */
    int64_t weight_unit, value_unit;  /* divided out of the free items and the capacity */
    uint8_t *taken;                   /* a flag for each id: set if fixed in, else clear */
    size_t ids;
    int64_t *copies;          /* for each id: how many its piece stands for; NULL for 1 */
    struct pn_merged *merged; /* what undoes merging, or NULL */
    double sparse_work;       /* states that sparse rows may make even if dense ones look faster */
    const pn_work_limit *sweep_limit; /* NULL for no end */
} pn_subproblem;

/* Some of a subproblem's free items, with a capacity and a target of their own. It has no total
 * yet. */
static inline pn_subproblem pn_part_of(const pn_subproblem *whole, pn_item *items, size_t n,
                                       pn_state share, double sparse_work) {
    return (pn_subproblem){.run = whole->run,
                           .items = items,
                           .n = n,
                           .capacity = share.weight,
                           .target = share.value,
                           .weight_unit = 1,
                           .value_unit = 1,
                           .taken = whole->taken,
                           .ids = whole->ids,
                           .sparse_work = sparse_work};
}

/* What the free items must be worth, in their own unit: ceil((target - fixed_value) / value_unit),
 * and at least 0. */
static inline int64_t pn_needed(const pn_subproblem *sub) {
    int64_t rest = pn_max(sub->target - sub->fixed_value, 0);
    return sub->value_unit == 1 || rest == 0 ? rest : (rest - 1) / sub->value_unit + 1;
}

/* The other way: a selection's value, or a bound, given that of its free items. */
static inline int64_t pn_whole_value(const pn_subproblem *sub, int64_t value) {
    return pn_clamp(sub->fixed_value + (pn_wide)sub->value_unit * value, -1, INT64_MAX);
}

/* Into how many equal items a free one could be split. After a division, a single copy may no
 * longer be a whole number of units. */
static inline int64_t pn_copies_in(const pn_subproblem *sub, const pn_item *item) {
    int64_t copies = sub->copies ? sub->copies[item->id] : 1;
    if (copies > 1 && (sub->weight_unit > 1 || sub->value_unit > 1))
        copies = pn_gcd(item->value, pn_gcd(item->weight, copies));
    return copies;
}

static inline bool pn_all_fit(const pn_subproblem *sub) {
    return sub->total.weight <= sub->capacity;
}

#endif
