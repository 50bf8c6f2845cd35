/* The fathoming test of option rows. Dynamic programming with bounds (Morin and Marsten, 1976)
 * drops a state as soon as no completion of it can be feasible and reach the cutoff.
 *
 * A selection reaches the cutoff z only if the reduced costs of its flips, with y[i] times the
 * slack that it leaves in each constraint i, total at most gap = L(y) - z. The groups that a row
 * has yet to take are summed up in a completion bound: on each axis, how far they can move the
 * total down and up, and the least cost per unit at which any of their flips does. A state with
 * total t on an axis, and cost c, is fathomed if
 *
 *   t + up < low, or t - down > high      since it cannot become feasible;
 *   c + rate * distance > gap             where `distance` is from t to the totals with no slack;
 *   c + cheapest > gap                    since it can afford no further flip.
 *
 * The third drops states that may be solutions as they stand, so a row offers each new state to its
 * owner before it tests it. The linear bound in the second is that of Pisinger's MCKNAP (1995). */
#ifndef PN_DP_FATHOMING_H
#define PN_DP_FATHOMING_H

#include "dp/option_state.h"

/* The fraction cost / distance. With no distance it is infinite. */
typedef struct pn_rate {
    pn_wide distance;
    int64_t cost;
} pn_rate;

/* The completion bound of some groups. The second index of each array is 0 for down, 1 for up. */
typedef struct pn_option_completion {
    pn_wide activity[PN_AXES][2]; /* the sum over the groups of each one's farthest move */
    pn_rate rates[PN_AXES][2];    /* the least of any flip */
    int32_t cheapest;             /* flip's cost; 0 keeps the states that need no further flip */
} pn_option_completion;

/* Of no groups. */
#define PN_EMPTY_COMPLETION                                                                        \
    ((pn_option_completion){.rates = {{{.cost = 1}, {.cost = 1}}, {{.cost = 1}, {.cost = 1}}},     \
                            .cheapest = INT32_MAX})

/* Adds one more flip to the completion bound of a single group. A run needs only its two ends,
 * since totals and cost are linear along it. */
void pn_widen_completion(pn_option_completion *completion, const pn_option_state *flip);

/* Adds the completion bound of other groups. */
void pn_add_completion(pn_option_completion *completion, const pn_option_completion *other);

/* Where the flips of a whole selection must end on one axis: low <= total <= high. */
typedef struct pn_goal {
    pn_wide low, high;
    pn_wide free_low, free_high; /* ending between these costs nothing, */
    pn_rate slack;               /* and elsewhere this for each unit of distance from them: |y| */
} pn_goal;

static inline bool pn_has_floor(const pn_goal *goal) { return goal->low > -PN_INFINITY; }

/* The test for the states of one count, with every limit on weight turned into a key. */
typedef struct pn_fathoming_test {
    pn_wide end;                 /* above the keys of that count */
    pn_wide low, high;           /* keys that can still reach the goal */
    pn_wide free_low, free_high; /* keys that need pay nothing for their weight */
    pn_wide fit_low, fit_high;   /* keys that are at the goal now */
    pn_rate rates[2];            /* of moving down and up to the free keys */
    int64_t least_cost;          /* of any completion, whatever the weight */
} pn_fathoming_test;

pn_fathoming_test pn_fathoming_test_for(const pn_goal goal[PN_AXES],
                                        const pn_option_completion *completion, int64_t count);

static inline bool pn_is_at_goal(const pn_fathoming_test *test, pn_wide key) {
    return key <= test->fit_high && key >= test->fit_low;
}

/* False only if no further flips can bring the state to the goal within the gap. Distances are
 * below 2^81 and costs below 2^31, so the products fit. */
static inline bool pn_survives(const pn_fathoming_test *test, const pn_option_state *state,
                               int32_t gap) {
    int64_t left = (int64_t)gap - state->cost;
    if (left < test->least_cost || state->key < test->low || state->key > test->high)
        return false;
    bool up = state->key < test->free_low;
    pn_wide distance = up ? test->free_low - state->key : state->key - test->free_high;
    return distance <= 0 || distance * test->rates[up].cost <= left * test->rates[up].distance;
}

/* A range of keys in which pn_survives is the same two inequalities, for left = gap - cost:
 *     left >= least_cost  and  (key - free_key) slope <= left distance.
 * Either all of its keys are at the goal, or none is. */
typedef struct pn_fathoming_piece {
    pn_wide last; /* its greatest key */
    pn_wide free_key, distance;
    int64_t slope, least_cost;
} pn_fathoming_piece;

/* The piece that has this key, which is of the test's count. */
pn_fathoming_piece pn_fathoming_piece_at(const pn_fathoming_test *test, pn_wide key);

/* It has no branch, for loops over whole lists. */
static inline bool pn_survives_in(const pn_fathoming_piece *piece, pn_wide key, int64_t left) {
    return (left >= piece->least_cost) &
           ((key - piece->free_key) * piece->slope <= left * piece->distance);
}

#endif
