/* The totals of the constraints over the best selection, in the terms that the user stated them. */
#ifndef CLI_WRITE_RULE_TOTALS_H
#define CLI_WRITE_RULE_TOTALS_H

#include "cli/write/answer.h"

/* Walks through the rules in their order. The other fields describe the current rule. */
typedef struct rule_cursor {
    const answer *answer;
    int64_t *copies; /* of each item */
    size_t next;     /* the next constraint */

    const char *name;
    uint64_t flags; /* PANNIER_MIN and PANNIER_MAX */
    pannier_decimal min, max;
    bool binding;
    char unnamed[sizeof "constraints[4294967295]"];
} rule_cursor;

/* There must be a selection. */
rule_cursor rule_cursor_begin(const answer *a);
bool rule_cursor_next(rule_cursor *c);
void rule_cursor_end(rule_cursor *c);

/* Writes the current rule's total, as a valid JSON number. */
const char *rule_cursor_total(const rule_cursor *c, total_text *room);

#endif
