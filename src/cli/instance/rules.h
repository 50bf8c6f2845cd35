/* The rules that are not about single items, from a file or from the command line. */
#ifndef CLI_INSTANCE_RULES_H
#define CLI_INSTANCE_RULES_H

#include "cli/text/slice.h"

#include <pannier.h>

typedef struct rule_set {
    uint64_t flags; /* of pannier_rules */
    pannier_decimal min_weight, cutoff;
    int64_t min_items, max_items;
    size_t best; /* 0 if runners-up are not asked for */
} rule_set;

static inline bool limits_the_count(const rule_set *rules) {
    return rules->min_items > 0 || rules->flags & PANNIER_MAX_ITEMS;
}

/* A message of the library's, with the rules named as options. */
char *with_option_names(const char *message);

#endif
