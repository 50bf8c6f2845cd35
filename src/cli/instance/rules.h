/* The rules that a selection must obey. One table describes each of them, and the command line, its
 * help and the "rules" object of JSON are all read from that table. */
#ifndef CLI_INSTANCE_RULES_H
#define CLI_INSTANCE_RULES_H

#include <pannier.h>
#include <stdbool.h>

/* The help lists the rules in this order. */
typedef enum rule_id {
    RULE_MINIMIZE,
    RULE_MIN_WEIGHT,
    RULE_EXACT,
    RULE_MIN_ITEMS,
    RULE_MAX_ITEMS,
    RULE_GROUPS,
    RULE_ONE_PER_GROUP,
    RULE_REQUIRED,
    RULE_EXCLUDED,
    RULE_NEEDS,
    RULE_CONFLICTS,
    RULE_CONSTRAINTS,
    RULE_ALLOW_NEGATIVE,
    RULE_BEST,
    RULE_DIFFER_BY,
    RULE_CUTOFF,
    RULE_CAPACITIES,
    RULES
} rule_id;

/* What a rule takes. For labels, positions and pairs, JSON has an array and the option names a
 * column. */
typedef enum rule_kind {
    KIND_SWITCH,      /* nothing, or in JSON true or false */
    KIND_WEIGHT,      /* a number in the unit of the weights */
    KIND_VALUE,       /* a number in the unit of the values */
    KIND_COUNT,       /* a whole number */
    KIND_LABELS,      /* a label for each item */
    KIND_POSITIONS,   /* a set of items */
    KIND_PAIRS,       /* pairs of items */
    KIND_CONSTRAINTS, /* constraints, which the option states in words */
    KIND_CAPACITIES   /* further weights, each with its capacity */
} rule_kind;

/* When a frontier can obey a rule: at every step, only at the budgets of --points, or never. */
typedef enum frontier_use { FRONTIER_ALWAYS, FRONTIER_POINTS, FRONTIER_NEVER } frontier_use;

/* Follows the name of a rule of the second kind, in a refusal. */
#define NEEDS_POINTS " takes a solve for each budget of a frontier; add --points, as in --points 20"

typedef struct rule_info {
    const char *key;             /* in JSON, and in a result's cause */
    const char *option;          /* without its dashes; NULL if the rule has no option of its own */
    const char *argument, *help; /* for --help */
    rule_kind kind;
    uint64_t flag; /* the flag of pannier_rules that it sets, or 0 */
    size_t offset; /* where rule_set stores its number, if it has one */
    int least;     /* the least count that it takes */
    frontier_use frontier;
} rule_info;

extern const rule_info RULE_TABLE[RULES];

/* The switches and the numbers. Rules about single items are stored with the items. */
typedef struct rule_set {
    uint64_t flags; /* of pannier_rules */
    pannier_decimal min_weight, cutoff;
    int64_t min_items, max_items;
    int64_t best; /* 0 if runners-up are not asked for */
    int64_t differ_by;
} rule_set;

static inline bool rule_takes_amount(rule_id id) {
    return RULE_TABLE[id].kind == KIND_WEIGHT || RULE_TABLE[id].kind == KIND_VALUE;
}

static inline bool rule_names_column(rule_id id) {
    rule_kind kind = RULE_TABLE[id].kind;
    return kind == KIND_LABELS || kind == KIND_POSITIONS || kind == KIND_PAIRS;
}

/* These store the number of a rule, which must be of that kind, and set its flag. */
void rule_set_amount(rule_set *rules, rule_id id, pannier_decimal amount);
void rule_set_count(rule_set *rules, rule_id id, int64_t count);

int64_t rule_count(const rule_set *rules, rule_id id);

static inline bool limits_the_count(const rule_set *rules) {
    return rules->min_items > 0 || rules->flags & PANNIER_MAX_ITEMS;
}

/* Returns the option of a switch or number in force whose use is past this one, or NULL. */
const char *rule_beyond(const rule_set *rules, frontier_use use);

#endif
