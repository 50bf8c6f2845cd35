/* The merge of two lists of 32-byte states, with a loop for each kind of dominance. Its counterpart
 * for the 16-byte states of 0/1 items is interleave.c. */
#include "dp/option_dominance.h"

#include "runtime/workspace.h"

#include <assert.h>

/* What is left of the two lists. */
typedef struct inputs {
    const pn_option_state *a, *a_end, *b, *b_end;
} inputs;

static inline bool has_more(const inputs *in) { return in->a < in->a_end || in->b < in->b_end; }

/* The lesser key, or of equal keys the greater value. The choice is written so that it compiles to
 * no branch. */
static inline const pn_option_state *take_next(inputs *in) {
    if (in->a == in->a_end || in->b == in->b_end)
        return in->a == in->a_end ? in->b++ : in->a++;
    bool second =
        (in->b->key < in->a->key) | ((in->b->key == in->a->key) & (in->b->value > in->a->value));
    const pn_option_state *next = (const pn_option_state *[]){in->a, in->b}[second];
    in->a += !second;
    in->b += second;
    return next;
}

/* No floor, K = 1: a state stays if it is worth more than all earlier ones of its count. */
static pn_option_state *merge_below_ceiling(pn_run *run, inputs in, pn_option_state *out) {
    pn_wide end = 0;
    int64_t best = 0;
    for (size_t i = 0; has_more(&in) && !pn_stopped_at(run, i); i++) {
        const pn_option_state *next = take_next(&in);
        if (i == 0 || next->key > end) {
            end = pn_end_of_count(next->key);
            best = INT64_MIN;
        }
        *out = *next;
        out += next->value > best;
        best = pn_max(best, next->value);
    }
    return out;
}

/* Whether w(u) - w(t) <= width + 1 and v(s) <= min(v(t), v(u)), for s between the others. Keys of
 * different counts are more than PN_FAR + 1 apart, so they never pass that test. */
static inline bool is_flanked(const pn_option_state *t, const pn_option_state *s,
                              const pn_option_state *u, pn_wide width) {
    return u->key - t->key <= width + 1 && s->value <= pn_min(t->value, u->value);
}

static pn_wide width_of(const pn_goal *weight) {
    return pn_min_wide(weight->high - weight->low, PN_FAR);
}

/* A floor, K = 1. The output is a stack, whose top goes if the state below it and the next one
 * flank it. */
static pn_option_state *merge_in_window(pn_run *run, inputs in, pn_wide width,
                                        pn_option_state *first) {
    pn_option_state *out = first;
    for (size_t i = 0; has_more(&in) && !pn_stopped_at(run, i); i++) {
        const pn_option_state *next = take_next(&in);
        if (out > first && out[-1].key == next->key)
            continue;
        while (out > first + 1 && is_flanked(&out[-2], &out[-1], next, width))
            out--;
        *out++ = *next;
    }
    return out;
}

/* Keeps the `room` greatest values in a heap with the least first. False if this is not one. */
static bool enter_heap(int64_t *heap, size_t *count, size_t room, int64_t value) {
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

/* K > 1: a state stays if it is among the K best so far of its count, or with a floor of its key.
 * The heap is NULL if the lists are too short for any state to be dominated. */
static pn_option_state *merge_k_best(pn_run *run, inputs in, bool has_floor, int64_t *heap,
                                     size_t k_best, pn_option_state *out) {
    pn_wide end = 0;
    size_t count = 0;
    for (size_t i = 0; has_more(&in) && !pn_stopped_at(run, i); i++) {
        const pn_option_state *next = take_next(&in);
        if (i == 0 || next->key > end) {
            end = has_floor ? next->key : pn_end_of_count(next->key);
            count = 0;
        }
        *out = *next;
        out += !heap || enter_heap(heap, &count, k_best, next->value);
    }
    return out;
}

bool pn_merge_undominated(pn_run *run, const pn_goal *weight, size_t k_best,
                          const pn_option_list *a, const pn_option_list *b, pn_option_list *both) {
    assert(k_best > 0 && both->room >= a->length + b->length);
    inputs in = {.a = a->states,
                 .a_end = a->states + a->length,
                 .b = b->states,
                 .b_end = b->states + b->length};
    bool has_floor = pn_has_floor(weight);
    int64_t *heap = NULL;
    pn_option_state *end = NULL;
    if (k_best == 1 && !has_floor)
        end = merge_below_ceiling(run, in, both->states);
    else if (k_best == 1)
        end = merge_in_window(run, in, width_of(weight), both->states);
    else if (a->length + b->length <= k_best || PN_NEW(run, heap, k_best))
        end = merge_k_best(run, in, has_floor, heap, k_best, both->states);
    PN_DELETE(run, heap, k_best);
    both->length = end ? (size_t)(end - both->states) : 0;
    return end && !run->halted;
}

/* Both lists keep a state. */
static void trim_in_window(pn_option_list *last, pn_option_list *list, pn_wide width) {
    for (;;) {
        const pn_option_state *top = &last->states[last->length - 1];
        if (last->length > 1 && is_flanked(top - 1, top, list->states, width)) {
            last->length--;
        } else if (list->length > 1 && is_flanked(top, list->states, list->states + 1, width)) {
            list->states++;
            list->length--;
        } else {
            return;
        }
    }
}

/* Once K states of the list are worth more than was reached, so are all later ones of the count. */
static void trim_below_ceiling(const pn_seam *seam, pn_option_list *list) {
    pn_option_state *states = list->states;
    size_t end = 0;
    for (size_t better = 0;
         end < list->length && states[end].key <= seam->end && better < seam->k_best; end++)
        better += states[end].value > seam->reached;
    size_t first = end;
    while (end-- > 0)
        if (states[end].value > seam->reached)
            states[--first] = states[end];
    list->states += first;
    list->length -= first;
}

/* The least value of a list's last K states is reached, if they have one count. */
static void note_last_states(pn_seam *seam, const pn_option_list *list) {
    const pn_option_state *top = &list->states[list->length - 1];
    if (!seam->last || top->key > seam->end) {
        seam->end = pn_end_of_count(top->key);
        seam->reached = INT64_MIN;
    }
    if (list->length < seam->k_best ||
        pn_end_of_count(list->states[list->length - seam->k_best].key) != seam->end)
        return;
    int64_t least = INT64_MAX;
    for (size_t i = list->length - seam->k_best; i < list->length; i++)
        least = pn_min(least, list->states[i].value);
    seam->reached = pn_max(seam->reached, least);
}

/* With a floor and K > 1, only equal keys dominate, and those are in one list. */
void pn_trim_at_seam(pn_seam *seam, pn_option_list *list) {
    bool has_floor = pn_has_floor(seam->weight);
    if (seam->last && list->length > 0 && !has_floor)
        trim_below_ceiling(seam, list);
    else if (seam->last && list->length > 0 && seam->k_best == 1)
        trim_in_window(seam->last, list, width_of(seam->weight));
    if (list->length == 0)
        return;
    if (!has_floor)
        note_last_states(seam, list);
    seam->last = list;
}
