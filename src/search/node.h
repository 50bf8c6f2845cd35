/* A node of the recursion, and the ways to split one. */
#ifndef PN_NODE_H
#define PN_NODE_H

#include "row/dense.h"

typedef struct pn_node {
    pn_item *items; /* sorted by weight; the node may reorder and overwrite them */
    size_t n;
    int64_t capacity;
    int64_t target; /* only selections worth this much are of interest */
    double budget;  /* states that sparse rows may make before dense rows take over */
} pn_node;

typedef enum pn_outcome {
    PN_FOUND,     /* the node's best selection, which reaches the target */
    PN_NONE,      /* no selection reaches it */
    PN_TOO_FULL,  /* sparse rows gave way to dense ones */
    PN_NO_MEMORY, /* also when the run has stopped */
} pn_outcome;

/* Each sets `halves` to two nodes whose best selections together are the best of this one, less any
 * item that it sets in `taken` itself. Every item of the node fits, and not all of them together.
 */

pn_outcome pn_split_dense(pn_run *run, const pn_node *node, const pn_window *window, int lane_bytes,
                          pn_node halves[2]);

/* What sparse rows may make and hold before they give way. */
typedef struct pn_allowance {
    double states, bytes;
    double ahead; /* states still to make, if the shorter row kept its length */
} pn_allowance;

/* `by_ratio` is a sorted copy of the items; in both arrays a note is the item's place in the node.
 */
pn_outcome pn_split_sparse(pn_run *run, const pn_node *node, const pn_item *by_ratio,
                           pn_allowance allowance, uint8_t *taken, pn_node halves[2]);

#endif
