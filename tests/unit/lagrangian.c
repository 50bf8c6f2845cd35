/* The Lagrangian bound and the core, against enumeration. Half of the multipliers are the simplex
 * method's, and half are arbitrary. */
#include "presolve/core.h"
#include "support/small_models.h"

#include <criterion/criterion.h>

enum { CASES = 4000, SELECTIONS = 300 };

static small_model small;
static listed_selection selections[LISTED_SELECTIONS];

/* Calls the check for each model that has a bound, and returns the total of its results. */
static int check_models(uint64_t seed, int (*check)(uint64_t *seed, uint64_t turn)) {
    int total = 0;
    for (uint64_t turn = 0; turn < CASES; turn++) {
        lower_thresholds(&seed);
        make_listable_model(&seed, SELECTIONS, &small);
        pn_outcome outcome = solve_relaxation(&small);
        if (outcome == PN_OPEN && turn % 2)
            outcome = spoil_relaxation(&seed, &small);
        if (outcome == PN_OPEN)
            total += check(&seed, turn);
        else
            cr_assert(outcome == PN_NONE && list_selections(&small.model, true, selections) == 0,
                      "case %lu", turn);
        pn_run_end(small.model.run);
    }
    return total;
}

/* value + sum y[i] (side[i] - total[i]), times the scale. */
static pn_wide relaxed_value(const pn_assignment *assignments) {
    const pn_model *model = &small.model;
    pn_wide total = small.lagrangian.scale * total_in(model, assignments, model->values);
    for (size_t i = 0; i < model->constraint_count; i++) {
        const pn_constraint *constraint = &model->constraints[i];
        pn_wide multiplier = small.lagrangian.multipliers[i];
        total += multiplier * ((multiplier > 0 ? constraint->high : constraint->low) -
                               total_in(model, assignments, constraint->amounts));
    }
    return total;
}

static int check_bound(uint64_t *seed, uint64_t turn) {
    (void)seed;
    const pn_lagrangian *lagrangian = &small.lagrangian;
    size_t count = list_selections(&small.model, false, selections);
    pn_wide greatest = relaxed_value(small.base);
    bool feasible = false;
    cr_assert(lagrangian->scale > 0 && greatest == lagrangian->bound - lagrangian->base_cost &&
                  lagrangian->value == total_in(&small.model, small.base, small.values),
              "case %lu", turn);
    for (const listed_selection *at = selections; at < selections + count; at++) {
        greatest = pn_max_wide(greatest, relaxed_value(at->assignments));
        if (!feasible && (feasible = obeys_model(&small.model, at->assignments)))
            cr_assert(lagrangian->scale * at->value <= lagrangian->bound, "case %lu", turn);
    }
    cr_assert(greatest == lagrangian->bound, "case %lu", turn);
    return feasible;
}

Test(lagrangian, the_bound_is_the_relaxed_optimum_and_never_below_the_true_one) {
    cr_assert_gt(check_models(1, check_bound), CASES / 2);
}

/* How many groups differ from the base, and the last of them. */
static size_t count_flips(const listed_selection *selection, size_t *last) {
    size_t count = 0;
    for (size_t group = 0; group < small.model.groups; group++) {
        if (!pn_same_assignment(selection->assignments[group], small.base[group])) {
            count++;
            *last = group;
        }
    }
    return count;
}

/* A grade is rounded down by less than one part in 2^22. Grade 0 stands for a fractional group. */
static int check_least_costs(uint64_t *seed, uint64_t turn) {
    (void)seed;
    size_t count = list_selections(&small.model, false, selections);
    pn_wide of_base = relaxed_value(small.base);
    pn_wide least[LISTED_GROUPS];
    int positive = 0;
    for (size_t group = 0; group < LISTED_GROUPS; group++)
        least[group] = -1;
    for (size_t k = 0, group = 0; k < count; k++) {
        if (count_flips(&selections[k], &group) != 1)
            continue;
        pn_wide cost = pn_max_wide(of_base - relaxed_value(selections[k].assignments), 0);
        least[group] = least[group] < 0 ? cost : pn_min_wide(least[group], cost);
    }
    for (size_t group = 0; group < small.model.groups; group++) {
        uint32_t grade = small.least_costs[group] / 2;
        cr_assert_eq(least[group] < 0, small.least_costs[group] == UINT32_MAX, "case %lu", turn);
        if (least[group] < 0 || grade == 0)
            continue;
        pn_wide lost = least[group] - pn_cost_of_grade(grade);
        cr_assert(lost >= 0 && lost <= least[group] >> (PN_GRADE_BITS - 1), "case %lu", turn);
        positive += least[group] > 0;
    }
    return positive;
}

Test(lagrangian, least_costs_are_true_and_tight_lower_bounds) {
    cr_assert_gt(check_models(2, check_least_costs), CASES);
}

/* The cost that the core gives to an assignment, or -1 unless exactly one flip covers it. */
static int64_t cost_in_core(const pn_core *core, pn_assignment assignment) {
    int64_t cost = -1;
    int found = 0;
    for (const pn_flip *flip = core->flips; flip < core->flips + core->count; flip++) {
        for (int64_t t = 0; t <= flip->repeats && flip->assignment.group == assignment.group; t++) {
            if (pn_same_assignment(pn_assignment_along(flip, t), assignment)) {
                cost = flip->cost + t * flip->unit_cost;
                found++;
            }
        }
    }
    return found == 1 ? cost : -1;
}

static bool is_in_core(const pn_core *core, const listed_selection *selection) {
    const pn_model *model = core->model;
    int64_t left = pn_gap_for(core, selection->value);
    for (size_t group = 0; group < model->groups; group++) {
        int64_t cost = cost_in_core(core, selection->assignments[group]);
        if (pn_same_assignment(selection->assignments[group], small.base[group]) != (cost < 0))
            return false;
        left -= pn_max(cost, 0);
    }
    for (size_t i = 0; i < model->constraint_count; i++) {
        const int64_t *amounts = model->constraints[i].amounts;
        pn_wide added =
            total_in(model, selection->assignments, amounts) - total_in(model, small.base, amounts);
        if (added < core->low[i] || added > core->high[i])
            return false;
    }
    return left >= 0;
}

/* Some cores have too little room, and must then say that they are partial. Returns how many groups
 * a whole one leaves out. */
static int check_core(uint64_t *seed, uint64_t turn) {
    size_t count = list_selections(&small.model, true, selections);
    if (count == 0)
        return 0;
    int64_t trial_cutoff = selections[draw(seed, 0, 1) * draw(seed, 0, (int64_t)count - 1)].value;
    bool limited = draw(seed, 0, 3) == 0;
    size_t most = limited ? (size_t)draw(seed, 1, 12) : SIZE_MAX;
    int64_t most_repeats = limited ? draw(seed, 0, 6) : INT64_MAX;
    pn_core core;
    cr_assert(
        pn_list_core(&small.model, &small.lagrangian, trial_cutoff, most, most_repeats, &core));
    cr_assert(limited || !core.partial, "case %lu", turn);
    for (size_t k = 0; k < count && selections[k].value >= trial_cutoff && !core.partial; k++)
        cr_assert(is_in_core(&core, &selections[k]), "case %lu", turn);
    int left_out = (int)small.model.groups;
    for (size_t k = 0; k < core.count; k++)
        left_out -= k == 0 || core.flips[k].assignment.group != core.flips[k - 1].assignment.group;
    pn_core_end(&core);
    return core.partial ? 0 : left_out;
}

Test(lagrangian, the_core_has_every_flip_of_every_selection_worth_the_trial_cutoff) {
    cr_assert_gt(check_models(3, check_core), CASES / 4);
}
