/* Takes all the items, or enumerates the subsets that fit, depth first. */
#include "dp/base_case.h"

#include "runtime/stats.h"

#include <assert.h>

typedef struct subset {
    int64_t value;
    unsigned bits; /* one for each item's place */
} subset;

/* Of the items from `from` on. They are sorted, so the first that does not fit ends the loop. */
static subset best_subset(const pn_item *items, size_t from, size_t n, int64_t room) {
    subset best = {0};
    for (size_t i = from; i < n && items[i].weight <= room; i++) {
        subset rest = best_subset(items, i + 1, n, room - items[i].weight);
        if (rest.value + items[i].value > best.value)
            best = (subset){.value = rest.value + items[i].value, .bits = rest.bits | 1U << i};
    }
    return best;
}

static int64_t enumerate(const pn_subproblem *sub) {
    assert(sub->n < 32);
    pn_technique outer = pn_enter(sub->run, PN_ENUMERATION);
    subset best = best_subset(sub->items, 0, sub->n, sub->capacity);
    for (size_t i = 0; i < sub->n; i++)
        sub->taken[sub->items[i].id] = best.bits >> i & 1;
    pn_tally(sub->run, PN_FIXED, sub->n);
    pn_leave(sub->run, outer);
    return best.value;
}

pn_outcome pn_solve_base_case(pn_subproblem *sub) {
    if (!pn_all_fit(sub) && sub->n > pn_tuning.base_case_items)
        return PN_OPEN;
    if (pn_all_fit(sub) && !pn_set_flags(sub->run, sub->items, sub->n, NULL, sub->taken))
        return PN_STOPPED;
    sub->fixed_value += pn_all_fit(sub) ? sub->total.value : enumerate(sub);
    sub->n = 0;
    return sub->fixed_value >= sub->target ? PN_FOUND : PN_NONE;
}
