/* Fixes variables by their reduced costs, and slacks by their multipliers. */
#include "presolve/cost_fixing.h"

void pn_fix_by_reduced_costs(pn_domain *domain, const pn_program_bound *bound, pn_wide gap) {
    for (size_t j = 0; j < domain->program->n && !domain->empty; j++) {
        int64_t width = domain->high[j] - domain->low[j];
        pn_wide cost = pn_abs(bound->reduced_costs[j]);
        if (width > 0 && cost * width > gap)
            pn_keep_near(domain, j, bound->reduced_costs[j] > 0 ? PN_ABOVE : PN_BELOW,
                         width == 1 ? 0 : gap / cost);
    }
    domain->work += domain->program->n;
}

/* The other side moves in by the distance between the two. */
void pn_fix_slacks(pn_domain *domain, const pn_program_bound *bound, pn_wide gap) {
    const pn_program *program = domain->program;
    for (size_t i = 0; i < program->m; i++) {
        const pn_sparse_constraint *constraint = &program->constraints[i];
        if (constraint->unit && pn_abs(bound->multipliers[i]) > gap)
            pn_take_room(domain, i, bound->multipliers[i] > 0 ? PN_BELOW : PN_ABOVE,
                         constraint->high - constraint->low);
    }
}
