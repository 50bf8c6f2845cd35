#include "dp/option_dominance.h"

#include "runtime/workspace.h"

typedef struct merger {
    const pn_option_state *a, *a_end, *b, *b_end;
} merger;

static inline bool has_more(const merger *m) { return m->a < m->a_end || m->b < m->b_end; }

static inline const pn_option_state *take_next(merger *m) {
    if (m->a == m->a_end || m->b == m->b_end)
        return m->a == m->a_end ? m->b++ : m->a++;
    bool second = m->b->key - (m->b->value > m->a->value) < m->a->key;
    const pn_option_state *next = second ? m->b : m->a;
    m->a += !second;
    m->b += second;
    return next;
}

static pn_wide end_of_count(pn_wide key) { return pn_key(pn_count_in(key), PN_FAR); }

/* With no floor, any lighter state serves. */
static pn_option_state *merge_below(pn_run *run, merger m, pn_option_state *out) {
    pn_wide end = 0;
    int64_t best = 0;
    for (size_t i = 0; has_more(&m) && !pn_stopped_at(run, i); i++) {
        const pn_option_state *next = take_next(&m);
        if (i == 0 || next->key > end) {
            end = end_of_count(next->key);
            best = INT64_MIN;
        }
        *out = *next;
        out += next->value > best;
        best = pn_max(best, next->value);
    }
    return out;
}

/* With one, a state between two better ones is needless if no window can hold it alone. */
static pn_option_state *merge_between(pn_run *run, merger m, pn_wide width,
                                      pn_option_state *first) {
    pn_option_state *out = first;
    for (size_t i = 0; has_more(&m) && !pn_stopped_at(run, i); i++) {
        const pn_option_state *next = take_next(&m);
        if (out > first && out[-1].key == next->key)
            continue;
        while (out > first + 1 && next->key - out[-2].key <= width + 1 &&
               out[-1].value <= pn_min(out[-2].value, next->value))
            out--;
        *out++ = *next;
    }
    return out;
}

/* Keeps the greatest values in a heap with the least first. False if this is not among them. */
static bool enter(int64_t *heap, size_t *count, size_t room, int64_t value) {
    size_t at = 0;
    if (*count < room) {
        for (at = (*count)++; at > 0 && value < heap[(at - 1) / 2]; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
    } else if (value <= heap[0]) {
        return false;
    } else {
        for (size_t child = 1; child < room; at = child, child = 2 * at + 1) {
            child += child + 1 < room && heap[child + 1] < heap[child];
            if (heap[child] >= value)
                break;
            heap[at] = heap[child];
        }
    }
    heap[at] = value;
    return true;
}

/* Rivals are the lighter states, or with a floor those of equal weight. Without a heap, the lists
 * are too short for any state to have enough. */
static pn_option_state *merge_ranked(pn_run *run, merger m, bool floored, int64_t *heap,
                                     size_t k_best, pn_option_state *out) {
    pn_wide end = 0;
    size_t count = 0;
    for (size_t i = 0; has_more(&m) && !pn_stopped_at(run, i); i++) {
        const pn_option_state *next = take_next(&m);
        if (i == 0 || next->key > end) {
            end = floored ? next->key : end_of_count(next->key);
            count = 0;
        }
        *out = *next;
        out += !heap || enter(heap, &count, k_best, next->value);
    }
    return out;
}

bool pn_merge_undominated(pn_run *run, const pn_goal *weight, size_t k_best,
                          const pn_option_list *a, const pn_option_list *b, pn_option_list *both) {
    merger m = {a->states, a->states + a->length, b->states, b->states + b->length};
    bool floored = weight->low > -PN_INFINITY;
    int64_t *heap = NULL;
    pn_option_state *end = NULL;
    if (k_best == 1 && !floored)
        end = merge_below(run, m, both->states);
    else if (k_best == 1)
        end = merge_between(run, m, pn_min_wide(weight->high - weight->low, PN_FAR), both->states);
    else if (a->length + b->length <= k_best || PN_NEW(run, heap, k_best))
        end = merge_ranked(run, m, floored, heap, k_best, both->states);
    PN_DELETE(run, heap, k_best);
    both->length = end ? (size_t)(end - both->states) : 0;
    return end && !run->halted;
}
