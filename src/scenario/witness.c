/* Checks one selection against one rule. */
#include "scenario/witness.h"

#include "api/exact.h"
#include "api/linear_input.h"
#include "scenario/columns.h"

/* For a limit, the sign with which  sign * (total - limit) <= 0. */
enum { AT_LEAST = -1, AT_MOST = 1 };

/* The sign of the most that  side * (total - limit)  can be. */
static int excess_of_column(const pn_witness *witness, pn_column column, pannier_number limit,
                            int side) {
    pn_exact_sum sum;
    pn_exact_begin(&sum, pn_radix_of(&column));
    pn_exact_add(&sum, pn_number_of(&limit), -side);
    for (const uint32_t *item = witness->items; item < witness->items + witness->item_count; item++)
        pn_exact_add(&sum, pn_given_number(&column, *item), side * witness->copies[*item]);
    return pn_exact_sign(&sum);
}

static bool obeys_side(const pn_witness *witness, const pannier_constraint *constraint, int side) {
    pn_scaled scaled = pn_read_constraint(constraint);
    pn_exact_sum sum;
    pn_exact_begin(&sum, scaled.unit.radix);
    pn_exact_add(&sum, scaled.limits[side == AT_MOST ? PN_HIGH : PN_LOW], -side);
    for (size_t k = 0; k < constraint->count; k++) {
        int64_t copies = witness->copies[constraint->items[k]];
        if (copies > 0)
            pn_exact_add(&sum, pn_given_coefficient(&scaled, k), side * copies);
    }
    return pn_exact_sign(&sum) <= 0;
}

static pn_wide all_copies(const pn_witness *witness) {
    pn_wide copies = 0;
    for (size_t k = 0; k < witness->item_count; k++)
        copies += witness->copies[witness->items[k]];
    return copies;
}

static bool obeys_dense_rule(const pn_scenarios *scenarios, const pn_witness *witness,
                             pn_listed_rule rule) {
    const pannier_problem *problem = &scenarios->problem;
    const pannier_rules *rules = &scenarios->rules;
    pn_column weights = pn_weights_of(problem);
    pannier_number capacity = pn_capacity_of(problem);
    if (rule.index > 0) {
        const pannier_capacity *more = &rules->capacities[rule.index - 1];
        weights = pn_further_weights(more);
        capacity = more->capacity;
    }
    switch (rule.kind) {
    case PANNIER_RULE_CAPACITY:
        return excess_of_column(witness, weights, capacity, AT_MOST) <= 0;
    case PANNIER_RULE_EXACT:
        return excess_of_column(witness, weights, capacity, AT_LEAST) <= 0;
    case PANNIER_RULE_MIN_WEIGHT:
        return excess_of_column(witness, weights, rules->min_weight, AT_LEAST) <= 0;
    case PANNIER_RULE_MIN_ITEMS:
        return all_copies(witness) >= rules->min_items;
    case PANNIER_RULE_MAX_ITEMS:
        return all_copies(witness) <= rules->max_items;
    default:
        return excess_of_column(witness, pn_values_of(problem), rules->cutoff,
                                rules->flags & PANNIER_MINIMIZE ? AT_MOST : AT_LEAST) < 0;
    }
}

bool pn_surely_obeys(const pn_rule_list *list, const pn_witness *witness, pn_listed_rule rule) {
    const pannier_rules *rules = &list->scenarios->rules;
    if (pn_is_dense(rule))
        return obeys_dense_rule(list->scenarios, witness, rule);
    if (rule.kind == PANNIER_RULE_CONSTRAINT) {
        const pannier_constraint *own = &rules->constraints[rule.index];
        return (!(own->flags & PANNIER_MIN) || obeys_side(witness, own, AT_LEAST)) &&
               (!(own->flags & PANNIER_MAX) || obeys_side(witness, own, AT_MOST));
    }
    size_t taken = 0;
    for (size_t k = pn_length_of(list, rule); k > 0; k--)
        taken += witness->copies[pn_item_of(list, rule, k - 1)] > 0;
    switch (rule.kind) {
    case PANNIER_RULE_GROUP:
        return taken == 1 || (taken == 0 && !(rules->flags & PANNIER_ONE_PER_GROUP));
    case PANNIER_RULE_REQUIRED:
        return taken == 1;
    case PANNIER_RULE_EXCLUDED:
        return taken == 0;
    case PANNIER_RULE_NEED:
        return taken == 2 || witness->copies[rules->needs[rule.index].first] == 0;
    default:
        return taken < 2;
    }
}
