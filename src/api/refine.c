/* Refines the unit of the values until the best selections are accurate. */
#include "api/refine.h"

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
static bool needs_judging(const pn_question *q, const pannier_result *result) {
    return !result->error && result->status != PANNIER_INFEASIBLE &&
           (result->value_unit.rounded || q->values.saturated) &&
           result->value_unit.exponent != pn_exponent_past(&q->values);
}

static pn_number as_profit(const pn_question *q, pn_number value) {
    value.digits *= pn_sense(q);
    return value;
}

/* In the search's unit. */
static int64_t least_listed_profit(const pn_question *q, const pannier_result *result) {
    int64_t least = INT64_MAX;
    for (size_t rank = 0; rank < result->selection_count; rank++)
        least = pn_min(least, pn_sense(q) * pn_totals_at(result, rank).value);
    return least;
}

/* The most that a selection can be worth to the caller, if the search gave it this many units. */
static void begin_ceiling(const pn_question *q, const int64_t *most, int64_t units,
                          pannier_unit unit, pn_exact_sum *ceiling) {
    pn_exact_begin(ceiling, unit.radix);
    pn_exact_add(ceiling, (pn_number){.digits = units, .exponent = unit.exponent}, 1);
    pn_add_excess(q, most, ceiling);
}

/* The search ranks by profits that are rounded up and saturated, so a selection that it does not
 * list is worth at most the ceiling of its last rank. Rank k is accurate if
 *     ceiling - profit[k] <= PN_ACCURACY |profit[k]|. */
static void judge_ranks(const pn_question *q, const int64_t *most, pn_exact_sum *best, attempt *a) {
    const pannier_result *r = a->result;
    pn_exact_sum sum;
    begin_ceiling(q, most, least_listed_profit(q, r), r->value_unit, &sum);
    long double ceiling = pn_number_size(pn_exact_number(&sum), sum.radix);
    long double tolerance =
        fmaxl(PN_ACCURACY, r->status == PANNIER_OPTIMAL ? 0 : q->run->options.gap);
    for (size_t rank = 0; rank < r->selection_count; rank++) {
        long double profit =
            pn_sense(q) * pn_number_size(pn_total_at(r, rank, &q->values, best), sum.radix);
        a->accurate &= ceiling - profit <= tolerance * fabsl(profit);
        a->last = (pn_profit_range){.least = profit, .greatest = fmaxl(ceiling, profit)};
    }
}

static void judge_bound(const pn_question *q, const int64_t *most, pn_exact_sum *best, attempt *a) {
    const pannier_result *r = a->result;
    bool proved = r->status == PANNIER_OPTIMAL;
    pn_exact_sum ceiling;
    begin_ceiling(q, most, proved ? least_listed_profit(q, r) : pn_sense(q) * r->bound,
                  r->value_unit, &ceiling);
    a->best = as_profit(q, pn_exact_number(best));
    a->bound = pn_exact_number(&ceiling);
    pn_exact_merge(&ceiling, best, -pn_sense(q));
    a->attained = r->selection_count > 0 &&
                  (pn_exact_sign(&ceiling) <= 0 || (proved && r->selection_count < q->rules.best));
    a->bound = a->attained ? a->best : a->bound;
}

/* With fewer ranks than were asked for, every selection is listed. Kept out of line, so that its
 * sums are not on the stack during a search. */
__attribute__((noinline)) static attempt judge(const pn_question *q, const int64_t *most,
                                               pannier_result *result) {
    attempt a = {.result = result, .accurate = true};
    pn_exact_sum best;
    pn_total_best(q->run, result, &q->values, &best);
    judge_bound(q, most, &best, &a);
    if (result->selection_count >= pn_max_size(q->rules.best, 1))
        judge_ranks(q, most, &best, &a);
    pn_restate_values(q, result, a.bound, a.attained);
    return a;
}

/* Whether each rank of `a` is worth as much as that of `b`, as far as doubles can tell. */
static bool is_as_good(const pn_question *q, const pannier_result *a, const pannier_result *b) {
    bool good = a->selection_count >= b->selection_count;
    for (size_t rank = 0; rank < b->selection_count && good; rank++)
        good = pn_sense(q) * pn_totals_at(a, rank).real_value >=
               pn_sense(q) * pn_totals_at(b, rank).real_value;
    return good;
}

static long double size_of(const pn_question *q, pn_number number) {
    return pn_number_size(number, pn_radix_of(&q->values));
}

/* Joins two attempts. The status, `accurate` and `last` are the later one's, since its proof also
 * serves earlier selections that are as good. The bound is the lesser. The selections are:
 *
 *     the later's     if they are better, or as good and found in a `finer` unit;
 *     the earlier's   if they are otherwise as good, or the later search stopped short of them. */
static attempt combine(const pn_question *q, attempt earlier, attempt later, bool finer) {
    bool keep = is_as_good(q, earlier.result, later.result) &&
                !(finer && is_as_good(q, later.result, earlier.result));
    if (!has_ended(later.result) && !is_as_good(q, later.result, earlier.result))
        keep = true;
    attempt both = later;
    if (size_of(q, earlier.bound) < size_of(q, later.bound)) {
        both.bound = earlier.bound;
        both.attained = keep && earlier.attained;
    } else if (keep) {
        both.attained = later.attained && !later.best.truncated;
    }
    earlier.result->status = later.result->status;
    both.result = keep ? earlier.result : later.result;
    pannier_result_free(keep ? later.result : earlier.result);
    pn_restate_values(q, both.result, both.bound, both.attained);
    return both;
}

typedef struct refiner {
    pn_question *q;
    int64_t *most; /* copies of each item, once they are needed */
    bool guessed;  /* the values saturate where outliers suggested, not where an answer did */
    attempt best;
} refiner;

static bool know_copies(refiner *r) { return r->most || (r->most = pn_list_most_copies(r->q)); }

/* Sets the saturation for the next attempt. False if none promises more. */
static bool choose_saturation(refiner *r) {
    if (r->best.accurate || !has_ended(r->best.result) || !know_copies(r))
        return false;
    if (!r->guessed)
        return pn_saturate_around(r->q, r->most, r->best.last);
    r->q->values = pn_unsaturated(r->q->values);
    return true;
}

/* Progress reports add to their bound what the saturation takes from the profits. */
static pannier_result *search(const refiner *r) {
    pn_question given = *r->q;
    given.values = pn_unsaturated(given.values);
    long double excess = r->q->values.saturated ? pn_find_profit_range(&given, r->most).greatest -
                                                      pn_find_profit_range(r->q, r->most).greatest
                                                : 0;
    given.run->excess = excess > 0 ? (double)excess : 0;
    return pn_answer_in_units(r->q);
}

/* False if the search failed, in which case the last answer stands. */
static bool attempt_again(refiner *r) {
    const pn_question *q = r->q;
    pannier_result *result = search(r);
    pn_technique outer = pn_resume(q->run, PN_RESTORING);
    int64_t deferral = pn_defer_stop(q->run, 0);
    bool sound = !result->error && result->status != PANNIER_INFEASIBLE &&
                 result->value_unit.exponent != pn_exponent_past(&q->values);
    if (sound)
        r->best = combine(q, r->best, judge(q, r->most, result), !r->guessed);
    else
        pannier_result_free(result);
    r->guessed = false;
    pn_end_deferral(q->run, deferral);
    pn_leave(q->run, outer);
    return sound;
}

pannier_result *pn_refine_selections(pn_question *q) {
    pn_run *run = q->run;
    pn_saturate_outliers(q);
    refiner r = {.q = q, .guessed = q->values.saturated};
    if (r.guessed && !know_copies(&r)) {
        q->values = pn_unsaturated(q->values);
        r.guessed = false;
    }
    r.best = (attempt){.result = search(&r), .accurate = true};
    int64_t deferral = pn_defer_stop(run, 0);
    if (needs_judging(q, r.best.result))
        r.best = judge(q, r.most, r.best.result);
    pn_end_deferral(run, deferral);
    /* This ends, since each round but the one after a guess shrinks the largest value manyfold. */
    while (choose_saturation(&r) && attempt_again(&r))
        continue;
    pannier_result *result = r.best.result;
    if (result->status == PANNIER_OPTIMAL && !r.best.accurate)
        result->status = run->halted ? (pannier_status)run->stop : PANNIER_GAP_LIMIT;
    deferral = pn_defer_stop(run, 0);
    if (result->selection_count > 0)
        pn_restate_weights(q, result);
    pn_end_deferral(run, deferral);
    PN_DELETE(run, r.most, q->problem.n);
    return result;
}
