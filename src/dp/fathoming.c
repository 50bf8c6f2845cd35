#include "dp/fathoming.h"

static pn_rate cheaper(pn_rate a, pn_rate b) { return pn_is_cheaper(b, a) ? b : a; }

void pn_widen_completion(pn_option_completion *completion, const pn_option_state *flip) {
    const pn_wide amounts[PN_AXES] = {pn_weight_in(flip->key), pn_count_in(flip->key)};
    for (int axis = 0; axis < PN_AXES; axis++) {
        if (amounts[axis] == 0)
            continue;
        bool up = amounts[axis] > 0;
        pn_rate own = {pn_abs(amounts[axis]), flip->cost};
        completion->activity[axis][up] = pn_max_wide(completion->activity[axis][up], own.distance);
        completion->rates[axis][up] = cheaper(completion->rates[axis][up], own);
    }
    completion->cheapest = (int32_t)pn_min(completion->cheapest, flip->cost);
}

void pn_add_completion(pn_option_completion *completion, const pn_option_completion *other) {
    for (int axis = 0; axis < PN_AXES; axis++) {
        for (int up = 0; up < 2; up++) {
            completion->activity[axis][up] =
                pn_min_wide(completion->activity[axis][up] + other->activity[axis][up], PN_FAR);
            completion->rates[axis][up] =
                cheaper(completion->rates[axis][up], other->rates[axis][up]);
        }
    }
    completion->cheapest = (int32_t)pn_min(completion->cheapest, other->cheapest);
}

/* The way to the free range is covered by changes, or left as slack where the goal allows some. */
static pn_rate rate_towards(const pn_goal *goal, const pn_rate rates[2], bool up) {
    bool slack = up ? goal->low < goal->free_low : goal->high > goal->free_high;
    return slack ? cheaper(rates[up], goal->slack) : rates[up];
}

static int64_t count_least_cost(const pn_goal *goal, const pn_option_completion *completion,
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

static pn_wide key_near(int64_t count, pn_wide weight) {
    return pn_key(count, pn_clamp_wide(weight, -PN_FAR, PN_FAR));
}

pn_fathoming_test pn_fathoming_test_for(const pn_goal goal[PN_AXES],
                                        const pn_option_completion *completion, int64_t count) {
    const pn_goal *weight = &goal[PN_WEIGHT];
    bool fits = count >= goal[PN_COUNT].low && count <= goal[PN_COUNT].high;
    return (pn_fathoming_test){
        key_near(count, PN_FAR),
        key_near(count, weight->low - completion->activity[PN_WEIGHT][1]),
        key_near(count, weight->high + completion->activity[PN_WEIGHT][0]),
        key_near(count, weight->free_low),
        key_near(count, weight->free_high),
        key_near(count, fits ? weight->low : PN_FAR),
        key_near(count, weight->high),
        {rate_towards(weight, completion->rates[PN_WEIGHT], false),
         rate_towards(weight, completion->rates[PN_WEIGHT], true)},
        pn_max(count_least_cost(&goal[PN_COUNT], completion, count), completion->cheapest)};
}
