#include "presolve/equal_weights.h"

#include "runtime/workspace.h"

enum { SLOTS = 128, CLASSES = 48, SAMPLE = 96, GROUPS = 2 * (CLASSES + 1) };

typedef struct change {
    int64_t loss;  /* in value, against the others of its group */
    uint32_t cost; /* rounded down */
    uint32_t place;
} change;

#define SORT_NAME(verb) verb##_changes
#define SORT_TYPE change
#define SORT_BEFORE(a, b) ((a)->loss - ((a)->place < (b)->place) < (b)->loss)
#define SORT_SIZE(a) (a)->cost
#include "runtime/sort_template.h"

typedef struct weights {
    int64_t weight[SLOTS]; /* 0 in a free slot */
    uint8_t class[SLOTS];
    size_t count;
} weights;

static inline size_t slot_of(const weights *known, int64_t weight) {
    size_t slot = (uint64_t)weight * UINT64_C(0x9e3779b97f4a7c15) >> 57;
    while (known->weight[slot] != weight && known->weight[slot] != 0)
        slot = (slot + 1) % SLOTS;
    return slot;
}

/* False if a sample has too many different weights. */
static bool sample_weights(const pn_subproblem *sub, weights *known) {
    for (size_t i = 0; i < SAMPLE; i++) {
        int64_t weight = sub->items[i * sub->n / SAMPLE].weight;
        size_t slot = slot_of(known, weight);
        if (known->weight[slot] == 0) {
            if (known->count == CLASSES)
                return false;
            known->weight[slot] = weight;
            known->class[slot] = (uint8_t)++known->count;
        }
    }
    return sub->n >= 2 * known->count;
}

/* A group is one weight on one side of the prices. Groups 0 and 1 hold all other weights. */
typedef struct grouping {
    pn_subproblem *sub;
    const pn_multipliers *multipliers;
    weights known;
    int shift;       /* costs are rounded down to 31 bits, which can only spare an item */
    uint8_t *groups; /* of each item */
    change *changes;
    size_t ends[GROUPS + 1];
} grouping;

static void group_block(void *context, pn_block block) {
    grouping *g = context;
    const pn_multipliers multipliers = *g->multipliers;
    const pn_item *items = g->sub->items;
    uint8_t *groups = g->groups;
    size_t counts[GROUPS] = {0};
    for (size_t i = block.from; i < block.to; i++) {
        groups[i] = (uint8_t)(2 * g->known.class[slot_of(&g->known, items[i].weight)] +
                              (pn_reduced_cost(&multipliers, &items[i]) > 0));
        counts[groups[i]]++;
    }
    pn_lock(g->sub->run);
    for (size_t group = 0; group < GROUPS; group++)
        g->ends[group + 1] += counts[group];
    pn_unlock(g->sub->run);
}

static bool list_changes(grouping *g) {
    const pn_subproblem *sub = g->sub;
    if (!pn_pass(sub->run, sub->n, group_block, g))
        return false;
    for (size_t group = 1; group < GROUPS; group++)
        g->ends[group] += g->ends[group - 1];
    for (uint32_t i = 0; i < sub->n; i++) {
        const pn_item *item = &sub->items[i];
        int64_t sign = 2 * (int64_t)(g->groups[i] % 2) - 1;
        int64_t cost =
            pn_clamp(sign * pn_reduced_cost(g->multipliers, item) >> g->shift, 0, INT32_MAX);
        g->changes[g->ends[g->groups[i]]++] = (change){sign * item->value, (uint32_t)cost, i};
        if (pn_stopped_at(sub->run, i))
            return false;
    }
    return true;
}

/* The groups' array becomes the verdicts. */
static pn_outcome fix_groups(grouping *g, int64_t gap) {
    pn_run *run = g->sub->run;
    if (!list_changes(g) || !pn_clear(run, g->groups, g->sub->n))
        return PN_STOPPED;
    for (size_t group = 2; group < 2 * (g->known.count + 1); group++) {
        size_t from = g->ends[group - 1];
        size_t affordable = cut_changes(run, g->changes + from, g->ends[group] - from, gap);
        if (affordable == PN_HALTED || pn_stopped(run))
            return PN_STOPPED;
        for (size_t i = from + affordable; i < g->ends[group] && !pn_stopped_at(run, i); i++)
            g->groups[g->changes[i].place] = group % 2 ? PN_IN : PN_OUT;
    }
    return pn_fix(g->sub, g->groups);
}

pn_outcome pn_fix_equal_weights(pn_subproblem *sub, const pn_multipliers *multipliers,
                                pn_wide gap) {
    grouping g = {sub, multipliers};
    size_t n = sub->n;
    pn_outcome outcome = PN_OPEN;
    while (gap >> g.shift >= INT32_MAX)
        g.shift++;
    if (n > 0 && sample_weights(sub, &g.known) && PN_NEW(sub->run, g.changes, n) &&
        PN_NEW(sub->run, g.groups, n))
        outcome = fix_groups(&g, (int64_t)(gap >> g.shift));
    PN_DELETE(sub->run, g.changes, n);
    PN_DELETE(sub->run, g.groups, n);
    return outcome;
}
