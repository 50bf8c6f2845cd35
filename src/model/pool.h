/* The solution pool: the K best distinct selections so far, and the one owner of the cutoff, the
 * bound, the gap and the progress reports. With K = 1 it is the textbook's incumbent.
 *
 * It stores selections in one of two ways. The 0/1 leaf keeps one, as a flag for each item
 * (pool_flags.c). A model's search keeps K, each as the assignments in which it differs from one
 * reference, so that a thousand runners-up take little more memory than one (pool_ranks.c). */
#ifndef PN_MODEL_POOL_H
#define PN_MODEL_POOL_H

#include "model/model.h"

typedef struct pn_pool_flags {
    uint8_t *best;  /* a flag for each id; it means nothing while the pool is empty */
    uint8_t *draft; /* a new selection is written here first, so a stop never leaves half of one */
    size_t ids;
} pn_pool_flags;

/* One of the K best selections. */
typedef struct pn_pool_entry {
    int64_t value;
    uint64_t arrival; /* of equal values the earlier ranks higher */
    uint64_t hash;
    struct pn_pool_entry *next; /* in the same bucket */
    size_t count;
    pn_assignment assignments[]; /* where it differs from the reference, in the order of groups */
} pn_pool_entry;

typedef struct pn_pool_ranks {
    size_t groups;
    size_t room;                  /* for entries, in both the heap and the buckets */
    pn_pool_entry **heap;         /* the worst entry comes first */
    pn_pool_entry **buckets;      /* a hash table, which keeps the entries distinct */
    uint64_t entries;             /* selections that have entered so far */
    size_t assignments;           /* in all the entries */
    size_t reference_items;       /* that the reference takes */
    double columns;               /* in which each assignment will be verified */
    struct pn_entry_chunk *chunk; /* the newest block that entries are cut from */
    pn_pool_entry **spares;       /* a list of discarded entries for each size */
    pn_assignment *reference;     /* an assignment for each group */
    const pn_assignment *base;    /* the selection that offers are flips of */
    pn_assignment *offset;        /* where the base differs from the reference */
    size_t offset_count;
} pn_pool_ranks;

typedef struct pn_pool {
    pn_run *run;
    size_t wanted, count; /* K, and how many selections it holds */
    int64_t value;        /* of the best of them; -1 while there is none */
    pn_wide bound; /* no selection that it lacks is worth more, unless that is below the cutoff */
    pn_wide admission; /* the least value that would enter */
    pn_wide cutoff;    /* the same plus the gap: no search need find less. It never falls. */
    int64_t step;      /* if set, it replaces the call's gap: cutoff = K-th value + step */
    int64_t origin;    /* the call's values less these, for the gap and for reports */
    bool reported;     /* it is the call's own, which progress reports follow */
    bool failed;       /* a selection that belongs here was lost to a limit */
    uint64_t binding;  /* a bit for each of the caller's capacities that has a multiplier */
    /* If set, this pool is for a part of that one's problem, and its reports allow for the rest. */
    const struct pn_pool *outer;
    pn_pool_flags flags;
    pn_pool_ranks ranks;
} pn_pool;

void pn_pool_end(pn_pool *pool);

/* Whether nothing that is sought can be left: bound < cutoff. */
static inline bool pn_is_proved(const pn_pool *pool) { return pool->bound < pool->cutoff; }

/* Records that no selection outside the pool is worth more than `bound`. */
void pn_limit_pool(pn_pool *pool, pn_wide bound);

/* The most that a bound may exceed a value by and still be within the gap. A scenario may have an
 * infinite gap, within which any selection is. */
pn_wide pn_tolerance(int64_t value, double gap);

/* For the two kinds of storage: records that a selection worth `value` has entered, after which the
 * worst one is worth `worst`. */
void pn_record_entry(pn_pool *pool, int64_t value, int64_t worst);

/* pn_defer_stop, for the call's own selection. Any other is given up at a stop. */
static inline int64_t pn_defer_stop_for(const pn_pool *pool, size_t items) {
    return pool->reported ? pn_defer_stop(pool->run, items) : 0;
}

/* One selection, as flags. Its value is not negative. Here the bound is never lowered below the
 * selection that is held, so the leaf uses pn_tighten_bound and pn_close rather than pn_limit_pool.
 */

/* An empty pool, with the call's gap. False if memory runs out; end it either way. */
bool pn_pool_of_flags(pn_run *run, pn_pool *pool, size_t ids, int64_t bound);

/* The cutoff and the bound in 64 bits, as the leaf counts. */
static inline int64_t pn_leaf_cutoff(const pn_pool *pool) {
    return pn_clamp(pool->cutoff, 0, INT64_MAX);
}
static inline int64_t pn_leaf_bound(const pn_pool *pool) { return (int64_t)pool->bound; }

/* Records that the best flags, which the caller has changed in place, are now worth `value`. */
void pn_improve(pn_pool *pool, int64_t value);

/* The same after a selection has been written to the draft. */
void pn_adopt_draft(pn_pool *pool, int64_t value);

/* Offers a subproblem's fixed items with some free ones, which are worth `value` and fit: those
 * with a flag in `chosen`, or without it all. The subproblem's target follows the cutoff. False if
 * the run halts. */
bool pn_offer_flags(pn_pool *pool, pn_subproblem *sub, const uint8_t *chosen, int64_t value);

/* Records that every selection that reaches the cutoff is worth at most `bound`. */
void pn_tighten_bound(pn_pool *pool, int64_t bound);

/* Records a finished search: that the pool has the best of the selections worth `target`, if there
 * are any. */
void pn_close(pn_pool *pool, int64_t target);

/* K selections, as assignments. */

/* An empty pool for selections worth at least `least`. It needs no memory yet. Unless it is
 * `reported`, it allows no gap. */
pn_pool pn_pool_of_ranks(const pn_model *model, size_t wanted, pn_wide least, bool reported);
void pn_release_ranks(pn_pool *pool);

/* Later offers are flips of this base, which must stay as it is until the next call. The first base
 * becomes the reference. False if memory runs out or the run halts. */
bool pn_set_base(pn_pool *pool, const pn_assignment *base);

/* Call it before the base changes or is freed. */
static inline void pn_forget_base(pn_pool *pool) { pool->ranks.base = NULL; }

/* Offers a feasible selection whose value would enter. The flips are in distinct groups, differ
 * from the base, and are reordered. */
void pn_offer_flips(pn_pool *pool, pn_assignment *flips, size_t count, int64_t value);

/* Offers any selection, with an assignment for each group. It enters if it obeys the model and is
 * worth enough. The pool has no base afterwards. False if the pool has failed. */
bool pn_offer_selection(pn_pool *pool, const pn_model *model, const pn_assignment *selection);

/* Puts the heap in order, best first. Nothing may be offered afterwards. The run must not halt. */
void pn_sort_pool(pn_pool *pool);

/* The first entry of the best value, from some place in the heap on. The pool is not empty. */
static inline const pn_pool_entry *pn_best_entry(const pn_pool *pool, size_t place) {
    while (pool->ranks.heap[place % pool->count]->value < pool->value)
        place++;
    return pool->ranks.heap[place % pool->count];
}

/* The group of an entry's assignment number `next`, or UINT32_MAX past the last. */
static inline uint32_t pn_next_group(const pn_pool_entry *entry, size_t next) {
    return next < entry->count ? entry->assignments[next].group : UINT32_MAX;
}

/* An entry's assignment in a group. `*next` starts at 0, and no group that it lists is skipped. */
static inline pn_assignment pn_entry_assignment(const pn_pool *pool, const pn_pool_entry *entry,
                                                size_t group, size_t *next) {
    bool own = *next < entry->count && entry->assignments[*next].group == group;
    return own ? entry->assignments[(*next)++] : pool->ranks.reference[group];
}

/* Writes an entry's assignment in every group. */
static inline void pn_read_entry(const pn_pool *pool, const pn_pool_entry *entry,
                                 pn_assignment *selection) {
    for (size_t group = 0, next = 0; group < pool->ranks.groups; group++)
        selection[group] = pn_entry_assignment(pool, entry, group, &next);
}

#endif
