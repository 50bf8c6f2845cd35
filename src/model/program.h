/* A model with linear rules, written as an integer program in which every constraint is sparse:
 *
 *     maximise   offset + sum v[j] x[j]
 *     such that  low[i] <= sum a[i][j] x[j] <= high[i]   for each constraint i
 *                0 <= x[j] <= most[j], in integers
 *
 * Propagation, the linear relaxation and the tree read this form, in which a group or a capacity is
 * a constraint like any other. A point is a value for each variable. The feasible points and the
 * selections that they stand for correspond one to one. */
#ifndef PN_MODEL_PROGRAM_H
#define PN_MODEL_PROGRAM_H

#include "model/pool.h"
#include "runtime/arrays.h"

/* Beyond every total: the terms of a constraint's groups are not exclusive here, so their sizes may
 * add up to 2^(PN_WEIGHT_BITS + 31). */
#define PN_NO_LIMIT ((pn_wide)1 << 120)

/* A nonzero a[i][j]. Its index is j in a constraint's list, and i in a variable's. */
typedef struct __attribute__((packed, aligned(4))) pn_entry {
    int64_t amount;
    uint32_t index;
} pn_entry;

/* At least one side can bind, and the amounts have no common divisor. */
typedef struct pn_sparse_constraint {
    pn_wide low, high; /* -PN_NO_LIMIT or PN_NO_LIMIT where that side cannot bind */
    pn_wide widest;    /* the greatest |a[i][j]| most[j] */
    /* For its price in the result: i for the model's linear rule i; the number of those plus r for
     * its dense constraint r; or PN_NOTHING for any other. */
    uint32_t origin;
    uint32_t parent; /* its number in the program that this one is a subprogram of */
    bool narrow;     /* it had only a few entries even in the model */
    bool unit;       /* every amount is 1 or -1 */
} pn_sparse_constraint;

/* The model's item has x[variable] copies, plus those that it has in the base. Several items may
 * follow one variable. */
typedef struct pn_link {
    uint32_t item, group, variable;
} pn_link;

typedef struct pn_program_size {
    size_t variables, constraints, entries, links;
} pn_program_size;

typedef struct pn_program {
    const pn_model *model;
    pn_arrays arrays;
    pn_program_size room;
    size_t n, m;     /* variables and constraints */
    bool infeasible; /* some constraint allows no total */
    pn_wide offset;
    int64_t *values, *most; /* most[j] is at least 1 */
    float *priorities;      /* how promising each variable is; they only order */
    pn_sparse_constraint *constraints;
    /* The matrix, both ways. Each list has a start, and ends where the next one starts. */
    pn_entry *by_constraint, *by_variable;
    size_t *constraint_starts, *variable_starts;
    size_t entries;
    /* The way back to the model. */
    pn_assignment *base; /* for each group, where every variable is 0 */
    pn_link *links;
    size_t link_count;
    pn_assignment *scratch; /* a place for each group */
} pn_program;

typedef struct pn_entries {
    const pn_entry *first, *end;
} pn_entries;

static inline pn_entries pn_constraint_entries(const pn_program *program, size_t i) {
    return (pn_entries){.first = program->by_constraint + program->constraint_starts[i],
                        .end = program->by_constraint + program->constraint_starts[i + 1]};
}

static inline pn_entries pn_variable_entries(const pn_program *program, size_t j) {
    return (pn_entries){.first = program->by_variable + program->variable_starts[j],
                        .end = program->by_variable + program->variable_starts[j + 1]};
}

static inline size_t pn_length(pn_entries entries) { return (size_t)(entries.end - entries.first); }

/* The least and the greatest total of some entries of a constraint. */
typedef struct pn_interval {
    pn_wide low, high;
} pn_interval;

pn_interval pn_activity_range(const pn_program *program, pn_entries entries);

/* A program is built in this order: begin it; add its variables, with the base and the links; for
 * each constraint, add its entries and end it; and finish. False if memory runs out or the run
 * halts; end it either way. */
bool pn_program_begin(const pn_model *model, pn_program_size room, pn_program *program);
bool pn_finish_program(pn_program *program);
void pn_program_end(pn_program *program);

static inline uint32_t pn_add_variable(pn_program *program, int64_t value, int64_t most) {
    assert(program->n < program->room.variables && most > 0);
    program->values[program->n] = value;
    program->most[program->n] = most;
    program->priorities[program->n] = (float)value;
    return (uint32_t)program->n++;
}

/* A variable has at most one entry in a constraint. An amount of 0 adds none. */
static inline void pn_add_entry(pn_program *program, uint32_t variable, int64_t amount) {
    assert(program->entries < program->room.entries);
    program->by_constraint[program->entries] = (pn_entry){.amount = amount, .index = variable};
    program->entries += amount != 0;
}

/* Takes the limits, the origin and the parent. Tightens the amounts, divides by their common
 * divisor, and drops the constraint if it cannot bind. */
void pn_end_constraint(pn_program *program, pn_sparse_constraint constraint);

pn_wide pn_total_at_point(const pn_program *program, size_t constraint, const int64_t *point);
pn_wide pn_value_at_point(const pn_program *program, const int64_t *point);

static inline bool pn_obeys_constraint(const pn_program *program, size_t i, const int64_t *point) {
    pn_wide total = pn_total_at_point(program, i, point);
    return total >= program->constraints[i].low && total <= program->constraints[i].high;
}

bool pn_is_feasible_point(const pn_program *program, const int64_t *point);

/* Offers a feasible point's selection to a pool of the model's, if it is worth enough. The pool
 * may keep the program's base, so it must forget that before the program ends. */
void pn_offer_point(const pn_program *program, const int64_t *point, pn_pool *pool);

#endif
