/* A caller's problem with rules, checked but still in its own numbers. */
#ifndef PN_API_INPUT_H
#define PN_API_INPUT_H

#include "api/error.h"
#include "api/request.h"
#include "api/scaled.h"
#include "model/model.h"

typedef struct pn_input {
    pn_run *run;
    size_t n;
    pannier_rules rules; /* with every default filled in */
    const int64_t *counts;
    bool ordered; /* each group's items are neighbours */
    pn_scaled value;
    size_t capacities;
    pn_scaled weights[PANNIER_MOST_CAPACITIES];
} pn_input;

/* Why there is no model: the call is refused, or no selection obeys the rules, or else the run
 * has halted or is out of memory. */
typedef struct pn_setback {
    pn_error error; /* with no error, its cause and item say why there is no selection */
    bool infeasible;
    bool of_group; /* that is about the item's group */
} pn_setback;

/* These are false, so that a function can return them. */
static inline bool pn_refuse(pn_setback *s, pannier_error error, const char *cause, size_t item) {
    *s = (pn_setback){{error, cause, item}};
    return false;
}

static inline bool pn_rule_out(pn_setback *s, const char *cause, size_t item, bool of_group) {
    *s = (pn_setback){{PANNIER_OK, cause, item}, true, of_group};
    return false;
}

/* Whether the rules, which have been copied whole, change the problem at all. */
bool pn_has_rules(const pannier_rules *rules);

/* The units are not chosen yet. */
bool pn_read_input(const pn_request *request, pn_input *input, pn_setback *setback);

/* Names the first rule that a frontier cannot follow. */
bool pn_check_frontier_rules(const pannier_rules *rules, pn_setback *setback);

#endif
