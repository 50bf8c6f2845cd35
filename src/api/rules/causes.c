/* Looks for one rule, group or item that by itself leaves no selection. */
#include "api/rules/causes.h"

static bool rule_out(pn_layout *l, const char *cause) {
    return pn_rule_out(l->setback, cause, SIZE_MAX, false);
}

/* One group is the cause if it would not fit even alone. */
static bool blame_capacity(pn_layout *l, size_t r, pn_wide high) {
    const pannier_rules *rules = &l->terms->rules;
    bool groups = rules->flags & PANNIER_ONE_PER_GROUP;
    if (l->weights[r].spans[0].least <= 0)
        return rule_out(l, "no selection is as light as the capacity");
    for (size_t group = 0; group < l->c.groups && !l->terms->weights[r].negative; group++) {
        size_t position = pn_position(l, l->starts[group]);
        if (pn_span_of_group(&l->c, l->weights[r].amounts[0], group).least <= pn_max_wide(high, 0))
            continue;
        bool own = pn_marks_of(l, position) & PN_REQUIRED;
        return pn_rule_out(l->setback,
                           own ? "it is required, but weighs more than the capacity"
                               : "each of its items weighs more than the capacity",
                           position, !own);
    }
    return rule_out(l, !groups ? "the required items weigh more than the capacity"
                       : rules->required_count == 0
                           ? "the lightest items of the groups weigh more than the capacity"
                           : "the required items and the lightest of the other groups weigh more "
                             "than the capacity");
}

bool pn_check_spans(pn_layout *l) {
    const pn_terms *t = l->terms;
    const pannier_rules *rules = &t->rules;
    for (size_t r = 0; r < t->capacities; r++) {
        pn_wide high = pn_gauge_limit(&t->weights[r], PN_HIGH, false);
        if (l->weights[r].spans[0].least > high)
            return blame_capacity(l, r, high);
    }
    if (l->weights[0].spans[1].greatest < pn_gauge_limit(t->weights, PN_LOW, false))
        return rule_out(l, rules->flags & PANNIER_EXACT
                               ? "all the items that can be taken weigh less than the exact total"
                               : "all the items that can be taken weigh less than min_weight");
    if (l->count_span.least > rules->max_items)
        return rule_out(l, "more items must be taken than max_items allows");
    if (l->count_span.greatest < rules->min_items)
        return rule_out(l, "fewer items can be taken than min_items asks for");
    return true;
}

const char *pn_blame(const pn_layout *l) {
    const pn_model *c = &l->c;
    const pn_constraint *weight = c->constraints;
    const pn_constraint *count = &c->constraints[c->capacities];
    bool counted = c->constraint_count > c->capacities;
    bool exact = l->terms->rules.flags & PANNIER_EXACT;
    bool window = weight->low > -PN_INFINITY && weight->high < PN_INFINITY;
    bool floor = weight->low > -PN_INFINITY;
    if (weight->low <= weight->high && l->terms->value.has[PN_LOW])
        return window || counted || c->capacities > 1
                   ? "no selection obeys the rules and is better than the cutoff"
                   : "no selection is better than the cutoff";
    if (window && (weight->low > weight->high || (!counted && c->capacities == 1)))
        return exact ? "no selection has the exact total"
                     : "no selection weighs between min_weight and the capacity";
    if (c->capacities > 1 || !counted)
        return "no selection obeys the rules within all the capacities";
    if (window)
        return exact ? "no selection with an allowed number of items has the exact total"
                     : "no selection with an allowed number of items weighs between min_weight and "
                       "the capacity";
    if (l->terms->weights[weight->origin].negative || (count->low > -PN_INFINITY) == floor)
        return "no selection with an allowed number of items has an allowed weight";
    return floor ? "max_items allows too few items to reach the weight"
                 : "min_items asks for more items than fit the capacity";
}
