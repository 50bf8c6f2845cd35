/* The solution pool's storage for the 0/1 leaf: one selection, as a flag for each item. */
#include "model/pool.h"

#include "runtime/workspace.h"

bool pn_pool_of_flags(pn_run *run, pn_pool *pool, size_t ids, int64_t bound) {
    *pool = (pn_pool){.run = run, .wanted = 1, .value = -1, .bound = bound, .flags.ids = ids};
    return PN_NEW(run, pool->flags.best, ids) && PN_NEW(run, pool->flags.draft, ids);
}

void pn_improve(pn_pool *pool, int64_t value) {
    assert(value > pool->value);
    pn_record_entry(pool, value, value);
    pool->cutoff = pn_leaf_cutoff(pool); /* it stays a value that the leaf can count */
}

void pn_adopt_draft(pn_pool *pool, int64_t value) {
    uint8_t *before = pool->flags.best;
    pool->flags.best = pool->flags.draft;
    pool->flags.draft = before;
    pn_improve(pool, value);
}

bool pn_offer_flags(pn_pool *pool, pn_subproblem *sub, const uint8_t *chosen, int64_t value) {
    value = pn_whole_value(sub, value);
    if (value <= pool->value)
        return true;
    if (!pn_copy(sub->run, pool->flags.draft, sub->taken, sub->ids) ||
        !pn_set_flags(sub->run, sub->items, sub->n, chosen, pool->flags.draft))
        return false;
    pn_adopt_draft(pool, value);
    sub->target = pn_leaf_cutoff(pool);
    return true;
}

void pn_tighten_bound(pn_pool *pool, int64_t bound) {
    pn_limit_pool(pool, pn_max_wide(bound, pool->cutoff - 1));
}

void pn_close(pn_pool *pool, int64_t target) {
    pn_limit_pool(pool, pn_max(pool->value, target - 1));
}
