/* The last step of a fill: turns a selection that nearly fills the capacity into one that does.
 *
 * Two items of nearly equal weight, one taken and one not, make a move whose weight is their
 * difference, as in Karmarkar and Karp's differencing (1982). It first makes large exchanges
 * greedily, to bring the error down. Then it takes the m smallest moves that share no item, and
 * solves them exactly as a knapsack. Their 2^m sums lie in a narrow range, so one of them is likely
 * to meet the error exactly.
 *
 * An exchange stays within one segment, so it keeps the number of items taken from each. */
#ifndef PN_STRUCTURE_REPAIR_H
#define PN_STRUCTURE_REPAIR_H

#include "structure/rewriting.h"

/* Items of no reduced cost, sorted by weight, with their places for ids. */
typedef struct pn_segment {
    pn_item *items;
    size_t n;
} pn_segment;

/* A cost from 0 to the gap, as a weight for pn_tie_tolerance. The unit is gap / 2^30. */
static inline int64_t pn_cost_as_weight(double cost, double gap) {
    return (int64_t)(cost / gap * 0x1p30);
}

/* Where few items are tied, the cheapest stand in for them: those that cost a few gaps together. A
 * random choice flips half of these, and so spends about what a selection must. Reorders the costs,
 * and returns the greatest of those. */
double pn_tie_tolerance(pn_run *run, pn_item *costs, size_t n, double gap);

typedef struct pn_repair_problem {
    const pn_segment *segments;
    size_t count;
    uint8_t *chosen; /* a flag for each free item */
    pn_wide room;    /* the capacity that those leave; may be negative */
    size_t moves;    /* to solve exactly */
    bool singly;     /* single items move; exchanges keep each count, but need twice as many */
    uint64_t seed;
    const pn_segment *cheap; /* as many again, of items that cost a little; or NULL */
    size_t cheap_moves;      /* of those, as well */
} pn_repair_problem;

/* Changes the flags within each segment to fill the capacity, and offers the result. False if
 * memory runs out. */
bool pn_repair(pn_attempt *attempt, pn_repair_problem *problem);

#endif
