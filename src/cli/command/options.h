/* The command line's options, as they were typed. */
#ifndef CLI_COMMAND_OPTIONS_H
#define CLI_COMMAND_OPTIONS_H

#include "cli/instance/rules.h"

#include <glib.h>
#include <stdbool.h>

typedef enum option_id {
    OPTION_CAPACITY,
    OPTION_FORMAT,
    OPTION_VALUE,
    OPTION_WEIGHT,
    OPTION_NAME,
    OPTION_COUNT,
    OPTION_COLUMNS,
    OPTION_FIRST_LINE,
    OPTION_PERCENT,
    OPTION_SHEET,
    OPTION_DECIMAL,
    OPTION_TOTALS,
    OPTION_EMPTY,
    OPTION_LABELS,
    OPTION_TRANSPOSE,
    OPTION_ENCODING,
    OPTION_FILL,
    OPTION_RULES, /* There is one for each rule, in the order of rule_id. */
    OPTION_RULE_FILE = OPTION_RULES + RULES,
    OPTION_EXPLAIN,
    OPTION_JSON,
    OPTION_OUTPUT,
    OPTION_POINTS,
    OPTION_SELECTIONS,
    OPTION_SVG,
    OPTION_METHOD,
    OPTION_THREADS,
    OPTION_TIME_LIMIT,
    OPTION_MEMORY_LIMIT,
    OPTION_GAP,
    OPTION_STATS,
    OPTION_VERSION,
    OPTIONS
} option_id;

typedef struct typed_options {
    char **arguments[OPTIONS]; /* each option's arguments, in order; NULL if it has none */
    gboolean switched[OPTIONS];
    char **words; /* the command, and then the files */
} typed_options;

/* GLib prints the help and exits by itself. Clear the options whether or not this succeeds. */
bool options_parse(int argc, char **argv, typed_options *typed, GError **error);
void options_clear(typed_options *typed);

static inline option_id option_of_rule(rule_id id) { return (option_id)(OPTION_RULES + id); }

/* Returns the option's name, without its dashes. */
const char *option_name(option_id id);

static inline unsigned option_times(const typed_options *typed, option_id id) {
    return typed->arguments[id] ? g_strv_length(typed->arguments[id]) : 0;
}

/* Returns the option's last argument, or NULL. */
static inline const char *option_argument(const typed_options *typed, option_id id) {
    return typed->arguments[id] ? typed->arguments[id][option_times(typed, id) - 1] : NULL;
}

#endif
