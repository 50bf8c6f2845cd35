/* An instance's constraints, needs and conflicts, stored in the library's own types. */
#ifndef CLI_INSTANCE_LINEAR_H
#define CLI_INSTANCE_LINEAR_H

#include "cli/instance/column.h"
#include "cli/instance/statement.h"

/* A stated rule for one label, or with no `per`. It is one or two of the constraints, and is kept
 * so that its total can be shown as the count, sum, average or share that the user wrote. */
typedef struct quota {
    const statement *statement;
    const char *subject; /* the rule without its limits, and the label */
    bool share;
    bool percent;             /* It is a share, or its column holds percentages. */
    pannier_decimal min, max; /* as stated; 30% is 30 */
    size_t first_constraint, constraint_count;
    size_t *members; /* the items that `where` and the label select */
    size_t member_count;
    const number_column *amounts; /* each item's cell; NULL for a count */
} quota;

typedef struct index_range {
    size_t first, count;
} index_range;

/* The constraints and conflicts that stand for a group whose items have counts. */
typedef struct restated_group {
    const char *name; /* the group's, which its constraints have too */
    index_range constraints, conflicts;
} restated_group;

typedef struct linear_rules {
    GArray *constraints;       /* of pannier_constraint; each owns its arrays, but not its name */
    GArray *needs, *conflicts; /* of pannier_pair */
    GArray *quotas;            /* of quota, in the order of their constraints */
    GPtrArray *amounts;        /* the number_columns that they add up */
    GArray *restated;          /* of restated_group, in the order of their conflicts */
    size_t entries;            /* the items that constraints, needs and conflicts list */
    size_t bytes;              /* their approximate size in memory */
} linear_rules;

linear_rules linear_new(void);
void linear_clear(linear_rules *rules);

static inline size_t linear_count(const linear_rules *rules) {
    return (size_t)rules->constraints->len + rules->needs->len + rules->conflicts->len;
}

static inline const pannier_constraint *linear_constraint(const linear_rules *rules, size_t k) {
    return &g_array_index(rules->constraints, pannier_constraint, k);
}

/* Fails if that many more rules and entries would pass the library's limits. */
bool linear_check_room(const linear_rules *rules, size_t count, size_t entries, unsigned line,
                       GError **error);

/* A constraint that is being put together. A zeroed struct is an empty one. */
typedef struct constraint_draft {
    size_t *items;
    size_t count, room;
    number_column coefficients; /* empty if all are 1 */
    uint64_t flags;
    pannier_decimal min, max;
    const char *name; /* It must live as long as the rules. */
} constraint_draft;

void draft_add_item(constraint_draft *draft, size_t item);
void draft_clear(constraint_draft *draft);

/* Adds a constraint, and clears the draft. With `scaled`, both sides may be multiplied by a power
 * of ten that makes them whole. */
void linear_add_constraint(linear_rules *rules, constraint_draft *draft, bool scaled);

/* `pairs` is the rules' needs or their conflicts. */
void linear_add_pair(linear_rules *rules, GArray *pairs, size_t first, size_t second);

/* Records a quota whose constraints have been added, with a copy of its members. */
void linear_add_quota(linear_rules *rules, quota added, const GArray *members);

/* Returns an empty column, which the rules own. */
number_column *linear_add_amounts(linear_rules *rules);

/* Returns the name of the user's rule that a constraint or a conflict is all or part of, or NULL if
 * it has none. The parts of one rule give the same pointer, and different rules never do. */
const char *linear_whole_rule(const linear_rules *rules, pannier_rule part);

/* Appends every part of that rule to an array of pannier_rule. Any other rule is its only part. */
void linear_list_parts(const linear_rules *rules, pannier_rule part, GArray *parts);

/* These return a stored constraint's numbers, of whichever type they are. */
pannier_decimal constraint_coefficient(const pannier_constraint *c, size_t k);
pannier_decimal constraint_limit(const pannier_constraint *c, pannier_number limit);

#endif
