/* Makes the keys of an interval's sums, filters them through bitmaps, and pairs what is left. */
#include "dp/sum_interval.h"

#include "runtime/workspace.h"

#include <string.h>

enum {
    KEY_BITS = 31,          /* so that a key plus 1 fits 32 bits */
    BITS_PER_SUM = 3,       /* the first bitmap has 2 to this power bits for each place in `keys` */
    SMALL_BITMAP_BITS = 18, /* the later ones have 2 to this power, which stay in the first cache */
    ROUNDS = 3,             /* of filtering, after one for each side */
    AHEAD = 8,              /* outer states, whose inner ones are prefetched */
    USUAL_SHIFT = 8 /* low bits of a key that the first bitmap ignores, if it has them to spare */
};

bool pn_interval_begin(pn_run *run, pn_sum_interval *interval, const pn_row_pair halves[2],
                       int64_t low) {
    size_t outer = pn_max_size(halves[0].lengths[0], halves[1].lengths[0]);
    size_t room = 2 * pn_max_size(pn_tuning.interval_sums, pn_tuning.interval_run * outer);
    *interval =
        (pn_sum_interval){.sides = {{.half = halves}, {.half = halves + 1}},
                          .room = room,
                          .bitmap_bits = 64 - __builtin_clzll((room - 1) | 7) + BITS_PER_SUM};
    for (pn_interval_side *side = interval->sides; side < interval->sides + 2; side++) {
        const pn_row_pair *half = side->half;
        if (!PN_NEW(run, side->next, half->lengths[0]) ||
            !PN_NEW(run, side->ends, half->lengths[0]) ||
            !PN_NEW(run, side->keys, room + PN_SUM_STRIDE) || !PN_NEW(run, side->kept, room + 1))
            return false;
        for (size_t a = 0, b = half->lengths[1]; a < half->lengths[0]; a++) {
            while (b > 0 && half->weights[1][b - 1] >= low - half->weights[0][a])
                b--;
            side->next[a] = (uint32_t)b;
        }
    }
    return PN_NEW(run, interval->bitmap, (size_t)1 << (interval->bitmap_bits - 6));
}

void pn_interval_end(pn_run *run, pn_sum_interval *interval) {
    for (pn_interval_side *side = interval->sides; side < interval->sides + 2; side++) {
        PN_DELETE(run, side->next, side->half->lengths[0]);
        PN_DELETE(run, side->ends, side->half->lengths[0]);
        PN_DELETE(run, side->keys, interval->room + PN_SUM_STRIDE);
        PN_DELETE(run, side->kept, interval->room + 1);
    }
    PN_DELETE(run, interval->bitmap, (size_t)1 << (interval->bitmap_bits - 6));
}

/* For each outer state a, the inner states b with low <= w(a) + w(b) < high are a run. Its start
 * moves on from the last interval, and may have to go back, since right intervals overlap and an
 * attempt may have failed. Keys are written a stride at a time, and the excess is overwritten. */
static bool make_keys(pn_interval_side *side, size_t room, int64_t low, int64_t high, int shift) {
    const int64_t *outer = side->half->weights[0];
    const int64_t *inner = side->half->weights[1];
    uint32_t *restrict keys = side->keys;
    size_t count = 0;
    for (size_t a = 0, n = side->half->lengths[0]; a < n; a++) {
        const int64_t *at = inner + side->next[a];
        const int64_t *soon = inner + side->next[pn_min_size(a + AHEAD, n - 1)];
        __builtin_prefetch(soon);
        __builtin_prefetch(soon + PN_SUM_STRIDE);
        int64_t from = low - outer[a];
        int64_t to = high - outer[a];
        while (at > inner && at[-1] >= from)
            at--;
        size_t made = 0;
        do {
            made = 0;
            for (int i = 0; i < PN_SUM_STRIDE; i++) {
                keys[count + i] = (uint32_t)(((uint64_t)at[i] - (uint64_t)from) >> shift);
                made += at[i] < to;
            }
            at += made;
            if ((count += made) > room)
                return false;
        } while (made == PN_SUM_STRIDE);
        side->next[a] = (uint32_t)(at - inner);
        side->ends[a] = (uint32_t)count;
    }
    side->count = count;
    return true;
}

static int bits_of(int64_t x) { return x == 0 ? 0 : 64 - __builtin_clzll((uint64_t)x); }

/* key = (sum - low) >> shift, with 2^shift > slack. */
bool pn_interval_fill(pn_sum_interval *interval, int64_t low, int64_t high, int64_t slack) {
    int shift = (int)pn_max(bits_of(slack), bits_of(high + slack - low) - KEY_BITS);
    interval->key_bits = bits_of(((high + slack - low) >> shift) + 1);
    return make_keys(&interval->sides[0], interval->room, low, high, shift) &&
           make_keys(&interval->sides[1], interval->room, low, high + slack, shift);
}

/* Some bits of the keys, as places in the bitmap. */
typedef struct filter {
    uint64_t *bitmap;
    int shift;
    uint32_t mask;
} filter;

static inline filter clear_filter(const pn_sum_interval *interval, int bits, int shift) {
    bits = (int)pn_min(bits, interval->bitmap_bits);
    memset(interval->bitmap, 0, (size_t)1 << (bits - 3));
    return (filter){.bitmap = interval->bitmap,
                    .shift = (int)pn_max(shift, 0),
                    .mask = (UINT32_C(1) << bits) - 1};
}

static inline void mark(filter marks, uint32_t key) {
    uint32_t place = key >> marks.shift & marks.mask;
    marks.bitmap[place / 64] |= UINT64_C(1) << place % 64;
}

static inline uint32_t is_marked(filter marks, uint32_t key) {
    uint32_t place = key >> marks.shift & marks.mask;
    return marks.bitmap[place / 64] >> place % 64 & 1;
}

/* Marks the keys that a partner of a kept sum could have: its own, and that plus `step`, which is 1
 * for a left sum and wraps to -1 for a right one. */
static void mark_partners(filter marks, const pn_interval_side *side, uint32_t step) {
    for (size_t i = 0; i < side->kept_count; i++) {
        mark(marks, side->keys[side->kept[i]]);
        mark(marks, side->keys[side->kept[i]] + step);
    }
}

static inline void keep_marked(filter marks, pn_interval_side *side) {
    const uint32_t *keys = side->keys;
    uint32_t *restrict kept = side->kept;
    size_t count = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0, n = (uint32_t)side->count; i < n; i++) {
        kept[count] = i;
        count += is_marked(marks, keys[i]);
    }
    side->kept_count = count;
}

/* The first round, over all keys. key + 1 has a place of its own only if its low bits carry. */
__attribute__((always_inline)) static inline void filter_right(pn_sum_interval *interval,
                                                               int shift) {
    filter marks = clear_filter(interval, interval->bitmap_bits, shift);
    const pn_interval_side *left = &interval->sides[0];
    const uint32_t *keys = left->keys;
    const uint32_t within = (UINT32_C(1) << marks.shift) - 1;
#pragma GCC unroll 4
    for (size_t i = 0, n = left->count; i < n; i++) {
        uint32_t key = keys[i];
        mark(marks, key);
        if (__builtin_expect((~key & within) == 0, 0))
            mark(marks, key + 1);
    }
    keep_marked(marks, &interval->sides[1]);
}

/* Each side is filtered by what is left of the other, on different bits each time. */
static void filter_both(pn_sum_interval *interval) {
    pn_interval_side *left = &interval->sides[0];
    pn_interval_side *right = &interval->sides[1];
    int spare = interval->key_bits - interval->bitmap_bits;
    if (spare >= USUAL_SHIFT) /* a constant shift is faster */
        filter_right(interval, USUAL_SHIFT);
    else
        filter_right(interval, spare);
    filter marks = clear_filter(interval, SMALL_BITMAP_BITS, 0);
    mark_partners(marks, right, UINT32_MAX);
    keep_marked(marks, left);
    for (int round = 0; round < ROUNDS; round++) {
        pn_interval_side *own = round % 2 ? left : right;
        size_t count = 0;
        marks = clear_filter(interval, SMALL_BITMAP_BITS,
                             (interval->key_bits - SMALL_BITMAP_BITS) * (ROUNDS - round) / ROUNDS);
        mark_partners(marks, round % 2 ? right : left, round % 2 ? UINT32_MAX : 1);
        for (size_t i = 0; i < own->kept_count; i++) {
            own->kept[count] = own->kept[i];
            count += is_marked(marks, own->keys[own->kept[i]]);
        }
        own->kept_count = count;
    }
}

#define SORT_NAME(verb) verb##_sums
#define SORT_TYPE pn_state
#define SORT_BEFORE(a, b) ((a)->weight < (b)->weight + ((a)->value > (b)->value))
#include "runtime/sort_template.h"

static bool list_sums(pn_run *run, pn_interval_side *side) {
    const pn_row_pair *half = side->half;
    if (!PN_NEW(run, side->sums, side->kept_count))
        return false;
    for (size_t i = 0, a = 0; i < side->kept_count; i++) {
        while (side->ends[a] <= side->kept[i])
            a++;
        size_t b = side->next[a] - (side->ends[a] - side->kept[i]);
        side->sums[i] = (pn_state){.weight = half->weights[0][a] + half->weights[1][b],
                                   .value = half->values[0][a] + half->values[1][b]};
    }
    return sort_sums(run, side->sums, side->kept_count);
}

/* Down the left sums. `partner` is the most valuable right sum with r >= l, which is all that fit.
 */
bool pn_interval_join(pn_run *run, pn_sum_interval *interval, pn_state_pair *best) {
    pn_interval_side *left = &interval->sides[0];
    pn_interval_side *right = &interval->sides[1];
    *best = (pn_state_pair){.value = -1};
    if (left->count == 0 || right->count == 0)
        return true;
    filter_both(interval);
    left->sums = right->sums = NULL;
    bool done = list_sums(run, left) && list_sums(run, right);
    pn_state partner = {.weight = 0, .value = -1};
    for (size_t l = left->kept_count, r = right->kept_count; done && l-- > 0;) {
        for (; r > 0 && right->sums[r - 1].weight >= left->sums[l].weight; r--)
            partner = right->sums[r - 1].value > partner.value ? right->sums[r - 1] : partner;
        if (partner.value >= 0 && left->sums[l].value + partner.value >= best->value)
            *best = (pn_state_pair){.value = left->sums[l].value + partner.value,
                                    .left = left->sums[l],
                                    .right = partner};
    }
    PN_DELETE(run, left->sums, left->kept_count);
    PN_DELETE(run, right->sums, right->kept_count);
    return done;
}
