/* Lists the free items, keeps the parts that are left to divide, and calls the leaf on each. */
#include "search/partition.h"

#include "leaf/leaf.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "search/knapsack_relaxation.h"

#include <math.h>
#include <string.h>

enum { FIRST_SORTED = 64 /* items; ties are usually found among those */ };

/* A free item, complemented if need be, so that moving it from its start adds weight or loses
 * value. */
typedef struct variable {
    int64_t weight, value; /* that the move adds */
    uint32_t item;
    uint32_t place; /* in the order; UINT32_MAX until that is known */
    bool start;     /* whether it starts out taken */
    bool in_base;   /* whether the base has it moved */
} variable;

typedef struct ordered {
    float priority;
    uint32_t variable;
} ordered;

#define SORT_NAME(verb) verb##_ordered
#define SORT_TYPE ordered
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->priority != (b)->priority ? (a)->priority < (b)->priority : (a)->variable < (b)->variable)
#include "runtime/sort_template.h"

/* What is fixed: the items that are not free, and the variables before some place. */
typedef struct prefix {
    size_t length;
    pn_wide room, value; /* with every other variable at its start */
    pn_wide cost;        /* of its flips of the base, rounded down; see bound/lagrangian.h */
} prefix;

/* The selections that agree with `moved` on a prefix, but for that one itself. */
typedef struct part {
    uint8_t *moved; /* a flag for each variable */
    prefix fixed;
    pn_wide bound;
} part;

typedef struct partition {
    pn_pool *pool;
    const pn_model *model;
    const pn_lagrangian *lagrangian;
    variable *variables; /* in the model's order */
    ordered *order;
    size_t count, sorted;
    part *parts;
    size_t part_count, part_room;
    pn_item *items;       /* for the leaf, */
    uint32_t *origins;    /* with the variable of each */
    pn_assignment *flips; /* for the pool */
    double work, work_limit;
    size_t free_calls; /* left; see solve_part */
} partition;

static pn_wide gap_of(const partition *all) {
    return pn_scaled_gap(all->lagrangian, all->pool->cutoff);
}

static uint32_t grade_of(const partition *all, const variable *own) {
    return all->lagrangian->least_costs[own->item] / 2;
}

/* Items that move much weight at little cost go first, since the parts then get easier fastest. */
static prefix list_variables(partition *all, int side) {
    const pn_model *model = all->model;
    const pn_lagrangian *lagrangian = all->lagrangian;
    const pn_constraint *weight = &model->constraints[0];
    uint32_t most_grade = pn_grade(pn_max_wide(gap_of(all), 0));
    double least_cost =
        (double)pn_min_wide(gap_of(all), pn_scaled_gap(lagrangian, all->pool->value - 1)) *
        pn_tuning.least_part_cost;
    pn_wide limit = side > 0 ? pn_min_wide(weight->high, weight->span.greatest)
                             : pn_max_wide(weight->low, weight->span.least);
    prefix fixed = {.room = side * (limit - lagrangian->totals[0]), .value = lagrangian->value};
    for (uint32_t j = 0; j < model->n; j++) {
        uint32_t grade = lagrangian->least_costs[j] / 2;
        if (grade > most_grade)
            continue;
        int64_t added = side * weight->amounts[j];
        bool start = added < 0 || (added == 0 && model->values[j] > 0);
        variable own = {.weight = start ? -added : added,
                        .value = start ? -model->values[j] : model->values[j],
                        .item = j,
                        .place = UINT32_MAX,
                        .start = start,
                        .in_base = (lagrangian->base[j].copies > 0) != start};
        double cost = (double)pn_cost_of_grade(grade);
        fixed.room += own.in_base ? own.weight : 0;
        fixed.value -= own.in_base ? own.value : 0;
        all->order[all->count] =
            (ordered){.priority = (float)((cost + least_cost) / (double)lagrangian->scale /
                                          ((double)own.weight + 1)),
                      .variable = (uint32_t)all->count};
        all->variables[all->count++] = own;
    }
    all->work += (double)model->n / 4 + (double)all->count;
    return fixed;
}

/* Sorts the first few, and later all. */
static bool sort_further(partition *all) {
    pn_run *run = all->model->run;
    size_t end = all->sorted == 0 ? pn_min_size(FIRST_SORTED, all->count) : all->count;
    if ((end < all->count && !select_ordered(run, all->order, all->count, end)) ||
        !sort_ordered(run, all->order + all->sorted, end - all->sorted))
        return false;
    all->work += pn_tuning.sort_work * (double)(end - all->sorted);
    for (; all->sorted < end; all->sorted++)
        all->variables[all->order[all->sorted].variable].place = (uint32_t)all->sorted;
    return true;
}

static prefix extended(const partition *all, prefix fixed, bool moved) {
    const variable *own = &all->variables[all->order[fixed.length++].variable];
    fixed.room -= moved ? own->weight : 0;
    fixed.value += moved ? own->value : 0;
    fixed.cost += moved != own->in_base ? pn_cost_of_grade(grade_of(all, own)) : 0;
    return fixed;
}

/* Sets the flags of the prefix as in `moved`, and of the variables that cost too much to differ as
 * in the base. The knapsack has those of the rest that are worth moving and fit. False if nothing
 * fits. */
static bool write_knapsack(partition *all, prefix *fixed, uint8_t *moved, pn_subproblem *knapsack) {
    uint32_t most_grade = pn_grade(gap_of(all) - fixed->cost);
    size_t count = 0;
    for (uint32_t k = 0; k < all->count; k++) {
        const variable *own = &all->variables[k];
        if (own->place < fixed->length)
            continue;
        bool free = grade_of(all, own) <= most_grade;
        moved[k] = !free & own->in_base;
        fixed->room -= moved[k] ? own->weight : 0;
        fixed->value += moved[k] ? own->value : 0;
        all->origins[count] = k;
        count += free & (own->value > 0);
    }
    *knapsack = (pn_subproblem){.run = all->model->run,
                                .items = all->items,
                                .capacity = (int64_t)fixed->room,
                                .weight_unit = 1,
                                .value_unit = 1};
    for (size_t i = 0; i < count; i++) {
        const variable *own = &all->variables[all->origins[i]];
        all->origins[knapsack->n] = all->origins[i];
        all->items[knapsack->n] =
            (pn_item){.weight = own->weight, .value = own->value, .id = (uint32_t)knapsack->n};
        knapsack->n += own->weight <= fixed->room;
    }
    knapsack->ids = knapsack->n;
    knapsack->total = pn_total_of(knapsack->items, knapsack->n);
    all->work +=
        (double)all->count / 2 + pn_tuning.start_work * (double)knapsack->n + pn_tuning.step_work;
    return fixed->room >= 0;
}

static void offer(partition *all, const uint8_t *moved, int64_t value) {
    const pn_model *model = all->model;
    pn_wide totals[PN_MOST_CONSTRAINTS];
    size_t count = 0;
    memcpy(totals, all->lagrangian->totals, model->constraint_count * sizeof *totals);
    for (size_t k = 0; k < all->count; k++) {
        const variable *own = &all->variables[k];
        if (moved[k] == own->in_base)
            continue;
        bool taken = moved[k] != own->start;
        all->flips[count++] = pn_assignment_of(own->item, own->item, taken);
        for (size_t i = 0; i < model->constraint_count; i++)
            totals[i] +=
                (taken ? 1 : -1) * (pn_wide)pn_amount(model->constraints[i].amounts, own->item);
    }
    if (pn_is_feasible(model, totals) && value >= all->pool->admission)
        pn_offer_flips(all->pool, all->flips, count, value);
}

/* Seeks the best selection with the new part's prefix. PN_FOUND if it reaches the cutoff, and then
 * it is the part's own; PN_NONE if none does; PN_OPEN at the work limit; or a failure. A call that
 * finds one more selection at the pool's bound is sure progress, so the first few are not charged.
 */
static pn_outcome solve_part(partition *all, part *own) {
    prefix fixed = own->fixed;
    double work = all->work;
    pn_leaf_call call = {.step = 1,
                         .work_limit = fmax(all->work_limit - work, all->work_limit / 2)};
    if (!write_knapsack(all, &fixed, own->moved, &call.knapsack))
        return PN_NONE;
    call.cutoff = all->pool->cutoff - fixed.value;
    call.ceiling = pn_max_wide(own->bound - fixed.value, 1);
    pn_outcome outcome = pn_solve_leaf(&call);
    pn_wide value = fixed.value + call.pool.value;
    all->work += call.work;
    if (outcome == PN_NONE && call.pool.count > 0 && value >= all->pool->cutoff) {
        for (size_t i = 0; i < call.knapsack.ids; i++)
            own->moved[all->origins[i]] = call.pool.flags.best[i];
        size_t entries = all->pool->ranks.entries;
        offer(all, own->moved, (int64_t)value);
        if (all->pool->ranks.entries > entries && value >= all->pool->bound &&
            all->free_calls > 0) {
            all->free_calls--;
            all->work = work;
        }
        own->bound = pn_min_wide(own->bound, value);
        outcome = PN_FOUND;
    }
    pn_pool_end(&call.pool);
    return outcome;
}

/* Splits off the selections of a part that differ at its next variable. */
static pn_outcome divide(partition *all, part *whole) {
    if (whole->fixed.length == all->sorted && !sort_further(all))
        return PN_STOPPED;
    size_t k = all->order[whole->fixed.length].variable;
    part own = {.fixed = extended(all, whole->fixed, !whole->moved[k]), .bound = whole->bound};
    whole->fixed = extended(all, whole->fixed, whole->moved[k]);
    all->work++;
    /* Each selection of the part has value <= L(y) - the cost of its prefix. */
    if (own.fixed.cost > gap_of(all) || own.fixed.room < 0)
        return PN_NONE;
    if (all->part_count == all->part_room)
        return PN_OPEN;
    if (!PN_NEW(all->model->run, own.moved, all->count))
        return PN_NO_MEMORY;
    memcpy(own.moved, whole->moved, all->count);
    own.moved[k] = !own.moved[k];
    pn_outcome outcome = solve_part(all, &own);
    if (outcome == PN_FOUND)
        all->parts[all->part_count++] = own;
    else
        PN_DELETE(all->model->run, own.moved, all->count);
    return outcome == PN_FOUND ? PN_NONE : outcome;
}

/* Drops the parts that are empty or below the cutoff, and lowers the pool's bound to the others'.
 * Of those it returns the likeliest to hold a runner-up: one with a short prefix and a high bound.
 */
static part *next_part(partition *all) {
    pn_pool *pool = all->pool;
    part *best = NULL;
    double least = INFINITY;
    pn_wide bound = pool->cutoff - 1;
    size_t kept = 0;
    for (const part *own = all->parts; own < all->parts + all->part_count; own++) {
        if (own->bound < pool->cutoff || own->fixed.length == all->count) {
            PN_DELETE(pool->run, own->moved, all->count);
            continue;
        }
        double fall = fmax((double)(pool->bound - own->bound), 0) /
                      fmax((double)(pool->bound - pool->cutoff), 1);
        double priority = (double)(own->fixed.length + 1) * (1 + pn_tuning.part_fall * fall);
        all->parts[kept] = *own;
        best = priority < least ? &all->parts[kept] : best;
        least = fmin(least, priority);
        bound = pn_max_wide(bound, own->bound);
        kept++;
    }
    all->work += (double)all->part_count;
    all->part_count = kept;
    pn_limit_pool(pool, bound);
    return best;
}

/* The first part has every selection but one, which has the free items of the pool's best. That is
 * another selection if the best lies outside the node whose multipliers these are, so it is
 * offered.
 */
static bool begin_parts(partition *all, int side) {
    const pn_pool *pool = all->pool;
    part *first = all->parts;
    *first = (part){.fixed = list_variables(all, side), .bound = pool->bound};
    if (!PN_NEW(pool->run, first->moved, all->count))
        return false;
    all->part_count = 1;
    const pn_pool_entry *best = pn_best_entry(pool, 0);
    pn_wide value = first->fixed.value;
    for (size_t j = 0, next = 0, k = 0; k < all->count; j++) {
        bool taken = pn_entry_assignment(pool, best, j, &next).copies > 0;
        if (all->variables[k].item == j) {
            first->moved[k] = taken != all->variables[k].start;
            value += first->moved[k] ? all->variables[k].value : 0;
            k++;
        }
    }
    offer(all, first->moved, (int64_t)value);
    return !pool->failed;
}

static pn_outcome divide_all(partition *all) {
    pn_outcome outcome = PN_NONE;
    for (part *best = NULL; outcome == PN_NONE && (best = next_part(all));) {
        outcome = pn_stopped(all->model->run)   ? PN_STOPPED
                  : all->work > all->work_limit ? PN_OPEN
                                                : divide(all, best);
        outcome = all->pool->failed ? PN_NO_MEMORY : outcome;
    }
    return outcome;
}

double pn_partition_due(const pn_search *search, const pn_node *node) {
    (void)node;
    const pn_model *model = search->model;
    const pn_pool *pool = search->pool;
    bool suits = pool->wanted > 1 && model->n == model->groups && !model->most &&
                 model->constraints[0].span.size < INT64_MAX / 2 &&
                 !pn_drops_multiplier(search->root, false);
    return suits && pool->count > 0 && pool->value >= pool->bound ? search->partition_due
                                                                  : INFINITY;
}

/* A lone open node has every selection that is sought, and its multipliers may fix more than the
 * root's. */
pn_outcome pn_partition_runners_up(pn_search *search, pn_node *node) {
    bool alone = search->open_count == 1 && !node->model.most;
    const pn_model *model = search->model;
    const pn_lagrangian *lagrangian = &(alone ? node : search->root)->lagrangian;
    pn_run *run = model->run;
    double work = fmax(search->work, search->first_turn);
    /* Each rank costs it a call to the leaf, and a core solve next to nothing. */
    double share = pn_tuning.partition_share *
                   fmin(sqrt((double)pn_tuning.few_ranks / (double)search->pool->wanted), 1);
    partition all = {
        .pool = search->pool,
        .model = model,
        .lagrangian = lagrangian,
        .part_room = pn_min_size(pn_tuning.part_flags / (model->n + 1) + 2, pn_tuning.most_parts),
        .work_limit = share * work + 2 * search->leaf_work,
        .free_calls = pn_tuning.few_ranks};
    int side =
        search->root->lagrangian.multipliers[0] < 0 || model->constraints[0].high == PN_INFINITY
            ? -1
            : 1;
    bool ready = PN_NEW(run, all.variables, model->n) && PN_NEW(run, all.order, model->n) &&
                 PN_NEW(run, all.items, model->n) && PN_NEW(run, all.origins, model->n) &&
                 PN_NEW(run, all.flips, model->n) && PN_NEW(run, all.parts, all.part_room) &&
                 pn_set_base(all.pool, lagrangian->base) && begin_parts(&all, side);
    pn_outcome outcome = ready ? divide_all(&all) : PN_NO_MEMORY;
    pn_forget_base(all.pool);
    search->partition_due = outcome == PN_OPEN ? work * pn_tuning.turn_growth : INFINITY;
    for (size_t i = 0; i < all.part_count; i++)
        PN_DELETE(run, all.parts[i].moved, all.count);
    PN_DELETE(run, all.variables, model->n);
    PN_DELETE(run, all.order, model->n);
    PN_DELETE(run, all.items, model->n);
    PN_DELETE(run, all.origins, model->n);
    PN_DELETE(run, all.flips, model->n);
    PN_DELETE(run, all.parts, all.part_room);
    return run->halted || all.pool->failed ? pn_failure(run) : PN_OPEN;
}
