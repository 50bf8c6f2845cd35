/* Hulls: bounds on whole sets of selections, in a few numbers each.
 *
 * For a multiplier y >= 0, the greatest profit of a set S is
 *
 *     h(y) = max over x in S of (v(x) - y w(x)).
 *
 * If x fits and reaches the target z, then v(x) - y w(x) >= z - y W. So S can hold such a selection
 * only if
 *
 *     h(y) + y W - z >= 0    for every y.
 *
 * A hull holds h in ten directions y, and so is a polygon around the points (w, v) of S. To join
 * two sets, by taking one selection from each, their hulls are added. To unite them, the greater is
 * kept in each direction. So hulls can stand in for the states of a dynamic program (hull_row.h).
 * Profits are in fixed point and rounded up, so the test never rejects a set wrongly. */
#ifndef PN_HULL_H
#define PN_HULL_H

#include "structure/classes.h"

enum { PN_HULL_MULTIPLIERS = 8, PN_DIRECTIONS = 2 + PN_HULL_MULTIPLIERS };

/* Direction 0 has an infinite y: it holds the least weight, negated. Direction 1 has y = 0: it
 * holds the greatest value. All but the first are times 2^profit_bits. */
typedef struct pn_hull {
    int64_t profits[PN_DIRECTIONS];
    int64_t key; /* the total of the classes' bases, for one of the selections */
} pn_hull;

typedef struct pn_hull_multipliers {
    int64_t scaled[PN_DIRECTIONS]; /* y times 2^multiplier_bits */
    int multiplier_bits, profit_bits;
} pn_hull_multipliers;

/* A class's options are the numbers k of its items that a selection may take. The hull of option k
 * has the sum of the k greatest profits in each direction, which is concave in k. The class that is
 * not counted has a single option, for all its subsets. */
typedef struct pn_class_options {
    pn_hull *hulls;
    size_t n;
    uint32_t peaks[PN_DIRECTIONS]; /* the k at which each direction is greatest */
} pn_class_options;

/* The y of the directions from 2 on. Any that are finite and not negative give valid bounds. */
typedef struct pn_real_multipliers {
    double each[PN_HULL_MULTIPLIERS];
} pn_real_multipliers;

/* Multipliers around `ratio`, as far apart as the classes' members differ. */
pn_real_multipliers pn_multipliers_around(const pn_classes *classes, double ratio);

/* Chooses the fixed point. False if the subproblem's numbers are too large. */
bool pn_round_multipliers(const pn_subproblem *sub, const pn_real_multipliers *real,
                          pn_hull_multipliers *multipliers);

/* Fills in a class's options, which have room. False if memory runs out or the run halts. */
bool pn_list_options(pn_run *run, const pn_hull_multipliers *multipliers, const pn_class *members,
                     bool counted, pn_class_options *options);

/* y W - z in each direction, and W in the first. Joined with the hull of a set, it gives the left
 * side of the test above. */
pn_hull pn_capacity_hull(const pn_hull_multipliers *multipliers, int64_t capacity, int64_t target);

static inline pn_hull pn_join_hulls(const pn_hull *a, const pn_hull *b) {
    pn_hull sum = {.key = a->key + b->key};
    for (int i = 0; i < PN_DIRECTIONS; i++)
        sum.profits[i] = a->profits[i] + b->profits[i];
    return sum;
}

/* Unites `to` with the join of the others. */
static inline void pn_unite_with_join(pn_hull *restrict to, const pn_hull *a, const pn_hull *b) {
    for (int i = 0; i < PN_DIRECTIONS; i++)
        to->profits[i] = pn_max(to->profits[i], a->profits[i] + b->profits[i]);
}

/* Whether their sum is negative in no direction. */
static inline bool pn_hulls_suffice(const pn_hull *a, const pn_hull *b) {
    int64_t signs = 0;
    for (int i = 0; i < PN_DIRECTIONS; i++)
        signs |= a->profits[i] + b->profits[i];
    return signs >= 0;
}

/* Of a hull that includes the capacity's: the least h(y) + y W - z, in fixed point. It is negative
 * if nothing fits. */
static inline int64_t pn_least_excess(const pn_hull *excess) {
    int64_t least = excess->profits[0] < 0 ? -1 : INT64_MAX;
    for (int d = 1; d < PN_DIRECTIONS; d++)
        least = pn_min(least, excess->profits[d]);
    return least;
}

/* The hull of all the options. */
pn_hull pn_any_option(const pn_class_options *options);

/* The range of options that suffice with `rest`. */
pn_block pn_sufficient_options(const pn_class_options *options, const pn_hull *rest);

#endif
