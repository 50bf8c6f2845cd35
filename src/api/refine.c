/* Refines the unit of the values until the best selections are accurate. */
#include "api/refine.h"

#include "api/pipeline.h"
#include "api/result.h"
#include "api/saturation.h"
#include "api/totals.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>

/* One search, judged by the caller's own values. Its numbers are profits. */
typedef struct attempt {
    pannier_result *result;
    pn_number best;       /* of the best selection, if there is one */
    pn_number bound;      /* on every selection */
    bool attained;        /* by that selection */
    bool accurate;        /* rounding and saturation matter to no rank */
    pn_profit_range last; /* the last rank's profit, and the most that it should have had */
} attempt;

static bool has_ended(const pannier_result *result) {
    return result->status == PANNIER_OPTIMAL || result->status == PANNIER_GAP_LIMIT;
}

/* A call that stopped before it had read the values has the largest bound there is. */
static bool needs_judging(const pn_request *request, const pannier_result *result) {
    return !result->error && result->status != PANNIER_INFEASIBLE &&
           (result->value_unit.rounded || request->values.saturated) &&
           result->value_unit.exponent != pn_exponent_past(&request->values);
}

static pn_number as_profit(const pn_request *request, pn_number value) {
    value.digits *= pn_sense(request);
    return value;
}

/* In the search's unit, the most that a selection can be worth which a proved search has not
 * listed: the least listed profit, or under differ_by, which passes over better ones, the greatest.
 */
static int64_t unlisted_profit(const pn_request *request, const pannier_result *result) {
    int64_t least = INT64_MAX;
    int64_t greatest = INT64_MIN;
    for (size_t rank = 0; rank < result->selection_count; rank++) {
        least = pn_min(least, pn_sense(request) * pn_ranks(result)[rank]->value);
        greatest = pn_max(greatest, pn_sense(request) * pn_ranks(result)[rank]->value);
    }
    return pn_must_differ(request) ? greatest : least;
}

/* The most that a selection can be worth to the caller, if the search gave it this many units. */
static void begin_ceiling(const pn_request *request, const int64_t *most, int64_t units,
                          pannier_unit unit, pn_exact_sum *ceiling) {
    pn_exact_begin(ceiling, unit.radix);
    pn_exact_add(ceiling, (pn_number){.digits = units, .exponent = unit.exponent}, 1);
    pn_add_excess(request, most, ceiling);
}

static long double ceiling_at(const pn_request *request, const int64_t *most, int64_t units,
                              pannier_unit unit) {
    pn_exact_sum sum;
    begin_ceiling(request, most, units, unit, &sum);
    return pn_number_size(pn_exact_number(&sum), sum.radix);
}

/* The search ranks by profits that are rounded up and saturated, so a selection that it does not
 * list is worth at most the ceiling of its last rank. Under differ_by, one that it passes over is
 * worth at most the ceiling of a rank that is too like it, so each rank has its own. Rank k is
 * accurate if
 *     ceiling - profit[k] <= PN_ACCURACY |profit[k]|. */
static void judge_ranks(const pn_request *request, const int64_t *most, pn_exact_sum *best,
                        attempt *judged) {
    const pannier_result *result = judged->result;
    pannier_unit unit = result->value_unit;
    long double highest = ceiling_at(request, most, unlisted_profit(request, result), unit);
    long double tolerance =
        fmaxl(PN_ACCURACY, result->status == PANNIER_OPTIMAL ? 0 : request->run->options.gap);
    for (size_t rank = 0; rank < result->selection_count; rank++) {
        int64_t units = pn_sense(request) * pn_ranks(result)[rank]->value;
        long double ceiling =
            pn_must_differ(request) ? ceiling_at(request, most, units, unit) : highest;
        long double profit =
            pn_sense(request) *
            pn_number_size(pn_total_at(result, rank, &request->values, best), unit.radix);
        judged->accurate &= ceiling - profit <= tolerance * fabsl(profit);
        judged->last = (pn_profit_range){.least = profit, .greatest = fmaxl(highest, profit)};
    }
}

/* With fewer ranks than were asked for, a search that has ended lists every selection. */
static bool lists_all(const pn_request *request, const pannier_result *result) {
    return result->selection_count < pn_max_size(request->rules.best, 1) &&
           !pn_must_differ(request);
}

static void judge_bound(const pn_request *request, const int64_t *most, pn_exact_sum *best,
                        attempt *judged) {
    const pannier_result *result = judged->result;
    bool proved = result->status == PANNIER_OPTIMAL;
    pn_exact_sum ceiling;
    begin_ceiling(request, most,
                  proved ? unlisted_profit(request, result) : pn_sense(request) * result->bound,
                  result->value_unit, &ceiling);
    judged->best = as_profit(request, pn_exact_number(best));
    judged->bound = pn_exact_number(&ceiling);
    pn_exact_merge(&ceiling, best, -pn_sense(request));
    judged->attained = result->selection_count > 0 &&
                       (pn_exact_sign(&ceiling) <= 0 || (proved && lists_all(request, result)));
    judged->bound = judged->attained ? judged->best : judged->bound;
}

/* Kept out of line, so that its sums are not on the stack during a search. */
__attribute__((noinline)) static attempt judge(const pn_request *request, const int64_t *most,
                                               pannier_result *result) {
    attempt judged = {.result = result, .accurate = true};
    pn_exact_sum best;
    pn_sum_items(request->run, result, &request->values, &best);
    judge_bound(request, most, &best, &judged);
    if (result->selection_count > 0 && !lists_all(request, result))
        judge_ranks(request, most, &best, &judged);
    pn_restate_values(request, result, judged.bound, judged.attained);
    return judged;
}

/* Whether each rank of `result` is worth as much as that of `other`, as far as doubles can tell. */
static bool is_as_good(const pn_request *request, const pannier_result *result,
                       const pannier_result *other) {
    bool good = result->selection_count >= other->selection_count;
    for (size_t rank = 0; rank < other->selection_count && good; rank++)
        good = pn_sense(request) * pn_ranks(result)[rank]->real_value >=
               pn_sense(request) * pn_ranks(other)[rank]->real_value;
    return good;
}

/* Whether `result` is worth more than `other` at the first rank where they differ, if any. */
static bool comes_first(const pn_request *request, const pannier_result *result,
                        const pannier_result *other) {
    for (size_t rank = 0; rank < result->selection_count && rank < other->selection_count; rank++) {
        double own = pn_sense(request) * pn_ranks(result)[rank]->real_value;
        double rival = pn_sense(request) * pn_ranks(other)[rank]->real_value;
        if (own != rival)
            return own > rival;
    }
    return result->selection_count >= other->selection_count;
}

static long double size_of(const pn_request *request, pn_number number) {
    return pn_number_size(number, pn_radix_of(&request->values));
}

/* Joins two attempts. The status, `accurate` and `last` are the later one's, since its proof also
 * serves earlier selections that are as good. The bound is the lesser. The selections are:
 *
 *     the later's     if they are better, or as good and found in a `finer` unit;
 *     the earlier's   if they are otherwise as good, or the later search stopped short of them.
 *
 * Under differ_by a rank is proved only beside the earlier ones of its own list. So a later list
 * that is proved is taken, and otherwise the one that comes first. */
static attempt combine(const pn_request *request, attempt earlier, attempt later, bool finer) {
    bool keep = is_as_good(request, earlier.result, later.result) &&
                !(finer && is_as_good(request, later.result, earlier.result));
    if (!has_ended(later.result) && !is_as_good(request, later.result, earlier.result))
        keep = true;
    if (pn_must_differ(request))
        keep = !(later.accurate && later.result->status == PANNIER_OPTIMAL) &&
               comes_first(request, earlier.result, later.result);
    attempt both = later;
    if (size_of(request, earlier.bound) < size_of(request, later.bound)) {
        both.bound = earlier.bound;
        both.attained = keep && earlier.attained;
    } else if (keep) {
        both.attained = later.attained && !later.best.truncated;
    }
    earlier.result->status = later.result->status;
    both.result = keep ? earlier.result : later.result;
    pannier_result_free(keep ? later.result : earlier.result);
    pn_restate_values(request, both.result, both.bound, both.attained);
    return both;
}

typedef struct refinement {
    pn_request *request;
    int64_t *most; /* copies of each item, once they are needed */
    bool guessed;  /* the values saturate where outliers suggested, not where an answer did */
    attempt best;
} refinement;

static bool list_copies_once(refinement *state) {
    return state->most || (state->most = pn_list_most_copies(state->request));
}

/* Sets the saturation for the next attempt. False if none promises more. */
static bool choose_saturation(refinement *state) {
    if (state->best.accurate || !has_ended(state->best.result) || !list_copies_once(state))
        return false;
    if (!state->guessed)
        return pn_saturate_around(state->request, state->most, state->best.last);
    state->request->values = pn_unsaturated(state->request->values);
    return true;
}

/* Progress reports add to their bound what the saturation takes from the profits. */
static pannier_result *search(const refinement *state) {
    pn_request given = *state->request;
    given.values = pn_unsaturated(given.values);
    long double excess = state->request->values.saturated
                             ? pn_find_profit_range(&given, state->most).greatest -
                                   pn_find_profit_range(state->request, state->most).greatest
                             : 0;
    given.run->excess = excess > 0 ? (double)excess : 0;
    return pn_run_pipeline(state->request);
}

/* False if the search failed, in which case the last answer stands. */
static bool attempt_again(refinement *state) {
    const pn_request *request = state->request;
    pannier_result *result = search(state);
    pn_technique outer = pn_resume(request->run, PN_RESTORING);
    int64_t deferral = pn_defer_stop(request->run, 0);
    bool usable = !result->error && result->status != PANNIER_INFEASIBLE &&
                  result->value_unit.exponent != pn_exponent_past(&request->values);
    if (usable)
        state->best =
            combine(request, state->best, judge(request, state->most, result), !state->guessed);
    else
        pannier_result_free(result);
    state->guessed = false;
    pn_end_deferral(request->run, deferral);
    pn_leave(request->run, outer);
    return usable;
}

pannier_result *pn_refine_selections(pn_request *request) {
    pn_run *run = request->run;
    pn_saturate_outliers(request);
    refinement state = {.request = request, .guessed = request->values.saturated};
    if (state.guessed && !list_copies_once(&state)) {
        request->values = pn_unsaturated(request->values);
        state.guessed = false;
    }
    state.best = (attempt){.result = search(&state), .accurate = true};
    int64_t deferral = pn_defer_stop(run, 0);
    if (needs_judging(request, state.best.result))
        state.best = judge(request, state.most, state.best.result);
    pn_end_deferral(run, deferral);
    /* This ends, since each round but the one after a guess shrinks the largest value manyfold. */
    while (choose_saturation(&state) && attempt_again(&state))
        continue;
    pannier_result *result = state.best.result;
    if (result->status == PANNIER_OPTIMAL && !state.best.accurate)
        result->status = run->halted ? (pannier_status)run->stop : PANNIER_GAP_LIMIT;
    deferral = pn_defer_stop(run, 0);
    if (result->selection_count > 0)
        pn_restate_weights(request, result);
    pn_end_deferral(run, deferral);
    PN_DELETE(run, state.most, request->problem.n);
    return result;
}
