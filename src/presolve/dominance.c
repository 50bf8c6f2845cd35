#include "presolve/dominance.h"

#include "runtime/team.h"
#include "runtime/workspace.h"

/* Totals over a set of items. They stop growing at UINT64_MAX, above every limit. */
typedef struct burden {
    uint64_t size, cost;
} burden;

static inline uint64_t add_capped(uint64_t a, uint64_t b) {
    return (a + b) | -(uint64_t)(a + b < a);
}

static inline burden add(burden a, burden b) {
    return (burden){add_capped(a.size, b.size), add_capped(a.cost, b.cost)};
}

/* A Fenwick tree: puts `own` at a rank, and returns the total up to and including that rank. */
static burden insert(burden *tree, size_t n, size_t rank, burden own) {
    burden total = own;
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

typedef struct judging {
    pn_subproblem *sub;
    const pn_multipliers *multipliers;
    pn_wide gap;
    ranked *by_value;
    uint32_t *ranks;   /* of each item, in that order */
    uint8_t *verdicts; /* two for each item: all the outs, then all the ins */
} judging;

static void list_values(void *context, pn_block block) {
    const judging *j = context;
    for (size_t i = block.from; i < block.to; i++)
        j->by_value[i] = (ranked){j->sub->items[i].value, i};
}

static void list_ranks(void *context, pn_block block) {
    const judging *j = context;
    for (size_t i = block.from; i < block.to; i++)
        j->ranks[j->by_value[i].place] = (uint32_t)i;
}

static bool rank_by_value(judging *j) {
    pn_run *run = j->sub->run;
    size_t n = j->sub->n;
    bool done = PN_NEW(run, j->by_value, n) && pn_pass(run, n, list_values, j) &&
                sort_ranks(run, j->by_value, n) && pn_pass(run, n, list_ranks, j);
    PN_DELETE(run, j->by_value, n);
    return done;
}

/* Goes through the items so that each follows those that it forces the same way: for an out its
 * dominators, whose weights must fit; for an in those that it dominates, whose values are lost. */
static void judge(void *context, size_t in) {
    const judging *j = context;
    const pn_subproblem *sub = j->sub;
    size_t n = sub->n;
    uint64_t limit = (uint64_t)(in ? sub->total.value - pn_needed(sub) : sub->capacity);
    int shift = 0; /* costs are rounded down to 63 bits, which can only spare an item */
    while (j->gap >> shift > INT64_MAX)
        shift++;
    burden *tree = NULL;
    bool ready = PN_NEW(sub->run, tree, n) && pn_clear(sub->run, tree, n * sizeof *tree);
    for (size_t i = 0; ready && i < n && !pn_stopped_at(sub->run, i); i++) {
        size_t place = in ? n - 1 - i : i;
        const pn_item *item = &sub->items[place];
        pn_wide cost =
            in ? pn_reduced_cost(j->multipliers, item) : -pn_reduced_cost(j->multipliers, item);
        burden own = {(uint64_t)(in ? item->value : item->weight),
                      (uint64_t)pn_clamp(cost >> shift, 0, INT64_MAX)};
        burden total = insert(tree, n, in ? n - 1 - j->ranks[place] : j->ranks[place], own);
        if (total.size > limit || total.cost > (uint64_t)(j->gap >> shift))
            j->verdicts[in * n + place] = in ? PN_IN : PN_OUT;
    }
    PN_DELETE(sub->run, tree, n);
}

/* Both verdicts at once mean that nothing reaches the target, and then either will do. */
static void combine(void *context, pn_block block) {
    const judging j = *(const judging *)context;
    const uint8_t *ins = j.verdicts + j.sub->n;
    for (size_t i = block.from; i < block.to; i++)
        j.verdicts[i] = j.verdicts[i] ? j.verdicts[i] : ins[i];
}

pn_outcome pn_fix_dominated(pn_subproblem *sub, const pn_multipliers *multipliers, pn_wide gap) {
    pn_run *run = sub->run;
    size_t n = sub->n;
    judging j = {sub, multipliers, gap};
    pn_outcome outcome = sub->total.value < pn_needed(sub) ? PN_NONE : PN_OPEN;
    if (outcome == PN_OPEN && pn_sort_by_weight(run, sub->items, n) && PN_NEW(run, j.ranks, n) &&
        rank_by_value(&j) && PN_NEW(run, j.verdicts, 2 * n) && pn_clear(run, j.verdicts, 2 * n)) {
        pn_parallel_for(run, 2, (double)n * pn_tuning.sort_work, judge, &j);
        outcome = pn_pass(run, n, combine, &j) ? pn_fix(sub, j.verdicts) : PN_STOPPED;
    }
    PN_DELETE(run, j.ranks, n);
    PN_DELETE(run, j.verdicts, 2 * n);
    return run->halted ? PN_STOPPED : outcome;
}
