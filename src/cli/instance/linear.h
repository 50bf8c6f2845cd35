/* An instance's constraints, needs and conflicts, stored in the library's own types. */
#ifndef CLI_INSTANCE_LINEAR_H
#define CLI_INSTANCE_LINEAR_H

#include "cli/instance/column.h"

typedef struct linear_rules {
    GArray *constraints;       /* of pannier_constraint; each owns its arrays, but not its name */
    GArray *needs, *conflicts; /* of pannier_pair */
    size_t entries;            /* the items that all of them list */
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

/* These return a stored constraint's numbers, of whichever type they are. */
pannier_decimal constraint_coefficient(const pannier_constraint *c, size_t k);
pannier_decimal constraint_limit(const pannier_constraint *c, pannier_number limit);

#endif
