/* Builds completion bounds, and from them the fathoming test for each count. */
#include "dp/fathoming.h"

static pn_rate cheaper(pn_rate a, pn_rate b) {
    return b.cost * a.distance < a.cost * b.distance ? b : a;
}

void pn_widen_completion(pn_option_completion *completion, const pn_option_state *flip) {
    const pn_wide amounts[PN_AXES] = {pn_weight_in(flip->key), pn_count_in(flip->key)};
    for (int axis = 0; axis < PN_AXES; axis++) {
        if (amounts[axis] == 0)
            continue;
        bool up = amounts[axis] > 0;
        pn_rate own = {.distance = pn_abs(amounts[axis]), .cost = flip->cost};
        completion->activity[axis][up] = pn_max_wide(completion->activity[axis][up], own.distance);
        completion->rates[axis][up] = cheaper(completion->rates[axis][up], own);
    }
    completion->cheapest = (int32_t)pn_min(completion->cheapest, flip->cost);
}

void pn_add_completion(pn_option_completion *completion, const pn_option_completion *other) {
    for (int axis = 0; axis < PN_AXES; axis++) {
        for (int up = 0; up < 2; up++) {
            pn_wide *activity = &completion->activity[axis][up];
            pn_rate *rate = &completion->rates[axis][up];
            *activity = pn_min_wide(*activity + other->activity[axis][up], PN_FAR);
            *rate = cheaper(*rate, other->rates[axis][up]);
        }
    }
    completion->cheapest = (int32_t)pn_min(completion->cheapest, other->cheapest);
}

/* Each unit of the way to the free range is covered by a flip, or left as slack where the goal
 * allows some. So it costs at least the lesser of those two rates. */
static pn_rate rate_towards(const pn_goal *goal, const pn_rate rates[2], bool up) {
    bool slack = up ? goal->low < goal->free_low : goal->high > goal->free_high;
    return slack ? cheaper(rates[up], goal->slack) : rates[up];
}

/* floor(rate * distance) on the count's axis, or INT64_MAX if the count cannot reach its goal. */
static int64_t least_cost_of_count(const pn_goal *goal, const pn_option_completion *completion,
                                   int64_t count) {
    const pn_wide *activity = completion->activity[PN_COUNT];
    if (count + activity[1] < goal->low || count - activity[0] > goal->high)
        return INT64_MAX;
    bool up = count < goal->free_low;
    pn_wide distance = up ? goal->free_low - count : count - goal->free_high;
    if (distance <= 0)
        return 0;
    pn_rate rate = rate_towards(goal, completion->rates[PN_COUNT], up);
    return rate.distance > 0 ? pn_clamp(distance * rate.cost / rate.distance, 0, INT64_MAX)
                             : INT64_MAX;
}

/* An infinite limit stays within the keys of its count. */
static pn_wide clamped_key(int64_t count, pn_wide weight) {
    return pn_key(count, pn_clamp_wide(weight, -PN_FAR, PN_FAR));
}

/* One flip may serve both axes, so their least costs are tested apart and never added. */
pn_fathoming_test pn_fathoming_test_for(const pn_goal goal[PN_AXES],
                                        const pn_option_completion *completion, int64_t count) {
    const pn_goal *weight = &goal[PN_WEIGHT];
    const pn_rate *rates = completion->rates[PN_WEIGHT];
    bool count_fits = count >= goal[PN_COUNT].low && count <= goal[PN_COUNT].high;
    return (pn_fathoming_test){
        .end = clamped_key(count, PN_FAR),
        .low = clamped_key(count, weight->low - completion->activity[PN_WEIGHT][1]),
        .high = clamped_key(count, weight->high + completion->activity[PN_WEIGHT][0]),
        .free_low = clamped_key(count, weight->free_low),
        .free_high = clamped_key(count, weight->free_high),
        .fit_low = clamped_key(count, count_fits ? weight->low : PN_FAR),
        .fit_high = clamped_key(count, weight->high),
        .rates = {rate_towards(weight, rates, false), rate_towards(weight, rates, true)},
        .least_cost =
            pn_max(least_cost_of_count(&goal[PN_COUNT], completion, count), completion->cheapest)};
}

pn_fathoming_piece pn_fathoming_piece_at(const pn_fathoming_test *test, pn_wide key) {
    const pn_wide lasts[] = {test->low - 1,   test->free_low - 1, test->fit_low - 1,
                             test->free_high, test->fit_high,     test->high};
    pn_fathoming_piece piece = {.last = test->end, .free_key = key, .least_cost = INT64_MAX};
    for (size_t i = 0; i < sizeof lasts / sizeof *lasts; i++)
        piece.last = lasts[i] >= key ? pn_min_wide(piece.last, lasts[i]) : piece.last;
    if (key < test->low || key > test->high)
        return piece;
    piece.least_cost = test->least_cost;
    bool up = key < test->free_low;
    if (up || key > test->free_high) {
        piece.free_key = up ? test->free_low : test->free_high;
        piece.slope = up ? -test->rates[up].cost : test->rates[up].cost;
        piece.distance = test->rates[up].distance;
    }
    return piece;
}
