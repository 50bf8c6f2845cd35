/* Grows a set of rules until it is infeasible, and then filters it. */
#include "scenario/infeasible_rules.h"

#include "runtime/pass.h"
#include "runtime/workspace.h"
#include "scenario/columns.h"
#include "scenario/trials.h"

/* The search has 10 times the proof's seconds plus 0.1, less a fifth for stopping and naming. */
static const double PROOFS = 0.8 * 10;
static const double SECONDS = 0.8 * 0.1;

/* A trial first gets this share of that. Those that run out are made again, for longer each time.
 */
static const double TRIAL_SHARE = 0.2;
static const double TRIAL_GROWTH = 4;

typedef struct search {
    pn_run *run;
    pn_rule_list list;
    pn_trials trials;
    double trial_seconds;
    /* The rules of the set come first, and those that are needed first among them. The filter
     * starts at the end of the set. */
    uint32_t *order;
    size_t needed, count;
    uint32_t *others; /* room for the set without a block */
    bool *marked;     /* for each rule of the list: whether it is in the set */
    /* The needs of each item, as linked lists. */
    uint32_t *first_needs, *next_needs;
} search;

static const uint32_t NO_NEED = UINT32_MAX;

static pn_listed_rule rule_at(const search *state, size_t place) {
    return state->list.rules[state->order[place]];
}

static void add_to_set(search *state, size_t rule) {
    state->marked[rule] = true;
    state->order[state->count++] = (uint32_t)rule;
}

static bool is_named(const search *state, const pannier_result *proof, pn_listed_rule rule) {
    const pn_rule_list *list = &state->list;
    if (rule.kind == PANNIER_RULE_CONSTRAINT)
        return rule.index == proof->error_constraint;
    if (rule.kind == PANNIER_RULE_GROUP)
        return list->members[rule.index].label == proof->error_group;
    if (rule.kind != PANNIER_RULE_REQUIRED && rule.kind != PANNIER_RULE_EXCLUDED)
        return false;
    size_t item = pn_item_of(list, rule, 0);
    return proof->error_group >= 0 ? list->scenarios->rules.groups[item] == proof->error_group
                                   : item == proof->error_item;
}

/* Links the needs of each item. False if memory runs out. */
static bool link_needs(search *state) {
    const pn_scenarios *scenarios = state->list.scenarios;
    const pannier_rules *rules = &scenarios->rules;
    if (!PN_NEW(state->run, state->first_needs, scenarios->problem.n) ||
        !PN_NEW(state->run, state->next_needs, rules->need_count))
        return false;
    memset(state->first_needs, -1, scenarios->problem.n * sizeof *state->first_needs);
    for (uint32_t k = (uint32_t)rules->need_count; k-- > 0;) {
        state->next_needs[k] = state->first_needs[rules->needs[k].first];
        state->first_needs[rules->needs[k].first] = k;
    }
    return true;
}

/* A chain of needs would take a trial for each link. So the witness takes all that its items need,
 * breadth first, and those needs join the set. */
static void follow_needs(search *state) {
    const pannier_rules *rules = &state->list.scenarios->rules;
    pn_witness *witness = &state->trials.witness;
    size_t first_rule = state->list.count - rules->conflict_count - rules->need_count;
    for (size_t i = 0; i < witness->item_count && rules->need_count > 0; i++)
        for (uint32_t k = state->first_needs[witness->items[i]]; k != NO_NEED;
             k = state->next_needs[k]) {
            size_t needed = rules->needs[k].second;
            if (witness->copies[needed] > 0)
                continue;
            witness->copies[needed] = 1;
            witness->items[witness->item_count++] = (uint32_t)needed;
            if (!state->marked[first_rule + k])
                add_to_set(state, first_rule + k);
        }
}

/* Adds the rules that the witness breaks. The dense ones are few and make for short sets, so if it
 * breaks any of those, the others wait. */
static void add_broken_rules(search *state) {
    bool breaks_dense = false;
    for (size_t i = 0; i < state->list.count && !pn_stopped_at(state->run, i); i++) {
        pn_listed_rule rule = state->list.rules[i];
        if (breaks_dense && !pn_is_dense(rule))
            return;
        if (state->marked[i] || pn_surely_obeys(&state->list, &state->trials.witness, rule))
            continue;
        add_to_set(state, i);
        breaks_dense |= pn_is_dense(rule);
    }
}

static void swap_rules(search *state, size_t a, size_t b) {
    uint32_t rule = state->order[a];
    state->order[a] = state->order[b];
    state->order[b] = rule;
}

/* Moves a rule to those that are needed, and keeps the others in their order. */
static void mark_needed(search *state, size_t place) {
    for (; place > state->needed; place--)
        swap_rules(state, place, place - 1);
    state->needed++;
}

static double size_of_problem(const search *state) {
    size_t size = state->list.scenarios->problem.n + state->list.count;
    for (size_t i = 0; i < state->list.count; i++)
        size += pn_length_of(&state->list, state->list.rules[i]);
    return (double)size;
}

/* The additive method. False if it gives up. */
static bool grow_set(search *state, const pannier_result *proof) {
    pn_trials *trials = &state->trials;
    double size = size_of_problem(state);
    for (size_t i = 0; i < state->list.count; i++)
        if (is_named(state, proof, state->list.rules[i]))
            add_to_set(state, i);
    if (state->count == 0)
        add_broken_rules(state);
    for (size_t before = 0; state->count > before && !pn_stopped(state->run);) {
        pn_trial_outcome verdict =
            state->count == state->list.count
                ? PN_INFEASIBLE
                : pn_try_rules(trials, state->order, state->count, state->trial_seconds);
        if (verdict == PN_INFEASIBLE && state->count == before + 1)
            mark_needed(state, before);
        if (verdict == PN_INFEASIBLE)
            return true;
        if (!trials->witnessed ||
            trials->work > pn_tuning.additive_trials * size + pn_tuning.additive_work)
            return false;
        trials->work += size / pn_tuning.checks_per_trial;
        before = state->count;
        follow_needs(state);
        add_broken_rules(state);
    }
    return false;
}

/* About the least weight that a rule makes a selection take. */
static long double demand_of(const search *state, pn_listed_rule rule) {
    const pn_scenarios *scenarios = state->list.scenarios;
    pn_column weights = pn_weights_of(&scenarios->problem);
    long double least = INFINITY;
    for (size_t k = pn_length_of(&state->list, rule); k > 0; k--)
        least = fminl(least, pn_size_at(&weights, pn_item_of(&state->list, rule, k - 1)));
    return least;
}

typedef struct demand {
    double weight;
    uint32_t rule;
} demand;

#define SORT_NAME(verb) verb##_demands
#define SORT_TYPE demand
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->weight != (b)->weight ? (a)->weight > (b)->weight : (a)->rule < (b)->rule)
#include "runtime/sort_template.h"

static bool demands_an_item(const search *state, pn_listed_rule rule) {
    return rule.kind == PANNIER_RULE_REQUIRED ||
           (rule.kind == PANNIER_RULE_GROUP &&
            state->list.scenarios->rules.flags & PANNIER_ONE_PER_GROUP);
}

/* Fewer heavy items than light ones overfill a capacity, so the filter meets the light ones first.
 */
static void order_demands(search *state) {
    demand *demands = NULL;
    size_t count = 0;
    if (!PN_NEW(state->run, demands, state->count))
        return;
    for (size_t i = state->needed; i < state->count; i++)
        if (demands_an_item(state, rule_at(state, i)))
            demands[count++] = (demand){.weight = (double)demand_of(state, rule_at(state, i)),
                                        .rule = state->order[i]};
    sort_demands(state->run, demands, count);
    for (size_t i = state->needed, k = 0; k < count; i++)
        if (demands_an_item(state, rule_at(state, i)))
            state->order[i] = demands[k++].rule;
    PN_DELETE(state->run, demands, state->count);
}

/* The place of the only rule in a block that the last trial's witness breaks, or SIZE_MAX. */
static size_t sole_broken_rule(const search *state, size_t from, size_t to) {
    size_t found = SIZE_MAX;
    if (to - from == 1)
        return from;
    for (size_t i = from; i < to && state->trials.witnessed; i++) {
        if (pn_surely_obeys(&state->list, &state->trials.witness, rule_at(state, i)))
            continue;
        if (found != SIZE_MAX)
            return SIZE_MAX;
        found = i;
    }
    return found;
}

/* Tries the set without the block [from, to). Drops the block, or perhaps marks a rule as needed.
 */
static pn_trial_outcome try_without(search *state, size_t from, size_t to) {
    size_t rest = state->count - (to - from);
    memcpy(state->others, state->order, from * sizeof *state->order);
    memcpy(state->others + from, state->order + to, (rest - from) * sizeof *state->order);
    pn_trial_outcome verdict =
        pn_try_rules(&state->trials, state->others, rest, state->trial_seconds);
    if (verdict == PN_INFEASIBLE) {
        for (size_t i = from; i < to; i++)
            state->marked[state->order[i]] = false;
        memcpy(state->order, state->others, rest * sizeof *state->order);
        state->count = rest;
    }
    size_t sole = verdict == PN_FEASIBLE ? sole_broken_rule(state, from, to) : SIZE_MAX;
    if (sole != SIZE_MAX)
        mark_needed(state, sole);
    return verdict;
}

/* One pass, from the end of the set. True if some trial ran out of time. */
static bool filter_blocks(search *state, size_t length) {
    bool out_of_time = false;
    for (size_t left = state->count - state->needed; left > 0 && !pn_stopped(state->run);) {
        size_t to = state->needed + left;
        left -= pn_min_size(left, length);
        out_of_time |= try_without(state, state->needed + left, to) == PN_OUT_OF_TIME;
    }
    return out_of_time;
}

/* Single rules are tried again while that may help: with more time, or beside fewer others. */
static void filter_set(search *state) {
    order_demands(state);
    for (size_t length = state->count;
         (length = pn_min_size(length + 1, state->count - state->needed) / 2) > 1;)
        filter_blocks(state, length);
    for (bool again = true; again;) {
        size_t before = state->count;
        bool out_of_time = filter_blocks(state, 1);
        state->trial_seconds *= out_of_time ? TRIAL_GROWTH : 1;
        again = out_of_time || state->count < before;
    }
}

static void find_set(search *state, const pannier_result *proof) {
    const pn_scenarios *scenarios = state->list.scenarios;
    size_t all = state->list.count;
    bool ready = pn_trials_begin(&state->trials, &state->list) &&
                 PN_NEW(state->run, state->order, all) && PN_NEW(state->run, state->others, all) &&
                 (scenarios->rules.need_count == 0 || link_needs(state));
    memset(state->marked, !ready, all); /* without a search, the set is every rule */
    if (ready && !grow_set(state, proof))
        for (size_t i = 0; i < all; i++)
            if (!state->marked[i])
                add_to_set(state, i);
    if (ready)
        filter_set(state);
    PN_DELETE(state->run, state->order, all);
    PN_DELETE(state->run, state->others, all);
    PN_DELETE(state->run, state->first_needs, scenarios->problem.n);
    PN_DELETE(state->run, state->next_needs, scenarios->rules.need_count);
    pn_trials_end(&state->trials);
}

pannier_result *pn_find_infeasible_rules(pn_scenarios *scenarios, pannier_result *result) {
    pn_run *run = &scenarios->run;
    int64_t now = pn_now();
    double seconds = PROOFS * (double)(now - run->start) * 1e-9 + SECONDS;
    if (!(run->options.flags & PANNIER_EXPLAIN))
        run->deadline = pn_min(run->deadline, now + (int64_t)(seconds * 1e9));
    search state = {.run = run, .trial_seconds = TRIAL_SHARE * seconds};
    int64_t deferral = pn_defer_stop(run, 0);
    bool listed = pn_list_rules(scenarios, &state.list);
    pn_end_deferral(run, deferral);
    if (listed && PN_NEW(run, state.marked, state.list.count)) {
        pn_reserve_finish(run, (double)state.list.count * pn_tuning.name_nanoseconds);
        find_set(&state, result);
        pannier_infeasible_rules *named = pn_name_rules(&state.list, state.marked);
        if (named)
            named->minimal = named->count == 1 || named->count == state.needed;
        result->infeasible_rules = named;
    }
    PN_DELETE(run, state.marked, state.list.count);
    pn_rule_list_end(&state.list);
    return result;
}
