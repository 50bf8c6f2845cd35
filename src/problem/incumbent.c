#include "problem/incumbent.h"

/* The most that a bound may exceed the value by and still be within the gap. The gap is rounded
 * down to a fraction of 2^53, and the rest is integer arithmetic. */
static pn_wide tolerance(int64_t value, double gap) {
    const int64_t one = INT64_C(1) << 53;
    if (gap == 0)
        return 0;
    int64_t share = gap < 1 ? (int64_t)(gap * (double)one) : one - 1;
    return (pn_wide)value * share / (one - share);
}

void pn_improve(pn_incumbent *incumbent, int64_t value) {
    pn_wide enough = value + tolerance(incumbent->fixed_value + value, incumbent->run->options.gap);
    incumbent->value = value;
    incumbent->target = pn_clamp(enough + 1, incumbent->target, INT64_MAX);
    atomic_store_explicit(&incumbent->run->value, incumbent->fixed_value + value,
                          memory_order_relaxed);
}

void pn_tighten_bound(pn_incumbent *incumbent, pn_wide bound) {
    incumbent->bound =
        pn_clamp(bound, pn_min(incumbent->target - 1, incumbent->bound), incumbent->bound);
    atomic_store_explicit(
        &incumbent->run->bound,
        incumbent->fixed_value +
            pn_max(pn_max(incumbent->bound, incumbent->elsewhere), incumbent->value),
        memory_order_relaxed);
}

void pn_close(pn_incumbent *incumbent, int64_t target) {
    incumbent->bound = pn_min(incumbent->bound, pn_max(incumbent->value, target - 1));
}
