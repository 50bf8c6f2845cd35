/* The reversals of many items at once, in a model that suits rows.
 *
 * The selection that is explained is the base. An item is reversed by one of a few flips of its own
 * group, and the other groups then take the best state of a row of all the cheap flips
 * (lookup_row.h). So one row answers for every item, whatever its own cost c. If the row has the
 * sets of flips that cost at most G, then by the inequality in lagrangian.h
 *
 *     a selection that the lookup misses is worth less than L(y) - c - G.
 *
 * An item is answered once its lookup reaches that. G grows for as long as a row takes much less
 * work than a solve for each item that is left.
 *
 * The row has the item's own group too, which makes the lookup a relaxation. The best state seldom
 * flips that group. If it does for many of a group's items, they get a row of the other groups
 * alone.
 */
#ifndef PN_SEARCH_REVERSALS_H
#define PN_SEARCH_REVERSALS_H

#include "model/model.h"

/* The best selection with an item reversed, as flips of the base in distinct groups. */
typedef struct pn_reversal {
    size_t item;
    bool exists;
    int64_t value;
    const pn_assignment *flips;
    size_t flip_count;
} pn_reversal;

typedef struct pn_reversal_call {
    const pn_model *model;
    const pn_assignment *selection; /* a feasible one, with an assignment for each group */
    pn_wide least;                  /* value that counts */
    bool (*is_wanted)(void *context, size_t item);
    void (*answer)(void *context, const pn_reversal *reversal);
    void *context;
} pn_reversal_call;

/* Answers for some of the wanted items, once each. It gives up quietly at any limit. */
void pn_look_up_reversals(const pn_reversal_call *call);

#endif
