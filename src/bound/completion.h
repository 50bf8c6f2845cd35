/* Completion bounds: what the items outside a sparse row can still add to one of its states. A
 * state (w, v) is dropped if either of these is below the target:
 *
 *     v + U(W - w),                               where U is Dantzig's bound on the outside items;
 *     v + y (W - w) + u k + sum max(r[j], 0),     their cardinality bound (cardinality.h).
 *
 * In the second, the multipliers are the same for all states, but the limit k is each state's own.
 * With u > 0 it is the most outside items that fit in W - w, the lightest first. With u < 0 it is
 * the fewest that bring v to the target, the most valuable first. Both bounds come from prefix
 * sums, in amortised constant time as a row's states go by in order. */
#ifndef PN_COMPLETION_H
#define PN_COMPLETION_H

#include "bound/multipliers.h"
#include "bound/prefix_sums.h"

typedef struct pn_completion {
    int64_t capacity, target;
    pn_prefix_sums ratios; /* the outside items, in the greedy order */
    /* Unless u is 0: the lightest first if it is positive, else the most valuable. */
    pn_prefix_sums counts;
    pn_multipliers multipliers;
    pn_wide gains; /* sum max(r[j], 0), scaled */
} pn_completion;

/* Each bound is linear in pieces. One piece covers the states up to `last` in both weight and
 * value, and those that reach the target are a half-plane:
 *
 *     value * per_value - weight * per_weight >= least.
 *
 * Neither factor is negative, so the left side is within +-2^126. */
typedef struct pn_bound_piece {
    pn_state last;
    int64_t per_value, per_weight;
    pn_wide least;
} pn_bound_piece;

static inline bool pn_reaches_target(const pn_bound_piece *piece, pn_state state) {
    return (pn_wide)state.value * piece->per_value - (pn_wide)state.weight * piece->per_weight >=
           piece->least;
}

/* `by_ratio` is sorted, and its ids are the items' places in the order of weight. False if memory
 * runs out or the run halts. */
bool pn_completion_begin(pn_run *run, pn_completion *completion, const pn_item *by_ratio, size_t n,
                         int64_t capacity, int64_t target);
void pn_completion_end(pn_run *run, pn_completion *completion);

/* The item joins the row. */
void pn_completion_remove(pn_completion *completion, const pn_item *item, size_t place);

/* Moves the cursors to a row's lightest state, where the next pass will start. */
void pn_completion_rewind(pn_completion *completion, pn_state lightest);

/* The piece of U that a state is on: a prefix of the outside items, and a fraction of the next
 * entry. The prefix fits beside states that weigh at most `heaviest`, and leaves them `needed` to
 * be worth, so the test is value + (heaviest - weight) * gain / size >= needed. */
static inline pn_bound_piece pn_linear_piece(const pn_completion *completion, pn_cursor *cursor,
                                             pn_state state) {
    pn_prefix_sums_seek(&completion->ratios, cursor, completion->capacity - state.weight);
    const pn_prefix_entry *entry = &completion->ratios.entries[cursor->at];
    int64_t heaviest = completion->capacity - cursor->size;
    int64_t needed = completion->target - cursor->gain;
    int64_t size = entry->gain > 0 ? entry->size : 1;
    return (pn_bound_piece){.last = {.weight = heaviest, .value = INT64_MAX},
                            .per_value = size,
                            .per_weight = entry->gain,
                            .least = (pn_wide)needed * size - (pn_wide)heaviest * entry->gain};
}

/* The piece of the cardinality bound, on which k is constant. u must not be 0. The first two terms
 * of `least` differ by less than 2^126, and pn_completion_tune keeps each of the others within
 * +-2^124. */
static inline pn_bound_piece pn_cardinality_piece(const pn_completion *completion,
                                                  pn_cursor *cursor, pn_state state) {
    const pn_multipliers *multipliers = &completion->multipliers;
    pn_state last = {.weight = INT64_MAX, .value = INT64_MAX};
    int64_t k = 0;
    if (multipliers->per_item > 0) {
        pn_prefix_sums_seek(&completion->counts, cursor, completion->capacity - state.weight);
        last.weight = completion->capacity - cursor->size;
        k = cursor->count;
    } else if (state.value < completion->target) {
        pn_prefix_sums_seek(&completion->counts, cursor, completion->target - state.value - 1);
        last.value = completion->target - 1 - cursor->size;
        k = cursor->count + 1;
    }
    return (pn_bound_piece){.last = last,
                            .per_value = multipliers->scale,
                            .per_weight = multipliers->per_weight,
                            .least = (pn_wide)completion->target * multipliers->scale -
                                     (pn_wide)completion->capacity * multipliers->per_weight -
                                     multipliers->per_item * k - completion->gains};
}

/* Chooses the multipliers of the cardinality bound to suit the state with the highest bound.
 * `outside` is the range of `by_weight` that has not joined the row. False, leaving the bound as it
 * was, if it is of no use. */
bool pn_completion_tune(pn_run *run, pn_completion *completion, const pn_item *by_weight,
                        pn_block outside, const pn_state *states, size_t length);

#endif
