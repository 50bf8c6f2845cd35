/* Lists the flips that reverse an item, looks them up, and widens the gap from row to row. */
#include "search/reversals.h"

#include "bound/simplex.h"
#include "dp/lookup_row.h"
#include "runtime/arrays.h"
#include "runtime/pass.h"

typedef enum item_state {
    ASKED,
    BLOCKED, /* its best state flips its own group, so no wider gap will help */
    CLOSED
} item_state;

typedef struct reversing {
    const pn_reversal_call *call;
    const pn_model *model;
    pn_lagrangian lagrangian;
    pn_wide least, value_stride;
    pn_wide first_gap; /* times the scale, as all gaps and costs are */
    pn_arrays arrays;
    uint32_t *keys;       /* of the basis */
    uint8_t *states;      /* an item_state for each item */
    pn_assignment *flips; /* a place for each group */
} reversing;

/* The flips that reverse an item. For one that is left out, that is to take one copy; a state may
 * add more. For one that is taken, it is to take each other item of its group, or nothing. They are
 * numbered as those items, with the taken one's own number for nothing. */
static pn_block reversing_flips(const reversing *own, size_t group, size_t item) {
    const uint32_t *starts = own->model->starts;
    return own->lagrangian.base[group].item == item
               ? (pn_block){.from = starts[group], .to = starts[group + 1]}
               : (pn_block){.from = item, .to = item + 1};
}

static pn_assignment flip_numbered(const reversing *own, size_t group, size_t number) {
    return pn_assignment_of(group, number, own->lagrangian.base[group].item != number);
}

/* A state's copies of an item add to the flip's only if the base has nothing in that group. So
 * counts can be served only for an item that is alone in its group, and that the row has. */
static bool can_answer(const reversing *own, size_t group, bool omitted) {
    const pn_model *model = own->model;
    size_t size = model->starts[group + 1] - model->starts[group];
    bool counted = false;
    for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++)
        counted |= pn_most(model, j) > 1;
    return !counted || (size == 1 && (!omitted || own->lagrangian.base[group].copies > 0));
}

/* Adds a flip to a state's, in place. False if those have its group, unless it is for more copies
 * of the same item, and there are enough. */
static bool add_flip(const reversing *own, pn_assignment flip, size_t *count) {
    for (pn_assignment *other = own->flips; other < own->flips + *count; other++) {
        if (other->group != flip.group)
            continue;
        bool more = flip.copies > 0 && other->item == flip.item &&
                    other->copies < pn_most(own->model, flip.item);
        other->copies += more;
        return more;
    }
    own->flips[(*count)++] = flip;
    return true;
}

static item_state ask(const reversing *own, pn_lookup_row *lookup, size_t group, size_t item) {
    const pn_lagrangian *lagrangian = &own->lagrangian;
    const pn_option_state *best = NULL;
    pn_assignment best_flip = {0};
    pn_wide wanted = own->least;
    pn_wide of_base = pn_reduced_cost_of(own->model, lagrangian, lagrangian->base[group]);
    /* A selection that is missed is worth less than this, over the scale: L(y) - G - c. The cost c
     * keeps its sign, so that the inequality holds even if a state flips the same group. */
    pn_wide missed = lagrangian->scale * own->least;
    pn_block numbers = reversing_flips(own, group, item);
    for (size_t number = numbers.from; number < numbers.to; number++) {
        pn_assignment flip = flip_numbered(own, group, number);
        if (!pn_is_allowed(own->model, flip))
            continue;
        pn_wide cost = of_base - pn_reduced_cost_of(own->model, lagrangian, flip);
        missed = pn_max_wide(missed, lagrangian->scale * lookup->trial_cutoff - cost);
        const pn_option_state *match = pn_look_up(lookup, flip, &wanted);
        best_flip = match ? flip : best_flip;
        best = match ? match : best;
    }
    /* With z the best that was found, it is proved if  z + stride >= L(y) - G - c  for every flip.
     */
    pn_wide better = best ? wanted - 1 + own->value_stride : own->least;
    if (lagrangian->scale * better < missed)
        return ASKED;
    pn_reversal reversal = {.item = item, .exists = best, .flips = own->flips};
    if (best) {
        reversal.flip_count = pn_flips_of_state(lookup, best, own->flips);
        if (!add_flip(own, best_flip, &reversal.flip_count))
            return BLOCKED;
        reversal.value = (int64_t)(wanted - 1);
    }
    own->call->answer(own->call->context, &reversal);
    return CLOSED;
}

/* Counts the items of some groups that are still asked, and finds the shifts of their flips. */
static size_t survey(const reversing *own, pn_block groups, pn_shift_range *shifts) {
    const pn_model *model = own->model;
    size_t asked = 0;
    *shifts = (pn_shift_range){.least = {PN_FAR, PN_FAR}, .greatest = {-PN_FAR, -PN_FAR}};
    for (size_t group = groups.from; group < groups.to; group++) {
        for (size_t item = model->starts[group]; item < model->starts[group + 1]; item++) {
            if (own->states[item] != ASKED)
                continue;
            asked++;
            pn_block numbers = reversing_flips(own, group, item);
            for (size_t number = numbers.from; number < numbers.to; number++) {
                for (size_t axis = 0; axis < PN_AXES; axis++) {
                    pn_wide shift = pn_shift_of(model, &own->lagrangian,
                                                flip_numbered(own, group, number), axis);
                    shifts->least[axis] = pn_min_wide(shifts->least[axis], shift);
                    shifts->greatest[axis] = pn_max_wide(shifts->greatest[axis], shift);
                }
            }
        }
    }
    return asked;
}

static bool ask_each(const reversing *own, pn_lookup_row *lookup, pn_block groups) {
    const pn_model *model = own->model;
    for (size_t group = groups.from; group < groups.to; group++) {
        for (size_t item = model->starts[group]; item < model->starts[group + 1]; item++) {
            if (pn_stopped_at(model->run, item))
                return false;
            if (own->states[item] == ASKED)
                own->states[item] = (uint8_t)ask(own, lookup, group, item);
        }
    }
    return true;
}

/* Sweeps rows of ever wider gaps for the items of some groups. A row is taken to need at least
 * twice the work of the last. The gap grows faster while the lookups take longer than the rows do.
 */
static void answer_by_rows(const reversing *own, pn_block groups, uint32_t omitted) {
    const pn_lagrangian *lagrangian = &own->lagrangian;
    /* No flip has c < -base_cost, so at this cutoff all that is missed is below the least value. */
    pn_wide lowest_cutoff = own->least - lagrangian->base_cost / lagrangian->scale - 1;
    pn_wide widest_gap = pn_scaled_gap(lagrangian, lowest_cutoff);
    pn_wide gap = own->first_gap;
    double solve_work =
        pn_tuning.scenario_work + pn_tuning.scenario_item_work * (double)own->model->n;
    double last_work = pn_tuning.lookup_row_work / 2;
    for (bool going = true; going;) {
        pn_lookup_row lookup = {.model = own->model, .lagrangian = lagrangian, .omitted = omitted};
        double asked = (double)survey(own, groups, &lookup.shifts);
        lookup.work_limit = asked * solve_work * pn_tuning.lookup_row_share;
        if (lookup.work_limit <= 2 * last_work)
            return;
        gap = pn_min_wide(gap, widest_gap);
        lookup.trial_cutoff = pn_floor_div(lagrangian->bound - gap, lagrangian->scale);
        going = pn_sweep_lookup_row(&lookup) && ask_each(own, &lookup, groups) && gap < widest_gap;
        last_work = fmax(last_work, lookup.row.work);
        gap *= lookup.row.work < asked * pn_tuning.lookup_work ? 4 : 2;
        pn_lookup_row_end(&lookup);
    }
}

static void answer_without_own_group(const reversing *own, uint32_t group) {
    const pn_model *model = own->model;
    size_t blocked = 0;
    for (size_t item = model->starts[group]; item < model->starts[group + 1]; item++) {
        blocked += own->states[item] == BLOCKED;
        own->states[item] = own->states[item] == BLOCKED ? ASKED : CLOSED;
    }
    if (blocked > 0 && can_answer(own, group, true))
        answer_by_rows(own, (pn_block){.from = group, .to = group + 1}, group);
}

static void list_arrays(void *owner, pn_arrays *arrays) {
    reversing *own = owner;
    PN_PLACE(arrays, own->keys, own->model->groups);
    PN_PLACE(arrays, own->lagrangian.base, own->model->groups);
    PN_PLACE(arrays, own->lagrangian.least_costs, own->model->groups);
    PN_PLACE(arrays, own->states, own->model->n);
    PN_PLACE(arrays, own->flips, own->model->groups);
}

/* The first gap has a few groups, and is at least twice that of the base itself. */
static bool relax(reversing *own) {
    const pn_model *model = own->model;
    pn_lagrangian *lagrangian = &own->lagrangian;
    pn_basis basis = {.keys = own->keys};
    if (!pn_run_simplex(model, &basis, &(double){0}) ||
        pn_evaluate_lagrangian(model, &basis, own->call->selection, lagrangian) != PN_OPEN)
        return false;
    own->least = pn_max_wide(own->call->least, model->value_span.least);
    own->value_stride = pn_max_wide(pn_find_stride(model, model->values), 1);
    own->first_gap = pn_max_wide(
        pn_cost_at_rank(model, lagrangian, pn_tuning.lookup_groups),
        pn_max_wide(2 * pn_scaled_gap(lagrangian, lagrangian->value), lagrangian->scale));
    return !model->run->halted;
}

void pn_look_up_reversals(const pn_reversal_call *call) {
    const pn_model *model = call->model;
    reversing own = {.call = call, .model = model};
    if (pn_allocate_arrays(model->run, &own.arrays, list_arrays, &own) && relax(&own)) {
        for (size_t group = 0; group < model->groups; group++) {
            bool answerable = can_answer(&own, group, false);
            for (size_t item = model->starts[group]; item < model->starts[group + 1]; item++)
                own.states[item] =
                    answerable && call->is_wanted(call->context, item) ? ASKED : CLOSED;
        }
        answer_by_rows(&own, (pn_block){.to = model->groups}, PN_NOTHING);
        for (uint32_t group = 0; group < model->groups && !model->run->halted; group++)
            answer_without_own_group(&own, group);
    }
    pn_free_arrays(&own.arrays);
}
