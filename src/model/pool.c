/* The solution pool's cutoff, bound, gap and progress, whichever way it stores its selections. */
#include "model/pool.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

void pn_pool_end(pn_pool *pool) {
    PN_DELETE(pool->run, pool->flags.best, pool->flags.ids);
    PN_DELETE(pool->run, pool->flags.draft, pool->flags.ids);
    if (pool->ranks.reference)
        pn_release_ranks(pool);
}

static void report(const pn_pool *pool) {
    if (!pool->reported)
        return;
    int64_t least = pool->count > 0 ? pool->origin + pool->value : -INT64_MAX;
    pn_wide bound = pool->origin + pool->bound;
    if (pool->outer && pool->outer->count > 0) {
        least = pn_max(least, pool->outer->value);
        bound = pn_max_wide(bound, pool->outer->cutoff - 1);
    }
    if (pool->outer)
        bound = pn_min_wide(bound, pool->outer->bound);
    if (pool->count > 0)
        atomic_store_explicit(&pool->run->value, least, memory_order_relaxed);
    atomic_store_explicit(&pool->run->bound, pn_clamp(bound, least, INT64_MAX),
                          memory_order_relaxed);
}

/* The gap g is a share of the bound's size, so bound - value <= g |bound| holds for
 *     bound - value <= |value| g / (1 - g),  or |value| g / (1 + g) where the value is negative.
 * g is rounded down to a multiple of 2^-53, and the rest is integer arithmetic. */
pn_wide pn_tolerance(int64_t value, double gap) {
    const int64_t one = INT64_C(1) << 53;
    if (gap == 0)
        return 0;
    if (gap > 1)
        return (pn_wide)1 << 64;
    int64_t share = gap < 1 ? (int64_t)(gap * (double)one) : one - 1;
    return pn_abs(value) * share / (value < 0 ? one + share : one - share);
}

void pn_record_entry(pn_pool *pool, int64_t value, int64_t worst) {
    assert(worst <= value);
    pool->value = pool->count > 0 ? pn_max(pool->value, value) : value;
    pool->count += pool->count < pool->wanted;
    if (pool->count == pool->wanted) {
        pn_wide tolerance = pool->step ? pool->step - 1
                                       : pn_tolerance(pool->origin + worst, pool->run->options.gap);
        pool->admission = (pn_wide)worst + 1;
        pool->cutoff = pn_max_wide(pool->cutoff, pool->admission + tolerance);
    }
    pn_tally(pool->run, PN_SELECTIONS, 1);
    report(pool);
}

void pn_limit_pool(pn_pool *pool, pn_wide bound) {
    if (bound >= pool->bound)
        return;
    pool->bound = bound;
    pn_tally(pool->run, PN_BOUNDS, 1);
    report(pool);
}
