/* The table of the techniques for structure, and the work that each gets. */
#include "leaf/structure_turns.h"

#include "leaf/nested_core.h"
#include "presolve/reduce.h"
#include "runtime/stats.h"
#include "structure/beam_search.h"
#include "structure/counts.h"
#include "structure/fill.h"
#include "structure/kinds.h"
#include "structure/near_divisor.h"

#include <math.h>

typedef struct technique {
    pn_technique technique;
    bool nests;     /* it calls the leaf on all the items */
    bool backs_off; /* a turn that gains nothing delays the next */
    bool (*worth_trying)(const pn_structure *found);
    void (*apply)(pn_attempt *attempt);
} technique;

static bool has_pattern(const pn_structure *found) {
    return found->clustered || found->in_pieces || found->repeated || found->modulus > 0 ||
           found->near_divisor > 0;
}
static bool is_numerous(const pn_structure *found) {
    return found->numerous && (found->tied || has_pattern(found));
}
/* With a pattern in the weights, a tiny gap more likely means that the bound is too high. */
static bool may_fill(const pn_structure *found) {
    return found->tied || (found->tiny_gap && !has_pattern(found));
}
static bool has_near_divisor(const pn_structure *found) { return found->near_divisor > 0; }
static bool has_modulus(const pn_structure *found) { return found->modulus > 0; }
static bool is_clustered(const pn_structure *found) {
    return found->clustered && !found->in_pieces;
}
static bool has_kinds(const pn_structure *found) { return found->in_pieces || found->repeated; }
static bool is_varied(const pn_structure *found) { return found->varied; }

/* A nested core comes first, since it takes the fewest passes, and then the lattice, since it ends
 * most searches of a few kinds at once. Remainders come next, since filling wastes its turn on a
 * bound that no remainder allows. */
static const technique TECHNIQUES[PN_STRUCTURE_TECHNIQUES] = {
    {.technique = PN_NESTED_CORE,
     .nests = false,
     .worth_trying = is_numerous,
     .apply = pn_solve_nested_core},
    {.technique = PN_LATTICE_BRANCHING,
     .nests = false,
     .worth_trying = has_kinds,
     .apply = pn_search_kinds},
    {.technique = PN_REMAINDERS,
     .nests = true,
     .worth_trying = has_modulus,
     .apply = pn_count_remainders},
    {.technique = PN_FILLING, .nests = false, .worth_trying = may_fill, .apply = pn_fill_exactly},
    {.technique = PN_NEAR_DIVISOR,
     .nests = true,
     .worth_trying = has_near_divisor,
     .apply = pn_round_to_divisor},
    {.technique = PN_CLUSTERS,
     .nests = true,
     .worth_trying = is_clustered,
     .apply = pn_count_clusters},
    {.technique = PN_BEAM_SEARCH,
     .nests = true,
     .backs_off = true,
     .worth_trying = is_varied,
     .apply = pn_beam_search},
};

static pn_structure structure_of(const pn_reducer *r) {
    pn_multipliers multipliers = pn_tightest_multipliers(r);
    pn_structure found = pn_find_structure(r->sub, &multipliers, r->linear.scale);
    found.tiny_gap =
        r->sub->n > pn_tuning.near_tie_items &&
        pn_free_bound(r) - pn_needed(r->sub) < r->linear.per_weight / pn_tuning.near_tie_share;
    return found;
}

static bool has_structure(const void *reducer) {
    pn_structure found = structure_of(reducer);
    bool any = false;
    for (size_t i = 0; i < PN_STRUCTURE_TECHNIQUES; i++)
        any |= pn_uses(TECHNIQUES[i].technique) && TECHNIQUES[i].worth_trying(&found);
    return any;
}

static double first_work(const pn_reducer *r) {
    return pn_tuning.detection_work + pn_tuning.first_turn_item_work * (double)r->sub->n;
}

/* Fewer items may have a structure that more did not. */
static bool needs_detection(const pn_structure_turns *turns, const pn_reducer *r) {
    return turns->items == 0 ||
           (double)r->sub->n < (double)turns->items * pn_tuning.recomputing_share;
}

static double next_due(const pn_structure_turns *turns, const pn_reducer *r) {
    if (turns->depth > pn_tuning.nesting_depth)
        return INFINITY;
    double due = needs_detection(turns, r) ? pn_tuning.detection_work : INFINITY;
    for (size_t i = 0; i < PN_STRUCTURE_TECHNIQUES && turns->items > 0; i++)
        due = fmin(due, turns->techniques[i].due);
    return due;
}

void pn_set_sweep_limit(const pn_structure_turns *turns, const pn_reducer *r, pn_schedule *schedule,
                        double most) {
    double work = next_due(turns, r);
    /* Until detection has run, a sweep is cut short only if detection would find something. */
    bool untested = work < most && most == INFINITY && needs_detection(turns, r);
    schedule->sweep_limit = (pn_work_limit){
        .work = fmin(work, most), .test = untested ? has_structure : NULL, .context = r};
    schedule->abandoned = false;
}

static double cores_work(const pn_schedule *schedule) {
    return fmax(schedule->work + schedule->overhead,
                schedule->abandoned ? schedule->sweep_limit.work : 0);
}

bool pn_structure_is_due(const pn_structure_turns *turns, const pn_reducer *r,
                         const pn_schedule *schedule) {
    return cores_work(schedule) >= next_due(turns, r);
}

/* The k-th turn gets first_work * structure_share * structure_growth^k. The next is due when the
 * cores have done as much, or sooner if this one gained ground. With many count vectors, one that
 * nests can go on lowering the bound a little. So after its first turn, only a fall by
 * `lowered_share` of the gap counts as a gain. */
static void take_turn(pn_structure_turns *turns, size_t which, pn_attempt attempt, double most) {
    pn_reducer *r = attempt.reducer;
    double *due = &turns->techniques[which].due;
    int64_t bound = pn_leaf_bound(r->pool);
    int64_t value = r->pool->value;
    attempt.turn = turns->techniques[which].taken++;
    double share = first_work(r) * pn_tuning.structure_share;
    for (unsigned k = 0; k < attempt.turn; k++)
        share *= pn_tuning.structure_growth;
    attempt.work_limit = fmin(share, most);
    attempt.most_work = most;
    pn_technique outer = pn_enter(r->sub->run, TECHNIQUES[which].technique);
    TECHNIQUES[which].apply(&attempt);
    pn_leave(r->sub->run, outer);
    turns->work += attempt.work;
    double gap = (double)(bound - value);
    double least_fall =
        TECHNIQUES[which].nests && attempt.turn > 0 ? gap * pn_tuning.lowered_share : 0;
    bool gaining = (double)(bound - pn_leaf_bound(r->pool)) > least_fall ||
                   (double)(r->pool->value - value) > gap * pn_tuning.gained_share;
    bool barren = TECHNIQUES[which].backs_off && r->pool->value == value;
    *due = !attempt.unfinished ? INFINITY
           : gaining           ? fmax(*due, share / pn_tuning.gaining_share)
           : barren            ? share * pn_tuning.barren_delay
                               : share;
}

/* After a turn that has closed most of the gap, many items can be fixed before the next. */
static bool reduction_pays(const pn_attempt *attempt, int64_t gap_before) {
    const pn_reducer *r = attempt->reducer;
    return attempt->structure.numerous && (double)(pn_free_bound(r) - pn_needed(r->sub)) <
                                              (double)gap_before * pn_tuning.reducing_share;
}

pn_outcome pn_try_structure(pn_structure_turns *turns, pn_reducer *r, const pn_schedule *schedule,
                            double most) {
    pn_attempt attempt = {.reducer = r,
                          .solve_leaf = turns->solve_leaf,
                          .structure = structure_of(r),
                          .depth = turns->depth};
    double end = turns->work + most;
    bool fresh = needs_detection(turns, r);
    turns->items = fresh ? r->sub->n : turns->items;
    for (size_t i = 0;
         i < PN_STRUCTURE_TECHNIQUES && !pn_is_proved(r->pool) && !r->sub->run->halted; i++) {
        bool may_nest =
            turns->depth < pn_tuning.nesting_depth && r->sub->n <= pn_tuning.nested_items;
        int64_t gap = pn_free_bound(r) - pn_needed(r->sub);
        if (!pn_uses(TECHNIQUES[i].technique) || !TECHNIQUES[i].worth_trying(&attempt.structure) ||
            (TECHNIQUES[i].nests && !may_nest))
            turns->techniques[i].due = INFINITY;
        else if (turns->work < end && (fresh || turns->techniques[i].due <= cores_work(schedule)))
            take_turn(turns, i, attempt, end - turns->work);
        if (!reduction_pays(&attempt, gap))
            continue;
        pn_outcome outcome = pn_reduce(r, false);
        if (outcome != PN_OPEN || needs_detection(turns, r))
            return outcome;
        attempt.structure = structure_of(r);
    }
    return r->sub->run->halted ? PN_STOPPED : PN_OPEN;
}
