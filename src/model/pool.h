/* The best few distinct selections so far. Each is kept as the picks in which it differs from one
 * reference, so that a thousand runners-up take little more memory than one. */
#ifndef PN_MODEL_POOL_H
#define PN_MODEL_POOL_H

#include "model/model.h"

typedef pn_wide pn_sort_key __attribute__((aligned(8)));

typedef struct pn_pool_entry {
    int64_t value;
    uint64_t arrival; /* of equal values the earlier ranks higher */
    union {
        struct { /* while selections are offered */
            uint64_t hash;
            struct pn_pool_entry *next; /* with the same bucket */
        };
        pn_sort_key key; /* afterwards */
    };
    size_t count;
    pn_assignment assignments[]; /* in the order of their groups */
} pn_pool_entry;

enum { PN_RANK_SIZES = 88 /* up to 256 KB */ };

typedef struct pn_pool {
    pn_run *run;
    size_t groups, wanted;
    bool reported;   /* it is the call's own, which obeys the gap and is followed by progress */
    bool failed;     /* a selection that belongs here was lost to a limit */
    pn_wide target;  /* the least value that would enter */
    pn_wide sought;  /* the same with the gap: no search need find less */
    pn_wide bound;   /* on every selection that has not been offered */
    int64_t best;    /* value, if there is a selection */
    uint64_t priced; /* a bit for each of the caller's capacities that has a price */
    size_t count, room;
    pn_pool_entry **heap, **buckets; /* the worst comes first in the heap */
    uint64_t arrivals;
    size_t assignments, reference_items; /* in all the selections; that the reference takes */
    double columns;                      /* that each pick is checked in */
    struct pn_rank_slab *slab;
    pn_pool_entry *spares[PN_RANK_SIZES];
    pn_assignment *reference; /* a pick for each group */
    const pn_assignment *base;
    pn_assignment *offset; /* where the base differs from the reference */
    size_t offset_count;
} pn_pool;

/* Only selections worth `least` count. It needs no memory yet. */
pn_pool pn_pool_of(const pn_model *c, size_t wanted, pn_wide least, bool reported);
void pn_pool_end(pn_pool *pool);

/* Later offers are changes to this base, which must stay as it is until the next call. The first
 * becomes the reference. False if memory runs out or the run halts. */
bool pn_set_base(pn_pool *pool, const pn_assignment *base);

/* Offers a feasible selection that reaches the target. The changes are in distinct groups, differ
 * from the base, and are reordered. */
void pn_offer_flips(pn_pool *pool, pn_assignment *flips, size_t count, int64_t value);

/* Records that nothing else is worth more than this. */
void pn_limit_pool(pn_pool *pool, pn_wide bound);

/* Puts the heap in order, best first. Nothing may be offered afterwards. The run must not halt. */
void pn_sort_pool(pn_pool *pool);

/* Then puts some of them in the order of the keys that they have been given, greatest first. */
void pn_sort_by_keys(pn_pool *pool, size_t from, size_t to);

/* A selection's pick in a group. `*next` starts at 0, and no group that it lists is skipped. */
static inline pn_assignment pn_entry_assignment(const pn_pool *pool, const pn_pool_entry *ranked,
                                                size_t group, size_t *next) {
    bool own = *next < ranked->count && ranked->assignments[*next].group == group;
    return own ? ranked->assignments[(*next)++] : pool->reference[group];
}

#endif
