/* The vector loops over sparse rows, with a lane for each state. kernel_template.h includes this
 * where there are at least four 64-bit lanes, with these defined for them:
 *   MIN64              the lesser of each two lanes
 *   GREATER(a, b)      a bit for each lane in which a > b
 *   COMPRESS(a, bits)  the lanes that have a bit, moved to the front
 *   PICK(a, b, places) in lane i, lane places[i] mod 2 WIDTH of a and b laid end to end
 * WIDTH, the number of lanes, and their type `wholes` come from matrix_template.h. */

/* WIDTH states. */
typedef struct state_lanes {
    wholes weights, values;
} state_lanes;

#define LANES (*(const wholes *)LANE_NUMBERS)

KERNEL_TARGET static inline wholes pick(wholes a, wholes b, wholes places) {
    return (wholes)PICK((NATIVE(64))a, (NATIVE(64))b, (NATIVE(64))places);
}

KERNEL_TARGET static inline wholes lesser(wholes a, wholes b) {
    return (wholes)MIN64((NATIVE(64))a, (NATIVE(64))b);
}

KERNEL_TARGET static inline wholes greater(wholes a, wholes b) {
    return (wholes)MAX64((NATIVE(64))a, (NATIVE(64))b);
}

KERNEL_TARGET static inline unsigned exceeds(wholes a, wholes b) {
    return GREATER((NATIVE(64))a, (NATIVE(64))b);
}

KERNEL_TARGET static inline wholes in_every_lane(int64_t x) { return (wholes){0} + x; }

/* Lane i gets states[order[i]]. */
KERNEL_TARGET static inline state_lanes load_states(const pn_state *states, wholes order) {
    const wholes *pairs = (const wholes *)states;
    return (state_lanes){.weights = pick(pairs[0], pairs[1], 2 * order),
                         .values = pick(pairs[0], pairs[1], 2 * order + 1)};
}

/* Writes the states that have a bit, and returns their end. It overwrites WIDTH places. */
KERNEL_TARGET static inline pn_state *store_states(pn_state *out, state_lanes states,
                                                   unsigned bits) {
    wholes weights = (wholes)COMPRESS((NATIVE(64))states.weights, bits);
    wholes values = (wholes)COMPRESS((NATIVE(64))states.values, bits);
    wholes alternate = (LANES >> 1) + (LANES & 1) * WIDTH;
    ((wholes *)out)[0] = pick(weights, values, alternate);
    ((wholes *)out)[1] = pick(weights, values, alternate + WIDTH / 2);
    return out + __builtin_popcount(bits);
}

/* Batcher's network (1968) for keys that rise and then fall. */
KERNEL_TARGET static inline wholes sort_bitonic(wholes keys) {
#pragma GCC unroll 3
    for (int64_t distance = WIDTH / 2; distance > 0; distance /= 2) {
        wholes partners = pick(keys, keys, LANES ^ distance);
        wholes is_upper = (LANES & distance) != 0;
        keys = (lesser(keys, partners) & ~is_upper) | (greater(keys, partners) & is_upper);
    }
    return keys;
}

/* Each lane gets the greatest of the values before it, or -1. */
KERNEL_TARGET static inline wholes prefix_maximum(wholes values) {
    const wholes none = in_every_lane(-1);
    values = pick(none, values, LANES + WIDTH - 1);
#pragma GCC unroll 3
    for (int64_t distance = 1; distance < WIDTH; distance *= 2)
        values = greater(values, pick(none, values, LANES + WIDTH - distance));
    return values;
}

enum { PLACES = 2 * WIDTH /* in two vectors */ };
enum { BATCH_VECTORS = 256 / WIDTH, PREFETCH_DISTANCE = 96 /* states */ };

/* Long rows come from memory, in three streams that start anew in each page. */
KERNEL_TARGET static inline void prefetch_states(const pn_state *states, size_t ahead) {
    for (size_t byte = 0; byte < WIDTH * sizeof *states; byte += 64)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the end */
        __builtin_prefetch((const void *)((uintptr_t)states + ahead * sizeof *states + byte));
}

/* States in the order of weight, and then a vector whose first lane is the next taken state. */
typedef struct batch {
    wholes weights[BATCH_VECTORS + 1], values[BATCH_VECTORS + 1];
} batch;

/* Each turn takes the WIDTH lightest states of the two stretches. With one of them reversed, those
 * are the lesser of each lane. Only their keys go through the network: a key is
 * (weight - lightest) * 2 WIDTH + place, and the places then fetch the states. The next turn waits
 * only for a count, which scalars give sooner. Returns how many vectors it has filled. */
KERNEL_TARGET static inline size_t sort_batch(pn_interleaving *merge, int64_t lightest,
                                              batch *sorted, const pn_state *out) {
    pn_stretch a = merge->kept;
    pn_stretch b = merge->taken;
    const pn_state shift = merge->shift;
    size_t count = 0;
    for (; count < BATCH_VECTORS && a.end - a.at >= WIDTH && b.end - b.at > WIDTH; count++) {
        state_lanes kept = load_states(a.at, LANES);
        state_lanes taken = load_states(b.at, WIDTH - 1 - LANES);
        taken.weights += shift.weight;
        taken.values += shift.value;
        ptrdiff_t from_b = 0;
#pragma GCC unroll 8
        for (int i = 0; i < WIDTH; i++)
            from_b -= (b.at[WIDTH - 1 - i].weight + shift.weight - a.at[i].weight) >> 63;
        prefetch_states(a.at, PREFETCH_DISTANCE);
        prefetch_states(b.at, PREFETCH_DISTANCE);
        prefetch_states(out, count * WIDTH);
        a.at += WIDTH - from_b;
        b.at += from_b;
        wholes keys = sort_bitonic(lesser((kept.weights - lightest) * PLACES + LANES,
                                          (taken.weights - lightest) * PLACES + WIDTH + LANES));
        sorted->weights[count] = pick(kept.weights, taken.weights, keys);
        sorted->values[count] = pick(kept.values, taken.values, keys);
    }
    sorted->weights[count] = in_every_lane(b.at->weight + shift.weight);
    sorted->values[count] = in_every_lane(b.at->value + shift.value);
    merge->kept = a;
    merge->taken = b;
    return count;
}

/* A state stays if it is worth more than all before it, unless the next is as light and worth more
 * still. Of equal weights the kept state comes first, so only a taken one can be that. */
KERNEL_TARGET static inline pn_state *drop_dominated(const batch *sorted, size_t count,
                                                     int64_t *greatest, pn_state *out) {
    wholes last = in_every_lane(*greatest);
    for (size_t i = 0; i < count; i++) {
        state_lanes own = {.weights = sorted->weights[i], .values = sorted->values[i]};
        state_lanes next = {.weights = pick(own.weights, sorted->weights[i + 1], LANES + 1),
                            .values = pick(own.values, sorted->values[i + 1], LANES + 1)};
        wholes before = prefix_maximum(own.values);
        unsigned stays = exceeds(own.values, greater(before, last)) &
                         (exceeds(next.weights, own.weights) | ~exceeds(next.values, own.values));
        out = store_states(out, own, stays);
        before = greater(before, own.values);
        last = greater(last, pick(before, before, in_every_lane(WIDTH - 1)));
    }
    *greatest = last[0];
    return out;
}

/* Merges for as long as both stretches have a vector of states, and their keys fit 64 bits. The
 * scalar loops do the rest. It sorts a batch and then drops from it, since the processor overlaps
 * the turns of two short loops better than those of one long one. */
KERNEL_TARGET static pn_state *merge_states(pn_interleaving *merge, pn_state *out) {
    int64_t shift = merge->shift.weight;
    int64_t lightest = pn_min(merge->kept.at->weight, merge->taken.at->weight + shift);
    int64_t heaviest = pn_max(merge->kept.end[-1].weight, merge->taken.end[-1].weight + shift);
    batch sorted;
    for (size_t count = BATCH_VECTORS;
         count == BATCH_VECTORS && heaviest - lightest < INT64_MAX / PLACES;) {
        count = sort_batch(merge, lightest, &sorted, out);
        out = drop_dominated(&sorted, count, &merge->last, out);
    }
    return out;
}

/* A number below 2^62 as two digits of 31 bits, whose products fit a lane. */
enum { DIGIT_BITS = 31 };
static const int64_t DIGIT_MASK = (INT64_C(1) << DIGIT_BITS) - 1;

typedef struct digits {
    wholes high, low;
} digits;

KERNEL_TARGET static inline digits digits_of(wholes x) {
    return (digits){.high = x >> DIGIT_BITS, .low = x & DIGIT_MASK};
}

KERNEL_TARGET static inline wholes times(wholes a, wholes b) {
    return (wholes)PRODUCT((NATIVE(64))a, (NATIVE(64))b);
}

/* The test v a - w b >= least, exactly, by long multiplication. The lower two digits of the
 * difference matter only for their carries. The middle one is the widest: it is within
 * +-(2 (2^31 - 1)^2 + 2^32 + 1), which is less than 2^63.
 * It leaves the last few states to the scalar loop, or all of them if a number is too long. */
KERNEL_TARGET static pn_state *filter_states(const pn_bound_piece *piece, pn_stretch *states,
                                             pn_state *out) {
    const pn_state *next = states->at;
    const pn_state *end = states->end;
    if ((end[-1].weight | end[-1].value | piece->per_value | piece->per_weight) >> 2 * DIGIT_BITS)
        return out;
    const pn_wide beyond = (pn_wide)1 << 4 * DIGIT_BITS; /* any such v a - w b */
    const pn_wide least = pn_clamp_wide(piece->least, -beyond, beyond);
    const int64_t least_low = (int64_t)(least & DIGIT_MASK);
    const int64_t least_middle = (int64_t)(least >> DIGIT_BITS & DIGIT_MASK);
    const wholes least_high = in_every_lane((int64_t)(least >> 2 * DIGIT_BITS));
    const digits a = digits_of(in_every_lane(piece->per_value));
    const digits b = digits_of(in_every_lane(piece->per_weight));
    for (; end - next >= WIDTH; next += WIDTH) {
        state_lanes own = load_states(next, LANES);
        digits v = digits_of(own.values);
        digits w = digits_of(own.weights);
        wholes low = times(v.low, a.low) - times(w.low, b.low) - least_low;
        wholes middle = (times(v.high, a.low) + times(v.low, a.high)) -
                        (times(w.high, b.low) + times(w.low, b.high)) - least_middle +
                        (low >> DIGIT_BITS);
        wholes high = times(v.high, a.high) - times(w.high, b.high) + (middle >> DIGIT_BITS);
        out = store_states(out, own, ~exceeds(least_high, high) & ((1U << WIDTH) - 1));
    }
    states->at = next;
    return out;
}

/* Each of WIDTH left states gets the most valuable of WIDTH right ones that fits beside it, or -1.
 * The left states ascend and the right ones descend. If the heaviest on the left fits beside the
 * lightest on the right, these left states have met their best partners. Otherwise no later left
 * state fits any of these right ones. It stops at a pair that beats `best`, for the scalar loop. */
KERNEL_TARGET static void skip_pairs(pn_stretch *left, pn_stretch *right, int64_t capacity,
                                     int64_t best) {
    const pn_state *a = left->at;
    const pn_state *b = right->end;
    while (left->end - a >= WIDTH && b - right->at >= WIDTH) {
        state_lanes own = load_states(a, LANES);
        wholes room = capacity - own.weights;
        wholes partners = in_every_lane(-1);
#pragma GCC unroll 8
        for (int i = WIDTH; i > 0; i--) {
            wholes fits = b[-i].weight <= room;
            partners = (partners & ~fits) | (b[-i].value & fits);
        }
        if (exceeds(partners, best - own.values) & exceeds(partners, in_every_lane(-1)))
            break;
        ptrdiff_t fits = b[-WIDTH].weight <= capacity - a[WIDTH - 1].weight;
        a += fits * WIDTH;
        b -= (1 - fits) * WIDTH;
    }
    left->at = a;
    right->end = b;
}

#undef LANES
