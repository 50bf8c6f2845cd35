/* One filtering pass over the free items, inlined with each of three tests. */
#include "presolve/fix.h"

#include "runtime/stats.h"

typedef struct fixing {
    pn_subproblem *sub;
    const uint8_t *verdicts;
    pn_multipliers multipliers;
    pn_wide limit; /* on the cost, or on the weight */
} fixing;

typedef struct fixed_totals {
    const fixing *test;
    pn_total in, free;
    int64_t in_count, heaviest;
} fixed_totals;

typedef pn_verdict item_test(const fixing *test, const pn_item *item, size_t place);

__attribute__((always_inline)) static inline size_t fix_block(fixed_totals *all, pn_block block,
                                                              item_test *verdict_on) {
    const fixing test = *all->test; /* so that stores cannot alias it */
    pn_item *items = test.sub->items;
    uint8_t *taken = test.sub->taken;
    fixed_totals own = {0};
    size_t kept = block.from;
    for (size_t i = block.from; i < block.to; i++) {
        pn_item item = items[i];
        pn_verdict verdict = verdict_on(&test, &item, i);
        if (verdict == PN_IN) {
            own.in = pn_plus(own.in, pn_total_of(&item, 1));
            own.in_count++;
            taken[item.id] = 1;
        }
        items[kept] = item;
        kept += verdict == PN_FREE;
    }
    for (size_t i = block.from; i < kept; i++) {
        own.free = pn_plus(own.free, pn_total_of(&items[i], 1));
        own.heaviest = pn_max(own.heaviest, items[i].weight);
    }
    pn_lock(test.sub->run);
    *all = (fixed_totals){.test = all->test,
                          .in = pn_plus(all->in, own.in),
                          .free = pn_plus(all->free, own.free),
                          .in_count = all->in_count + own.in_count,
                          .heaviest = pn_max(all->heaviest, own.heaviest)};
    pn_unlock(test.sub->run);
    return kept - block.from;
}

static pn_verdict as_given(const fixing *test, const pn_item *item, size_t place) {
    (void)item;
    return (pn_verdict)test->verdicts[place];
}

static pn_verdict by_cost(const fixing *test, const pn_item *item, size_t place) {
    pn_wide cost = pn_reduced_cost(&test->multipliers, item);
    (void)place;
    return cost > test->limit ? PN_IN : (pn_verdict)(cost < -test->limit);
}

static pn_verdict by_weight(const fixing *test, const pn_item *item, size_t place) {
    (void)place;
    return item->weight > test->limit ? PN_OUT : PN_FREE;
}

static size_t block_as_given(void *all, pn_block block) { return fix_block(all, block, as_given); }
static size_t block_by_cost(void *all, pn_block block) { return fix_block(all, block, by_cost); }
static size_t block_by_weight(void *all, pn_block block) {
    return fix_block(all, block, by_weight);
}

static pn_outcome apply(const fixing *test, pn_block_filter *filter) {
    pn_subproblem *sub = test->sub;
    fixed_totals all = {.test = test};
    size_t kept = pn_filter(sub->run, PN_ARRAY(sub->items, sub->n), filter, &all);
    if (kept == PN_HALTED)
        return PN_STOPPED;
    pn_tally(sub->run, PN_FIXED, sub->n - kept);
    if (all.in.weight > sub->capacity)
        return PN_NONE;
    sub->n = kept;
    sub->total = all.free;
    sub->capacity -= (int64_t)all.in.weight;
    sub->fixed_value += all.in.value * sub->value_unit;
    sub->fixed_count += all.in_count;
    return all.heaviest > sub->capacity ? pn_fix_heavy(sub) : PN_OPEN;
}

pn_outcome pn_fix(pn_subproblem *sub, const uint8_t *verdicts) {
    return apply(&(fixing){.sub = sub, .verdicts = verdicts}, block_as_given);
}

pn_outcome pn_fix_by_reduced_cost(pn_subproblem *sub, const pn_multipliers *multipliers,
                                  pn_wide gap) {

    return apply(&(fixing){.sub = sub, .multipliers = *multipliers, .limit = gap}, block_by_cost);
}

pn_outcome pn_fix_heavy(pn_subproblem *sub) {
    return apply(&(fixing){.sub = sub, .limit = sub->capacity}, block_by_weight);
}
