/* Seeded models for calling the search's parts directly, and all their selections by enumeration.
 */
#ifndef TESTS_SMALL_MODELS_H
#define TESTS_SMALL_MODELS_H

#include "bound/lagrangian.h"
#include "runtime/lifetime.h"
#include "support/cases.h"

enum { MODEL_ITEMS = 256, LISTED_GROUPS = 12, LISTED_SELECTIONS = 4096 };

typedef struct model_shape {
    size_t items;      /* at most */
    double selections; /* at most, feasible or not */
    size_t capacities;
    bool counted; /* a constraint on the count follows them */
    int64_t value_range, amount_range;
} model_shape;

/* It points into itself, so it is never copied. Its run is a test run, for the caller to end. */
typedef struct small_model {
    pn_model model;
    int64_t values[MODEL_ITEMS], most[MODEL_ITEMS], amounts[PN_MOST_CONSTRAINTS][MODEL_ITEMS];
    uint32_t starts[MODEL_ITEMS + 1];
    uint8_t exactly_one[MODEL_ITEMS];
    /* These are set by solve_relaxation. */
    pn_basis basis;
    pn_lagrangian lagrangian;
    uint32_t keys[MODEL_ITEMS], least_costs[MODEL_ITEMS];
    pn_assignment base[MODEL_ITEMS];
} small_model;

/* Some have groups, counts, negative numbers, ties, floors, equations or no feasible selection.
 * Many limits are exactly the totals of one selection. */
void make_small_model(uint64_t *seed, model_shape shape, small_model *small);

/* One whose selections can be listed, with numbers from tiny to nearly 2^60. */
void make_listable_model(uint64_t *seed, double selections, small_model *small);

/* Runs the simplex method, from the basis that it has, and evaluates the Lagrangian. */
pn_outcome solve_relaxation(small_model *small);

/* Then evaluates it again, at multipliers that may be anything, and perhaps from any base. */
pn_outcome spoil_relaxation(uint64_t *seed, small_model *small);

typedef struct listed_selection {
    pn_assignment assignments[LISTED_GROUPS];
    int64_t value;
} listed_selection;

/* The total of a column, which is NULL for the count. */
pn_wide total_in(const pn_model *model, const pn_assignment *assignments, const int64_t *amounts);
bool obeys_model(const pn_model *model, const pn_assignment *assignments);

/* Writes all the selections, or only the feasible ones, best first. Returns how many. */
size_t list_selections(const pn_model *model, bool only_feasible, listed_selection *list);

#endif
