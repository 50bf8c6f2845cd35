/* One round of neighbourhood search (descent.h). It frees a few dozen flips of one selection, the
 * centre, keeps the rest, and looks among their millions of combinations (tree/two_lists.h) for
 * selections that belong in a pool.
 *
 * It takes the flips that are nearest to one size, among a random number of the cheapest. Half
 * raise the value, and half lower it. Large flips move the totals far. Small ones, and exchanges of
 * like ones, have sums that lie close together, so they find the exact fills that a core misses. */
#ifndef PN_SEARCH_NEIGHBOURHOOD_H
#define PN_SEARCH_NEIGHBOURHOOD_H

#include "bound/lagrangian.h"
#include "model/pool.h"

enum { PN_NEIGHBOURHOOD_FLIPS = 128 }; /* at most */

/* What the rounds share. */
typedef struct pn_neighbourhood {
    const pn_model *model;
    pn_lagrangian centre;  /* the multipliers, with the centre for a base */
    pn_wide model_bound;   /* L(y), times the scale */
    double *reduced_costs; /* r[j] */
    struct pn_candidate *candidates;
    size_t room; /* for those */
    pn_assignment flips[PN_NEIGHBOURHOOD_FLIPS];
    size_t flip_count;
    uint64_t seed;
    double work;
} pn_neighbourhood;

typedef struct pn_round {
    pn_pool *pool;
    pn_wide bound;         /* on the selections that it lacks */
    double sets;           /* in each list */
    const pn_basis *basis; /* if the centre is its rounded solution; else NULL */
} pn_round;

/* For the root's model. False if memory runs out; end it either way. */
bool pn_neighbourhood_begin(pn_neighbourhood *near, const pn_model *model, uint64_t seed);
void pn_neighbourhood_end(pn_neighbourhood *near);

/* Later rounds keep to this model, which has the same items, and cost flips by these multipliers.
 */
void pn_use_multipliers(pn_neighbourhood *near, const pn_model *model,
                        const pn_lagrangian *lagrangian);

/* The caller has written the centre, which need not be feasible, to centre.base. It is overwritten.
 * False if memory runs out or the run halts. */
bool pn_search_neighbourhood(pn_neighbourhood *near, const pn_round *round);

static inline uint64_t pn_next_random(pn_neighbourhood *near) { return pn_mix(++near->seed); }

#endif
