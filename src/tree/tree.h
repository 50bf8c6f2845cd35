/* With several capacities a core solve is a tree of the sets of changes. Workers search parts of it
 * in rounds of a fixed length. Between rounds their finds are ranked in order, and idle ones take
 * work from the rest, so nothing depends on the threads. A form decides how they branch and bound.
 */
#ifndef PN_TREE_TREE_H
#define PN_TREE_TREE_H

#include "presolve/core_solve.h"
#include "tree/binaries.h"

enum { PN_WORKERS = 64 };

typedef struct pn_worker {
    _Alignas(64) size_t work; /* in this round */
    bool busy;
    bool found; /* it has paused at a selection, which adds this value to the base */
    pn_wide value;
    void *own; /* the form's; NULL until it is first sent */
} pn_worker;

typedef struct pn_tree {
    pn_worker workers[PN_WORKERS];
    size_t count; /* of them that may be sent */
    const struct pn_tree_form *form;
    void *own;
    pn_core_solve *core_solve;
    pn_run *run;
    pn_binaries branches;
    /* These change only between rounds. Nothing that adds less than `sought` need be found, and a
     * find adds from `wanted` to `most`. */
    int32_t margin;
    pn_wide sought, wanted, most;
    uint8_t busy[PN_WORKERS];
} pn_tree;

typedef struct pn_tree_form {
    /* False if memory runs out or the run halts. The end follows either way. */
    bool (*begin)(pn_tree *tree, const pn_basis *basis);
    void (*end)(pn_tree *tree);
    /* Takes in what is sought; false if there can be none. May be NULL. */
    bool (*seek)(pn_tree *tree);
    /* Starts an idle worker at the root, or with some of another's work if that has any to spare.
     * False if memory runs out. */
    bool (*send)(const pn_tree *tree, pn_worker *to, pn_worker *from);
    /* Until it has found a selection, has used its round, or is no longer busy. */
    void (*walk)(const pn_tree *tree, pn_worker *worker);
    /* Of its find. Returns how many, which is at most one for each branch. */
    size_t (*assignments)(const pn_tree *tree, const pn_worker *worker, pn_assignment *assignments);
} pn_tree_form;

/* Bounds from rows over the cost, which are quick to test; or from each node's own linear
 * relaxation, which pays where many constraints bind. */
extern const pn_tree_form pn_activity_tree, pn_linear_tree;

/* PN_NONE once it has offered every selection that is sought; PN_OPEN if it gives up; or a
 * failure. The basis is that of the core's multipliers. */
pn_outcome pn_search_tree(pn_core_solve *core_solve, const pn_basis *basis);

#endif
