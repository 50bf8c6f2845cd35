/* States the scenario of an item, solves them in waves, and shares their selections. */
#include "scenario/reversed.h"

#include "runtime/parallel_for.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_WAVE = 4, LARGEST_WAVE = 128 }; /* each has twice the items of the last */

/* Sets a cutoff that only selections better than this value pass. False if the value's type cannot
 * state it exactly. */
static bool set_cutoff(const pannier_problem *problem, int64_t value, pannier_unit unit,
                       pannier_rules *rules) {
    double real = pn_to_real(value, unit);
    if (unit.rounded ||
        (problem->real_values && (pn_abs(value) >> DBL_MANT_DIG || !isfinite(real))))
        return false;
    rules->flags |= PANNIER_CUTOFF;
    rules->cutoff = problem->real_values ? (pannier_number){.real = real}
                    : problem->decimal_values
                        ? (pannier_number){.decimal = {.digits = value, .exponent = unit.exponent}}
                        : (pannier_number){.whole = value};
    return true;
}

/* The caller's list, and then those of the items that the result does or does not take. */
static size_t extend_list(const pn_explainer *explainer, const size_t *items, size_t count,
                          bool taken, size_t *list) {
    const pannier_rules *rules = &explainer->scenarios->rules;
    size_t length = taken ? rules->excluded_count : rules->required_count;
    if (length > 0)
        memcpy(list, taken ? rules->excluded : rules->required, length * sizeof *list);
    for (size_t k = 0; k < count; k++)
        if ((pn_listed_copies(explainer->result, items[k]) > 0) == taken)
            list[length++] = items[k];
    return length;
}

/* Solves under these rules with all these items reversed. */
static pannier_scenario solve_reversed(pn_explainer *explainer, pannier_rules rules,
                                       const size_t *items, size_t count, size_t at_once) {
    pn_run *run = &explainer->scenarios->run;
    pannier_problem problem = explainer->scenarios->problem;
    size_t room = rules.required_count + rules.excluded_count + count;
    size_t *lists = NULL;
    if (!PN_NEW(run, lists, room))
        return pn_answer_of_failure(explainer, PANNIER_ERROR_MEMORY);
    rules.required = lists;
    rules.required_count = extend_list(explainer, items, count, false, lists);
    rules.excluded = lists + rules.required_count;
    rules.excluded_count = extend_list(explainer, items, count, true, lists + rules.required_count);
    rules.best = rules.differ_by = 0;
    problem.rules = &rules;
    pannier_scenario answer = pn_answer_scenario(explainer, &problem, at_once);
    PN_DELETE(run, lists, room);
    return answer;
}

static bool is_reversal(const pn_explainer *explainer, pannier_change change) {
    return change.count == 0 || pn_listed_copies(explainer->result, change.item) == 0;
}

/* Gives a selection to each open item that it reverses and is better for. `changes` are all of its
 * own, even if it has not kept them. */
static void share(pn_explainer *explainer, const pannier_scenario *stored,
                  const pannier_change *changes) {
    int sense = explainer->sense;
    for (size_t k = 0; k < stored->change_count; k++) {
        pannier_scenario *own = &explainer->reversed[changes[k].item];
        if (!pn_is_open(own) || !pn_is_same_exact_unit(own->unit, stored->unit) ||
            (own->found && sense * own->value >= sense * stored->value) ||
            !is_reversal(explainer, changes[k]))
            continue;
        pannier_scenario before = *own;
        *own = *stored;
        own->bound = before.bound;
        own->real_bound = before.real_bound;
        own->status = own->value == own->bound ? PANNIER_OPTIMAL : before.status;
    }
}

/* An item's reversal, from what was known and the answer to its scenario. That was asked for a
 * better selection than was known at the time, so if it has none, the known one stands. */
static pannier_scenario combine(const pn_explainer *explainer, pannier_scenario known,
                                pannier_scenario answer) {
    int sense = explainer->sense;
    if (answer.status == PANNIER_INFEASIBLE && !known.found)
        return answer;
    if (answer.status == PANNIER_INFEASIBLE) {
        known.status = PANNIER_OPTIMAL;
        known.bound = known.value;
        known.real_bound = known.real_value;
        return known;
    }
    bool better = answer.found && (!known.found || answer.status == PANNIER_OPTIMAL ||
                                   sense * answer.real_value > sense * known.real_value);
    pannier_scenario both = better ? answer : known;
    pn_take_bound(explainer, &both, better ? &known : &answer);
    bool reached = both.found && both.value == both.bound && !both.unit.rounded;
    both.status = reached ? PANNIER_OPTIMAL : answer.status;
    return both;
}

typedef struct wave {
    pn_explainer *explainer;
    size_t count, at_once;
    size_t items[LARGEST_WAVE];
    pannier_scenario answers[LARGEST_WAVE];
} wave;

static void solve_item(void *context, size_t index) {
    wave *own = context;
    pn_explainer *explainer = own->explainer;
    const pannier_scenario *known = &explainer->reversed[own->items[index]];
    pannier_rules rules = explainer->scenarios->rules;
    if (known->found)
        set_cutoff(&explainer->scenarios->problem, known->value, known->unit, &rules);
    own->answers[index] = *known;
    own->answers[index].found = false;
    own->answers[index].changes = NULL;
    own->answers[index].change_count = 0;
    if (!pn_stopped(&explainer->scenarios->run))
        own->answers[index] = solve_reversed(explainer, rules, &own->items[index], 1, own->at_once);
}

/* What had too little memory beside the others is then solved alone. */
static void solve_wave(wave *own) {
    pn_explainer *explainer = own->explainer;
    pn_run *run = &explainer->scenarios->run;
    double work = (double)own->count * pn_work_of_solve(explainer->result);
    size_t at_once = own->at_once = pn_min_size(pn_threads_for(run, work), own->count);
    pn_parallel_for(run, own->count, work, solve_item, own);
    own->at_once = 1;
    for (size_t i = 0; i < own->count; i++) {
        pannier_scenario *answer = &own->answers[i];
        pannier_scenario *known = &explainer->reversed[own->items[i]];
        if (answer->status == PANNIER_MEMORY_LIMIT && at_once > 1) {
            free((void *)answer->changes);
            solve_item(own, i);
        }
        pannier_scenario stored = pn_store_answer(explainer, *answer);
        if (pn_is_open(known))
            *known = combine(explainer, *known, stored);
        share(explainer, &stored, answer->changes);
        free((void *)answer->changes);
    }
}

void pn_reverse_each(pn_explainer *explainer) {
    pn_run *run = &explainer->scenarios->run;
    size_t n = explainer->scenarios->problem.n;
    wave own = {.explainer = explainer};
    for (size_t next = 0, size = FIRST_WAVE; next < n && !run->halted;
         size = pn_min_size(2 * size, LARGEST_WAVE)) {
        for (own.count = 0; next < n && own.count < size; next++)
            if (pn_is_open(&explainer->reversed[next]))
                own.items[own.count++] = next;
        solve_wave(&own);
    }
}
