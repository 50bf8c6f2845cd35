/* What tree.c shares with a form of tree, and the functions that a form supplies. Values here are
 * what a set of variables adds to the base. */
#ifndef PN_TREE_TREE_FORM_H
#define PN_TREE_TREE_FORM_H

#include "tree/binaries.h"

enum { PN_WORKERS = 64 };

typedef struct pn_worker {
    _Alignas(64) size_t work; /* in this round */
    bool busy;                /* it has nodes left */
    bool found;               /* it has paused at a feasible selection, with this value */
    pn_wide value;
    void *state; /* the form's; NULL until the worker is first started */
} pn_worker;

typedef struct pn_tree {
    pn_worker workers[PN_WORKERS];
    size_t worker_count; /* that may be started; a form may lower it */
    void *shared;        /* the form's; workers only read it */
    pn_run *run;
    pn_binaries binaries;
    double expected_work;
    /* These change only between rounds. Every set worth the cutoff must be found, and its costs
     * total at most the gap. Any set that a worker meets is reported if its value is in
     * [least_reported, most_reported]. */
    int32_t gap;
    pn_wide cutoff, least_offered, most_offered;
} pn_tree;

typedef struct pn_tree_form {
    /* False if memory runs out or the run halts. The end follows either way. */
    bool (*begin)(pn_tree *tree, const pn_basis *basis);
    void (*end)(pn_tree *tree);
    /* Takes in the cutoff and the gap; false if no set can reach them. May be NULL. */
    bool (*set_cutoff)(pn_tree *tree);
    /* Starts an idle worker at the root if there is no donor, and else in a subtree of the donor's,
     * if that has one to spare. False if memory runs out. */
    bool (*start)(const pn_tree *tree, pn_worker *worker, pn_worker *donor);
    /* Until the worker has found a selection, has done a round's work, or is no longer busy. */
    void (*search)(const pn_tree *tree, pn_worker *worker);
    /* Writes the flips of the selection that a worker has found, and returns how many: at most one
     * for each variable. */
    size_t (*flips)(const pn_tree *tree, const pn_worker *worker, pn_assignment *flips);
} pn_tree_form;

#endif
