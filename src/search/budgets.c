/* The search of one budget, by the 0/1 leaf, and the loop over budgets. */
#include "search/budgets.h"

#include "bound/expansion.h"
#include "leaf/leaf.h"
#include "runtime/parallel_for.h"
#include "runtime/workspace.h"

/* What the searches of all budgets share. */
typedef struct budget_searches {
    const pn_frontier_problem *problem;
    size_t first;     /* the rank of the first budget that some selection fits */
    pn_state *points; /* from that budget on; of negative weight until they are found */
    pn_item *sorted;  /* the items, in the greedy order */
} budget_searches;

/* The items that one budget leaves free, and room for the leaf to overwrite them. */
typedef struct free_items {
    pn_run *run;
    pn_item *items, *scratch;
    size_t n;
    pn_wide scale; /* giving up d of the best value saves less than d * scale of weight */
} free_items;

/* With no scale, it is just the value. */
static int64_t objective_of(const pn_item *item, int64_t scale) {
    return scale ? item->value * scale - item->weight : item->value;
}

static bool is_candidate(const pn_item *item, int64_t capacity, int64_t scale) {
    return (item->weight <= capacity) & (objective_of(item, scale) > 0);
}

/* The best selection that reaches the cutoff: PN_FOUND, PN_NONE or a failure. With a `scale`, item
 * j is worth scale v[j] - w[j]. */
static pn_outcome call_leaf(const free_items *open, int64_t capacity, int64_t cutoff, int64_t scale,
                            pn_state *found) {
    pn_leaf_call call = {.knapsack = {.run = open->run,
                                      .items = open->scratch,
                                      .capacity = capacity,
                                      .weight_unit = 1,
                                      .value_unit = 1},
                         .cutoff = cutoff,
                         .step = 1,
                         .work_limit = INFINITY};
    pn_subproblem *knapsack = &call.knapsack;
    for (size_t j = 0; j < open->n; j++) {
        knapsack->items[knapsack->n] = (pn_item){.weight = open->items[j].weight,
                                                 .value = objective_of(&open->items[j], scale),
                                                 .id = (uint32_t)knapsack->n};
        knapsack->n += is_candidate(&open->items[j], capacity, scale);
    }
    knapsack->ids = knapsack->n;
    knapsack->total = pn_total_of(knapsack->items, knapsack->n);
    pn_outcome outcome = pn_solve_leaf(&call);
    if (outcome == PN_NONE && call.pool.value >= cutoff) {
        const uint8_t *flag = call.pool.flags.best;
        outcome = PN_FOUND;
        *found = (pn_state){0};
        for (const pn_item *item = open->items; item < open->items + open->n; item++) {
            bool taken = is_candidate(item, capacity, scale) && *flag++;
            found->weight += item->weight * taken;
            found->value += item->value * taken;
        }
    }
    pn_pool_end(&call.pool);
    return outcome;
}

/* One search does if scale * sum v[j] fits 64 bits. Otherwise the least weight is found by
 * bisection, in which every other step asks whether there is any less. */
static bool find_lightest_best(const free_items *open, int64_t capacity, pn_state *best) {
    if (open->scale * pn_total_of(open->items, open->n).value < INT64_MAX)
        return call_leaf(open, capacity, 0, (int64_t)open->scale, best) == PN_FOUND;
    pn_outcome outcome = call_leaf(open, capacity, 0, 0, best);
    for (int64_t least = 0, turn = 0;
         (outcome == PN_FOUND || outcome == PN_NONE) && least < best->weight; turn++) {
        int64_t room = turn % 2 ? least + (best->weight - least) / 2 : best->weight - 1;
        outcome = call_leaf(open, room, best->value, 0, best);
        least = outcome == PN_NONE ? room + 1 : least;
    }
    return outcome == PN_FOUND || outcome == PN_NONE;
}

/* Reduced-cost fixing against the greedy value z, in one pass over the sorted items. Keeps the free
 * ones, and returns the total of those that are fixed in.
 *
 * With break item b and y = v[b] / w[b], a selection that leaves u of the budget unused is worth at
 * most L(y) - y u. So one that is worth z - d or more has u <= (gap + d) / y, which for d >= 1 is
 * less than d * scale if scale > (gap + 1) / y. */
static pn_state fix_items(const pn_item *items, size_t n, int64_t budget, free_items *open) {
    pn_break found = {.slack = budget};
    for (; found.count < n && items[found.count].weight <= found.slack; found.count++) {
        found.slack -= items[found.count].weight;
        found.value += items[found.count].value;
    }
    pn_state fixed = {.weight = budget - found.slack, .value = found.value};
    if (found.count == n)
        return fixed;
    int64_t greedy = found.value;
    for (int64_t j = (int64_t)found.count, room = found.slack; j < (int64_t)n && room > 0; j++) {
        greedy += items[j].weight <= room ? items[j].value : 0;
        room -= items[j].weight <= room ? items[j].weight : 0;
    }
    found.item = items[found.count];
    open->scale = pn_clamp(
        (pn_linear_gap(&found, greedy) + found.item.weight) / found.item.value + 1, 0, INT64_MAX);
    for (size_t j = 0; j < n; j++) {
        open->items[open->n] = items[j];
        open->n += pn_may_flip(&found, &items[j], j < found.count ? -1 : 1, greedy);
        if (j + 1 == found.count) {
            pn_total freed = pn_total_of(open->items, open->n);
            fixed.weight -= (int64_t)freed.weight;
            fixed.value -= freed.value;
        }
    }
    return fixed;
}

static void search_knapsack(const budget_searches *searches, int64_t budget, pn_state *point) {
    const pn_subproblem *knapsack = searches->problem->knapsack;
    free_items open = {.run = knapsack->run};
    if (!PN_NEW(open.run, open.items, knapsack->n + 1))
        return;
    budget /= knapsack->weight_unit;
    pn_state fixed = fix_items(searches->sorted, knapsack->n, budget, &open);
    pn_state best = {0};
    if (PN_NEW(open.run, open.scratch, open.n + 1) &&
        find_lightest_best(&open, budget - fixed.weight, &best))
        *point = (pn_state){.weight = (fixed.weight + best.weight) * knapsack->weight_unit,
                            .value = pn_whole_value(knapsack, fixed.value + best.value)};
    PN_DELETE(open.run, open.scratch, open.n + 1);
    PN_DELETE(open.run, open.items, knapsack->n + 1);
}

/* Less the origin's weight. */
static int64_t budget_at(const pn_frontier_problem *problem, size_t rank) {
    size_t steps = problem->run->options.points - 1;
    pn_wide budget = steps > 0 ? (pn_wide)problem->capacity * rank / steps : problem->capacity;
    return (int64_t)budget - problem->origin.weight;
}

static void search_budget(void *context, size_t index) {
    const budget_searches *searches = context;
    const pn_frontier_problem *problem = searches->problem;
    pn_state *point = &searches->points[index];
    if (point->weight < 0 && !pn_stopped(problem->run))
        search_knapsack(searches, budget_at(problem, searches->first + index), point);
}

/* Budgets that found no memory beside the others are then searched alone. */
bool pn_search_budgets(const pn_frontier_problem *problem, pn_state *points, size_t *count) {
    pn_run *run = problem->run;
    size_t n = problem->knapsack->n;
    budget_searches searches = {.problem = problem, .points = points};
    while (budget_at(problem, searches.first) < 0)
        searches.first++;
    assert(searches.first < run->options.points);
    *count = run->options.points - searches.first;
    for (size_t i = 0; i < *count; i++)
        points[i].weight = -1;
    bool found = PN_NEW(run, searches.sorted, n) &&
                 pn_copy_numbered(run, searches.sorted, problem->knapsack->items, n, 0) &&
                 pn_sort_by_ratio(run, searches.sorted, n);
    if (found)
        pn_parallel_for(run, *count, (double)*count * (double)n * pn_tuning.start_work,
                        search_budget, &searches);
    for (size_t i = 0; i < *count && found; i++) {
        search_budget(&searches, i);
        found = points[i].weight >= 0;
    }
    PN_DELETE(run, searches.sorted, n);
    return found;
}
