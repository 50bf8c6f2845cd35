#include "dp/fathoming.h"

static pn_rate cheaper(pn_rate a, pn_rate b) { return pn_is_cheaper(b, a) ? b : a; }

void pn_widen_outlook(pn_outlook *outlook, const pn_partial *flip) {
    const pn_wide amounts[PN_AXES] = {pn_weight_in(flip->key), pn_count_in(flip->key)};
    for (int axis = 0; axis < PN_AXES; axis++) {
        if (amounts[axis] == 0)
            continue;
        bool up = amounts[axis] > 0;
        pn_rate own = {pn_abs(amounts[axis]), flip->cost};
        outlook->reach[axis][up] = pn_max_wide(outlook->reach[axis][up], own.distance);
        outlook->rates[axis][up] = cheaper(outlook->rates[axis][up], own);
    }
    outlook->cheapest = (int32_t)pn_min(outlook->cheapest, flip->cost);
}

void pn_add_outlook(pn_outlook *outlook, const pn_outlook *other) {
    for (int axis = 0; axis < PN_AXES; axis++) {
        for (int up = 0; up < 2; up++) {
            outlook->reach[axis][up] =
                pn_min_wide(outlook->reach[axis][up] + other->reach[axis][up], PN_FAR);
            outlook->rates[axis][up] = cheaper(outlook->rates[axis][up], other->rates[axis][up]);
        }
    }
    outlook->cheapest = (int32_t)pn_min(outlook->cheapest, other->cheapest);
}

/* The way to the free range is covered by changes, or left as slack where the goal allows some. */
static pn_rate rate_towards(const pn_goal *goal, const pn_rate rates[2], bool up) {
    bool slack = up ? goal->low < goal->free_low : goal->high > goal->free_high;
    return slack ? cheaper(rates[up], goal->slack) : rates[up];
}

static int64_t count_toll(const pn_goal *goal, const pn_outlook *outlook, int64_t count) {
    const pn_wide *reach = outlook->reach[PN_COUNT];
    if (count + reach[1] < goal->low || count - reach[0] > goal->high)
        return INT64_MAX;
    bool up = count < goal->free_low;
    pn_wide distance = up ? goal->free_low - count : count - goal->free_high;
    if (distance <= 0)
        return 0;
    pn_rate rate = rate_towards(goal, outlook->rates[PN_COUNT], up);
    return rate.distance > 0 ? pn_clamp(distance * rate.cost / rate.distance, 0, INT64_MAX)
                             : INT64_MAX;
}

static pn_wide key_near(int64_t count, pn_wide weight) {
    return pn_key(count, pn_clamp_wide(weight, -PN_FAR, PN_FAR));
}

pn_sieve pn_sieve_for(const pn_goal goal[PN_AXES], const pn_outlook *outlook, int64_t count) {
    const pn_goal *weight = &goal[PN_WEIGHT];
    bool fits = count >= goal[PN_COUNT].low && count <= goal[PN_COUNT].high;
    return (pn_sieve){key_near(count, PN_FAR),
                      key_near(count, weight->low - outlook->reach[PN_WEIGHT][1]),
                      key_near(count, weight->high + outlook->reach[PN_WEIGHT][0]),
                      key_near(count, weight->free_low),
                      key_near(count, weight->free_high),
                      key_near(count, fits ? weight->low : PN_FAR),
                      key_near(count, weight->high),
                      {rate_towards(weight, outlook->rates[PN_WEIGHT], false),
                       rate_towards(weight, outlook->rates[PN_WEIGHT], true)},
                      pn_max(count_toll(&goal[PN_COUNT], outlook, count), outlook->cheapest)};
}
