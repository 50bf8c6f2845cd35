/* Sparse rows: the undominated (weight, value) states, ascending in both.
 *
 * A row lies in its buffer as a few parts with gaps between them. Threads each write one part of a
 * merge without knowing how long the others will be, and nothing is copied to close the gaps. The
 * states never depend on how they are parted. */
#ifndef PN_SPARSE_H
#define PN_SPARSE_H

#include "bound/completion.h"

enum { PN_MOST_PARTS = 64 };

typedef struct pn_part {
    pn_state *states;
    size_t length;
    size_t rank; /* of its first state in the row */
} pn_part;

typedef struct pn_sparse {
    pn_state *buffer, *spare;
    size_t room, spare_room;
    size_t length, part_count;
    pn_part parts[PN_MOST_PARTS]; /* none is empty */
} pn_sparse;

/* One row taking one item. */
typedef struct pn_sparse_step {
    pn_sparse *row;
    const pn_item *item;
    pn_completion *completion; /* NULL to keep every state that fits */
    int64_t reachable;         /* out: see pn_scan */
} pn_sparse_step;

/* The row of no items. False if memory runs out; free the row either way. */
bool pn_sparse_begin(pn_run *run, pn_sparse *row);
void pn_sparse_free(pn_run *run, pn_sparse *row);

/* Frees the buffer that the next merge would write to. */
void pn_sparse_trim(pn_run *run, pn_sparse *row);

/* Makes one or two steps, as tasks if the run has a team. False, with the rows unchanged, if
 * memory runs out; also false if the run stops. */
bool pn_sparse_add(pn_run *run, pn_sparse_step *steps, size_t count, int64_t capacity);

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

/* How many states weigh at most this. */
size_t pn_sparse_within(const pn_sparse *row, int64_t weight);

typedef struct pn_meeting {
    int64_t value; /* -1 if no two states fit together */
    pn_state left, right;
} pn_meeting;

/* The pair of greatest value that fits; of several, the one with the lightest left state. */
pn_meeting pn_sparse_join(pn_run *run, const pn_sparse *left, const pn_sparse *right,
                          int64_t capacity);

#endif
