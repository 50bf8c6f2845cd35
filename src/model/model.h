/* The model: a problem with rules, in whole numbers and always to be maximised. It never changes
 * during a search; a node has a copy with tighter bounds.
 *
 *     maximise   sum v[j] x[j]
 *     such that  low[i] <= sum a[i][j] x[j] <= high[i]   for each constraint i
 *                0 <= x[j] <= most[j], in integers
 *                at most one j of each group has x[j] > 0, or exactly one
 *
 * Every item is in a group, which may hold it alone. So a selection is one assignment for each
 * group, as in the multiple-choice knapsack problem. */
#ifndef PN_MODEL_MODEL_H
#define PN_MODEL_MODEL_H

#include "model/linear_rules.h"
#include "model/subproblem.h"

enum {
    PN_MOST_CONSTRAINTS = PANNIER_MOST_CAPACITIES + 1,
    PN_WEIGHT_BITS = 76, /* the sizes of a selection's weights total less than 2 to this power, */
    PN_COUNT_BITS = 44   /* and its copies, if the rules count them, to this one */
};

#define PN_NOTHING UINT32_MAX
#define PN_INFINITY ((pn_wide)1 << 100)

/* What a selection takes of one group. */
typedef struct pn_assignment {
    int64_t copies;
    uint32_t item, group; /* the item is PN_NOTHING if there are no copies */
} pn_assignment;

/* The range of a column's total (its activity), over all selections and whatever the constraints.
 */
typedef struct pn_span {
    pn_wide least, greatest;
    pn_wide size;   /* the most that its amounts total without their signs */
    pn_wide widest; /* the greatest width of one group's span */
} pn_span;

/* A selection's amounts must total between low and high. A side that cannot bind is infinite. */
typedef struct pn_constraint {
    const int64_t *amounts; /* of one copy of each item; NULL for 1 */
    pn_wide low, high;
    pn_span span;
    size_t origin; /* which of the caller's capacities it is */
} pn_constraint;

static inline bool pn_is_idle(const pn_constraint *own) {
    return own->low == -PN_INFINITY && own->high == PN_INFINITY;
}

typedef struct pn_model {
    pn_run *run;
    size_t n, groups;
    const int64_t *values;
    pn_span value_span;         /* its size and its width are at most INT64_MAX */
    const int64_t *most;        /* copies of each item, which only branching makes 0; NULL for 1 */
    const uint32_t *starts;     /* each group's first item, then n; none is empty */
    const uint8_t *exactly_one; /* a flag for each group: it must take an item */
    size_t capacities; /* constraints on weights, which come first; one on a count may follow */
    size_t constraint_count;
    pn_constraint constraints[PN_MOST_CONSTRAINTS];
    const pn_linear_rules *linear; /* NULL if there are none */
} pn_model;

static inline int64_t pn_most(const pn_model *model, size_t item) {
    return model->most ? model->most[item] : 1;
}

static inline int64_t pn_amount(const int64_t *amounts, size_t item) {
    return amounts ? amounts[item] : 1;
}

/* Its item, or with no copies the first. Whether a group takes anything is hard to predict, so a
 * total multiplies by the copies rather than jump on them. */
static inline uint32_t pn_item_or_first(pn_assignment assignment) {
    return assignment.item & -(uint32_t)(assignment.copies > 0);
}

static inline pn_wide pn_amount_of(const int64_t *amounts, pn_assignment assignment) {
    return (pn_wide)pn_amount(amounts, pn_item_or_first(assignment)) * assignment.copies;
}

static inline pn_assignment pn_assignment_of(size_t group, size_t item, int64_t copies) {
    return (pn_assignment){.copies = copies,
                           .item = (uint32_t)item |
                                   -(uint32_t)(copies <= 0), /* PN_NOTHING has every bit */
                           .group = (uint32_t)group};
}

/* Branching forbids some assignments. */
static inline bool pn_is_allowed(const pn_model *model, pn_assignment assignment) {
    return assignment.copies > 0 ? assignment.copies <= pn_most(model, assignment.item)
                                 : !model->exactly_one[assignment.group];
}

static inline bool pn_same_assignment(pn_assignment a, pn_assignment b) {
    return a.item == b.item && a.copies == b.copies;
}

/* Nothing, unless the group must take an item. */
static inline pn_assignment pn_lightest_assignment(const pn_model *model, const int64_t *weights,
                                                   size_t group) {
    size_t lightest = model->starts[group];
    for (size_t i = lightest; i < model->starts[group + 1]; i++)
        lightest = weights[i] < weights[lightest] ? i : lightest;
    return pn_assignment_of(group, lightest, model->exactly_one[group]);
}

/* Whether it has one capacity, and at most one more constraint, which dynamic programming needs. */
static inline bool pn_suits_rows(const pn_model *model) {
    return model->capacities == 1 && model->constraint_count <= 2;
}

/* Whether a constraint follows the capacities, and allows only one total. */
static inline bool pn_has_exact_count(const pn_model *model) {
    const pn_constraint *count = &model->constraints[model->capacities];
    return model->constraint_count > model->capacities && count->low == count->high;
}

/* A pass whose blocks are ranges of groups with about equally many items. Some may be empty. */
bool pn_pass_groups(const pn_model *model, pn_block_task *task, void *context);

pn_span pn_span_of_group(const pn_model *model, const int64_t *amounts, size_t group);

/* Totals beyond 2^94 are not exact, and unlimited copies give such a total. False if the run halts.
 */
bool pn_find_span(const pn_model *model, const int64_t *amounts, pn_span *span);

/* Every total is the least one plus a multiple of the result, which is 0 if there is only one. It
 * means nothing if the run halts. */
pn_wide pn_find_stride(const pn_model *model, const int64_t *amounts);

/* Moves each side in to a total that the stride allows, or out to infinity if it cannot bind. */
void pn_tighten_constraint(pn_constraint *constraint, pn_wide stride);

/* Drops the capacities that cannot bind, alone or beside some one other, but not the last. The
 * constraints have been tightened, and are all on weights. */
void pn_drop_idle_capacities(pn_model *model);

/* Sets the total of each constraint, and the value, of a selection with an assignment for each
 * group. False if the run halts. */
bool pn_total_selection(const pn_model *model, const pn_assignment *selection, pn_wide *totals,
                        int64_t *value);

/* The one test of feasibility: low <= total <= high for each constraint. */
static inline bool pn_is_feasible(const pn_model *model, const pn_wide *totals) {
    for (size_t r = 0; r < model->constraint_count; r++)
        if (totals[r] < model->constraints[r].low || totals[r] > model->constraints[r].high)
            return false;
    return true;
}

/* Whether some constraint alone allows no total within its span. */
bool pn_is_empty(const pn_model *model);

#endif
