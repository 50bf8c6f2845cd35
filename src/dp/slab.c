#include "dp/slab.h"

#include "runtime/workspace.h"

#include <string.h>

enum {
    KEY_BITS = 31,
    BITS_PER_SUM = 3 /* as a power of two, of the room */,
    SMALL_BITMAP_BITS = 18,
    ROUNDS = 3,
    AHEAD = 8,
    USUAL_SHIFT = 8
};

bool pn_slab_begin(pn_run *run, pn_slab *slab, const pn_half halves[2], int64_t low) {
    size_t outer = pn_max_size(halves[0].lengths[0], halves[1].lengths[0]);
    size_t room = 2 * pn_max_size(pn_tuning.slab_sums, pn_tuning.slab_run * outer);
    *slab = (pn_slab){{{halves}, {halves + 1}},
                      room,
                      .bitmap_bits = 64 - __builtin_clzll((room - 1) | 7) + BITS_PER_SUM};
    for (pn_slab_side *side = slab->sides; side < slab->sides + 2; side++) {
        const pn_half *half = side->half;
        if (!PN_NEW(run, side->next, half->lengths[0]) ||
            !PN_NEW(run, side->ends, half->lengths[0]) ||
            !PN_NEW(run, side->keys, room + PN_SLAB_STRIDE) || !PN_NEW(run, side->kept, room + 1))
            return false;
        for (size_t a = 0, b = half->lengths[1]; a < half->lengths[0]; a++) {
            while (b > 0 && half->weights[1][b - 1] >= low - half->weights[0][a])
                b--;
            side->next[a] = (uint32_t)b;
        }
    }
    return PN_NEW(run, slab->bitmap, (size_t)1 << (slab->bitmap_bits - 6));
}

void pn_slab_end(pn_run *run, pn_slab *slab) {
    for (pn_slab_side *side = slab->sides; side < slab->sides + 2; side++) {
        PN_DELETE(run, side->next, side->half->lengths[0]);
        PN_DELETE(run, side->ends, side->half->lengths[0]);
        PN_DELETE(run, side->keys, slab->room + PN_SLAB_STRIDE);
        PN_DELETE(run, side->kept, slab->room + 1);
    }
    PN_DELETE(run, slab->bitmap, (size_t)1 << (slab->bitmap_bits - 6));
}

/* A place may be past `low`, from the last slab or a failed attempt. */
static bool make_keys(pn_slab_side *side, size_t room, int64_t low, int64_t high, int shift) {
    const int64_t *outer = side->half->weights[0];
    const int64_t *inner = side->half->weights[1];
    uint32_t *restrict keys = side->keys;
    size_t count = 0;
    for (size_t a = 0, n = side->half->lengths[0]; a < n; a++) {
        const int64_t *at = inner + side->next[a];
        const int64_t *soon = inner + side->next[pn_min_size(a + AHEAD, n - 1)];
        __builtin_prefetch(soon);
        __builtin_prefetch(soon + PN_SLAB_STRIDE);
        int64_t from = low - outer[a];
        int64_t to = high - outer[a];
        while (at > inner && at[-1] >= from)
            at--;
        size_t made = 0;
        do {
            made = 0;
            for (int i = 0; i < PN_SLAB_STRIDE; i++) {
                keys[count + i] = (uint32_t)(((uint64_t)at[i] - (uint64_t)from) >> shift);
                made += at[i] < to;
            }
            at += made;
            if ((count += made) > room)
                return false;
        } while (made == PN_SLAB_STRIDE);
        side->next[a] = (uint32_t)(at - inner);
        side->ends[a] = (uint32_t)count;
    }
    side->count = count;
    return true;
}

static int bits_of(int64_t x) { return x == 0 ? 0 : 64 - __builtin_clzll((uint64_t)x); }

/* A key's unit is more than the window, so a right sum's key is its partner's, or one more. */
bool pn_slab_fill(pn_slab *slab, int64_t low, int64_t high, int64_t window) {
    int shift = (int)pn_max(bits_of(window), bits_of(high + window - low) - KEY_BITS);
    slab->key_bits = bits_of(((high + window - low) >> shift) + 1);
    return make_keys(&slab->sides[0], slab->room, low, high, shift) &&
           make_keys(&slab->sides[1], slab->room, low, high + window, shift);
}

/* Some bits of the keys, as places in the bitmap. */
typedef struct sieve {
    uint64_t *bitmap;
    int shift;
    uint32_t mask;
} sieve;

static inline sieve clear_sieve(const pn_slab *slab, int bits, int shift) {
    bits = (int)pn_min(bits, slab->bitmap_bits);
    memset(slab->bitmap, 0, (size_t)1 << (bits - 3));
    return (sieve){slab->bitmap, (int)pn_max(shift, 0), (UINT32_C(1) << bits) - 1};
}

static inline void mark(sieve s, uint32_t key) {
    uint32_t place = key >> s.shift & s.mask;
    s.bitmap[place / 64] |= UINT64_C(1) << place % 64;
}

static inline uint32_t is_marked(sieve s, uint32_t key) {
    uint32_t place = key >> s.shift & s.mask;
    return s.bitmap[place / 64] >> place % 64 & 1;
}

/* Marks the keys that a partner of a kept sum could have. */
static void mark_partners(sieve s, const pn_slab_side *side, uint32_t step) {
    for (size_t i = 0; i < side->kept_count; i++) {
        mark(s, side->keys[side->kept[i]]);
        mark(s, side->keys[side->kept[i]] + step);
    }
}

static inline void keep_marked(sieve s, pn_slab_side *side) {
    const uint32_t *keys = side->keys;
    uint32_t *restrict kept = side->kept;
    size_t count = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0, n = (uint32_t)side->count; i < n; i++) {
        kept[count] = i;
        count += is_marked(s, keys[i]);
    }
    side->kept_count = count;
}

__attribute__((always_inline)) static inline void sift_right(pn_slab *slab, int shift) {
    sieve s = clear_sieve(slab, slab->bitmap_bits, shift);
    const pn_slab_side *left = &slab->sides[0];
    const uint32_t *keys = left->keys;
    const uint32_t within = (UINT32_C(1) << s.shift) - 1;
#pragma GCC unroll 4
    for (size_t i = 0, n = left->count; i < n; i++) {
        uint32_t key = keys[i];
        mark(s, key);
        if (__builtin_expect((~key & within) == 0, 0))
            mark(s, key + 1);
    }
    keep_marked(s, &slab->sides[1]);
}

/* Each side is sifted by what is left of the other, on different bits each time. */
static void sift(pn_slab *slab) {
    pn_slab_side *left = &slab->sides[0];
    pn_slab_side *right = &slab->sides[1];
    int spare = slab->key_bits - slab->bitmap_bits;
    if (spare >= USUAL_SHIFT) /* a constant shift is faster */
        sift_right(slab, USUAL_SHIFT);
    else
        sift_right(slab, spare);
    sieve s = clear_sieve(slab, SMALL_BITMAP_BITS, 0);
    mark_partners(s, right, UINT32_MAX);
    keep_marked(s, left);
    for (int round = 0; round < ROUNDS; round++) {
        pn_slab_side *own = round % 2 ? left : right;
        size_t count = 0;
        s = clear_sieve(slab, SMALL_BITMAP_BITS,
                        (slab->key_bits - SMALL_BITMAP_BITS) * (ROUNDS - round) / ROUNDS);
        mark_partners(s, round % 2 ? right : left, round % 2 ? UINT32_MAX : 1);
        for (size_t i = 0; i < own->kept_count; i++) {
            own->kept[count] = own->kept[i];
            count += is_marked(s, own->keys[own->kept[i]]);
        }
        own->kept_count = count;
    }
}

#define SORT_NAME(verb) verb##_sums
#define SORT_TYPE pn_state
#define SORT_BEFORE(a, b) ((a)->weight < (b)->weight + ((a)->value > (b)->value))
#include "runtime/sort_template.h"

static bool list_sums(pn_run *run, pn_slab_side *side) {
    const pn_half *half = side->half;
    if (!PN_NEW(run, side->sums, side->kept_count))
        return false;
    for (size_t i = 0, a = 0; i < side->kept_count; i++) {
        while (side->ends[a] <= side->kept[i])
            a++;
        size_t b = side->next[a] - (side->ends[a] - side->kept[i]);
        side->sums[i] = (pn_state){half->weights[0][a] + half->weights[1][b],
                                   half->values[0][a] + half->values[1][b]};
    }
    return sort_sums(run, side->sums, side->kept_count);
}

bool pn_slab_meet(pn_run *run, pn_slab *slab, pn_meeting *best) {
    pn_slab_side *left = &slab->sides[0];
    pn_slab_side *right = &slab->sides[1];
    *best = (pn_meeting){.value = -1};
    if (left->count == 0 || right->count == 0)
        return true;
    sift(slab);
    left->sums = right->sums = NULL;
    bool done = list_sums(run, left) && list_sums(run, right);
    pn_state partner = {0, -1};
    for (size_t l = left->kept_count, r = right->kept_count; done && l-- > 0;) {
        for (; r > 0 && right->sums[r - 1].weight >= left->sums[l].weight; r--)
            partner = right->sums[r - 1].value > partner.value ? right->sums[r - 1] : partner;
        if (partner.value >= 0 && left->sums[l].value + partner.value >= best->value)
            *best = (pn_meeting){left->sums[l].value + partner.value, left->sums[l], partner};
    }
    PN_DELETE(run, left->sums, left->kept_count);
    PN_DELETE(run, right->sums, right->kept_count);
    return done;
}
