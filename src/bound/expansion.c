/* Filters and sorts the next interval of items beyond an expanding core. */
#include "bound/expansion.h"

typedef struct flip_test {
    const pn_expansion *side;
    pn_item *items;
    int64_t target;
} flip_test;

/* pn_may_flip for a whole pass, with all that does not depend on the item worked out first. A flip
 * costs -direction (v w[b] - w v[b]), scaled, and that may be at most the gap. */
typedef struct cost_limit {
    int64_t per_weight, per_value;
    pn_wide gap;
} cost_limit;

static cost_limit cost_limit_of(const flip_test *test) {
    const pn_break *prefix = test->side->prefix;
    return (cost_limit){.per_weight = test->side->direction * prefix->item.value,
                        .per_value = -test->side->direction * prefix->item.weight,
                        .gap = pn_linear_gap(prefix, test->target)};
}

static inline bool is_within(cost_limit limit, const pn_item *item) {
    return (pn_wide)item->weight * limit.per_weight + (pn_wide)item->value * limit.per_value <=
           limit.gap;
}

/* Few items may be flipped, so these two move only those. Each returns the length of the front part
 * of its block. */
static size_t flippable_first(void *context, pn_block block) {
    const cost_limit limit = cost_limit_of(context);
    pn_item *items = ((const flip_test *)context)->items;
    pn_item *kept = items + block.from;
    for (pn_item *item = kept; item < items + block.to; item++)
        if (__builtin_expect(is_within(limit, item), 0))
            pn_swap_by_ratio(item, kept++);
    return (size_t)(kept - (items + block.from));
}

static size_t flippable_last(void *context, pn_block block) {
    const cost_limit limit = cost_limit_of(context);
    pn_item *items = ((const flip_test *)context)->items;
    pn_item *kept = items + block.to;
    for (pn_item *item = kept; item > items + block.from;)
        if (__builtin_expect(is_within(limit, --item), 0))
            pn_swap_by_ratio(item, --kept);
    return (size_t)(kept - (items + block.from));
}

/* Of the items from `near` up to `far`, moves those that may be flipped towards the core, or with
 * `outward` away from it. Returns how many there are, or PN_HALTED. */
static inline size_t gather_flippable(const pn_expansion *side, ptrdiff_t near, ptrdiff_t far,
                                      int64_t target, bool outward) {
    size_t n = (size_t)((far - near) * side->direction);
    flip_test s = {.side = side,
                   .items = side->items + (side->direction > 0 ? near : far + 1),
                   .target = target};
    if (outward == (side->direction < 0))
        return pn_partition(side->run, PN_ARRAY(s.items, n), flippable_first, &s);
    size_t others = pn_partition(side->run, PN_ARRAY(s.items, n), flippable_last, &s);
    return others == PN_HALTED ? PN_HALTED : n - others;
}

bool pn_expansion_refill(pn_expansion *side, int64_t target) {
    ptrdiff_t direction = side->direction;
    pn_pivots *pivots = side->pivots;
    while (side->sorted != side->end) {
        /* An interval runs up to the next pivot and includes it. */
        ptrdiff_t far = pivots->count ? pivots->places[--pivots->count] + direction : side->end;
        size_t length = gather_flippable(side, side->sorted, far, target, true);
        if (length == PN_HALTED)
            return false;
        ptrdiff_t near = far - (ptrdiff_t)length * direction;
        while (length > pn_tuning.expansion_items) {
            ptrdiff_t low = direction > 0 ? near : far + 1;
            size_t rank = pn_partition_by_ratio(side->run, side->items + low, length);
            if (rank == PN_HALTED)
                return false;
            if (low + (ptrdiff_t)rank + direction != far)
                pn_pivots_push(pivots, (size_t)(far - direction));
            far = low + (ptrdiff_t)rank + direction;
            length = (size_t)((far - near) * direction);
        }
        if (!pn_sort_by_ratio(side->run, side->items + (direction > 0 ? near : far + 1), length))
            return false;
        side->next = near;
        side->sorted = far;
        if (length > 0)
            return true;
    }
    return false;
}

void pn_expansion_narrow(pn_expansion *side, int64_t target) {
    size_t kept = gather_flippable(side, side->edge, side->end, target, false);
    side->next = side->sorted = side->edge;
    side->pivots->count = 0;
    if (kept != PN_HALTED)
        side->end = side->edge + (ptrdiff_t)kept * side->direction;
}
