/* The two sweeps of dominance.h, for the items that are out and those that are in, as two tasks. */
#include "presolve/dominance.h"

#include "runtime/parallel_for.h"
#include "runtime/workspace.h"

/* Over the items that one flip forces: their weights or values, and their costs. The sums saturate
 * at UINT64_MAX, which is above every limit. */
typedef struct forced_total {
    uint64_t size, cost;
} forced_total;

static inline uint64_t add_capped(uint64_t a, uint64_t b) {
    return (a + b) | -(uint64_t)(a + b < a);
}

static inline forced_total add(forced_total a, forced_total b) {
    return (forced_total){.size = add_capped(a.size, b.size), .cost = add_capped(a.cost, b.cost)};
}

/* A Fenwick tree: puts `own` at a rank, and returns the total up to and including that rank. */
static forced_total insert(forced_total *tree, size_t n, size_t rank, forced_total own) {
    forced_total total = own;
    for (size_t i = rank; i > 0; i &= i - 1)
        total = add(total, tree[i - 1]);
    for (size_t i = rank + 1; i <= n; i += i & -i)
        tree[i - 1] = add(tree[i - 1], own);
    return total;
}

typedef struct ranked {
    int64_t value;
    size_t place;
} ranked;

#define SORT_NAME(verb) verb##_ranks
#define SORT_TYPE ranked
#define SORT_BEFORE(a, b) ((uint64_t)(a)->value + ((a)->place < (b)->place) > (uint64_t)(b)->value)
#include "runtime/sort_template.h"

typedef struct dominance {
    pn_subproblem *sub;
    const pn_multipliers *multipliers;
    pn_wide gap;
    ranked *by_value;
    uint32_t *ranks;   /* of each item, in that order */
    uint8_t *verdicts; /* two for each item: all the outs, then all the ins */
} dominance;

static void list_values(void *context, pn_block block) {
    const dominance *d = context;
    for (size_t i = block.from; i < block.to; i++)
        d->by_value[i] = (ranked){.value = d->sub->items[i].value, .place = i};
}

static void list_ranks(void *context, pn_block block) {
    const dominance *d = context;
    for (size_t i = block.from; i < block.to; i++)
        d->ranks[d->by_value[i].place] = (uint32_t)i;
}

static bool rank_by_value(dominance *d) {
    pn_run *run = d->sub->run;
    size_t n = d->sub->n;
    bool done = PN_NEW(run, d->by_value, n) && pn_pass(run, n, list_values, d) &&
                sort_ranks(run, d->by_value, n) && pn_pass(run, n, list_ranks, d);
    PN_DELETE(run, d->by_value, n);
    return done;
}

/* Goes through the items so that each follows those that it forces the same way: for an out its
 * dominators, whose weights must fit; for an in those that it dominates, whose values are lost. */
static void sweep(void *context, size_t in) {
    const dominance *d = context;
    const pn_subproblem *sub = d->sub;
    size_t n = sub->n;
    uint64_t limit = (uint64_t)(in ? sub->total.value - pn_needed(sub) : sub->capacity);
    int shift = 0; /* costs are rounded down to 63 bits, which can only leave an item free */
    while (d->gap >> shift > INT64_MAX)
        shift++;
    forced_total *tree = NULL;
    bool ready = PN_NEW(sub->run, tree, n) && pn_clear(sub->run, tree, n * sizeof *tree);
    for (size_t i = 0; ready && i < n && !pn_stopped_at(sub->run, i); i++) {
        size_t place = in ? n - 1 - i : i;
        const pn_item *item = &sub->items[place];
        pn_wide cost =
            in ? pn_reduced_cost(d->multipliers, item) : -pn_reduced_cost(d->multipliers, item);
        forced_total own = {.size = (uint64_t)(in ? item->value : item->weight),
                            .cost = (uint64_t)pn_clamp(cost >> shift, 0, INT64_MAX)};
        forced_total total = insert(tree, n, in ? n - 1 - d->ranks[place] : d->ranks[place], own);
        if (total.size > limit || total.cost > (uint64_t)(d->gap >> shift))
            d->verdicts[in * n + place] = in ? PN_IN : PN_OUT;
    }
    PN_DELETE(sub->run, tree, n);
}

/* If an item is both in and out, nothing reaches the target, and then either verdict will do. */
static void combine(void *context, pn_block block) {
    const dominance d = *(const dominance *)context;
    const uint8_t *ins = d.verdicts + d.sub->n;
    for (size_t i = block.from; i < block.to; i++)
        d.verdicts[i] = d.verdicts[i] ? d.verdicts[i] : ins[i];
}

pn_outcome pn_fix_dominated(pn_subproblem *sub, const pn_multipliers *multipliers, pn_wide gap) {
    pn_run *run = sub->run;
    size_t n = sub->n;
    dominance d = {.sub = sub, .multipliers = multipliers, .gap = gap};
    pn_outcome outcome = sub->total.value < pn_needed(sub) ? PN_NONE : PN_OPEN;
    if (outcome == PN_OPEN && pn_sort_by_weight(run, sub->items, n) && PN_NEW(run, d.ranks, n) &&
        rank_by_value(&d) && PN_NEW(run, d.verdicts, 2 * n) && pn_clear(run, d.verdicts, 2 * n)) {
        pn_parallel_for(run, 2, (double)n * pn_tuning.sort_work, sweep, &d);
        outcome = pn_pass(run, n, combine, &d) ? pn_fix(sub, d.verdicts) : PN_STOPPED;
    }
    PN_DELETE(run, d.ranks, n);
    PN_DELETE(run, d.verdicts, 2 * n);
    return run->halted ? PN_STOPPED : outcome;
}
