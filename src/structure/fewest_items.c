/* A selection is the required copies, then some outliers, and then some regular copies, each kind
 * in the order of the list. The search fixes how many there are of each kind before it starts. */
#include "structure/fewest_items.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "structure/sum_filters.h"

/* Work, in sparse states. The filters' look-ups are quick, so polls can be that much rarer. */
enum { NODE_WORK = 4, TESTS_PER_WORK = 2, POLL_FACTOR = 4 };

typedef struct deepening {
    const pn_model *model;
    pn_pool *pool;
    pn_free_copies copies;
    pn_sum_filters filters;
    pn_assignment *base; /* the required copies */
    int64_t base_count;
    pn_wide base_totals[PN_MOST_CONSTRAINTS];
    int64_t capacity, width; /* the free copies must weigh from capacity - width to capacity */
    size_t count, outliers;  /* to be taken: in all, and of those */
    int64_t value;           /* of such a selection */
    uint32_t places[PN_MOST_TAKEN]; /* of the copies taken so far */
    double work, next_poll, work_limit;
} deepening;

/* The weights' size is limited so that sums and differences of a few totals fit 64 bits. */
bool pn_suits_fewest_items(const pn_model *model) {
    const pn_constraint *weight = &model->constraints[0];
    if (model->n == 0 || model->n > pn_tuning.nested_items || model->values[0] >= 0 ||
        weight->low == -PN_INFINITY || weight->high == PN_INFINITY ||
        weight->span.size > INT64_MAX / 8)
        return false;
    for (size_t group = 0; group < model->groups; group++)
        for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++)
            if (model->values[j] != model->values[0] ||
                (model->exactly_one[group] && j > model->starts[group]))
                return false;
    return true;
}

static bool goes_on(deepening *search) {
    if (search->work >= search->next_poll) {
        search->next_poll = search->work + POLL_FACTOR * pn_tuning.poll_states;
        search->work_limit = pn_stopped(search->model->run) ? 0 : search->work_limit;
    }
    return search->work < search->work_limit && search->value >= search->pool->cutoff &&
           !search->pool->failed;
}

/* Offers the copies that have been taken, if they obey the groups and the other constraints too. */
static void offer(deepening *search) {
    const pn_model *model = search->model;
    pn_assignment flips[PN_MOST_TAKEN];
    size_t count = 0;
    search->work += pn_tuning.step_work;
    for (size_t k = 0; k < search->count; k++) {
        const pn_free_copy *copy = &search->copies.list[search->places[k]];
        if (count > 0 && flips[count - 1].item == copy->item) {
            flips[count - 1].copies++;
            continue;
        }
        for (size_t earlier = 0; earlier < count; earlier++)
            if (flips[earlier].group == copy->group)
                return;
        flips[count++] =
            pn_assignment_of(copy->group, copy->item, search->base[copy->group].copies + 1);
    }
    pn_wide totals[PN_MOST_CONSTRAINTS];
    for (size_t i = 0; i < model->constraint_count; i++) {
        totals[i] = search->base_totals[i];
        for (size_t k = 0; k < search->count; k++)
            totals[i] += pn_amount(model->constraints[i].amounts,
                                   search->copies.list[search->places[k]].item);
    }
    search->work += (double)((model->capacities - 1) * search->count);
    if (pn_is_feasible(model, totals) && search->value >= search->pool->admission)
        pn_offer_flips(search->pool, flips, count, search->value);
}

/* Whether the copies from this depth on may weigh from room - width to room. Once the outliers are
 * taken, k regular copies are left, and they need (room - k remainder) mod modulus <= width. */
static bool may_be_filled(const deepening *search, size_t depth, int64_t room) {
    const pn_free_copies *copies = &search->copies;
    size_t left = search->count - depth;
    if (depth == search->outliers && copies->modulus > 1) {
        int64_t rest = (room - (int64_t)left * copies->remainder) % copies->modulus;
        if (rest + (rest < 0 ? copies->modulus : 0) > search->width)
            return false;
    }
    return depth < search->outliers || pn_may_be_a_sum(&search->filters, left, room);
}

/* Takes the copy of this depth, from a place on, and then the rest. Copy i is tried if
 *
 *     w[i] + the lightest that the rest can be <= room, and
 *     w[i] + the heaviest that the rest can be >= room - width.
 *
 * Of an item's equal copies, only the first that is left is tried. False to give up. */
static bool take_from(deepening *search, size_t depth, size_t from, int64_t room) {
    const pn_free_copies *copies = &search->copies;
    if (depth == search->count) {
        offer(search);
        return goes_on(search);
    }
    bool outlier = depth < search->outliers;
    size_t left = (outlier ? search->outliers : search->count) - depth; /* of this kind */
    size_t later = outlier ? search->count - search->outliers : 0;      /* of the other */
    size_t first = depth == search->outliers ? copies->outliers : from;
    size_t end = outlier ? copies->outliers : copies->count;
    if (first + left > end)
        return true;
    int64_t heaviest = room - pn_sum_from(copies, end - left + 1, left - 1) -
                       pn_sum_from(copies, copies->count - later, later);
    int64_t least_sum = room - search->width - pn_sum_from(copies, copies->outliers, later);
    size_t i = first;
    for (size_t span = end - first; span > 0; span /= 2)
        i += copies->list[i + span / 2].weight > heaviest ? span - span / 2 : 0;
    size_t start = i;
    for (; i + left <= end && pn_sum_from(copies, i, left) >= least_sum; i++) {
        int64_t rest = room - copies->list[i].weight;
        if (!may_be_filled(search, depth + 1, rest) ||
            (i > first && copies->list[i].item == copies->list[i - 1].item))
            continue;
        search->places[depth] = (uint32_t)i;
        if (!take_from(search, depth + 1, i + 1, rest))
            return false;
    }
    search->work += (double)(i - start) / TESTS_PER_WORK + NODE_WORK;
    return goes_on(search);
}

/* Tries each number of outliers. False to give up. */
static bool search_count(deepening *search) {
    const pn_free_copies *copies = &search->copies;
    int64_t room = search->capacity;
    assert(search->count <= PN_MOST_TAKEN);
    if (search->count == 0)
        return room < 0 || room > search->width || take_from(search, 0, 0, room);
    size_t most = pn_min_size(search->count, copies->outliers);
    for (search->outliers = 0; search->outliers <= most; search->outliers++)
        if (search->count - search->outliers <= copies->count - copies->outliers &&
            may_be_filled(search, 0, room) && !take_from(search, 0, 0, room))
            return false;
    return true;
}

/* A selection of k copies is worth k v. So k starts at ceil(bound / v), and once every smaller
 * number has been searched, the bound is k v. */
static void search_counts(deepening *search) {
    const pn_model *model = search->model;
    pn_pool *pool = search->pool;
    int64_t value = model->values[0];
    pn_wide total = pn_max_wide(-pn_floor_div(pool->bound, -value), search->base_count);
    pn_wide most = pn_floor_div(model->value_span.least, value);
    for (size_t i = model->capacities; i < model->constraint_count; i++) {
        if (!model->constraints[i].amounts) { /* a limit on the count */
            total = pn_max_wide(total, model->constraints[i].low);
            most = pn_min_wide(most, model->constraints[i].high);
        }
    }
    bool possible = pn_may_have_remainder(&search->copies, search->capacity, search->width);
    for (;; total++) {
        pn_limit_pool(pool, possible && total <= most ? total * value : -PN_INFINITY);
        if (pn_is_proved(pool) || total - search->base_count > PN_MOST_TAKEN)
            return;
        search->count = (size_t)(total - search->base_count);
        search->value = (int64_t)total * value;
        if (!search_count(search))
            return;
    }
}

static bool take_required_copies(deepening *search) {
    const pn_model *model = search->model;
    if (!PN_NEW(model->run, search->base, model->groups))
        return false;
    for (size_t group = 0; group < model->groups; group++) {
        search->base[group] =
            pn_assignment_of(group, model->starts[group], model->exactly_one[group]);
        search->base_count += model->exactly_one[group];
    }
    int64_t value = 0;
    bool done = pn_total_selection(model, search->base, search->base_totals, &value);
    search->capacity = (int64_t)(model->constraints[0].high - search->base_totals[0]);
    return done;
}

pn_outcome pn_search_fewest_items(const pn_model *model, pn_pool *pool, double work_limit) {
    assert(pn_suits_fewest_items(model));
    pn_run *run = model->run;
    pn_technique outer = pn_enter(run, PN_FEWEST_ITEMS);
    deepening search = {.model = model,
                        .pool = pool,
                        .copies.run = run,
                        .width = (int64_t)(model->constraints[0].high - model->constraints[0].low),
                        .work_limit = work_limit};
    if (take_required_copies(&search) && pn_list_free_copies(model, &search.copies) &&
        (search.width > 0 || pn_make_sum_filters(&search.copies, work_limit, &search.filters)) &&
        pn_set_base(pool, search.base))
        search_counts(&search);
    pn_forget_base(pool);
    pn_count_cells(run, (uint64_t)search.work);
    pn_sum_filters_end(run, &search.filters);
    pn_free_copies_end(&search.copies);
    PN_DELETE(run, search.base, model->groups);
    pn_leave(run, outer);
    return run->halted || pool->failed ? pn_failure(run) : PN_OPEN;
}
