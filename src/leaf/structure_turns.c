#include "leaf/structure_turns.h"

#include "runtime/stats.h"
#include "structure/beam_search.h"
#include "structure/copies.h"
#include "structure/counts.h"
#include "structure/fill.h"
#include "structure/near_divisor.h"

#include <math.h>

typedef struct inspection {
    pn_technique technique;
    bool nests; /* it runs searches of its own */
    bool (*worth_trying)(const pn_structure *found);
    void (*apply)(pn_attempt *attempt);
} inspection;

static bool is_tied(const pn_structure *found) { return found->tied; }
static bool has_near_divisor(const pn_structure *found) { return found->near_divisor > 0; }
static bool has_modulus(const pn_structure *found) { return found->modulus > 0; }
static bool is_clustered(const pn_structure *found) {
    return found->clustered && !found->in_pieces;
}
static bool is_varied(const pn_structure *found) { return found->varied; }

static bool has_alike_copies(const pn_structure *found) {
    return found->in_pieces && (found->clustered || found->modulus > 0);
}

static const inspection INSPECTIONS[PN_INSPECTIONS] = {
    {PN_FILLING, false, is_tied, pn_fill_exactly},
    {PN_NEAR_DIVISOR, true, has_near_divisor, pn_round_to_divisor},
    {PN_REMAINDERS, true, has_modulus, pn_count_remainders},
    {PN_CLUSTERS, true, is_clustered, pn_count_clusters},
    {PN_BEAM_SEARCH, true, is_varied, pn_beam_search},
    {PN_COPIES, true, has_alike_copies, pn_search_copies},
};

static pn_structure structure_of(const pn_reducer *r) {
    pn_multipliers prices = pn_tightest_multipliers(r);
    return pn_find_structure(r->sub, &prices, r->linear.scale);
}

static bool has_structure(const void *reducer) {
    pn_structure found = structure_of(reducer);
    bool any = false;
    for (size_t i = 0; i < PN_INSPECTIONS; i++)
        any |= pn_uses(INSPECTIONS[i].technique) && INSPECTIONS[i].worth_trying(&found);
    return any;
}

static double first_work(const pn_reducer *r) {
    return pn_tuning.inspection_work + pn_tuning.inspection_item_work * (double)r->sub->n;
}

/* Fewer items may have a structure that more did not. */
static bool needs_a_look(const pn_inspector *inspector, const pn_reducer *r) {
    return inspector->items == 0 ||
           (double)r->sub->n < (double)inspector->items * pn_tuning.recomputing_share;
}

static double next_due(const pn_inspector *inspector, const pn_reducer *r) {
    if (inspector->depth > pn_tuning.nesting_depth)
        return INFINITY;
    double due = needs_a_look(inspector, r) ? pn_tuning.inspection_work : INFINITY;
    for (size_t i = 0; i < PN_INSPECTIONS && inspector->items > 0; i++)
        due = fmin(due, inspector->techniques[i].due);
    return due;
}

void pn_set_sweep_limit(const pn_inspector *inspector, const pn_reducer *r, pn_schedule *schedule,
                        double most) {
    double work = next_due(inspector, r);
    bool unsure = work < most && most == INFINITY && needs_a_look(inspector, r);
    schedule->sweep_limit = (pn_work_limit){fmin(work, most), unsure ? has_structure : NULL, r};
    schedule->refused = false;
}

static double cores_work(const pn_schedule *schedule) {
    return fmax(schedule->work + schedule->overhead,
                schedule->refused ? schedule->sweep_limit.work : 0);
}

bool pn_inspection_is_due(const pn_inspector *inspector, const pn_reducer *r,
                          const pn_schedule *schedule) {
    return cores_work(schedule) >= next_due(inspector, r);
}

static void take_turn(pn_inspector *inspector, size_t which, pn_attempt attempt, double most) {
    pn_reducer *r = attempt.reducer;
    double *due = &inspector->techniques[which].due;
    int64_t bound = pn_leaf_bound(r->pool);
    int64_t value = r->pool->value;
    attempt.turn = inspector->techniques[which].turns++;
    double share =
        first_work(r) * pn_tuning.inspection_share * pow(pn_tuning.inspection_growth, attempt.turn);
    attempt.work_limit = fmin(share, most);
    pn_technique outer = pn_enter(r->sub->run, INSPECTIONS[which].technique);
    INSPECTIONS[which].apply(&attempt);
    pn_leave(r->sub->run, outer);
    inspector->work += attempt.work;
    bool gaining =
        pn_leaf_bound(r->pool) < bound ||
        (double)(r->pool->value - value) > (double)(bound - value) * pn_tuning.gained_share;
    *due = !attempt.unfinished ? INFINITY
           : gaining           ? fmax(*due, share / pn_tuning.gaining_share)
                               : share;
}

pn_outcome pn_inspect(pn_inspector *inspector, pn_reducer *r, const pn_schedule *schedule,
                      double most) {
    pn_attempt attempt = {.reducer = r,
                          .solve_leaf = inspector->solve_leaf,
                          .structure = structure_of(r),
                          .depth = inspector->depth};
    double end = inspector->work + most;
    bool may_nest =
        inspector->depth < pn_tuning.nesting_depth && r->sub->n <= pn_tuning.nested_items;
    bool fresh = needs_a_look(inspector, r);
    inspector->items = fresh ? r->sub->n : inspector->items;
    for (size_t i = 0; i < PN_INSPECTIONS && !pn_is_proved(r->pool) && !r->sub->run->halted; i++) {
        if (!pn_uses(INSPECTIONS[i].technique) ||
            !INSPECTIONS[i].worth_trying(&attempt.structure) || (INSPECTIONS[i].nests && !may_nest))
            inspector->techniques[i].due = INFINITY;
        else if (inspector->work < end &&
                 (fresh || inspector->techniques[i].due <= cores_work(schedule)))
            take_turn(inspector, i, attempt, end - inspector->work);
    }
    return r->sub->run->halted ? PN_STOPPED : PN_OPEN;
}
