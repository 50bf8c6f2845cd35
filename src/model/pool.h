/* The best few distinct selections so far. Each is kept as the picks in which it differs from one
 * reference, so that a thousand runners-up take little more memory than one. */
#ifndef PN_MODEL_POOL_H
#define PN_MODEL_POOL_H

#include "model/model.h"

typedef pn_wide pn_sort_key __attribute__((aligned(8)));

typedef struct pn_ranked {
    int64_t value;
    uint64_t arrival; /* of equal values the earlier ranks higher */
    union {
        struct { /* while selections are offered */
            uint64_t hash;
            struct pn_ranked *next; /* with the same bucket */
        };
        pn_sort_key key; /* afterwards */
    };
    size_t count;
    pn_pick picks[]; /* in the order of their choices */
} pn_ranked;

enum { PN_RANK_SIZES = 88 /* up to 256 KB */ };

typedef struct pn_ranking {
    pn_run *run;
    size_t choices, wanted;
    bool reported;   /* it is the call's own, which obeys the gap and is followed by progress */
    bool failed;     /* a selection that belongs here was lost to a limit */
    pn_wide target;  /* the least value that would enter */
    pn_wide sought;  /* the same with the gap: no search need find less */
    pn_wide bound;   /* on every selection that has not been offered */
    int64_t best;    /* value, if there is a selection */
    uint64_t priced; /* a bit for each of the caller's capacities that has a price */
    size_t count, room;
    pn_ranked **heap, **buckets; /* the worst comes first in the heap */
    uint64_t arrivals;
    size_t picks, reference_items; /* in all the selections; that the reference takes */
    double columns;                /* that each pick is checked in */
    struct pn_rank_slab *slab;
    pn_ranked *spares[PN_RANK_SIZES];
    pn_pick *reference; /* a pick for each choice */
    const pn_pick *base;
    pn_pick *offset; /* where the base differs from the reference */
    size_t offset_count;
} pn_ranking;

/* Only selections worth `least` count. It needs no memory yet. */
pn_ranking pn_ranking_of(const pn_catalogue *c, size_t wanted, pn_wide least, bool reported);
void pn_ranking_end(pn_ranking *ranking);

/* Later offers are changes to this base, which must stay as it is until the next call. The first
 * becomes the reference. False if memory runs out or the run halts. */
bool pn_set_base(pn_ranking *ranking, const pn_pick *base);

/* Offers a feasible selection that reaches the target. The changes are in distinct choices, differ
 * from the base, and are reordered. */
void pn_rank(pn_ranking *ranking, pn_pick *changes, size_t count, int64_t value);

/* Records that nothing else is worth more than this. */
void pn_limit_ranking(pn_ranking *ranking, pn_wide bound);

/* Puts the heap in order, best first. Nothing may be offered afterwards. The run must not halt. */
void pn_sort_ranking(pn_ranking *ranking);

/* Then puts some of them in the order of the keys that they have been given, greatest first. */
void pn_sort_by_keys(pn_ranking *ranking, size_t from, size_t to);

/* A selection's pick in a choice. `*next` starts at 0, and no choice that it lists is skipped. */
static inline pn_pick pn_ranked_pick(const pn_ranking *ranking, const pn_ranked *ranked,
                                     size_t choice, size_t *next) {
    bool own = *next < ranked->count && ranked->picks[*next].choice == choice;
    return own ? ranked->picks[(*next)++] : ranking->reference[choice];
}

#endif
