/* Quicksort and quickselect (Hoare, 1961), with the comparison inlined. Define these, then include
 * this file:
 *   SORT_NAME(verb)    the name of each function
 *   SORT_TYPE          the element
 *   SORT_BEFORE(a, b)  a strict total order on pointers to elements: no two may tie
 *   SORT_SIZE(a)       optional: what SORT_NAME(cut) adds up
 *
 * Long arrays are shared among the run's threads. If the run halts, the array is left in some other
 * order, and the result is false or PN_HALTED. Pivots are not random, since results must repeat,
 * but a bad one is replaced by a median of medians: no order makes selection more than linear. */
#include "runtime/parallel_for.h"
#include "runtime/pass.h"

#ifndef PN_SORT_CONSTANTS
#define PN_SORT_CONSTANTS
enum {
    PN_INSERTED = 6,    /* at most this many are sorted by insertion */
    PN_BATCH = 64,      /* elements are compared with a pivot this many at a time */
    PN_SAMPLED = 128,   /* from this many, pivots are sampled widely and checked */
    PN_WORST_SHARE = 32 /* a pivot is bad if one side has less than this share */
};
#endif

static inline void SORT_NAME(swap)(SORT_TYPE *a, SORT_TYPE *b) {
    SORT_TYPE held = *a;
    *a = *b;
    *b = held;
}

static inline void SORT_NAME(insert_each)(SORT_TYPE *array, size_t n) {
    for (size_t i = 1; i < n; i++)
        for (size_t j = i; j > 0 && SORT_BEFORE(array + j, array + j - 1); j--)
            SORT_NAME(swap)(array + j, array + j - 1);
}

static inline SORT_TYPE *SORT_NAME(median)(SORT_TYPE *a, SORT_TYPE *b, SORT_TYPE *c) {
    bool ab = SORT_BEFORE(a, b);
    bool bc = SORT_BEFORE(b, c);
    bool ac = SORT_BEFORE(a, c);
    return ab == bc ? b : ab == ac ? c : a;
}

/* Long arrays are sampled at scrambled places, so that no regular pattern gives bad pivots. */
static inline SORT_TYPE *SORT_NAME(pivot)(SORT_TYPE *array, size_t n) {
    if (n < PN_SAMPLED)
        return SORT_NAME(median)(array, array + n / 2, array + n - 1);
    SORT_TYPE *sample[9];
    for (size_t i = 0; i < 9; i++)
        sample[i] = array + (size_t)((pn_uwide)pn_mix(9 * n + i) * n >> 64);
    return SORT_NAME(median)(SORT_NAME(median)(sample[0], sample[1], sample[2]),
                             SORT_NAME(median)(sample[3], sample[4], sample[5]),
                             SORT_NAME(median)(sample[6], sample[7], sample[8]));
}

typedef struct SORT_NAME(part) {
    pn_run *run;
    SORT_TYPE *array;
    size_t n;
    bool sorted;
} SORT_NAME(part);

/* A bit for each element of a batch that comes before the pivot. It fetches the next batch, since
 * the processor does not foresee two streams that stop and start. */
static inline uint64_t SORT_NAME(compare_batch)(SORT_TYPE *batch, SORT_TYPE *next,
                                                SORT_TYPE *pivot) {
    uint64_t before = 0;
    for (char *line = (char *)next; line < (char *)(next + PN_BATCH); line += 64)
        __builtin_prefetch(line);
#pragma GCC unroll 4
    for (size_t i = PN_BATCH; i-- > 0;)
        before = 2 * before + (SORT_BEFORE(batch + i, pivot));
    return before;
}

/* Hoare's partition, a batch from each end at a time (Edelkamp and Weiss's BlockQuicksort, 2016).
 * No branch depends on a comparison, and only elements on the wrong side move. Returns the range in
 * the middle that is left, which is shorter than two batches. */
__attribute__((noinline, unused)) static pn_block
SORT_NAME(partition_batches)(SORT_TYPE *array, pn_block range, SORT_TYPE pivot) {
    uint64_t late = 0;  /* elements of the first batch that belong behind, */
    uint64_t early = 0; /* and of the last that belong in front */
    while (range.to - range.from >= (size_t)2 * PN_BATCH) {
        SORT_TYPE *first = array + range.from;
        SORT_TYPE *last = array + range.to - PN_BATCH;
        late = late ? late : ~SORT_NAME(compare_batch)(first, first + PN_BATCH, &pivot);
        early = early ? early : SORT_NAME(compare_batch)(last, last - PN_BATCH, &pivot);
        for (; late && early; late &= late - 1, early &= early - 1)
            SORT_NAME(swap)(first + __builtin_ctzll(late), last + __builtin_ctzll(early));
        range.from += late ? 0 : PN_BATCH;
        range.to -= early ? 0 : PN_BATCH;
    }
    return range;
}

/* The pivot is the element just past the part. Lomuto's partition ends the work, with no branch to
 * mispredict. */
static inline size_t SORT_NAME(partition_block)(void *context, pn_block block) {
    const SORT_NAME(part) *part = context;
    SORT_TYPE pivot = part->array[part->n];
    SORT_TYPE *first = part->array + block.from;
    if (block.to - block.from >= (size_t)2 * PN_BATCH)
        block = SORT_NAME(partition_batches)(part->array, block, pivot);
    SORT_TYPE *low = part->array + block.from;
    for (SORT_TYPE *next = low, *end = part->array + block.to; next < end; next++) {
        bool before = SORT_BEFORE(next, &pivot);
        SORT_NAME(swap)(next, low);
        low += before;
    }
    return (size_t)(low - first);
}

/* Puts `chosen` in its sorted place, which it returns, and the rest on their sides. */
static inline size_t SORT_NAME(partition_at)(pn_run *run, SORT_TYPE *array, size_t n,
                                             SORT_TYPE *chosen) {
    SORT_NAME(swap)(chosen, array + n - 1);
    size_t place = pn_partition(
        run, (pn_array){.elements = array, .n = n - 1, .size = sizeof(SORT_TYPE)},
        SORT_NAME(partition_block), &(SORT_NAME(part)){.run = run, .array = array, .n = n - 1});
    if (place != PN_HALTED)
        SORT_NAME(swap)(array + place, array + n - 1);
    return place;
}

static inline bool SORT_NAME(select)(pn_run *run, SORT_TYPE *array, size_t n, size_t rank);

/* Blum, Floyd, Pratt, Rivest and Tarjan's pivot has three tenths of the array on each side. */
__attribute__((cold, unused)) static size_t
SORT_NAME(partition_safely)(pn_run *run, SORT_TYPE *array, size_t n) {
    for (size_t i = 0; i < n / 5; i++) {
        if (pn_stopped_at(run, i))
            return PN_HALTED;
        SORT_NAME(insert_each)(array + 5 * i, 5);
        SORT_NAME(swap)(array + i, array + 5 * i + 2);
    }
    return SORT_NAME(select)(run, array, n / 5, n / 10)
               ? SORT_NAME(partition_at)(run, array, n, array + n / 10)
               : PN_HALTED;
}

/* The same for some middling one of n > 0 elements. */
static inline size_t SORT_NAME(partition)(pn_run *run, SORT_TYPE *array, size_t n) {
    size_t place = SORT_NAME(partition_at)(run, array, n, SORT_NAME(pivot)(array, n));
    if (n < PN_SAMPLED || place == PN_HALTED ||
        pn_min_size(place, n - 1 - place) >= n / PN_WORST_SHARE)
        return place;
    return SORT_NAME(partition_safely)(run, array, n);
}

static inline bool SORT_NAME(sort)(pn_run *run, SORT_TYPE *array, size_t n);

static inline void SORT_NAME(sort_part)(void *parts, size_t index) {
    SORT_NAME(part) *part = (SORT_NAME(part) *)parts + index;
    part->sorted = !pn_stopped(part->run) && SORT_NAME(sort)(part->run, part->array, part->n);
}

static inline bool SORT_NAME(sort)(pn_run *run, SORT_TYPE *array, size_t n) {
    while (n > PN_INSERTED) {
        size_t low = SORT_NAME(partition)(run, array, n);
        if (low == PN_HALTED)
            return false;
        size_t high = n - low - 1;
        if (n > pn_tuning.sort_task_items) {
            SORT_NAME(part)
            parts[2] = {{.run = run, .array = array, .n = low},
                        {.run = run, .array = array + low + 1, .n = high}};
            pn_parallel_for(run, 2, (double)n * pn_tuning.sort_work, SORT_NAME(sort_part), parts);
            return parts[0].sorted && parts[1].sorted;
        }
        if (!SORT_NAME(sort)(run, low < high ? array : array + low + 1, pn_min_size(low, high)))
            return false;
        array += low < high ? low + 1 : 0;
        n = pn_max_size(low, high);
    }
    SORT_NAME(insert_each)(array, n);
    return true;
}

/* Puts the element of a rank below n in its sorted place, and the rest on their sides. */
static inline bool SORT_NAME(select)(pn_run *run, SORT_TYPE *array, size_t n, size_t rank) {
    while (n > 1) {
        size_t place = SORT_NAME(partition)(run, array, n);
        if (place == rank || place == PN_HALTED)
            return place == rank;
        size_t passed = place < rank ? place + 1 : 0;
        n = place < rank ? n - passed : place;
        array += passed;
        rank -= passed;
    }
    return true;
}

#ifdef SORT_SIZE
/* The length of the longest sorted prefix whose sizes total at most `limit`. Moves it first. */
static inline size_t SORT_NAME(cut)(pn_run *run, SORT_TYPE *array, size_t n, int64_t limit) {
    size_t low = 0;
    while (low < n) {
        size_t place = SORT_NAME(partition)(run, array + low, n - low);
        if (place == PN_HALTED)
            return place;
        pn_wide size = 0;
        for (size_t i = 0; i <= place; i++) {
            if (pn_stopped_at(run, i))
                return PN_HALTED;
            size += SORT_SIZE(array + low + i);
        }
        if (size <= limit) {
            limit -= (int64_t)size;
            low += place + 1;
        } else {
            n = low + place;
        }
    }
    return low;
}
#endif

#undef SORT_NAME
#undef SORT_TYPE
#undef SORT_BEFORE
#undef SORT_SIZE
