/* Finds the optimum of each scenario by enumeration or by the table, and compares. */
#include "support/explanation_cases.h"

#include "runtime/tuning.h"
#include "support/linear_cases.h"

#include <string.h>

/* The best value of a scenario, if it has a selection. */
typedef struct optimum {
    bool exists;
    pn_wide value;
} optimum;

static int sense(const rule_case *r) { return r->rules.flags & PANNIER_MINIMIZE ? -1 : 1; }

static optimum optimum_of(const rule_case *r) {
    podium top = best_selections(r);
    return (optimum){.exists = top.count > 0, .value = top.values[0]};
}

typedef struct reversals {
    const rule_case *r;
    int64_t copies[RULE_ITEMS]; /* in the result */
    optimum optima[RULE_ITEMS];
} reversals;

static void note_selection(void *context, const int64_t *copies, pn_wide weight, pn_wide value) {
    reversals *all = context;
    (void)weight;
    for (size_t j = 0; j < all->r->c.n; j++) {
        optimum *own = &all->optima[j];
        if ((copies[j] > 0) != (all->copies[j] > 0) &&
            (!own->exists || sense(all->r) * (value - own->value) > 0))
            *own = (optimum){.exists = true, .value = value};
    }
}

static void solve_reversals(rule_case *r, reversals *all) {
    if (r->tiny)
        each_selection(r, note_selection, all);
    for (size_t j = 0; j < r->c.n && !r->tiny; j++) {
        size_t *count = all->copies[j] > 0 ? &r->rules.excluded_count : &r->rules.required_count;
        (all->copies[j] > 0 ? r->excluded : r->required)[(*count)++] = j;
        all->optima[j] = optimum_of(r);
        --*count;
    }
}

/* Also writes the copies in the scenario's selection, over those of the result. */
static const char *check_scenario(const rule_case *r, const pannier_scenario *own, optimum best,
                                  int64_t *copies) {
    if (own->status == PANNIER_INFEASIBLE)
        return best.exists || own->found ? "a scenario is called infeasible" : NULL;
    if (best.exists && sense(r) * (own->bound - best.value) < 0)
        return "a scenario's bound is wrong";
    if (own->status == PANNIER_OPTIMAL && (!own->found || own->value != own->bound))
        return "a scenario's status is wrong";
    if (!own->found)
        return NULL;
    for (size_t k = 0; k < own->change_count; k++) {
        pannier_change change = own->changes[k];
        if ((k > 0 && change.item <= own->changes[k - 1].item) ||
            copies[change.item] == change.count)
            return "a scenario's changes are out of order, or change nothing";
        copies[change.item] = change.count;
    }
    pn_wide weight = 0;
    pn_wide value = 0;
    if (!obeys(r, copies, &weight, &value))
        return "a scenario's selection breaks a rule";
    return value == own->value && (double)own->value == own->real_value
               ? NULL
               : "a scenario's selection does not add up";
}

static const char *check_relaxation(rule_case *r, const pannier_relaxation *own, int64_t *copies) {
    int64_t *capacity =
        own->which > 0 ? &r->capacities[own->which - 1].capacity.whole : &r->problem.capacity;
    int64_t given = *capacity;
    *capacity = pn_clamp(pn_floor_div(100 * (pn_wide)given + own->percent * pn_abs(given), 100),
                         INT64_MIN, INT64_MAX);
    const char *fault = own->capacity.whole != *capacity
                            ? "a relaxed capacity is wrong"
                            : check_scenario(r, &own->best, optimum_of(r), copies);
    *capacity = given;
    return fault;
}

static bool is_settled(const pannier_scenario *own) {
    return own->status == PANNIER_OPTIMAL || own->status == PANNIER_INFEASIBLE;
}

const char *check_explanation(rule_case *r, const pannier_result *result) {
    const pannier_explanation *explanation = result->explanation;
    size_t first = r->rules.flags & PANNIER_NO_CAPACITY ? 1 : 0;
    if (!explanation || explanation->relaxed_count != 3 * (r->rules.capacity_count + 1 - first))
        return "the explanation is missing, or some of its capacities are";
    reversals all = {.r = r};
    int64_t copies[RULE_ITEMS];
    const char *fault = NULL;
    bool settled = true;
    copies_in(result, 0, r->c.n, all.copies);
    solve_reversals(r, &all);
    for (size_t j = 0; j < r->c.n && !fault; j++) {
        const pannier_scenario *own = &explanation->reversed[j];
        fault = check_scenario(r, own, all.optima[j], memcpy(copies, all.copies, sizeof copies));
        if (!fault && own->found && (copies[j] > 0) == (all.copies[j] > 0))
            fault = "an item is not reversed";
        settled &= is_settled(own);
    }
    for (size_t i = 0; i < explanation->relaxed_count && !fault; i++) {
        const pannier_relaxation *own = &explanation->relaxed[i];
        if (own->which != first + i / 3 || own->percent != (int32_t[]){1, 5, 10}[i % 3])
            return "the relaxations are out of order";
        /* Enumeration is slow with many capacities, so only the first and the last are checked. */
        if (own->which == first || own->which == r->rules.capacity_count)
            fault = check_relaxation(r, own, memcpy(copies, all.copies, sizeof copies));
        settled &= is_settled(&own->best);
    }
    return fault || settled == (explanation->status == PANNIER_OPTIMAL)
               ? fault
               : "the explanation's status is wrong";
}

void make_explained_case(uint64_t *seed, rule_case *r) {
    int64_t kind = draw(seed, 0, 3);
    (kind == 0 ? make_linear_case : make_rule_case)(seed, r);
    r->rules.required = r->required;
    r->rules.excluded = r->excluded;
    if (kind != 1 || r->problem.capacity < 0)
        return;
    for (size_t j = 0; j < r->c.n; j++) {
        r->c.weights[j] = (int64_t)pn_min_wide(pn_abs(r->c.weights[j]), INT64_MAX);
        r->counts[j] = r->problem.counts ? r->problem.counts[j] : 1;
        if (r->counts[j] == PANNIER_UNLIMITED) {
            make_explained_case(seed, r);
            return;
        }
    }
    r->rules =
        (pannier_rules){.size = sizeof r->rules, .required = r->required, .excluded = r->excluded};
}

static bool same_scenario(const pannier_scenario *a, const pannier_scenario *b) {
    return a->status == b->status && a->change_count == b->change_count &&
           (a->change_count == 0 ||
            memcmp(a->changes, b->changes, a->change_count * sizeof *a->changes) == 0);
}

static bool is_same_on_one_thread(const rule_case *r, pannier_options options,
                                  const pannier_result *result) {
    options.threads = 1;
    pannier_result *alone = pannier_solve(&r->problem, &options);
    bool same = true;
    for (size_t j = 0; j < r->c.n; j++)
        same &= same_scenario(&result->explanation->reversed[j], &alone->explanation->reversed[j]);
    pannier_result_free(alone);
    return same;
}

/* More of a capacity, or an item that must be taken, can let the totals overflow. */
static bool may_be_unsettled(const rule_case *r, const pannier_options *options,
                             pannier_status status) {
    return status == PANNIER_FAILED ||
           (status == PANNIER_GAP_LIMIT && (options->gap > 0 || r->rounded));
}

const char *check_explained_seed(uint64_t seed, int threads) {
    static _Thread_local rule_case r;
    seed = pn_mix(seed + 1);
    lower_thresholds(&seed);
    make_explained_case(&seed, &r);
    pannier_options options = {sizeof options, .threads = threads,
                               .gap = draw(&seed, 0, 7) ? 0 : 0.1,
                               .flags = PANNIER_EXPLAIN | PANNIER_NO_INFEASIBLE_RULES};
    pannier_result *result = pannier_solve(&r.problem, &options);
    const char *fault = result->error ? "the solver failed" : NULL;
    if (!fault && result->selection_count == 0 && result->explanation)
        fault = "no selection is explained";
    if (!fault && result->selection_count > 0) {
        fault = check_explanation(&r, result);
        if (!fault && result->explanation->status != PANNIER_OPTIMAL &&
            !may_be_unsettled(&r, &options, result->explanation->status))
            fault = "the explanation stopped for no reason";
        if (!fault && threads > 1 && !is_same_on_one_thread(&r, options, result))
            fault = "the explanation depends on the threads";
    }
    pannier_result_free(result);
    return fault;
}
