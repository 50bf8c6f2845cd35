/* Orders the variables by how much the relaxation wants them, and takes each if it can. */
#include "search/diving.h"

#include "presolve/propagation.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

/* A choice that fails may have propagated far. Once those have taken this many passes over the
 * matrix, the other variables are left out if they can be. */
enum { FAILED_PASSES = 4 };

typedef struct candidate {
    float priority, reduced_cost;
    uint32_t variable;
    bool wanted;
} candidate;

#define SORT_NAME(verb) verb##_candidates
#define SORT_TYPE candidate
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->priority != (b)->priority           ? (a)->priority > (b)->priority                      \
     : (a)->reduced_cost != (b)->reduced_cost ? (a)->reduced_cost > (b)->reduced_cost              \
                                              : (a)->variable < (b)->variable)
#include "runtime/sort_template.h"

static float finite_or_zero(double x) { return fabs(x) < 1e30 ? (float)x : 0; }

/* Those of value come first, by their levels. The others are taken only for their sake, so they are
 * wanted only if the relaxation mostly takes them. */
static candidate candidate_for(const pn_sparse_simplex *simplex, uint32_t j) {
    bool valuable = simplex->scaled->program->values[j] > 0;
    double level = fmin(fmax(simplex->levels[j], 0), 1);
    return (candidate){.priority = (float)(valuable ? 1 + level : level),
                       .reduced_cost = finite_or_zero(simplex->reduced_costs[j]),
                       .variable = j,
                       .wanted = valuable || level > 0.5};
}

/* Fixes it at one bound, or failing that rules out the half of its range that is nearer to there.
 * False if both fail. */
static bool decide(pn_domain *domain, uint32_t j, pn_which_bound first, size_t *failed_work) {
    size_t trail_length = domain->trail_length;
    size_t work = domain->work;
    pn_keep_near(domain, j, first, 0);
    if (pn_propagate(domain))
        return true;
    *failed_work += domain->work - work;
    pn_undo(domain, trail_length);
    pn_keep_near(domain, j, first == PN_LOW_BOUND ? PN_HIGH_BOUND : PN_LOW_BOUND,
                 (domain->high[j] - domain->low[j]) / 2);
    return pn_propagate(domain);
}

static bool fix_in_order(pn_domain *domain, const candidate *order) {
    const pn_program *program = domain->program;
    size_t failed_work = 0;
    for (size_t k = 0; k < program->n; k++) {
        uint32_t j = order[k].variable;
        bool wanted = order[k].wanted && failed_work <= FAILED_PASSES * program->entries;
        pn_which_bound first = wanted ? PN_HIGH_BOUND : PN_LOW_BOUND;
        if (pn_stopped_at(program->model->run, k))
            return false;
        while (!pn_is_fixed(domain, j))
            if (!decide(domain, j, first, &failed_work))
                return false;
    }
    return true;
}

bool pn_dive(const pn_sparse_simplex *simplex, pn_pool *pool) {
    const pn_program *program = simplex->scaled->program;
    pn_run *run = pool->run;
    pn_domain domain = {0};
    candidate *order = NULL;
    if (!pn_uses(PN_DIVING))
        return true;
    pn_technique outer = pn_enter(run, PN_DIVING);
    bool ready = PN_NEW(run, order, program->n) && pn_domain_begin(program, &domain);
    for (uint32_t j = 0; j < program->n && ready; j++)
        order[j] = candidate_for(simplex, j);
    if (ready && sort_candidates(run, order, program->n) && pn_propagate(&domain) &&
        fix_in_order(&domain, order) && !run->halted)
        pn_offer_point(program, domain.low, pool);
    pn_domain_end(&domain);
    PN_DELETE(run, order, program->n);
    pn_leave(run, outer);
    return ready && !run->halted && !pool->failed;
}
