/* The options that look at a cell of each row: --group, --require and --exclude. */
#ifndef CLI_SHEET_ROW_RULES_H
#define CLI_SHEET_ROW_RULES_H

#include "cli/instance/instance.h"
#include "cli/sheet/rows.h"

typedef struct row_rule {
    rule_id id;
    const char *given; /* COLUMN, or COLUMN=VALUE */
    size_t column;     /* NO_COLUMN until the rule is bound */
    const char *title; /* that column's title */
    char *value;       /* VALUE as it is compared; NULL for a column of marks or groups */
    bool matched;      /* Some row has had that value. */
    GPtrArray *others; /* the first few other values, for a message */
} row_rule;

typedef struct row_rules {
    instance *in;
    bool folded; /* Case and spacing are ignored, as in a spreadsheet's filter. */
    size_t count;
    row_rule *at;
} row_rules;

/* Collects the rules from the settings. If one is --group, it also creates the instance's
 * groups. */
row_rules row_rules_begin(const settings *s, instance *in, bool folded);
void row_rules_end(row_rules *rules);

/* Binds a rule to its column. The title takes `length` bytes of `given`, and any rest is =VALUE. */
void row_rule_bind(const row_rules *rules, row_rule *rule, size_t column_number, const char *title,
                   size_t length);

typedef struct row_marks {
    bool required, excluded;
    const row_rule *unread; /* a rule whose cell is neither yes nor no, or NULL */
} row_marks;

row_marks row_rules_mark(row_rules *rules, const row *r);

/* Gives an item its row's marks and group. Call it only for a row that is an item. */
bool row_rules_apply(const row_rules *rules, const row *r, row_marks marks, instance_item *item,
                     GError **error);

/* Checks for a VALUE that no row had. That is an error for --require, and a note for --exclude. */
bool row_rules_check(const row_rules *rules, GError **error);

/* Adds a phrase such as "group from 'site'" for each column. */
void row_rules_describe(const row_rules *rules, GPtrArray *phrases);

#endif
