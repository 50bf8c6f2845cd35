#include "presolve/fix.h"

#include "runtime/stats.h"

typedef struct fixing {
    pn_subproblem *sub;
    const uint8_t *verdicts;
    pn_multipliers multipliers;
    pn_wide gap;
} fixing;

typedef struct tally {
    const fixing *rule;
    pn_total in, free;
    int64_t in_count, heaviest;
} tally;

typedef pn_verdict judge(const fixing *rule, const pn_item *item, size_t place);

__attribute__((always_inline)) static inline size_t sieve(tally *all, pn_block block,
                                                          judge *verdict_on) {
    const fixing rule = *all->rule; /* so that stores cannot alias it */
    pn_item *items = rule.sub->items;
    uint8_t *taken = rule.sub->taken;
    tally own = {0};
    size_t kept = block.from;
    for (size_t i = block.from; i < block.to; i++) {
        pn_item item = items[i];
        pn_verdict verdict = verdict_on(&rule, &item, i);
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
    pn_lock(rule.sub->run);
    *all = (tally){all->rule, pn_plus(all->in, own.in), pn_plus(all->free, own.free),
                   all->in_count + own.in_count, pn_max(all->heaviest, own.heaviest)};
    pn_unlock(rule.sub->run);
    return kept - block.from;
}

static pn_verdict as_given(const fixing *rule, const pn_item *item, size_t place) {
    (void)item;
    return (pn_verdict)rule->verdicts[place];
}

static pn_verdict by_cost(const fixing *rule, const pn_item *item, size_t place) {
    pn_wide cost = pn_reduced_cost(&rule->multipliers, item);
    (void)place;
    return cost > rule->gap ? PN_IN : (pn_verdict)(cost < -rule->gap);
}

static pn_verdict by_weight(const fixing *rule, const pn_item *item, size_t place) {
    (void)place;
    return item->weight > rule->gap ? PN_OUT : PN_FREE;
}

static size_t sieve_as_given(void *all, pn_block block) { return sieve(all, block, as_given); }
static size_t sieve_by_cost(void *all, pn_block block) { return sieve(all, block, by_cost); }
static size_t sieve_by_weight(void *all, pn_block block) { return sieve(all, block, by_weight); }

static pn_outcome apply(const fixing *rule, pn_block_filter *sieve_block) {
    pn_subproblem *sub = rule->sub;
    tally all = {rule};
    size_t kept = pn_filter(sub->run, PN_ARRAY(sub->items, sub->n), sieve_block, &all);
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
    return apply(&(fixing){sub, verdicts}, sieve_as_given);
}

pn_outcome pn_fix_by_reduced_cost(pn_subproblem *sub, const pn_multipliers *multipliers,
                                  pn_wide gap) {
    return apply(&(fixing){sub, .multipliers = *multipliers, .gap = gap}, sieve_by_cost);
}

pn_outcome pn_fix_heavy(pn_subproblem *sub) {
    return apply(&(fixing){sub, .gap = sub->capacity}, sieve_by_weight);
}
