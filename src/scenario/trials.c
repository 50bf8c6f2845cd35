/* States a subset of the rules as a problem, solves it, and reads the verdict. */
#include "scenario/trials.h"

#include "api/linear_input.h"
#include "api/result.h"
#include "runtime/pass.h"
#include "runtime/workspace.h"
#include "scenario/columns.h"

enum {
    KINDS = PANNIER_RULE_CONFLICT + 1,
    FIRST_CAP_BITS = 56,
    CAP_STEP_BITS = 14,
    FULL_COST = 1 << 16
};

/* A trial's problem and its arrays, which are parts of one block. */
typedef struct trial {
    pannier_problem problem;
    pannier_rules rules;
    size_t of_kind[KINDS]; /* how many rules it has */
    bool all_items;        /* it has all the caller's, in their own places */
    size_t most_items, constraint_entries;
    char *block;
    size_t bytes;
    size_t *originals; /* the caller's position of each item, unless it has all */
    size_t *required, *excluded, *entries;
    int64_t *counts, *groups, *costs;
    pannier_decimal *weights; /* room for those of each capacity, of any type */
    pannier_capacity *capacities;
    pannier_constraint *constraints;
    pannier_pair *needs, *conflicts;
} trial;

bool pn_trials_begin(pn_trials *trials, const pn_rule_list *list) {
    pn_run *run = &list->scenarios->run;
    size_t room = list->scenarios->problem.n + 1;
    pn_witness *witness = &trials->witness;
    *trials = (pn_trials){.list = list};
    return PN_NEW(run, trials->zeros, room) && PN_NEW(run, trials->places, room) &&
           PN_NEW(run, witness->copies, room) && PN_NEW(run, witness->items, room) &&
           pn_clear(run, trials->zeros, room * sizeof *trials->zeros) &&
           pn_clear(run, trials->places, room * sizeof *trials->places) &&
           pn_clear(run, witness->copies, room * sizeof *witness->copies);
}

void pn_trials_end(pn_trials *trials) {
    pn_run *run = &trials->list->scenarios->run;
    size_t room = trials->list->scenarios->problem.n + 1;
    PN_DELETE(run, trials->zeros, room);
    PN_DELETE(run, trials->places, room);
    PN_DELETE(run, trials->witness.copies, room);
    PN_DELETE(run, trials->witness.items, room);
}

/* Whether an item that no rule of the set lists may help to obey this one. */
static bool needs_all_items(const pn_scenarios *scenarios, pn_listed_rule rule) {
    if (rule.kind == PANNIER_RULE_CAPACITY)
        return scenarios->rules.flags & PANNIER_ALLOW_NEGATIVE;
    return pn_is_dense(rule) && rule.kind != PANNIER_RULE_MAX_ITEMS;
}

static void measure(pn_trials *trials, const uint32_t *set, size_t count, trial *own) {
    size_t n = trials->list->scenarios->problem.n;
    size_t entries = 0;
    for (size_t i = 0; i < count; i++) {
        pn_listed_rule rule = trials->list->rules[set[i]];
        size_t length = pn_length_of(trials->list, rule);
        own->of_kind[rule.kind]++;
        own->all_items |= needs_all_items(trials->list->scenarios, rule);
        own->constraint_entries += rule.kind == PANNIER_RULE_CONSTRAINT ? length : 0;
        entries += length;
    }
    own->most_items = own->all_items ? n : pn_min_size(n, entries);
    trials->work += (double)(own->most_items + entries + count);
}

/* The size of every element is a multiple of 8 bytes. */
static void *next_part(trial *own, size_t count, size_t size) {
    void *part = own->block ? own->block + own->bytes : NULL;
    own->bytes += count * size;
    return part;
}

#define NEXT_PART(own, array, count)                                                               \
    ((own)->array = next_part((own), (count), sizeof *(own)->array))

/* While there is no block, it counts the bytes. */
static void divide_block(trial *own, bool counted) {
    own->bytes = 0;
    NEXT_PART(own, originals, own->all_items ? 1 : own->most_items + 1);
    NEXT_PART(own, entries, own->all_items ? 0 : own->constraint_entries);
    NEXT_PART(own, counts, counted ? own->most_items : 0);
    NEXT_PART(own, groups, own->of_kind[PANNIER_RULE_GROUP] > 0 ? own->most_items : 0);
    NEXT_PART(own, costs, own->of_kind[PANNIER_RULE_CAPACITY] > 0 ? own->most_items : 0);
    NEXT_PART(own, required, own->of_kind[PANNIER_RULE_REQUIRED]);
    NEXT_PART(own, excluded, own->of_kind[PANNIER_RULE_EXCLUDED]);
    NEXT_PART(own, weights,
              own->all_items ? 0 : own->most_items * own->of_kind[PANNIER_RULE_CAPACITY]);
    NEXT_PART(own, capacities, own->of_kind[PANNIER_RULE_CAPACITY]);
    NEXT_PART(own, constraints, own->of_kind[PANNIER_RULE_CONSTRAINT]);
    NEXT_PART(own, needs, own->of_kind[PANNIER_RULE_NEED]);
    NEXT_PART(own, conflicts, own->of_kind[PANNIER_RULE_CONFLICT]);
}

/* The trial's position for an item that a rule lists. It gets one when it is first met. */
static size_t place_item(const pn_trials *trials, trial *own, pn_listed_rule rule, size_t place) {
    size_t item = pn_item_of(trials->list, rule, place);
    if (own->all_items)
        return item;
    if (trials->places[item] == 0) {
        own->originals[own->problem.n++] = item;
        trials->places[item] = (uint32_t)own->problem.n;
    }
    return trials->places[item] - 1;
}

static size_t original_of(const trial *own, size_t item) {
    return own->all_items ? item : own->originals[item];
}

/* An exact total is a capacity and a floor, and a trial may have either without the other. */
static void raise_floor(const pannier_problem *given, trial *own, pannier_number floor) {
    pannier_rules *rules = &own->rules;
    if (!(rules->flags & PANNIER_MIN_WEIGHT) ||
        pn_is_below(pn_number_of(&rules->min_weight), pn_number_of(&floor),
                    given->real_weights ? 2 : 10))
        rules->min_weight = floor;
    rules->flags |= PANNIER_MIN_WEIGHT;
    pn_set_weights(&own->problem, pn_weights_of(given));
}

static void add_dense_rule(const pn_scenarios *scenarios, trial *own, pn_listed_rule rule) {
    const pannier_problem *given = &scenarios->problem;
    pannier_rules *rules = &own->rules;
    switch (rule.kind) {
    case PANNIER_RULE_CAPACITY:
        if (rule.index > 0) {
            own->capacities[rules->capacity_count++] = scenarios->rules.capacities[rule.index - 1];
            break;
        }
        rules->flags &= ~(uint64_t)PANNIER_NO_CAPACITY;
        pn_set_weights(&own->problem, pn_weights_of(given));
        pn_set_capacity(&own->problem, pn_capacity_of(given));
        break;
    case PANNIER_RULE_EXACT:
        raise_floor(given, own, pn_capacity_of(given));
        break;
    case PANNIER_RULE_MIN_WEIGHT:
        raise_floor(given, own, scenarios->rules.min_weight);
        break;
    case PANNIER_RULE_MIN_ITEMS:
        rules->min_items = scenarios->rules.min_items;
        break;
    case PANNIER_RULE_MAX_ITEMS:
        rules->flags |= PANNIER_MAX_ITEMS;
        rules->max_items = scenarios->rules.max_items;
        break;
    default:
        rules->flags |= scenarios->rules.flags & (PANNIER_CUTOFF | PANNIER_MINIMIZE);
        rules->cutoff = scenarios->rules.cutoff;
        pn_set_values(&own->problem, pn_values_of(given));
    }
}

static void add_constraint(const pn_trials *trials, trial *own, pn_listed_rule rule) {
    pannier_constraint *constraint = &own->constraints[own->rules.constraint_count++];
    *constraint = trials->list->scenarios->rules.constraints[rule.index];
    if (own->all_items)
        return;
    constraint->items = own->entries;
    for (size_t k = 0; k < constraint->count; k++)
        *own->entries++ = place_item(trials, own, rule, k);
}

static void add_pair(const pn_trials *trials, trial *own, pn_listed_rule rule, pannier_pair *pair) {
    pair->first = place_item(trials, own, rule, 0);
    pair->second = place_item(trials, own, rule, 1);
}

static void add_rule(const pn_trials *trials, trial *own, pn_listed_rule rule) {
    pannier_rules *rules = &own->rules;
    switch (rule.kind) {
    case PANNIER_RULE_GROUP:
        for (size_t k = 0, length = pn_length_of(trials->list, rule); k < length; k++)
            own->groups[place_item(trials, own, rule, k)] = rule.index;
        break;
    case PANNIER_RULE_REQUIRED:
        own->required[rules->required_count++] = place_item(trials, own, rule, 0);
        break;
    case PANNIER_RULE_EXCLUDED:
        own->excluded[rules->excluded_count++] = place_item(trials, own, rule, 0);
        break;
    case PANNIER_RULE_CONSTRAINT:
        add_constraint(trials, own, rule);
        break;
    case PANNIER_RULE_NEED:
        add_pair(trials, own, rule, &own->needs[rules->need_count++]);
        break;
    case PANNIER_RULE_CONFLICT:
        add_pair(trials, own, rule, &own->conflicts[rules->conflict_count++]);
        break;
    default:
        add_dense_rule(trials->list->scenarios, own, rule);
    }
}

/* The weights of the trial's own items. */
static pn_column gather(trial *own, pn_column given) {
    void *room = own->weights;
    own->weights += own->problem.n;
    for (size_t j = 0; j < own->problem.n; j++)
        if (given.whole)
            ((int64_t *)room)[j] = given.whole[own->originals[j]];
        else if (given.real)
            ((double *)room)[j] = given.real[own->originals[j]];
        else if (given.decimal)
            ((pannier_decimal *)room)[j] = given.decimal[own->originals[j]];
    return pn_column_of(given.whole ? room : NULL, given.real ? room : NULL,
                        given.decimal ? room : NULL);
}

static void gather_weights(trial *own) {
    if (!(own->rules.flags & PANNIER_NO_CAPACITY))
        pn_set_weights(&own->problem, gather(own, pn_weights_of(&own->problem)));
    for (size_t i = 0; i < own->rules.capacity_count; i++) {
        pannier_capacity *more = &own->capacities[i];
        pn_column weights = gather(own, pn_further_weights(more));
        more->weights = weights.whole;
        more->real_weights = weights.real;
        more->decimal_weights = weights.decimal;
    }
}

static void add_costs(trial *own, pn_column weights, pannier_number capacity) {
    long double room = pn_number_size(pn_number_of(&capacity), pn_radix_of(&weights));
    for (size_t j = 0; j < own->problem.n && room > 0; j++)
        own->costs[j] += (int64_t)(FULL_COST * fminl(pn_size_at(&weights, j) / room, 1));
}

/* With no values at all, a search has nothing to lead it to the few selections that fit tight
 * capacities. So it minimises their surrogate, the sum of the shares of them that are used. With
 * counts that total might overflow, and a floor on the weight works against it. */
static void guide_by_capacities(trial *own) {
    pannier_problem *problem = &own->problem;
    if (own->of_kind[PANNIER_RULE_CAPACITY] == 0 || problem->counts ||
        own->rules.flags & (PANNIER_CUTOFF | PANNIER_ALLOW_NEGATIVE | PANNIER_MIN_WEIGHT))
        return;
    for (size_t j = 0; j < problem->n; j++)
        own->costs[j] = 1;
    if (!(own->rules.flags & PANNIER_NO_CAPACITY))
        add_costs(own, pn_weights_of(problem), pn_capacity_of(problem));
    for (size_t i = 0; i < own->rules.capacity_count; i++) {
        const pannier_capacity *more = &own->capacities[i];
        add_costs(own, pn_further_weights(more), more->capacity);
    }
    problem->values = own->costs;
    own->rules.flags |= PANNIER_MINIMIZE;
}

static void state_trial(const pn_trials *trials, const uint32_t *set, size_t count, trial *own) {
    const pn_scenarios *scenarios = trials->list->scenarios;
    own->rules = (pannier_rules){.size = sizeof own->rules,
                                 .flags = PANNIER_NO_CAPACITY |
                                          (scenarios->rules.flags & PANNIER_ALLOW_NEGATIVE),
                                 .required = own->required,
                                 .excluded = own->excluded,
                                 .capacities = own->capacities,
                                 .constraints = own->constraints,
                                 .needs = own->needs,
                                 .conflicts = own->conflicts};
    own->problem = (pannier_problem){.size = sizeof own->problem,
                                     .n = own->all_items ? own->most_items : 0,
                                     .values = trials->zeros,
                                     .weights = trials->zeros,
                                     .counts = scenarios->problem.counts ? own->counts : NULL,
                                     .rules = &own->rules};
    if (own->of_kind[PANNIER_RULE_GROUP] > 0) {
        own->rules.groups = memset(own->groups, -1, own->most_items * sizeof *own->groups);
        own->rules.flags |= scenarios->rules.flags & PANNIER_ONE_PER_GROUP;
    }
    for (size_t i = 0; i < count; i++)
        add_rule(trials, own, trials->list->rules[set[i]]);
    if (!own->all_items)
        gather_weights(own);
    for (size_t j = 0; j < own->problem.n && !own->all_items; j++)
        trials->places[own->originals[j]] = 0;
    for (size_t j = 0; j < own->problem.n && own->problem.counts; j++)
        own->counts[j] = scenarios->problem.counts[original_of(own, j)];
    guide_by_capacities(own);
}

static void keep_witness(pn_trials *trials, const trial *own, const pannier_result *result) {
    pn_witness *witness = &trials->witness;
    while (witness->item_count > 0)
        witness->copies[witness->items[--witness->item_count]] = 0;
    for (size_t place = 0; place < result->item_count; place++) {
        size_t item = original_of(own, result->items[place]);
        witness->items[witness->item_count++] = (uint32_t)item;
        witness->copies[item] = pn_copies_at(result, place);
    }
    trials->witnessed = true;
}

static bool is_too_large(const pannier_result *result) {
    return result->error == PANNIER_ERROR_UNBOUNDED || result->error == PANNIER_ERROR_OVERFLOW;
}

static pn_trial_outcome verdict_of(const pannier_result *result) {
    if (result->error) /* if a selection is too heavy to report, there is one */
        return strcmp(result->cause[0], PN_CHOSEN_WEIGHTS_OVERFLOW) == 0 ? PN_FEASIBLE
                                                                         : PN_UNDECIDED;
    return result->selection_count > 0            ? PN_FEASIBLE
           : result->status == PANNIER_INFEASIBLE ? PN_INFEASIBLE
           : result->status == PANNIER_TIME_LIMIT ? PN_OUT_OF_TIME
                                                  : PN_UNDECIDED;
}

/* False if no count was above the cap. */
static bool cap_counts(trial *own, int64_t cap) {
    bool capped = false;
    for (size_t j = 0; j < own->problem.n && own->problem.counts; j++) {
        capped |= own->counts[j] > cap;
        own->counts[j] = pn_min(own->counts[j], cap);
    }
    return capped;
}

/* Without some rule, nothing may limit an item's copies or their total, and the trial is refused.
 * With lower counts it can still find a selection, though it can no longer prove that there is
 * none. */
static pn_trial_outcome solve_trial(pn_trials *trials, trial *own, double seconds) {
    pn_scenarios *scenarios = trials->list->scenarios;
    pannier_options options = scenarios->each;
    options.method = PANNIER_METHOD_AUTO;
    options.gap = INFINITY;
    options.time_limit = seconds;
    pannier_result *result = pn_solve_scenario(scenarios, &own->problem, &options);
    pn_trial_outcome verdict = verdict_of(result);
    for (int bits = FIRST_CAP_BITS; bits >= 0 && verdict == PN_UNDECIDED && is_too_large(result);
         bits -= CAP_STEP_BITS) {
        if (!cap_counts(own, INT64_C(1) << bits))
            continue;
        pannier_result_free(result);
        result = pn_solve_scenario(scenarios, &own->problem, &options);
        verdict = result->status == PANNIER_INFEASIBLE ? PN_UNDECIDED : verdict_of(result);
    }
    if (result->selection_count > 0)
        keep_witness(trials, own, result);
    pannier_result_free(result);
    return verdict;
}

pn_trial_outcome pn_try_rules(pn_trials *trials, const uint32_t *set, size_t count,
                              double seconds) {
    pn_scenarios *scenarios = trials->list->scenarios;
    trial own = {0};
    trials->witnessed = false;
    if (count == 0)
        return PN_FEASIBLE;
    measure(trials, set, count, &own);
    divide_block(&own, scenarios->problem.counts);
    if (!PN_NEW(&scenarios->run, own.block, own.bytes))
        return PN_UNDECIDED;
    divide_block(&own, scenarios->problem.counts);
    state_trial(trials, set, count, &own);
    pn_trial_outcome verdict = solve_trial(trials, &own, seconds);
    PN_DELETE(&scenarios->run, own.block, own.bytes);
    return verdict;
}
