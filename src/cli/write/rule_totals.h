/* The totals of the constraints over the best selection, in the terms that the user stated them. */
#ifndef CLI_WRITE_RULE_TOTALS_H
#define CLI_WRITE_RULE_TOTALS_H

#include "cli/write/answer.h"

/* Walks through the rules in their order. A rule is a quota, or a constraint that is part of none.
 */
typedef struct rule_cursor {
    const answer *answer;
    int64_t *copies; /* of each item */
    size_t next_constraint, next_quota;

    /* The other fields describe the current rule. */
    const quota *quota; /* or NULL */
    const char *name;
    uint64_t flags; /* PANNIER_MIN and PANNIER_MAX */
    pannier_decimal min, max;
    bool binding;
    char unnamed[sizeof "constraints[4294967295]"];
} rule_cursor;

/* With no selection, no rule binds or has a total. */
rule_cursor rule_cursor_begin(const answer *a);
bool rule_cursor_next(rule_cursor *c);
void rule_cursor_end(rule_cursor *c);

/* Counts the next rules that belong together: the quotas of one statement, or a run of other
 * constraints. Returns 0 at the end. */
size_t rule_cursor_series(const rule_cursor *c);

/* Writes the current rule's total, as a valid JSON number. Counts and sums are exact. An average,
 * or a share in percent, has so many significant digits, and is NULL if it would divide by 0. */
const char *rule_cursor_total(const rule_cursor *c, int digits, total_text *room);

#endif
