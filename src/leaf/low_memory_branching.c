#include "leaf/low_memory_branching.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "structure/rewriting.h"

#include <math.h>

/* Floating point only orders them. */
typedef struct choice {
    float cost, weight;
    uint32_t place;
} choice;

#define SORT_NAME(verb) verb##_choices
#define SORT_TYPE choice
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->cost != (b)->cost       ? (a)->cost > (b)->cost                                          \
     : (a)->weight != (b)->weight ? (a)->weight > (b)->weight                                      \
                                  : (a)->place < (b)->place)
#include "runtime/sort_template.h"

typedef struct tree {
    pn_reducer *r;
    pn_leaf_solver *solve_leaf;
    pn_relaxation linear;
    choice *order;
    pn_item *items;
    uint8_t *chosen;
    uint8_t *second; /* at each depth: whether the item goes against the prices */
    size_t depth;
    pn_total taken;
    pn_wide cost;
    size_t next_depth; /* searches start here, */
    pn_wide next_cost; /* or once this much of the margin is gone */
} tree;

static const pn_item *item_at(const tree *t, size_t depth) {
    return &t->r->sub->items[t->order[depth].place];
}

/* Adds the choice at this depth to the totals, or with a sign of -1 takes it back. */
static void account(tree *t, size_t depth, int sign) {
    const pn_item *item = item_at(t, depth);
    pn_wide cost = pn_reduced_cost(&t->linear.multipliers, item);
    bool preferred = cost == 0 ? depth % 2 : cost > 0;
    bool taken = preferred != t->second[depth];
    t->chosen[t->order[depth].place] = taken;
    t->taken.weight += taken ? sign * item->weight : 0;
    t->taken.value += taken ? sign * item->value : 0;
    t->cost += t->second[depth] ? sign * pn_abs(cost) : 0;
}

/* PN_NONE once nothing below this node can reach the target. */
static pn_outcome visit(tree *t) {
    const pn_subproblem *sub = t->r->sub;
    pn_wide margin = pn_gap(&t->linear, pn_needed(sub));
    size_t n = sub->n - t->depth;
    if (pn_stopped(sub->run))
        return PN_STOPPED;
    if (t->cost > margin || t->taken.weight > sub->capacity)
        return PN_NONE;
    if (t->depth < t->next_depth && t->cost < t->next_cost)
        return PN_OPEN;
    for (size_t i = 0; i < n; i++)
        t->items[i] = (pn_item){item_at(t, t->depth + i)->weight, item_at(t, t->depth + i)->value,
                                t->order[t->depth + i].place};
    pn_attempt attempt = {.reducer = t->r,
                          .solve_leaf = t->solve_leaf,
                          .depth = pn_tuning.nesting_depth,
                          .work_limit = INFINITY};
    pn_wide bound = pn_solve_rewritten(
        &attempt, &(pn_rewriting){t->items, n, sub->capacity - t->taken.weight,
                                  pn_needed(sub) - t->taken.value, 0, t->chosen});
    if (sub->run->halted)
        return PN_STOPPED;
    if (bound + t->taken.value < pn_needed(sub))
        return PN_NONE;
    t->next_depth = pn_min_size(t->depth + 2 + n / pn_tuning.branching_stride, sub->n);
    t->next_cost = t->cost + margin / 8 + 1;
    return n > 0 ? PN_OPEN : PN_NO_MEMORY;
}

static pn_outcome search(tree *t) {
    const pn_subproblem *sub = t->r->sub;
    for (uint32_t i = 0; i < sub->n; i++)
        t->order[i] =
            (choice){(float)pn_abs(pn_reduced_cost(&t->linear.multipliers, &sub->items[i])),
                     (float)sub->items[i].weight, i};
    if (!sort_choices(sub->run, t->order, sub->n))
        return PN_STOPPED;
    for (pn_outcome outcome = PN_OPEN; !pn_is_proved(t->r->pool); outcome = visit(t)) {
        if (outcome != PN_OPEN && outcome != PN_NONE)
            return outcome;
        bool second = outcome == PN_NONE;
        for (bool done = second; done; done = t->second[t->depth]) {
            if (t->depth == 0)
                return PN_NONE;
            account(t, --t->depth, -1);
        }
        t->second[t->depth] = second;
        account(t, t->depth++, 1);
    }
    return PN_NONE;
}

pn_outcome pn_branch_on_items(pn_reducer *r, pn_leaf_solver *solve_leaf) {
    const pn_subproblem *sub = r->sub;
    pn_run *run = sub->run;
    size_t n = sub->n;
    if (!pn_memory_is_free(run, pn_tuning.branching_bytes + pn_tuning.branching_item_bytes * n))
        return PN_NO_MEMORY;
    if (pn_update_break(r) != PN_OPEN)
        return PN_STOPPED;
    pn_technique outer = pn_enter(run, PN_LOW_MEMORY_BRANCHING);
    tree t = {r, solve_leaf, pn_linear_relaxation(&r->prefix), .next_depth = pn_min_size(2, n),
              .next_cost = 1};
    pn_outcome outcome = PN_NEW(run, t.order, n) && PN_NEW(run, t.items, n) &&
                                 PN_NEW(run, t.chosen, n) && PN_NEW(run, t.second, n)
                             ? search(&t)
                             : PN_NO_MEMORY;
    if (outcome == PN_NONE)
        pn_close(r->pool, pn_leaf_cutoff(r->pool));
    PN_DELETE(run, t.order, n);
    PN_DELETE(run, t.items, n);
    PN_DELETE(run, t.chosen, n);
    PN_DELETE(run, t.second, n);
    pn_leave(run, outer);
    return outcome;
}
