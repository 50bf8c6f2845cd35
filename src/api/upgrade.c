/* Recognises counts, groups and budgets among the linear rules, and rewrites the request. */
#include "api/upgrade.h"

#include "api/linear_input.h"
#include "runtime/workspace.h"

static bool is_one(pn_number number, int radix) {
    return !number.truncated && !pn_is_below(number, (pn_number){.digits = 1}, radix) &&
           !pn_is_below((pn_number){.digits = 1}, number, radix);
}

static bool has_only_ones(const pannier_constraint *own) {
    for (size_t k = 0; own->coefficients && k < own->count; k++)
        if (own->coefficients[k] != 1)
            return false;
    for (size_t k = 0; own->real_coefficients && k < own->count; k++)
        if (own->real_coefficients[k] != 1)
            return false;
    for (size_t k = 0; own->decimal_coefficients && k < own->count; k++)
        if (!is_one(own->decimal_coefficients[k], 10))
            return false;
    return true;
}

static bool has_negative(const pannier_constraint *own) {
    int64_t signs = 0;
    for (size_t k = 0; own->coefficients && k < own->count; k++)
        signs |= own->coefficients[k];
    for (size_t k = 0; own->real_coefficients && k < own->count; k++)
        signs |= -(int64_t)(own->real_coefficients[k] < 0);
    for (size_t k = 0; own->decimal_coefficients && k < own->count; k++)
        signs |= own->decimal_coefficients[k].digits;
    return signs < 0;
}

static bool lists_all_in_order(const pannier_constraint *own, size_t n) {
    size_t differences = 0;
    if (own->count != n)
        return false;
    for (size_t k = 0; k < n; k++)
        differences |= own->items[k] ^ k;
    return differences == 0;
}

/* Whether it lists every item exactly once, in any order. False too if memory runs out. */
static bool lists_each_once(const pn_input *input, const pannier_constraint *own) {
    uint8_t *listed = NULL;
    if (lists_all_in_order(own, input->n))
        return true;
    if (own->count != input->n || !PN_NEW(input->run, listed, input->n))
        return false;
    memset(listed, 0, input->n);
    size_t k = 0;
    for (; k < input->n && own->items[k] < input->n && !listed[own->items[k]]; k++)
        listed[own->items[k]] = true;
    PN_DELETE(input->run, listed, input->n);
    return k == input->n;
}

/* The whole totals that a constraint allows. */
typedef struct whole_range {
    pn_wide low, high;
} whole_range;

/* It is empty if a limit has lost digits. */
static whole_range whole_limits(const pannier_constraint *own) {
    if (pn_is_whole(own))
        return (whole_range){.low = own->flags & PANNIER_MIN ? own->min.whole : 0,
                             .high = own->flags & PANNIER_MAX ? own->max.whole : PN_INFINITY};
    pn_scaled scaled = pn_read_constraint(own);
    bool lost = scaled.limits[PN_LOW].truncated || scaled.limits[PN_HIGH].truncated;
    return (whole_range){.low = lost ? PN_INFINITY : pn_scaled_limit(&scaled, PN_LOW, true),
                         .high = pn_scaled_limit(&scaled, PN_HIGH, true)};
}

static bool add_count(pn_upgrade *upgrade, whole_range range) {
    pannier_rules *rules = &upgrade->request.rules;
    if (range.high < 0 || range.low >= INT64_MAX ||
        (range.high >= INT64_MAX && range.high < PN_INFINITY))
        return false;
    rules->min_items = (int64_t)pn_max_wide(rules->min_items, range.low);
    if (range.high == PN_INFINITY)
        return true;
    rules->max_items = pn_min(rules->flags & PANNIER_MAX_ITEMS ? rules->max_items : INT64_MAX,
                              (int64_t)range.high);
    rules->flags |= PANNIER_MAX_ITEMS;
    return true;
}

/* Makes the array of group labels, as a copy of the caller's if there is one. False if memory runs
 * out, or too few labels are left above the caller's greatest. */
static bool begin_labels(pn_upgrade *upgrade) {
    const int64_t *groups = upgrade->given->rules.groups;
    size_t n = upgrade->input.n;
    if (!PN_NEW(upgrade->input.run, upgrade->labels, n))
        return false;
    int64_t last = -1;
    for (size_t j = 0; j < n; j++) {
        upgrade->labels[j] = groups ? groups[j] : -1;
        last = pn_max(last, upgrade->labels[j]);
    }
    upgrade->last_label = last;
    upgrade->has_kind = last >= 0;
    upgrade->request.rules.groups = upgrade->labels;
    return last < INT64_MAX - PANNIER_MOST_CONSTRAINTS;
}

/* False if an item is in a group already, or the groups are not all of one kind. */
static bool add_group(pn_upgrade *upgrade, const size_t *items, size_t count, bool exactly_one) {
    uint64_t *flags = &upgrade->request.rules.flags;
    if (count == 0 || (!upgrade->labels && !begin_labels(upgrade)) ||
        (upgrade->has_kind && exactly_one != ((*flags & PANNIER_ONE_PER_GROUP) != 0)))
        return false;
    upgrade->has_kind = true;
    *flags =
        exactly_one ? *flags | PANNIER_ONE_PER_GROUP : *flags & ~(uint64_t)PANNIER_ONE_PER_GROUP;
    int64_t *labels = upgrade->labels;
    int64_t label = ++upgrade->last_label;
    for (size_t k = 0, n = upgrade->input.n; k < count; k++) {
        if (items[k] >= n || labels[items[k]] >= 0)
            return false;
        labels[items[k]] = label;
    }
    return true;
}

/* A coefficient for every item, in the constraint's own type. NULL if an item is listed twice. */
static const void *spread_coefficients(pn_upgrade *upgrade, const pannier_constraint *own,
                                       const void *coefficients) {
    pn_run *run = upgrade->input.run;
    size_t n = upgrade->input.n;
    size_t each = own->decimal_coefficients ? 2 : 1; /* words of a number */
    uint64_t *words = NULL;
    if (!PN_NEW(run, words, each * n))
        return NULL;
    upgrade->columns[upgrade->column_count].words = words;
    upgrade->columns[upgrade->column_count++].count = each * n;
    memset(words, 0, each * n * sizeof *words);
    for (size_t k = 0; k < own->count; k++) {
        size_t j = own->items[k];
        if (j >= n || (words[each * j] | words[each * j + each - 1]) != 0)
            return NULL;
        for (size_t i = 0; i < each; i++)
            memcpy(&words[each * j + i], (const uint64_t *)coefficients + each * k + i,
                   sizeof *words);
    }
    return words;
}

static bool read_budget(pn_upgrade *upgrade, const pannier_constraint *own,
                        pannier_capacity *budget) {
    const void *weights = own->coefficients        ? (const void *)own->coefficients
                          : own->real_coefficients ? (const void *)own->real_coefficients
                                                   : (const void *)own->decimal_coefficients;
    if (!lists_all_in_order(own, upgrade->input.n))
        weights = spread_coefficients(upgrade, own, weights);
    *budget = (pannier_capacity){.weights = own->coefficients ? weights : NULL,
                                 .real_weights = own->real_coefficients ? weights : NULL,
                                 .decimal_weights = own->decimal_coefficients ? weights : NULL,
                                 .capacity = own->max};
    return weights;
}

static void replace_own_capacity(pn_upgrade *upgrade, const pannier_capacity *budget, bool capped,
                                 const pannier_number *floor) {
    pn_request *request = &upgrade->request;
    request->problem.weights = budget->weights;
    request->problem.real_weights = budget->real_weights;
    request->problem.decimal_weights = budget->decimal_weights;
    request->problem.capacity = budget->capacity.whole;
    request->problem.real_capacity = budget->capacity.real;
    request->problem.decimal_capacity = budget->capacity.decimal;
    request->weights = pn_column_of(budget->weights, budget->real_weights, budget->decimal_weights);
    request->rules.flags &= capped ? ~(uint64_t)PANNIER_NO_CAPACITY : UINT64_MAX;
    request->rules.flags |= floor ? PANNIER_MIN_WEIGHT : 0;
    request->rules.min_weight = floor ? *floor : request->rules.min_weight;
}

/* Whether a budget may replace the problem's own weights: they have no limit, and none has replaced
 * them yet. With further capacities they must stay, since the result then reports their total. */
static bool is_own_capacity_free(const pn_upgrade *upgrade) {
    const pannier_rules *rules = &upgrade->given->rules;
    return (rules->flags & (PANNIER_NO_CAPACITY | PANNIER_MIN_WEIGHT)) == PANNIER_NO_CAPACITY &&
           rules->capacity_count == 0 && !pn_replaces_weights(upgrade);
}

/* Frees the problem's own capacity by making the budget that holds it a further capacity. False
 * unless a budget holds it, with a max and no floor. */
static bool vacate_own_capacity(pn_upgrade *upgrade) {
    pn_request *request = &upgrade->request;
    size_t rule = upgrade->stated.budgets[0];
    if (!pn_replaces_weights(upgrade) ||
        request->rules.flags & (PANNIER_NO_CAPACITY | PANNIER_MIN_WEIGHT))
        return false;
    upgrade->capacities[request->rules.capacity_count++] =
        (pannier_capacity){.weights = request->weights.whole,
                           .real_weights = request->weights.real,
                           .decimal_weights = request->weights.decimal,
                           .capacity = upgrade->given->rules.constraints[rule].max};
    upgrade->stated.budgets[request->rules.capacity_count] = rule;
    upgrade->stated.budgets[0] = SIZE_MAX;
    request->rules.flags |= PANNIER_NO_CAPACITY;
    return true;
}

static int sign_of(const pannier_number *limit) {
    return (limit->whole > 0 || limit->real > 0 || limit->decimal.digits > 0) -
           (limit->whole < 0 || limit->real < 0 || limit->decimal.digits < 0);
}

static bool add_budget(pn_upgrade *upgrade, size_t rule) {
    const pannier_constraint *own = &upgrade->given->rules.constraints[rule];
    pannier_rules *rules = &upgrade->request.rules;
    bool alone = is_own_capacity_free(upgrade) && upgrade->given->rules.constraint_count == 1;
    if ((2 * own->count < upgrade->input.n && !alone) ||
        rules->capacity_count + 1 == PANNIER_MOST_CAPACITIES)
        return false;
    bool negative = has_negative(own);
    bool floored = own->flags & PANNIER_MIN && (negative || sign_of(&own->min) > 0);
    bool capped = own->flags & PANNIER_MAX;
    pannier_capacity budget;
    bool needs_own_capacity = floored || !capped; /* a further one has a max and nothing else */
    if (needs_own_capacity && !is_own_capacity_free(upgrade) && !vacate_own_capacity(upgrade))
        return false;
    if (!read_budget(upgrade, own, &budget))
        return false;
    rules->flags |= negative || sign_of(&own->max) < 0 ? PANNIER_ALLOW_NEGATIVE : 0;
    if (is_own_capacity_free(upgrade)) {
        replace_own_capacity(upgrade, &budget, capped, floored ? &own->min : NULL);
        upgrade->stated.budgets[0] = rule;
    } else {
        upgrade->capacities[rules->capacity_count++] = budget;
        upgrade->stated.budgets[rules->capacity_count] = rule;
    }
    return true;
}

/* A group takes any number of copies of its one item, so with counts only a conflict is one. */
static bool upgrade_rule(pn_upgrade *upgrade, size_t rule) {
    const pannier_rules *rules = &upgrade->given->rules;
    if (rule >= rules->constraint_count) {
        pannier_pair pair = pn_pair_at(rules, rule);
        return add_group(upgrade, (size_t[]){pair.first, pair.second}, 2, false);
    }
    const pannier_constraint *own = &rules->constraints[rule];
    if (!has_only_ones(own))
        return add_budget(upgrade, rule);
    whole_range range = whole_limits(own);
    if (lists_each_once(&upgrade->input, own))
        return add_count(upgrade, range);
    return !upgrade->input.counts && range.high == 1 && range.low <= 1 &&
           add_group(upgrade, own->items, own->count, range.low == 1);
}

static void copy_request(pn_upgrade *upgrade) {
    const pannier_rules *given = &upgrade->given->rules;
    pannier_rules *rules = &upgrade->request.rules;
    upgrade->request = *upgrade->given;
    upgrade->request.stated = &upgrade->stated;
    upgrade->stated.rules = given;
    for (size_t i = 0; i <= given->capacity_count; i++)
        upgrade->stated.budgets[i] = SIZE_MAX;
    for (size_t i = 0; i < given->capacity_count; i++)
        upgrade->capacities[i] = given->capacities[i];
    rules->capacities = upgrade->capacities;
    rules->constraint_count = rules->conflict_count = 0;
}

/* The pipeline checks the upgraded request, so the caller's items are checked here only where that
 * would miss something. */
bool pn_upgrade_begin(const pn_request *given, pn_upgrade *upgrade) {
    const pannier_rules *rules = &given->rules;
    upgrade->given = given;
    upgrade->column_count = 0;
    upgrade->labels = NULL;
    if (rules->need_count > 0 || !pn_read_input(given, &upgrade->input) ||
        !pn_read_linear_rules(&upgrade->input))
        return false;
    copy_request(upgrade);
    for (size_t rule = 0, read = 0; rule < pn_rule_count(rules); rule++)
        if (pn_stopped_after(given->run, &read, pn_entry_count(rules, rule)) ||
            !upgrade_rule(upgrade, rule))
            return false;
    bool more_lenient = upgrade->request.rules.flags & ~rules->flags & PANNIER_ALLOW_NEGATIVE;
    return (!pn_replaces_weights(upgrade) && !more_lenient) || pn_check_items(&upgrade->input);
}

void pn_upgrade_end(const pn_upgrade *upgrade) {
    pn_run *run = upgrade->given->run;
    for (size_t i = 0; i < upgrade->column_count; i++)
        PN_DELETE(run, upgrade->columns[i].words, upgrade->columns[i].count);
    if (upgrade->labels)
        PN_DELETE(run, upgrade->labels, upgrade->input.n);
}
