/* The storage of results. Each is one block from malloc, with its arrays behind it, apart from
 * its counters, activities, explanation, infeasible rules and points' selections, which have blocks
 * of their own.
 *
 * Until a result is finished, all its selections are ranks, the best one too: each is a list of
 * changes to the result's items, with totals of its own. So the stages treat every rank alike, and
 * drop or reorder ranks by their pointers. Finishing copies the first rank's totals to the result's
 * own fields, and makes the rest its `others`. */
#ifndef PN_API_RESULT_H
#define PN_API_RESULT_H

#include "api/error.h"
#include "runtime/run.h"

typedef struct pn_rank {
    pannier_other totals;
    pn_wide key __attribute__((packed)); /* for sorting */
} pn_rank;

/* Some of the changes that an explanation's scenarios point to. */
typedef struct pn_change_block {
    struct pn_change_block *next;
    size_t count, room;
    pannier_change changes[];
} pn_change_block;

/* What a result's explanation is the start of. Its two arrays follow it. */
typedef struct pn_explanation {
    pannier_explanation shown;
    pn_change_block *changes; /* the newest block first */
} pn_explanation;

/* Accepts NULL. */
void pn_explanation_free(pn_explanation *explanation);

/* How many of each a result has room for. */
typedef struct pn_result_room {
    size_t ranks, changes, uses, items;
    bool counted; /* the items have counts */
} pn_result_room;

/* The arrays of a new result, to be filled in. */
typedef struct pn_result_arrays {
    pannier_change *changes;
    size_t *items;
    int64_t *counts;
} pn_result_arrays;

/* A blank result with `extra` bytes at result + 1; NULL if memory runs out. */
pannier_result *pn_result_new(size_t extra);

/* A result with that many ranks, items and uses, whose ranks are zero; NULL if memory runs out. */
pannier_result *pn_result_with_room(pn_result_room room, pn_result_arrays *arrays);

/* The `selection_count` ranks of such a result, best first. Each is the start of a pn_rank. */
static inline pannier_other **pn_ranks(const pannier_result *result) {
    return (pannier_other **)(result + 1);
}

static inline int64_t pn_copies_at(const pannier_result *result, size_t place) {
    return result->counts ? result->counts[place] : 1;
}

/* For a result's items. */
#define SORT_NAME(verb) pn_##verb##_positions
#define SORT_TYPE size_t
#define SORT_BEFORE(a, b) (*(a) < *(b))
#include "runtime/sort_template.h"

/* How many of the result's items come before a position. */
size_t pn_place_of(const pannier_result *result, size_t position);

/* The copies of an item among the result's own, before any rank's changes. */
int64_t pn_listed_copies(const pannier_result *result, size_t position);

/* The item of one of a rank's changes, or SIZE_MAX past the last. */
static inline size_t pn_changed_item(const pannier_other *rank, size_t change) {
    return change < rank->change_count ? rank->changes[change].item : SIZE_MAX;
}

/* Visits the items of a rank in ascending order. Set the first two fields. */
typedef struct pn_rank_cursor {
    const pannier_result *result;
    const pannier_other *rank;
    size_t place, change;
} pn_rank_cursor;

/* Sets the next item that is taken, with its copies. False at the end. */
bool pn_next_item(pn_rank_cursor *cursor, pannier_change *taken);

/* Frees a result, and returns one with the same ranks whose items are those of the first, or
 * pn_result_no_memory(). Only its ranks and items are set. */
pannier_result *pn_result_rebase(pannier_result *result);

/* A pn_point_store. Its context is where to put a new result. */
pannier_point *pn_store_points(void *context, size_t count);
void pn_end_at_last_point(pannier_result *result, pannier_unit weight, pannier_unit value);

/* A blank result with a message about an item, or about a group if that is not negative. NULL if
 * memory runs out. */
pannier_result *pn_result_saying(pn_error error, int64_t group);

/* The results of failed calls, which are never NULL. The first is for a bug. */
pannier_result *pn_result_unsound(void);
pannier_result *pn_result_failed(pn_error error);
pannier_result *pn_result_no_memory(void);

/* Finishes a result, and fills in the figures of its run, which has ended. */
void pn_result_finish(pannier_result *result, const pn_run *run);

#endif
