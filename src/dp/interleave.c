/* The scalar merge loops for 16-byte states, and the choice between them and the vector one. */
#include "dp/interleave.h"

#include "dp/kernel.h"

enum {
    SHORT_RUN = 16, /* states used up per turn, below which mispredictions cost more than masks */
    BRANCHLESS_CALLS = 48, /* after short runs, so that trying runs again costs little */
    VECTOR_STATES = 32,    /* in a short row, from which vectors pay */
    STRIDE = 8,            /* states that are copied or skipped at once */
};

/* The empty statement hides that the places are neighbours, so that this is one conditional move
 * and not a chain of arithmetic. */
static inline const pn_state *stay_if_negative(int64_t test, const pn_state *place) {
    const pn_state *next = place + 1;
    __asm__("" : "+r"(next));
    return __builtin_expect_with_probability(test < 0, 1, 0.5) ? place : next;
}

/* For states that alternate unpredictably: there is no branch. The lighter state goes out if it
 * beats the last value, and the other is passed over too if it is worth no more. So a stretch stays
 * where it is only if its state is both heavier and worth more. Values are not negative, so a mask
 * of ones takes one out of the maximum. */
static inline pn_state *merge_branchless(pn_interleaving *merge, pn_state *out) {
    pn_stretch a = merge->kept;
    pn_stretch b = merge->taken;
    const pn_state shift = merge->shift;
    int64_t last = merge->last;
    do {
        pn_state kept = *a.at;
        pn_state taken = {.weight = b.at->weight + shift.weight,
                          .value = b.at->value + shift.value};
        int64_t taken_lighter = (taken.weight - kept.weight) >> 63;
        int64_t kept_lighter = (kept.weight - taken.weight) >> 63;
        a.at = stay_if_negative((taken.weight - kept.weight) & (taken.value - kept.value), a.at);
        b.at = stay_if_negative((kept.weight - taken.weight) & (kept.value - taken.value), b.at);
        int64_t value = pn_max(kept.value | taken_lighter, taken.value | kept_lighter);
        *out = (pn_state){.weight = pn_min(kept.weight, taken.weight), .value = value};
        out += value > last;
        last = pn_max(last, value);
    } while (a.at < a.end && b.at < b.end);
    merge->kept = a;
    merge->taken = b;
    merge->last = last;
    return out;
}

/* A limit on shifted states, as a limit on the states before their shift. A shift that takes an
 * item out is negative, so the difference may be beyond every state. */
static inline int64_t unshifted(int64_t limit, int64_t shift) {
    int64_t difference = 0;
    return __builtin_sub_overflow(limit, shift, &difference) ? INT64_MAX : difference;
}

/* Passes over the states that are worth at most `value`; false if none is left. */
static inline bool skip(pn_stretch *stretch, int64_t value) {
    while (stretch->end - stretch->at > STRIDE && stretch->at[STRIDE - 1].value <= value)
        stretch->at += STRIDE;
    if (stretch->end - stretch->at > STRIDE) {
        stretch->at += stretch->at[3].value <= value ? 4 : 0;
        stretch->at += (stretch->at[0].value <= value) + (stretch->at[1].value <= value) +
                       (stretch->at[2].value <= value);
        return true;
    }
    while (stretch->at < stretch->end && stretch->at->value <= value)
        stretch->at++;
    return stretch->at < stretch->end;
}

/* Copies the states of at most this weight, shifted. */
static inline pn_state *copy(pn_stretch *stretch, int64_t weight, pn_state shift, pn_state *out) {
    typedef int64_t pair __attribute__((vector_size(16), aligned(8), may_alias));
    const pair step = {shift.weight, shift.value};
    while (stretch->end - stretch->at >= STRIDE) {
        for (int i = 0; i < STRIDE; i++)
            *(pair *)(out + i) = *(const pair *)(stretch->at + i) + step;
        if (stretch->at[STRIDE - 1].weight > weight) {
            const pn_state *at = stretch->at + (stretch->at[3].weight <= weight ? 4 : 0);
            at += (at[0].weight <= weight) + (at[1].weight <= weight) + (at[2].weight <= weight);
            out += at - stretch->at;
            stretch->at = at;
            return out;
        }
        stretch->at += STRIDE;
        out += STRIDE;
    }
    for (; stretch->at < stretch->end && stretch->at->weight <= weight; stretch->at++)
        *(pair *)out++ = *(const pair *)stretch->at + step;
    return out;
}

/* For long runs, as where one stretch mostly dominates the other. */
static pn_state *merge_runs(pn_interleaving *merge, pn_state *out) {
    pn_stretch a = merge->kept;
    pn_stretch b = merge->taken;
    const pn_state shift = merge->shift;
    int64_t last = merge->last;
    ptrdiff_t turns = 0;
    for (; skip(&b, unshifted(last, shift.value)) && (a.at->value > last || skip(&a, last));
         turns++) {
        pn_state taken = {.weight = b.at->weight + shift.weight,
                          .value = b.at->value + shift.value};
        /* Of equal weights, the more valuable goes first and dominates the other. */
        if (a.at->weight < taken.weight ||
            (a.at->weight == taken.weight && a.at->value >= taken.value))
            out = copy(&a, pn_max(taken.weight - 1, a.at->weight), (pn_state){0}, out);
        else
            out = copy(&b, unshifted(pn_max(a.at->weight - 1, taken.weight), shift.weight), shift,
                       out);
        last = out[-1].value;
        if (a.at == a.end)
            break;
    }
    if ((a.at - merge->kept.at) + (b.at - merge->taken.at) < SHORT_RUN * (turns - 2))
        merge->branchless_calls = BRANCHLESS_CALLS;
    merge->kept = a;
    merge->taken = b;
    merge->last = last;
    return out;
}

/* For a stretch whose partner is used up. */
static pn_state *merge_alone(pn_stretch *stretch, pn_state shift, int64_t *last, pn_state *out) {
    if (!skip(stretch, unshifted(*last, shift.value)))
        return out;
    out = copy(stretch, INT64_MAX, shift, out);
    *last = out[-1].value;
    return out;
}

/* The kernel's vectors, if it has them and they get anywhere. Returns whether they did. */
static inline bool merge_by_vectors(pn_interleaving *merge, pn_state **out) {
    const pn_kernel *kernel = pn_kernel_chosen();
    const pn_state *kept = merge->kept.at;
    const pn_state *taken = merge->taken.at;
    if (kernel->merge_states)
        *out = kernel->merge_states(merge, *out);
    return merge->kept.at > kept || merge->taken.at > taken;
}

pn_state *pn_interleave(pn_interleaving *merge, pn_state *out) {
    if (merge->taken.at == merge->taken.end)
        return merge_alone(&merge->kept, (pn_state){0}, &merge->last, out);
    if (merge->kept.at == merge->kept.end)
        return merge_alone(&merge->taken, merge->shift, &merge->last, out);
    if (merge->branchless_calls == 0)
        return merge_runs(merge, out);
    merge->branchless_calls--;
    return merge_by_vectors(merge, &out) ? out : merge_branchless(merge, out);
}

pn_state *pn_interleave_short(pn_stretch row, pn_state shift, pn_state *out) {
    pn_interleaving merge = {.kept = row, .taken = row, .shift = shift, .last = -1};
    if (row.end - row.at >= VECTOR_STATES) {
        pn_interleaving copy = merge; /* so that a shorter row's stays in registers */
        merge_by_vectors(&copy, &out);
        merge = copy;
    }
    if (merge.kept.at < merge.kept.end)
        out = merge_branchless(&merge, out);
    bool kept = merge.kept.at < merge.kept.end;
    pn_stretch rest = kept ? merge.kept : merge.taken;
    shift = kept ? (pn_state){0} : shift;
    for (; rest.at < rest.end; rest.at++) {
        pn_state state = {.weight = rest.at->weight + shift.weight,
                          .value = rest.at->value + shift.value};
        *out = state;
        out += state.value > merge.last;
    }
    return out;
}
