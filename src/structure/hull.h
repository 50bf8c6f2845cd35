/* Bounds on sets of selections. At any price on weight, a selection that fits is worth at most its
 * value less the price of its weight, plus the price of the capacity. A hull holds the greatest
 * such profit of a set at several prices. Joining sets adds their hulls, and uniting them takes the
 * greater of each lane, so hulls can stand in for states in a row. */
#ifndef PN_HULL_H
#define PN_HULL_H

#include "structure/classes.h"

enum { PN_HULL_MULTIPLIERS = 8, PN_DIRECTIONS = 2 + PN_HULL_MULTIPLIERS };

/* Lane 0 has an infinite price: it is the least weight, negated. Lane 1 has none. The others are
 * rounded up, and all but the first are in a fraction of the values' unit. */
typedef struct pn_hull {
    int64_t lanes[PN_DIRECTIONS];
    int64_t key; /* the total of the classes' bases, for one of the selections */
} pn_hull;

typedef struct pn_hull_multipliers {
    int64_t multipliers[PN_DIRECTIONS]; /* times 2^price_bits */
    int price_bits, lane_bits;
} pn_hull_multipliers;

/* The hull of each count of a class; the one that is not counted has a single hull of all. */
typedef struct pn_options {
    pn_hull *hulls;
    size_t n;
    uint32_t peaks[PN_DIRECTIONS]; /* each lane rises up to this count, and then falls */
} pn_options;

/* Any that are finite and not negative give valid bounds. */
typedef struct pn_real_multipliers {
    double each[PN_HULL_MULTIPLIERS];
} pn_real_multipliers;

/* As far apart as the classes' members differ. */
pn_real_multipliers pn_multipliers_around(const pn_classes *classes, double ratio);

/* False if the subproblem's numbers are too large. */
bool pn_set_prices(const pn_subproblem *sub, const pn_real_multipliers *ratios,
                   pn_hull_multipliers *pricing);

/* Fills in a class's options, which have room. False if memory runs out or the run halts. */
bool pn_list_options(pn_run *run, const pn_hull_multipliers *pricing, const pn_class *members,
                     bool counted, pn_options *options);

/* What a capacity adds to each lane, less a target: a set can reach that target only if no lane of
 * the sum is negative. */
pn_hull pn_allowance(const pn_hull_multipliers *pricing, int64_t capacity, int64_t target);

static inline pn_hull pn_join_hulls(const pn_hull *a, const pn_hull *b) {
    pn_hull sum = {.key = a->key + b->key};
    for (int i = 0; i < PN_DIRECTIONS; i++)
        sum.lanes[i] = a->lanes[i] + b->lanes[i];
    return sum;
}

static inline void pn_unite_hulls(pn_hull *to, const pn_hull *other) {
    for (int i = 0; i < PN_DIRECTIONS; i++)
        to->lanes[i] = pn_max(to->lanes[i], other->lanes[i]);
}

/* Whether no lane of their sum is negative. */
static inline bool pn_hulls_suffice(const pn_hull *a, const pn_hull *b) {
    int64_t signs = 0;
    for (int i = 0; i < PN_DIRECTIONS; i++)
        signs |= a->lanes[i] + b->lanes[i];
    return signs >= 0;
}

/* The hull of all the options. */
pn_hull pn_any_option(const pn_options *options);

/* The range of options that suffice with `rest`. */
pn_block pn_sufficient_options(const pn_options *options, const pn_hull *rest);

#endif
