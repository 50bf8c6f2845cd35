/* Fixes variables by their reduced costs, and slacks by their multipliers. */
#include "presolve/cost_fixing.h"

void pn_fix_by_reduced_costs(pn_domain *domain, const pn_program_bound *bound, pn_wide gap) {
    assert(gap >= 0);
    for (size_t j = 0; j < domain->program->n && !domain->empty; j++) {
        int64_t width = domain->high[j] - domain->low[j];
        pn_wide cost = pn_abs(bound->reduced_costs[j]);
        if (cost > 0 && cost * width > gap)
            pn_keep_near(domain, j, bound->reduced_costs[j] > 0 ? PN_HIGH_BOUND : PN_LOW_BOUND,
                         width == 1 ? 0 : gap / cost);
    }
    domain->work += domain->program->n;
}

/* A slack is a whole number, so |y| > gap leaves it 0. For y > 0 the low limit then rises to the
 * high one, which takes high - low from the room below; and the same the other way round. Only unit
 * constraints are held, since an exact total on weights would make a model much harder. */
void pn_fix_slacks(pn_domain *domain, const pn_program_bound *bound, pn_wide gap) {
    const pn_program *program = domain->program;
    for (size_t i = 0; i < program->m; i++) {
        const pn_sparse_constraint *constraint = &program->constraints[i];
        if (constraint->unit && pn_abs(bound->multipliers[i]) > gap)
            pn_take_room(domain, i, bound->multipliers[i] > 0 ? PN_BELOW : PN_ABOVE,
                         constraint->high - constraint->low);
    }
}
