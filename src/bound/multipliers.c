/* Finds the relaxed optimum at given multipliers, in one pass. */
#include "bound/multipliers.h"

typedef struct relaxing {
    const pn_subproblem *sub;
    const pn_multipliers *multipliers;
    pn_total total;
    int64_t count;
} relaxing;

static void relax_block(void *context, pn_block block) {
    relaxing *all = context;
    const pn_item *items = all->sub->items;
    pn_total total = {0};
    int64_t count = 0;
    for (size_t i = block.from; i < block.to; i++) {
        int64_t take = -(int64_t)(pn_reduced_cost(all->multipliers, &items[i]) > 0);
        total.weight += (uint64_t)(items[i].weight & take);
        total.value += items[i].value & take;
        count -= take;
    }
    pn_lock(all->sub->run);
    all->total = pn_plus(all->total, total);
    all->count += count;
    pn_unlock(all->sub->run);
}

bool pn_relax(const pn_subproblem *sub, const pn_multipliers *multipliers, pn_relaxation *relaxed) {
    relaxing all = {.sub = sub, .multipliers = multipliers};
    if (!pn_pass(sub->run, sub->n, relax_block, &all))
        return false;
    const pn_wide most = (pn_wide)1 << 124;
    pn_wide capacity_term = 0;
    *relaxed = (pn_relaxation){.multipliers = *multipliers,
                               .value = all.total.value,
                               .slack = sub->capacity - all.total.weight,
                               .count_term = 0};
    return !__builtin_mul_overflow(relaxed->slack, (pn_wide)multipliers->per_weight,
                                   &capacity_term) &&
           !__builtin_mul_overflow(multipliers->per_item, (pn_wide)(multipliers->count - all.count),
                                   &relaxed->count_term) &&
           -most < capacity_term && capacity_term < most && -most < relaxed->count_term &&
           relaxed->count_term < most;
}
