/* Applies the three steps of reduced_costs.h to the linear or the cardinality bound. */
#include "presolve/reduced_costs.h"

#include "bound/lattice.h"
#include "presolve/equal_weights.h"
#include "presolve/fix.h"
#include "runtime/stats.h"

static pn_outcome fix_by(pn_reducer *r, const pn_relaxation *relaxed) {
    pn_subproblem *sub = r->sub;
    if (pn_bound_free_items(r, pn_relaxed_bound(relaxed)) == PN_NONE)
        return PN_NONE;
    pn_technique outer = pn_enter(sub->run, PN_LATTICE_BOUND);
    pn_lattice_limits limits =
        pn_find_lattice_limits(sub->run, sub->items, sub->n, relaxed, pn_needed(sub));
    pn_outcome outcome = pn_bound_free_items(r, limits.bound);
    pn_leave(sub->run, outer);
    if (outcome == PN_OPEN)
        outcome = pn_fix_by_reduced_cost(sub, &relaxed->multipliers, limits.cost);
    if (outcome == PN_OPEN && pn_uses(PN_EQUAL_WEIGHTS)) {
        pn_enter(sub->run, PN_EQUAL_WEIGHTS);
        outcome = pn_fix_equal_weights(sub, &relaxed->multipliers, limits.cost);
        pn_leave(sub->run, outer);
    }
    return outcome;
}

pn_outcome pn_fix_by_ratio(pn_reducer *r) {
    if (pn_update_break(r) != PN_OPEN)
        return PN_STOPPED;
    pn_relaxation relaxed = pn_linear_relaxation(&r->prefix);
    r->linear = relaxed.multipliers;
    r->linear_gap = pn_gap(&relaxed, pn_needed(r->sub));
    return fix_by(r, &relaxed);
}

pn_outcome pn_fix_by_count(pn_reducer *r) {
    assert(r->limit.multipliers.per_item != 0);
    pn_multipliers multipliers = pn_tightest_multipliers(r);
    pn_relaxation relaxed;
    return pn_relax(r->sub, &multipliers, &relaxed) ? fix_by(r, &relaxed) : PN_OPEN;
}
