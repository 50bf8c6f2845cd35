/* Checkpoints: the way back from a state of a short sparse row to the steps that made it. A copy of
 * the row is kept every few steps. From a state, each subset of the steps since the last copy is
 * undone in turn, until the result is a state of that copy; and so on, back to the first. That
 * costs less than Hirschberg's recursion, as long as the rows are short. */
#ifndef PN_DP_HISTORY_H
#define PN_DP_HISTORY_H

#include "dp/sparse.h"

enum {
    PN_MOST_STEPS = 512,    /* so that a history fits on the stack */
    PN_CHECKPOINT_STEPS = 4 /* between copies; tracing tries 2 to this power of subsets */
};

/* A copy of a row, in one piece. */
typedef struct pn_snapshot {
    pn_state *states;
    size_t length;
} pn_snapshot;

/* False if memory runs out. Free its states with PN_DELETE. */
bool pn_take_snapshot(pn_run *run, const pn_sparse *row, pn_snapshot *snapshot);

/* Set `steps` to 0 to begin. */
typedef struct pn_history {
    size_t steps;
    pn_state shifts[PN_MOST_STEPS];
    pn_snapshot rows[PN_MOST_STEPS / PN_CHECKPOINT_STEPS];
} pn_history;

/* Before each step of the row. False if the history is full, or memory runs out. */
bool pn_history_record(pn_run *run, pn_history *history, const pn_sparse *row, pn_state shift);

/* For a state that the row had after this many steps, sets whether each of them shifted it. */
void pn_history_trace(const pn_history *history, size_t steps, pn_state state, uint8_t *shifted);

void pn_history_end(pn_run *run, pn_history *history);

#endif
