/* A core: the changes to the base that a selection worth some aim can afford. */
#ifndef PN_PRESOLVE_CORE_H
#define PN_PRESOLVE_CORE_H

#include "bound/lagrangian.h"

/* Another pick for a group. It stands for a run of picks if it has `more`: each of those has one
 * copy more or fewer than the last, and costs `unit_cost` more. */
typedef struct pn_flip {
    pn_assignment assignment;
    int64_t repeats;
    int32_t direction;
    int32_t cost, unit_cost; /* in the core's unit, rounded down */
} pn_flip;

typedef struct pn_core {
    const pn_model *model;
    const pn_lagrangian *lagrangian;
    pn_flip *flips; /* those of one group are neighbours */
    size_t count, room;
    bool partial;  /* there were too many to list */
    pn_wide bound; /* the lagrangian's, or less where the listed changes share a divisor */
    pn_wide value_stride;
    pn_wide low[PN_MOST_CONSTRAINTS], high[PN_MOST_CONSTRAINTS]; /* for the changes together */
    int cost_shift;                                              /* costs are shifted by it */
} pn_core;

enum { PN_COST_BITS = 29 /* of a margin, so that two costs add up within 32 bits */ };

/* Lists about `most` changes at most, from the cheapest groups, and no run longer than `longest`.
 * False if memory runs out or the run halts; end it either way. */
bool pn_list_core(const pn_model *c, const pn_lagrangian *lagrangian, pn_wide trial_cutoff,
                  size_t most, int64_t longest, pn_core *core);
void pn_core_end(pn_core *core);

/* A margin in the core's unit. It rounds up, since slack is charged at a finer rate than that. */
static inline int32_t pn_in_core_units(const pn_core *core, pn_wide margin) {
    return (int32_t)pn_clamp(-(-margin >> core->cost_shift), 0, 1 << PN_COST_BITS);
}

/* What the changes of a selection worth this much may cost; negative if there is none. The value is
 * at least the aim. */
int32_t pn_gap_for(const pn_core *core, pn_wide value);

/* The cost of the cheapest change in the group of this rank, or less; negative if there are fewer
 * groups. It is an estimate. */
pn_wide pn_cost_at_rank(const pn_model *c, const pn_lagrangian *lagrangian, size_t rank);

static inline pn_assignment pn_assignment_along(const pn_flip *flip, int64_t times) {
    pn_assignment assignment = flip->assignment;
    assignment.copies += flip->direction * times;
    return assignment;
}

/* What a change adds to a column at its first pick, and for each further one. */
static inline pn_wide pn_first_amount(const pn_core *core, const int64_t *amounts,
                                      const pn_flip *flip) {
    return pn_amount_of(amounts, flip->assignment) -
           pn_amount_of(amounts, core->lagrangian->base[flip->assignment.group]);
}

static inline pn_wide pn_unit_amount(const int64_t *amounts, const pn_flip *flip) {
    return flip->repeats ? (pn_wide)flip->direction * pn_amount(amounts, flip->assignment.item) : 0;
}

#endif
