#include "model/incumbent.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <assert.h>

bool pn_incumbent_begin(pn_run *run, pn_incumbent *incumbent, size_t ids, int64_t bound) {
    *incumbent = (pn_incumbent){run, .ids = ids, .value = -1, .bound = bound};
    return PN_NEW(run, incumbent->best, ids) && PN_NEW(run, incumbent->draft, ids);
}

void pn_incumbent_end(pn_incumbent *incumbent) {
    PN_DELETE(incumbent->run, incumbent->best, incumbent->ids);
    PN_DELETE(incumbent->run, incumbent->draft, incumbent->ids);
}

static void report(const pn_incumbent *incumbent) {
    if (!incumbent->reported)
        return;
    atomic_store_explicit(&incumbent->run->value, incumbent->origin + incumbent->value,
                          memory_order_relaxed);
    atomic_store_explicit(&incumbent->run->bound, incumbent->origin + incumbent->bound,
                          memory_order_relaxed);
}

/* The gap is a share of the bound's size. It is rounded down to a fraction of 2^53, and the rest is
 * integer arithmetic. */
pn_wide pn_tolerance(int64_t value, double gap) {
    const int64_t one = INT64_C(1) << 53;
    if (gap == 0)
        return 0;
    int64_t share = gap < 1 ? (int64_t)(gap * (double)one) : one - 1;
    return pn_abs(value) * share / (value < 0 ? one + share : one - share);
}

void pn_improve(pn_incumbent *incumbent, int64_t value) {
    assert(value > incumbent->value);
    pn_wide enough = value + (incumbent->step ? incumbent->step - 1
                                              : pn_tolerance(incumbent->origin + value,
                                                             incumbent->run->options.gap));
    incumbent->value = value;
    incumbent->target = pn_clamp(enough + 1, incumbent->target, INT64_MAX);
    pn_tally(incumbent->run, PN_SELECTIONS, 1);
    report(incumbent);
}

void pn_adopt_draft(pn_incumbent *incumbent, int64_t value) {
    uint8_t *before = incumbent->best;
    incumbent->best = incumbent->draft;
    incumbent->draft = before;
    pn_improve(incumbent, value);
}

bool pn_offer(pn_incumbent *incumbent, pn_subproblem *sub, const uint8_t *chosen, int64_t value) {
    value = pn_whole_value(sub, value);
    if (value <= incumbent->value)
        return true;
    if (!pn_copy(sub->run, incumbent->draft, sub->taken, sub->ids) ||
        !pn_set_flags(sub->run, sub->items, sub->n, chosen, incumbent->draft))
        return false;
    pn_adopt_draft(incumbent, value);
    sub->target = incumbent->target;
    return true;
}

static void lower_bound_to(pn_incumbent *incumbent, int64_t bound) {
    if (bound >= incumbent->bound)
        return;
    incumbent->bound = bound;
    pn_tally(incumbent->run, PN_BOUNDS, 1);
    report(incumbent);
}

void pn_tighten_bound(pn_incumbent *incumbent, int64_t bound) {
    lower_bound_to(incumbent, pn_max(bound, incumbent->target - 1));
}

void pn_close(pn_incumbent *incumbent, int64_t target) {
    lower_bound_to(incumbent, pn_max(incumbent->value, target - 1));
}
