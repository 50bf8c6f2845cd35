/* The options that look at a cell of each row: --group, --require and --exclude. */
#ifndef CLI_SHEET_ROW_RULES_H
#define CLI_SHEET_ROW_RULES_H

#include "cli/instance/instance.h"
#include "cli/sheet/rows.h"

typedef struct row_rule {
    rule_id id;
    const char *given; /* COLUMN, or COLUMN=VALUE */
    size_t column;     /* or NO_COLUMN, until it is bound */
    const char *title; /* of that */
    char *value;       /* as cells are compared; NULL for a column of marks or of groups */
    bool matched;      /* by some row */
    GPtrArray *others; /* until then, the first few different cells */
} row_rule;

typedef struct row_rules {
    instance *in;
    bool folded; /* cells are compared as a spreadsheet's filter does */
    size_t count;
    row_rule *at;
} row_rules;

/* If some rule is --group, it gives the instance its groups. */
row_rules row_rules_begin(const settings *s, instance *in, bool folded);
void row_rules_end(row_rules *rules);

/* The title takes this many bytes of what was given. Any rest is an = and the value. */
void row_rule_bind(const row_rules *rules, row_rule *rule, size_t column_number, const char *title,
                   size_t length);

typedef struct row_marks {
    bool required, excluded;
    const row_rule *unread; /* one whose cell is not a mark, or NULL */
} row_marks;

row_marks row_rules_mark(row_rules *rules, const row *r);

/* Once the row turns out to be an item: gives it those marks, and its group. */
bool row_rules_apply(const row_rules *rules, const row *r, row_marks marks, instance_item *item,
                     GError **error);

/* After the last row: a value that none has is an error if it is required, and else a note. */
bool row_rules_check(const row_rules *rules, GError **error);

/* Adds a phrase such as "group from 'site'" for each column. */
void row_rules_describe(const row_rules *rules, GPtrArray *phrases);

#endif
