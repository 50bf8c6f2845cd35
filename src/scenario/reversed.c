/* States the scenario of an item, solves them in waves, and shares their selections. */
#include "scenario/reversed.h"

#include "api/number.h"
#include "runtime/parallel_for.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <stdlib.h>
#include <string.h>

enum { WAVE_ITEMS = 160 };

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

pannier_scenario pn_solve_reversed(pn_explainer *explainer, pannier_rules rules,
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

static bool is_same_exact_unit(pannier_unit a, pannier_unit b) {
    return a.exponent == b.exponent && !a.rounded && !b.rounded;
}

static bool is_reversal(const pn_explainer *explainer, pannier_change change) {
    return change.count == 0 || pn_listed_copies(explainer->result, change.item) == 0;
}

size_t pn_share_selection(pn_explainer *explainer, const pannier_scenario *stored,
                          const pannier_change *changes) {
    int sense = explainer->sense;
    size_t settled = 0;
    for (size_t k = 0; k < stored->change_count; k++) {
        pannier_scenario *own = &explainer->reversed[changes[k].item];
        if (!pn_is_open(own) || !is_same_exact_unit(own->unit, stored->unit) ||
            (own->found && sense * own->value >= sense * stored->value) ||
            !is_reversal(explainer, changes[k]))
            continue;
        pannier_scenario before = *own;
        *own = *stored;
        own->bound = before.bound;
        own->real_bound = before.real_bound;
        own->status = own->value == own->bound ? PANNIER_OPTIMAL : before.status;
        settled += own->status == PANNIER_OPTIMAL;
    }
    return settled;
}

/* Lowers a scenario's bound to that of another, if that is tighter, but not past its own value.
 * They are compared as profits, and the other's is rounded up to this one's unit. */
static void take_bound(int sense, pannier_scenario *scenario, const pannier_scenario *other) {
    pn_number given = {.digits = sense * other->bound, .exponent = other->unit.exponent};
    pn_wide bound = pn_max_wide(pn_round_to(given, scenario->unit, true), -INT64_MAX);
    if (bound >= (pn_wide)sense * scenario->bound)
        return;
    bool reached = scenario->found && bound <= (pn_wide)sense * scenario->value;
    scenario->bound = reached ? scenario->value : sense * (int64_t)bound;
    scenario->real_bound =
        reached && !scenario->unit.rounded ? scenario->real_value : other->real_bound;
}

/* An item's reversal, from what was known and from the answer to its scenario. If that was cut
 * short, either may have the better selection, or the better bound. */
static pannier_scenario combine(const pn_explainer *explainer, pannier_scenario known,
                                pannier_scenario answer) {
    int sense = explainer->sense;
    if (answer.status == PANNIER_OPTIMAL || answer.status == PANNIER_INFEASIBLE)
        return answer;
    bool better =
        answer.found && (!known.found || sense * answer.real_value > sense * known.real_value);
    pannier_scenario both = better ? answer : known;
    take_bound(sense, &both, better ? &known : &answer);
    bool reached = both.found && both.value == both.bound && !both.unit.rounded;
    both.status = reached ? PANNIER_OPTIMAL : answer.status;
    return both;
}

typedef struct wave {
    pn_explainer *explainer;
    size_t count, at_once;
    size_t items[WAVE_ITEMS];
    pannier_scenario answers[WAVE_ITEMS];
} wave;

static void solve_item(void *context, size_t index) {
    wave *own = context;
    pn_explainer *explainer = own->explainer;
    own->answers[index] = pn_stopped(&explainer->scenarios->run)
                              ? pn_open_reversal(explainer->result)
                              : pn_solve_reversed(explainer, explainer->scenarios->rules,
                                                  &own->items[index], 1, own->at_once);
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
        if (answer->status == PANNIER_MEMORY_LIMIT && at_once > 1 && run->stop == PANNIER_OPTIMAL) {
            free((void *)answer->changes);
            solve_item(own, i);
        }
        pannier_scenario stored = pn_store_answer(explainer, *answer);
        if (pn_is_open(known))
            *known = combine(explainer, *known, stored);
        pn_share_selection(explainer, &stored, answer->changes);
        free((void *)answer->changes);
    }
}

void pn_reverse_each(pn_explainer *explainer) {
    size_t n = explainer->scenarios->problem.n;
    wave own; /* set field by field, since it is large */
    own.explainer = explainer;
    for (size_t next = 0; next < n && !explainer->scenarios->run.halted;) {
        for (own.count = 0; next < n && own.count < WAVE_ITEMS; next++)
            if (pn_is_open(&explainer->reversed[next]))
                own.items[own.count++] = next;
        solve_wave(&own);
    }
}
