#include "search/budgets.h"

#include "bound/expansion.h"
#include "leaf/leaf.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

typedef struct job {
    const pn_subproblem *sub;
    int64_t capacity;
    pannier_point *points; /* of negative value until they are found */
    size_t count;
    const pn_item *sorted; /* in the greedy order */
} job;

/* The items that a budget leaves in doubt, and room for a search to overwrite them. */
typedef struct finder {
    pn_run *run;
    pn_item *items, *scratch;
    size_t n;
    pn_wide scale; /* no loss of value saves this much weight for each unit */
} finder;

static int64_t worth(const pn_item *item, int64_t scale) {
    return scale ? item->value * scale - item->weight : item->value;
}

static bool is_candidate(const pn_item *item, int64_t capacity, int64_t scale) {
    return (item->weight <= capacity) & (worth(item, scale) > 0);
}

/* The best of these items that is worth the target: PN_FOUND, PN_NONE or a failure. With a `scale`,
 * each is worth that many times its value, less its weight. */
static pn_outcome find(const finder *f, int64_t capacity, int64_t target, int64_t scale,
                       pn_state *found) {
    pn_leaf_call call = {.knapsack = {.run = f->run,
                                      .items = f->scratch,
                                      .capacity = capacity,
                                      .weight_unit = 1,
                                      .value_unit = 1},
                         .cutoff = target,
                         .step = 1,
                         .work_limit = INFINITY};
    pn_subproblem *sub = &call.knapsack;
    for (size_t i = 0; i < f->n; i++) {
        sub->items[sub->n] = (pn_item){.weight = f->items[i].weight,
                                       .value = worth(&f->items[i], scale),
                                       .id = (uint32_t)sub->n};
        sub->n += is_candidate(&f->items[i], capacity, scale);
    }
    sub->ids = sub->n;
    sub->total = pn_total_of(sub->items, sub->n);
    pn_outcome outcome = pn_solve_leaf(&call);
    if (outcome == PN_NONE && call.pool.value >= target) {
        const uint8_t *flag = call.pool.flags.best;
        outcome = PN_FOUND;
        *found = (pn_state){0};
        for (const pn_item *item = f->items; item < f->items + f->n; item++) {
            bool taken = is_candidate(item, capacity, scale) && *flag++;
            found->weight += item->weight * taken;
            found->value += item->value * taken;
        }
    }
    pn_pool_end(&call.pool);
    return outcome;
}

/* One search does if the scale fits. Otherwise the least weight is found by bisection, which starts
 * by asking whether there is any less. */
static bool find_lightest(const finder *f, int64_t capacity, pn_state *best) {
    if (f->scale * pn_total_of(f->items, f->n).value < INT64_MAX)
        return find(f, capacity, 0, (int64_t)f->scale, best) == PN_FOUND;
    pn_outcome outcome = find(f, capacity, 0, 0, best);
    for (int64_t least = 0, turn = 0;
         (outcome == PN_FOUND || outcome == PN_NONE) && least < best->weight; turn++) {
        int64_t room = turn % 2 ? least + (best->weight - least) / 2 : best->weight - 1;
        outcome = find(f, room, best->value, 0, best);
        least = outcome == PN_NONE ? room + 1 : least;
    }
    return outcome == PN_FOUND || outcome == PN_NONE;
}

/* Keeps the items whose choice is open in a selection worth the greedy one. Returns the total of
 * those that it must take. One pass over sorted items does much of a search's work. */
static pn_state keep_doubtful(const job *j, finder *f, int64_t budget) {
    const pn_item *items = j->sorted;
    size_t n = j->sub->n;
    pn_break found = {.slack = budget};
    for (; found.count < n && items[found.count].weight <= found.slack; found.count++) {
        found.slack -= items[found.count].weight;
        found.value += items[found.count].value;
    }
    pn_state taken = {budget - found.slack, found.value};
    if (found.count == n)
        return taken;
    int64_t greedy = found.value;
    for (int64_t i = (int64_t)found.count, room = found.slack; i < (int64_t)n && room > 0; i++) {
        greedy += items[i].weight <= room ? items[i].value : 0;
        room -= items[i].weight <= room ? items[i].weight : 0;
    }
    found.item = items[found.count];
    f->scale = pn_clamp((pn_linear_gap(&found, greedy) + found.item.weight) / found.item.value + 1,
                        0, INT64_MAX);
    for (size_t i = 0; i < n; i++) {
        f->items[f->n] = items[i];
        f->n += pn_may_flip(&found, &items[i], i < found.count ? -1 : 1, greedy);
        if (i + 1 == found.count) {
            pn_total doubtful = pn_total_of(f->items, f->n);
            taken =
                (pn_state){taken.weight - (int64_t)doubtful.weight, taken.value - doubtful.value};
        }
    }
    return taken;
}

static void search_budget(void *context, size_t index) {
    const job *j = context;
    const pn_subproblem *sub = j->sub;
    finder f = {sub->run};
    if (j->points[index].value < 0 && !pn_stopped(f.run) && PN_NEW(f.run, f.items, sub->n + 1)) {
        int64_t budget = pn_budget_at(j->capacity, index, j->count) / sub->weight_unit;
        pn_state taken = keep_doubtful(j, &f, budget);
        pn_state best = {0, 0};
        if (PN_NEW(f.run, f.scratch, f.n + 1) && find_lightest(&f, budget - taken.weight, &best))
            j->points[index] = (pannier_point){(taken.weight + best.weight) * sub->weight_unit,
                                               pn_whole_value(sub, taken.value + best.value)};
    }
    PN_DELETE(f.run, f.scratch, f.n + 1);
    PN_DELETE(f.run, f.items, sub->n + 1);
}

/* Budgets that found no memory beside the others are then searched alone. */
pn_outcome pn_search_budgets(const pn_subproblem *sub, int64_t capacity, pannier_point *points,
                             size_t count) {
    pn_item *sorted = NULL;
    job j = {sub, capacity, points, count};
    bool done = PN_NEW(sub->run, sorted, sub->n) &&
                pn_copy_numbered(sub->run, sorted, sub->items, sub->n, 0) &&
                pn_sort_by_ratio(sub->run, sorted, sub->n);
    j.sorted = sorted;
    for (size_t i = 0; i < count; i++)
        points[i].value = -1;
    if (done)
        pn_parallel_for(sub->run, count, (double)count * (double)sub->n * pn_tuning.start_work,
                        search_budget, &j);
    for (size_t i = 0; i < count && done; i++) {
        search_budget(&j, i);
        done = points[i].value >= 0;
    }
    PN_DELETE(sub->run, sorted, sub->n);
    return done ? PN_FOUND : pn_failure(sub->run);
}
