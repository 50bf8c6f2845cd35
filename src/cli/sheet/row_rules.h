/* The options that look at a cell of each row. --group, --require and --exclude act at once. The
 * cells that --needs, --conflicts and --rule look at are kept until every row is known. */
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
    kept_column *kept; /* where its cells are kept, or NULL */
} row_rule;

/* Whether its option marks rows, and so may take =VALUE. */
static inline bool row_rule_marks(const row_rule *rule) {
    return RULE_TABLE[rule->id].kind == KIND_POSITIONS;
}

typedef struct row_rules {
    instance *in;
    bool folded; /* Case and spacing are ignored, as in a spreadsheet's filter. */
    bool named;  /* Some cells list items by name. */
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

/* Gives an item its row's marks and group, and keeps its cells. Call it once for each row that is
 * an item, or would be one if it had numbers. The item's name and line must be set. */
bool row_rules_apply(const row_rules *rules, const row *r, row_marks marks, instance_item *item,
                     GError **error);

/* Checks for a VALUE that no row had. That is an error for --require, and a note for --exclude. */
bool row_rules_check(const row_rules *rules, GError **error);

/* Adds a phrase such as "group from 'site'" for each column. */
void row_rules_describe(const row_rules *rules, GPtrArray *phrases);

#endif
