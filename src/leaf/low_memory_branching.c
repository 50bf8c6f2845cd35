/* The depth-first search, which keeps only the path to its current node. */
#include "leaf/low_memory_branching.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "structure/rewriting.h"

#include <math.h>

/* Floating point only orders them. */
typedef struct candidate {
    float cost, weight;
    uint32_t place;
} candidate;

#define SORT_NAME(verb) verb##_candidates
#define SORT_TYPE candidate
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->cost != (b)->cost       ? (a)->cost > (b)->cost                                          \
     : (a)->weight != (b)->weight ? (a)->weight > (b)->weight                                      \
                                  : (a)->place < (b)->place)
#include "runtime/sort_template.h"

typedef struct search_path {
    pn_reducer *r;
    pn_leaf_solver *solve_leaf;
    pn_relaxation linear;
    candidate *order;
    pn_item *items;
    uint8_t *chosen;
    uint8_t *flipped; /* at each depth: whether the item goes against its reduced cost */
    size_t depth;
    pn_total taken;
    pn_wide cost;      /* of the flips: the sum of their |r[j]| */
    size_t next_depth; /* calls to the leaf start here, */
    pn_wide next_cost; /* or once this much of the gap is gone */
    double work, work_limit;
} search_path;

static const pn_item *item_at(const search_path *path, size_t depth) {
    return &path->r->sub->items[path->order[depth].place];
}

/* Adds the decision at this depth to the totals, or with a sign of -1 takes it back. */
static void account(search_path *path, size_t depth, int sign) {
    const pn_item *item = item_at(path, depth);
    pn_wide cost = pn_reduced_cost(&path->linear.multipliers, item);
    bool preferred = cost == 0 ? depth % 2 : cost > 0;
    bool taken = preferred != path->flipped[depth];
    path->chosen[path->order[depth].place] = taken;
    path->taken.weight += taken ? sign * item->weight : 0;
    path->taken.value += taken ? sign * item->value : 0;
    path->cost += path->flipped[depth] ? sign * pn_abs(cost) : 0;
}

/* PN_NONE once nothing below this node can reach the cutoff z: where the flips cost more than
 * L(y) - z, or the leaf says so. PN_OPEN to go deeper. */
static pn_outcome visit(search_path *path) {
    const pn_subproblem *sub = path->r->sub;
    pn_wide gap = pn_gap(&path->linear, pn_needed(sub));
    size_t n = sub->n - path->depth;
    path->work++;
    if (pn_stopped(sub->run))
        return PN_STOPPED;
    if (path->cost > gap || path->taken.weight > sub->capacity)
        return PN_NONE;
    if (path->depth < path->next_depth && path->cost < path->next_cost)
        return PN_OPEN;
    for (size_t i = 0; i < n; i++)
        path->items[i] = (pn_item){.weight = item_at(path, path->depth + i)->weight,
                                   .value = item_at(path, path->depth + i)->value,
                                   .id = path->order[path->depth + i].place};
    int64_t step = (int64_t)-pn_floor_div(-path->r->pool->step, sub->value_unit);
    pn_attempt attempt = {.reducer = path->r,
                          .solve_leaf = path->solve_leaf,
                          .depth = pn_tuning.nesting_depth,
                          .work_limit = path->work_limit - path->work};
    pn_wide bound =
        pn_solve_rewritten(&attempt, &(pn_rewriting){.items = path->items,
                                                     .n = n,
                                                     .capacity = sub->capacity - path->taken.weight,
                                                     .target = pn_needed(sub) - path->taken.value,
                                                     .step = step,
                                                     .chosen = path->chosen});
    path->work += attempt.work;
    if (sub->run->halted)
        return PN_STOPPED;
    if (bound + path->taken.value < pn_needed(sub))
        return PN_NONE;
    path->next_depth = pn_min_size(path->depth + 2 + n / pn_tuning.branching_stride, sub->n);
    path->next_cost = path->cost + gap / 8 + 1;
    return n > 0 ? PN_OPEN : PN_NO_MEMORY;
}

static pn_outcome search(search_path *path) {
    const pn_subproblem *sub = path->r->sub;
    for (uint32_t i = 0; i < sub->n; i++)
        path->order[i] = (candidate){
            .cost = (float)pn_abs(pn_reduced_cost(&path->linear.multipliers, &sub->items[i])),
            .weight = (float)sub->items[i].weight,
            .place = i};
    if (!sort_candidates(sub->run, path->order, sub->n))
        return PN_STOPPED;
    for (pn_outcome outcome = PN_OPEN; !pn_is_proved(path->r->pool); outcome = visit(path)) {
        if (outcome != PN_OPEN && outcome != PN_NONE)
            return outcome;
        if (path->work > path->work_limit)
            return PN_OPEN;
        bool flipped =
            outcome == PN_NONE; /* then back up to the last item that is not, and flip it */
        for (bool done = flipped; done; done = path->flipped[path->depth]) {
            if (path->depth == 0)
                return PN_NONE;
            account(path, --path->depth, -1);
        }
        path->flipped[path->depth] = flipped;
        account(path, path->depth++, 1);
    }
    return PN_NONE;
}

/* It stands in for a sweep of all the items, and so gets that sweep's limit on work. */
static double work_limit_of(pn_leaf_search *leaf) {
    const pn_work_limit *limit = &leaf->schedule.sweep_limit;
    pn_set_sweep_limit(&leaf->structure, &leaf->reducer, &leaf->schedule, pn_work_left(leaf));
    return limit->test && !limit->test(limit->context) ? INFINITY : limit->work;
}

pn_outcome pn_branch_on_items(pn_leaf_search *leaf) {
    pn_reducer *r = &leaf->reducer;
    const pn_subproblem *sub = r->sub;
    pn_run *run = sub->run;
    size_t n = sub->n;
    if (!pn_memory_is_free(run, pn_tuning.branching_bytes + pn_tuning.branching_item_bytes * n))
        return PN_NO_MEMORY;
    if (pn_update_break(r) != PN_OPEN)
        return PN_STOPPED;
    pn_technique outer = pn_enter(run, PN_LOW_MEMORY_BRANCHING);
    search_path path = {.r = r,
                        .solve_leaf = leaf->structure.solve_leaf,
                        .linear = pn_linear_relaxation(&r->prefix),
                        .next_depth = pn_min_size(2, n),
                        .next_cost = 1,
                        .work_limit = work_limit_of(leaf)};
    pn_outcome outcome = PN_NEW(run, path.order, n) && PN_NEW(run, path.items, n) &&
                                 PN_NEW(run, path.chosen, n) && PN_NEW(run, path.flipped, n)
                             ? search(&path)
                             : PN_NO_MEMORY;
    if (outcome == PN_NONE)
        pn_close(r->pool, pn_leaf_cutoff(r->pool));
    leaf->schedule.overhead += path.work;
    leaf->schedule.abandoned = outcome == PN_OPEN;
    PN_DELETE(run, path.order, n);
    PN_DELETE(run, path.items, n);
    PN_DELETE(run, path.chosen, n);
    PN_DELETE(run, path.flipped, n);
    pn_leave(run, outer);
    return outcome;
}
