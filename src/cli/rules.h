/* An instance's rules, from its file and from the command line. */
#ifndef CLI_RULES_H
#define CLI_RULES_H

#include "cli/text.h"

#include <pannier.h>

/* Those that are not about single items. */
typedef struct rule_terms {
    uint64_t flags; /* of pannier_rules */
    pannier_decimal min_weight, cutoff;
    int64_t min_items, max_items;
    size_t best; /* 0 if runners-up are not asked for */
} rule_terms;

typedef struct rule_lists {
    GArray *groups;     /* of int64_t: a place among the labels, or -1; NULL for no groups */
    GPtrArray *labels;  /* in the order that they came */
    GHashTable *places; /* of each label, plus 1 */
    GArray *required, *excluded; /* of size_t */
    size_t bytes;                /* about what the groups and their labels take */
} rule_lists;

rule_lists rule_lists_new(void);
void rule_lists_clear(rule_lists *lists);

/* Gives the next item its group. A label of nothing but spaces is none. */
void rule_lists_add_group(rule_lists *lists, slice label);
void rule_lists_use_groups(rule_lists *lists);

/* Forgets an item, and moves the later ones up. */
void rule_lists_remove(rule_lists *lists, size_t item);

/* "" if the item is in no group. */
const char *rule_lists_label(const rule_lists *lists, size_t item);

/* A note on two labels that differ only in case, width or a last stop, or NULL. */
char *rule_lists_doubt(const rule_lists *lists);

/* Reads yes, y, true, 1 or x; or no, n, false, 0 or nothing. False if it is neither. */
bool read_mark(slice cell, bool *marked);

/* A message of the library's, with the rules named as options. */
char *with_option_names(const char *message);

#endif
