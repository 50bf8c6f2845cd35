#include "dp/interleave.h"

enum {
    SHORT_RUN = 10, /* states used up per turn below which mispredictions cost more than masks */
    FINE_CALLS = 16,
    STRIDE = 8,
};

/* The empty statement hides that the places are neighbours, so that this is one conditional move
 * and not a chain of arithmetic. */
static inline const pn_state *stay_if_negative(int64_t test, const pn_state *place) {
    const pn_state *next = place + 1;
    __asm__("" : "+r"(next));
    return __builtin_expect_with_probability(test < 0, 1, 0.5) ? place : next;
}

/* For states that alternate unpredictably: there is no branch. The lighter state goes out if it
 * beats the last value, and the other is passed over too if it is worth no more. */
static inline pn_state *by_states(pn_interleaving *m, pn_state *out) {
    pn_stretch a = m->kept;
    pn_stretch b = m->taken;
    const pn_state shift = m->shift;
    int64_t last = m->last;
    do {
        pn_state kept = *a.at;
        pn_state taken = {b.at->weight + shift.weight, b.at->value + shift.value};
        int64_t taken_lighter = (taken.weight - kept.weight) >> 63;
        int64_t kept_lighter = (kept.weight - taken.weight) >> 63;
        a.at = stay_if_negative((taken.weight - kept.weight) & (taken.value - kept.value), a.at);
        b.at = stay_if_negative((kept.weight - taken.weight) & (kept.value - taken.value), b.at);
        int64_t value = pn_max(kept.value | taken_lighter, taken.value | kept_lighter);
        *out = (pn_state){pn_min(kept.weight, taken.weight), value};
        out += value > last;
        last = pn_max(last, value);
    } while (a.at < a.end && b.at < b.end);
    m->kept = a;
    m->taken = b;
    m->last = last;
    return out;
}

/* Passes over the states that are worth at most `value`; false if none is left. */
static inline bool skip(pn_stretch *s, int64_t value) {
    while (s->end - s->at > STRIDE && s->at[STRIDE - 1].value <= value)
        s->at += STRIDE;
    if (s->end - s->at > STRIDE) {
        s->at += s->at[3].value <= value ? 4 : 0;
        s->at += (s->at[0].value <= value) + (s->at[1].value <= value) + (s->at[2].value <= value);
        return true;
    }
    while (s->at < s->end && s->at->value <= value)
        s->at++;
    return s->at < s->end;
}

/* Copies the states of at most this weight, shifted. */
static inline pn_state *copy(pn_stretch *s, int64_t weight, pn_state shift, pn_state *out) {
    typedef int64_t pair __attribute__((vector_size(16), aligned(8), may_alias));
    const pair step = {shift.weight, shift.value};
    while (s->end - s->at >= STRIDE) {
        for (int i = 0; i < STRIDE; i++)
            *(pair *)(out + i) = *(const pair *)(s->at + i) + step;
        if (s->at[STRIDE - 1].weight > weight) {
            const pn_state *at = s->at + (s->at[3].weight <= weight ? 4 : 0);
            at += (at[0].weight <= weight) + (at[1].weight <= weight) + (at[2].weight <= weight);
            out += at - s->at;
            s->at = at;
            return out;
        }
        s->at += STRIDE;
        out += STRIDE;
    }
    for (; s->at < s->end && s->at->weight <= weight; s->at++)
        *(pair *)out++ = *(const pair *)s->at + step;
    return out;
}

/* For long runs, as where one stretch mostly dominates the other. */
static pn_state *by_runs(pn_interleaving *m, pn_state *out) {
    pn_stretch a = m->kept;
    pn_stretch b = m->taken;
    const pn_state shift = m->shift;
    int64_t last = m->last;
    ptrdiff_t turns = 0;
    for (; skip(&b, last - shift.value) && (a.at->value > last || skip(&a, last)); turns++) {
        pn_state taken = {b.at->weight + shift.weight, b.at->value + shift.value};
        /* Of equal weights, the more valuable goes first and dominates the other. */
        if (a.at->weight < taken.weight ||
            (a.at->weight == taken.weight && a.at->value >= taken.value))
            out = copy(&a, pn_max(taken.weight - 1, a.at->weight), (pn_state){0, 0}, out);
        else
            out = copy(&b, pn_max(a.at->weight - 1, taken.weight) - shift.weight, shift, out);
        last = out[-1].value;
        if (a.at == a.end)
            break;
    }
    if ((a.at - m->kept.at) + (b.at - m->taken.at) < SHORT_RUN * (turns - 2))
        m->finely = FINE_CALLS;
    m->kept = a;
    m->taken = b;
    m->last = last;
    return out;
}

static pn_state *alone(pn_stretch *s, pn_state shift, int64_t *last, pn_state *out) {
    if (!skip(s, *last - shift.value))
        return out;
    out = copy(s, INT64_MAX, shift, out);
    *last = out[-1].value;
    return out;
}

pn_state *pn_interleave(pn_interleaving *merge, pn_state *out) {
    if (merge->taken.at == merge->taken.end)
        return alone(&merge->kept, (pn_state){0, 0}, &merge->last, out);
    if (merge->kept.at == merge->kept.end)
        return alone(&merge->taken, merge->shift, &merge->last, out);
    if (merge->finely == 0)
        return by_runs(merge, out);
    merge->finely--;
    return by_states(merge, out);
}

pn_state *pn_interleave_short(pn_stretch row, pn_state shift, pn_state *out) {
    pn_interleaving m = {row, row, shift, -1};
    out = by_states(&m, out);
    bool kept = m.kept.at < m.kept.end;
    pn_stretch rest = kept ? m.kept : m.taken;
    shift = kept ? (pn_state){0, 0} : shift;
    for (; rest.at < rest.end; rest.at++) {
        pn_state state = {rest.at->weight + shift.weight, rest.at->value + shift.value};
        *out = state;
        out += state.value > m.last;
    }
    return out;
}
