/* Sparse rows: dynamic programming with lists (Nemhauser and Ullmann, 1969). A state (w, v) is
 * dominated by another with w' <= w and v' >= v. A row holds only the undominated states, which
 * ascend in both, so its length does not depend on the capacity. A step merges the row with itself
 * shifted by an item, and drops the states that the completion bound fathoms.
 *
 * A row is a list of parts, each in a page of the workspace. A long step is cut into chunks, and
 * tasks each write theirs without knowing how long the others will be. Nothing is copied to close
 * the gaps, and the pages that a step has read serve the next. The states never depend on how they
 * are divided. */
#ifndef PN_DP_SPARSE_H
#define PN_DP_SPARSE_H

#include "bound/completion.h"

typedef struct pn_part {
    pn_state *states;
    uint32_t length, room;
    size_t rank; /* of its first state in the row */
} pn_part;

/* It may point into itself, so it is never copied. */
typedef struct pn_sparse {
    pn_part *parts; /* none is empty */
    size_t part_count, part_room, length;
    pn_part only;         /* a short row's list of parts */
    pn_part spare;        /* so that a short row's steps need no allocation */
    int branchless_calls; /* how its last merge ended; see pn_interleaving */
} pn_sparse;

/* One row taking one item: each state stays, and is also shifted. */
typedef struct pn_sparse_step {
    pn_sparse *row;
    pn_state shift;                  /* negative to put an item back; no value may fall below 0 */
    const pn_completion *completion; /* NULL to keep every state that fits */
    int64_t reachable;               /* out: see pn_scan */
} pn_sparse_step;

/* A row of one state. False if memory runs out; free the row either way. */
bool pn_sparse_begin(pn_run *run, pn_sparse *row, pn_state first);
void pn_sparse_free(pn_run *run, pn_sparse *row);

/* Makes one or two steps, as tasks. False, with the rows unchanged, if memory runs out or the run
 * stops. */
bool pn_sparse_add(pn_run *run, pn_sparse_step *steps, size_t count, int64_t capacity);

/* One step with no capacity and no bound, which a short row makes with the least overhead. */
bool pn_sparse_shift(pn_run *run, pn_sparse *row, pn_state shift);

/* After the caller has shortened parts in place. */
void pn_sparse_recount(pn_run *run, pn_sparse *row);

/* The part that has the state of this rank. */
static inline const pn_part *pn_sparse_part(const pn_sparse *row, size_t rank) {
    const pn_part *part = row->parts;
    for (size_t span = row->part_count; span > 1; span -= span / 2)
        part += part[span / 2].rank <= rank ? span / 2 : 0;
    return part;
}

static inline const pn_state *pn_sparse_at(const pn_sparse *row, size_t rank) {
    const pn_part *part = pn_sparse_part(row, rank);
    return part->states + (rank - part->rank);
}

/* How many of some ascending states weigh at most this. */
static inline size_t pn_states_within(const pn_state *states, size_t length, int64_t weight) {
    const pn_state *low = states;
    for (; length > 1; length -= length / 2)
        low += (length / 2) & -(size_t)(low[length / 2].weight <= weight);
    return (size_t)(low - states) + (length == 1 && low->weight <= weight);
}

/* The same for a row. */
static inline size_t pn_sparse_within(const pn_sparse *row, int64_t weight) {
    if (row->length == 0)
        return 0;
    const pn_part *part = row->parts;
    for (size_t span = row->part_count; span > 1; span -= span / 2)
        part += part[span / 2].states->weight <= weight ? span / 2 : 0;
    if (part->states[part->length - 1].weight <= weight)
        return part->rank + part->length;
    return part->rank + pn_states_within(part->states, part->length, weight);
}

typedef struct pn_state_pair {
    int64_t value; /* -1 if there is no such pair */
    pn_state left, right;
} pn_state_pair;

/* The pair of greatest value that fits and is worth at least `least`; of several, the one with the
 * lightest left state. It means nothing if the run halts. */
pn_state_pair pn_sparse_join(pn_run *run, const pn_sparse *left, const pn_sparse *right,
                             int64_t capacity, int64_t least);

#endif
