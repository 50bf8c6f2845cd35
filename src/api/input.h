/* The first stage of the pipeline: a caller's problem, with rules or without, checked but still in
 * the caller's own arrays. Nothing is copied, so this needs no memory. Presolve then chooses the
 * columns' units, and the last stages hold each selection to what is here. */
#ifndef PN_API_INPUT_H
#define PN_API_INPUT_H

#include "api/error.h"
#include "api/request.h"
#include "api/scaled.h"

typedef struct pn_input {
    pn_run *run;
    size_t n;
    const int64_t *counts; /* NULL for one of each */
    /* `best` is at least 1, `max_items` is unlimited unless it is set, and `differ_by` is 0 if it
     * changes nothing. */
    pannier_rules rules;
    bool plain; /* the rules change nothing */
    bool frontier;
    const pn_stated_rules *stated; /* as in the request */
    pn_error error;
    size_t entries;          /* of the linear rules (linear_input.h) */
    pannier_unit *units;     /* of each constraint, which the index map owns; NULL if all are 1 */
    bool rounds_constraints; /* one of those is rounded */
    size_t capacities;       /* columns of weights; there is one even with no capacity */
    pn_scaled value, weights[PANNIER_MOST_CAPACITIES];
} pn_input;

/* Checks all but the items and the linear rules. False after an error, like every stage up to the
 * search. */
bool pn_read_input(const pn_request *request, pn_input *input);

/* The name of a rule that no sweep of a frontier takes, though a solve of each budget does; or
 * NULL. */
const char *pn_unswept_rule(const pannier_rules *rules);

/* Checks the items, in one pass for each capacity. */
bool pn_check_items(pn_input *input);

/* Checks a number of items, or of the 0/1 pieces that they are split into. */
bool pn_check_item_count(pn_input *input, size_t count);

static inline int64_t pn_count_at(const pn_input *input, size_t position) {
    return input->counts ? input->counts[position] : 1;
}

/* The rules whose constraints the result reports on. */
static inline const pannier_rules *pn_stated(const pn_input *input) {
    return input->stated ? input->stated->rules : &input->rules;
}

/* Whether an item adds to the objective, however little. */
static inline bool pn_is_profitable(const pn_input *input, size_t position) {
    return pn_sign_at(&input->value.column, position) == input->value.sign;
}

/* These record an error. They are false, so that a stage can return them. */
static inline bool pn_refuse(pn_input *input, pannier_error code, const char *cause, size_t item) {
    input->error = pn_refusal(code, cause, item);
    return false;
}

static inline bool pn_refuse_rules(pn_input *input, pannier_error code, pn_cause cause) {
    input->error = (pn_error){.code = code, .cause = cause, .item = SIZE_MAX};
    return false;
}

static inline bool pn_rule_out(pn_input *input, pn_cause cause, size_t item, bool of_group) {
    input->error =
        (pn_error){.infeasible = true, .of_group = of_group, .cause = cause, .item = item};
    return false;
}

#endif
