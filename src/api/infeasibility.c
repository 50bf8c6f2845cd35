/* Looks for one rule, group or item that by itself leaves no selection. */
#include "api/infeasibility.h"

#include "api/linear_input.h"

static bool rule_out(const pn_index_map *map, pn_cause cause) {
    return pn_rule_out(map->input, cause, SIZE_MAX, false);
}

/* One group is the cause if it would not fit even alone. */
static bool explain_capacity(const pn_index_map *map, size_t i, pn_wide high) {
    const pannier_rules *rules = &map->input->rules;
    bool groups = rules->flags & PANNIER_ONE_PER_GROUP;
    if (map->narrowed)
        return rule_out(map, PN_CAUSE("no selection that obeys the other rules fits the capacity"));
    if (map->weights[i].spans[0].least <= 0)
        return rule_out(map, PN_CAUSE("no selection is as light as the capacity"));
    for (size_t group = 0; group < map->model.groups && !map->input->weights[i].negative; group++) {
        size_t position = pn_position(map, map->starts[group]);
        if (pn_span_of_group(&map->model, map->weights[i].amounts[0], group).least <=
            pn_max_wide(high, 0))
            continue;
        bool own = pn_marks_of(map, position) & PN_REQUIRED;
        return pn_rule_out(map->input,
                           own ? PN_CAUSE("it is required, but weighs more than the capacity")
                               : PN_CAUSE("each of its items weighs more than the capacity"),
                           position, !own);
    }
    return rule_out(map,
                    !groups ? PN_CAUSE("the required items weigh more than the capacity")
                    : rules->required_count == 0
                        ? PN_CAUSE("the lightest items of the groups weigh more than the capacity")
                        : PN_CAUSE("the required items and the lightest of the other groups weigh "
                                   "more than the capacity"));
}

bool pn_check_spans(const pn_index_map *map) {
    const pn_input *input = map->input;
    const pannier_rules *rules = &input->rules;
    for (size_t i = 0; i < input->capacities; i++) {
        pn_wide high = pn_scaled_limit(&input->weights[i], PN_HIGH, false);
        if (map->weights[i].spans[0].least > high)
            return explain_capacity(map, i, high);
    }
    if (map->weights[0].spans[1].greatest < pn_scaled_limit(input->weights, PN_LOW, false))
        return rule_out(
            map, rules->flags & PANNIER_EXACT
                     ? PN_CAUSE("all the items that can be taken weigh less than the exact total")
                     : PN_CAUSE("all the items that can be taken weigh less than ", "min_weight"));
    if (map->count_span.least > rules->max_items)
        return rule_out(map, PN_CAUSE("more items must be taken than ", "max_items", " allows"));
    if (map->count_span.greatest < rules->min_items)
        return rule_out(map, PN_CAUSE("fewer items can be taken than ", "min_items", " asks for"));
    return true;
}

static pn_cause cause_among_limits(const pn_index_map *map) {
    const pn_model *model = &map->model;
    const pn_constraint *weight = model->constraints;
    const pn_constraint *count = &model->constraints[model->capacities];
    bool counted = model->constraint_count > model->capacities;
    bool exact = map->input->rules.flags & PANNIER_EXACT;
    bool window = weight->low > -PN_INFINITY && weight->high < PN_INFINITY;
    bool floor = weight->low > -PN_INFINITY;
    if (weight->low <= weight->high && map->input->value.has[PN_LOW])
        return window || counted || model->capacities > 1
                   ? PN_CAUSE("no selection obeys the rules and is better than the cutoff")
                   : PN_CAUSE("no selection is better than the cutoff");
    if (window && (weight->low > weight->high || (!counted && model->capacities == 1)))
        return exact ? PN_CAUSE("no selection has the exact total")
                     : PN_CAUSE("no selection weighs between ", "min_weight", " and the capacity");
    if (model->capacities > 1 || !counted)
        return PN_CAUSE("no selection obeys the rules within all the capacities");
    if (window)
        return exact ? PN_CAUSE("no selection with an allowed number of items has the exact total")
                     : PN_CAUSE("no selection with an allowed number of items weighs between ",
                                "min_weight", " and the capacity");
    if (map->input->weights[weight->origin].negative || (count->low > -PN_INFINITY) == floor)
        return PN_CAUSE("no selection with an allowed number of items has an allowed weight");
    return floor ? PN_CAUSE("", "max_items", " allows too few items to reach the weight")
                 : PN_CAUSE("", "min_items", " asks for more items than fit the capacity");
}

/* Whether the empty selection obeys all but the linear rules. */
static bool allows_nothing(const pn_input *input) {
    const pannier_rules *rules = &input->rules;
    bool allowed = rules->min_items == 0 && rules->required_count == 0 &&
                   !(rules->flags & (PANNIER_ONE_PER_GROUP | PANNIER_CUTOFF));
    for (size_t i = 0; i < input->capacities; i++)
        allowed &= pn_scaled_limit(&input->weights[i], PN_LOW, true) <= 0 &&
                   pn_scaled_limit(&input->weights[i], PN_HIGH, true) >= 0;
    return allowed;
}

/* The rule that the empty selection breaks, if there is just one; else SIZE_MAX. */
static size_t sole_demand(const pn_input *input) {
    size_t found = SIZE_MAX;
    for (size_t rule = 0; rule < input->rules.constraint_count; rule++) {
        pn_scaled scaled = pn_read_constraint(&input->rules.constraints[rule]);
        if (scaled.limits[PN_LOW].digits <= 0 && scaled.limits[PN_HIGH].digits >= 0)
            continue;
        if (found != SIZE_MAX)
            return SIZE_MAX;
        found = rule;
    }
    return allows_nothing(input) ? found : SIZE_MAX;
}

void pn_explain_search(const pn_index_map *map) {
    pn_input *input = map->input;
    size_t demand = sole_demand(input);
    if (pn_rule_count(&input->rules) == 0) {
        rule_out(map, cause_among_limits(map));
    } else if (demand != SIZE_MAX) {
        rule_out(map, PN_CAUSE("no selection that obeys the other rules is within its limits"));
        pn_blame_rule(input, demand);
    } else {
        rule_out(map, input->value.has[PN_LOW]
                          ? PN_CAUSE("no selection obeys the rules and is better than the cutoff")
                          : PN_CAUSE("no selection obeys all the rules together"));
    }
}
