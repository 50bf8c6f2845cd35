/* What the user asks for on the command line, in the form that readers and writers use. */
#ifndef CLI_INSTANCE_SETTINGS_H
#define CLI_INSTANCE_SETTINGS_H

#include "cli/instance/rules.h"
#include "cli/instance/statement.h"
#include "cli/text/numeral.h"

typedef enum totals_rule { TOTALS_ASK, TOTALS_SKIP, TOTALS_KEEP } totals_rule;

typedef enum percent_rule { PERCENT_ASK, PERCENT_OF_WEIGHT, PERCENT_PLAIN } percent_rule;

typedef enum column_role {
    ROLE_VALUE,
    ROLE_WEIGHT,
    ROLE_NAME,
    ROLE_COUNT,
    ROLE_MORE, /* the second weight, and then the others */
    ROLES = ROLE_MORE + PANNIER_MOST_CAPACITIES - 1
} column_role;

/* Returns "value", "weight", "name" or "count", which is also the option that picks the column. */
static inline const char *role_name(int role) {
    static const char *const names[ROLE_MORE] = {"value", "weight", "name", "count"};
    return names[role < ROLE_MORE ? role : ROLE_WEIGHT];
}

#define NO_COLUMN SIZE_MAX

/* The order that --columns gives to the value, weight, name and count in lines with no header. */
typedef struct column_order {
    size_t count; /* the number of cells; 0 if no order is stated */
    size_t places[ROLE_MORE];
} column_order;

typedef struct settings {
    bool frontier;
    char **files;
    /* Amounts stay as they were typed, since the file may decide what 1.234 means. */
    const char *capacity;
    const char *more_capacities[ROLES - ROLE_MORE];
    char **rule_arguments[RULES]; /* each rule's, in order; NULL if it has none */
    rule_set rules;               /* the flags and the counts, but not the amounts */
    char **rule_files;            /* of --rules; or NULL */
    GPtrArray *statements;        /* of --rule, and then of those files; may be NULL */
    const struct reader *format;  /* NULL to tell it from the content */
    const char *columns[ROLES];
    column_order order;
    bool first_line_stated, capacity_first;
    percent_rule percent;
    const char *sheet;
    char decimal_mark; /* '.', ',', or 0 to tell from the file */
    totals_rule totals;
    bool skip_empty, exact_labels, fill, transpose;
    const char *encoding;
    bool json;
    const char *output, *svg;
    pannier_options options;
} settings;

/* Returns the last argument that a rule's option was given, or NULL. */
static inline const char *settings_argument(const settings *s, rule_id id) {
    char **all = s->rule_arguments[id];
    return all ? all[g_strv_length(all) - 1] : NULL;
}

static inline size_t settings_statement_count(const settings *s) {
    return s->statements ? s->statements->len : 0;
}

/* Returns the first that is given of "needs", "conflicts", "rule" and "rules", or NULL. */
const char *settings_linear_option(const settings *s);

/* Whether a file needs no column for the value, or for the weight, as far as the options tell. */
bool settings_may_lack(const settings *s, int role);

/* Reads a number as numeral_read does, or with --fill also a size such as 700M. */
static inline bool settings_read_amount(const settings *s, slice text, char mark, numeral *read) {
    return (s->fill && numeral_read_size(text, mark, read)) ||
           numeral_read(text.at, text.length, mark, read);
}

/* Returns the first column that an option names, or NULL. */
const char *settings_named_column(const settings *s);

#endif
