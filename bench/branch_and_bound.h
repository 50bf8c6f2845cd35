/* Horowitz and Sahni's depth-first branch and bound with Dantzig's bound, as anyone would write it
 * for a few items. */
#ifndef BENCH_BRANCH_AND_BOUND_H
#define BENCH_BRANCH_AND_BOUND_H

#include <stdint.h>
#include <stdlib.h>

typedef struct item {
    int64_t value, weight;
} item;

static int richer_first(const void *a, const void *b) {
    const item *x = a;
    const item *y = b;
    __extension__ __int128 lead = (__int128)x->value * y->weight - (__int128)y->value * x->weight;
    return (lead < 0) - (lead > 0);
}

static void branch(const item *next, const item *end, int64_t room, int64_t value, int64_t *best) {
    for (; next < end; next++) {
        const item *last = next;
        int64_t left = room;
        int64_t bound = value;
        for (; last < end && last->weight <= left; last++) {
            left -= last->weight;
            bound += last->value;
        }
        *best = bound > *best ? bound : *best;
        if (last == end || __extension__(__int128) left * last->value <
                               __extension__(__int128)(*best + 1 - bound) * last->weight)
            return;
        if (next->weight <= room)
            branch(next + 1, end, room - next->weight, value + next->value, best);
    }
}

/* Sorts the items. */
static int64_t branch_and_bound(item *items, size_t n, int64_t capacity) {
    int64_t best = 0;
    qsort(items, n, sizeof *items, richer_first);
    branch(items, items + n, capacity, 0, &best);
    return best;
}

#endif
