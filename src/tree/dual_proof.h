/* All that prunes a tree, in integers.
 *
 * The constraints and the value are rows, each scaled to 30 bits and rounded so that it allows no
 * less. Any weighted sum of them holds for every selection that is sought. If the open branches
 * cannot satisfy it, a node is empty; and a branch that alone would break it is decided. */
#ifndef PN_TREE_DUAL_PROOF_H
#define PN_TREE_DUAL_PROOF_H

#include "dp/kernel.h"
#include "tree/binaries.h"

enum { PN_MOST_ROWS = PN_MOST_CONSTRAINTS + 1, PN_ROW_BITS = 30 };

typedef struct pn_rows {
    const pn_binaries *branches;
    size_t height;    /* the value's row is the last */
    int64_t *amounts; /* laid out as pn_panel_cell says */
    int64_t low[PN_MOST_ROWS], high[PN_MOST_ROWS];
    int64_t least[PN_MOST_ROWS], most[PN_MOST_ROWS]; /* of any set */
    int shifts[PN_MOST_ROWS];                        /* to the right */
    int32_t margin;                                  /* of the core's costs */
} pn_rows;

/* What a node has decided. */
typedef struct pn_decisions {
    uint64_t *open, *taken; /* sets; the second follows the first in memory */
    int64_t cost;
    int64_t totals[PN_MOST_ROWS];
} pn_decisions;

/* False if memory runs out or the run halts; end them either way. */
bool pn_scale_rows(const pn_binaries *branches, pn_rows *rows);
void pn_rows_end(pn_rows *rows);

/* Only sets that add this much value, within this margin, are sought from now on. False if a row
 * alone shows that there are none. */
bool pn_seek(pn_rows *rows, pn_wide value, int32_t margin);

/* Decides an open branch, and whatever else in its group follows. False if nothing is left. */
bool pn_decide(const pn_rows *rows, pn_decisions *d, size_t branch, bool taken);

/* Weighs the rows, roughly by the factors, of which a positive one takes a row's high side. False
 * if nothing is left. The scratch has a place for each branch, in whole blocks. */
bool pn_certify(const pn_rows *rows, pn_decisions *d, const double *factors, int64_t *scratch);

#endif
