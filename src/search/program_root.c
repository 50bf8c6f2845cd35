/* Runs the sparse simplex method in turns, and fixes by its reduced costs. */
#include "search/program_root.h"

#include "presolve/cost_fixing.h"
#include "presolve/subprogram.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "search/diving.h"
#include "search/program_to_model.h"

/* Work, in passes over the matrix: of the first turn, and for each constraint, after which the
 * method is taken to cycle. */
enum { FIRST_PASSES = 64, PASSES_PER_CONSTRAINT = 256 };

static const double LEAST_MULTIPLIER = 1e-7; /* as scaled; lesser ones come of the perturbation */

static size_t pass_work(const pn_program *program) {
    return program->entries + program->n + program->m + 1;
}

static pn_simplex_status pivot_until(pn_program_root *root, double work_limit) {
    pn_run *run = root->pool->run;
    pn_simplex_status status = PN_SIMPLEX_UNFINISHED;
    while (status == PN_SIMPLEX_UNFINISHED &&
           (double)pn_simplex_work(&root->simplex) < work_limit && !pn_stopped(run))
        status = pn_run_sparse_simplex(&root->simplex, -INFINITY,
                                       pn_simplex_work(&root->simplex) + pn_tuning.poll_mask + 1);
    return status;
}

static void evaluate(pn_program_root *root, const pn_domain *domain, bool ray) {
    pn_propose_multipliers(&root->simplex, ray, root->bound.proposed);
    pn_evaluate_program_bound(&root->bound, ray, domain->low, domain->high);
}

static void limit_pool(pn_program_root *root, const pn_domain *domain, pn_simplex_status status) {
    if (status == PN_SIMPLEX_INFEASIBLE) {
        evaluate(root, domain, true);
        if (root->bound.bound < 0)
            pn_limit_pool(root->pool, -PN_INFINITY);
    }
    evaluate(root, domain, false);
    pn_limit_pool(root->pool, pn_bound_on_value(&root->bound));
}

/* PN_FOUND once the relaxation has been solved, PN_OPEN if not yet, or a failure. */
static pn_outcome take_turn(pn_program_root *root, double work_limit) {
    pn_run *run = root->pool->run;
    pn_domain domain;
    pn_technique outer = pn_enter(run, PN_SPARSE_SIMPLEX);
    pn_simplex_status status = pivot_until(root, work_limit);
    bool done = pn_domain_begin(root->program, &domain);
    if (done)
        limit_pool(root, &domain, status);
    if (done && !run->halted && !pn_is_proved(root->pool) && pn_propagate(&domain))
        done = pn_dive(&root->simplex, &domain, root->pool);
    pn_domain_end(&domain);
    pn_leave(run, outer);
    return !done || run->halted                                           ? pn_failure(run)
           : status == PN_SIMPLEX_UNFINISHED && !pn_is_proved(root->pool) ? PN_OPEN
                                                                          : PN_FOUND;
}

pn_outcome pn_program_root_begin(const pn_program *program, pn_pool *pool, pn_program_root *root) {
    *root = (pn_program_root){.program = program, .pool = pool};
    pn_technique outer = pn_enter(pool->run, PN_SPARSE_SIMPLEX);
    bool ready = PN_NEW(pool->run, root->binds, program->m) &&
                 pn_scale_program(program, &root->scaled) &&
                 pn_sparse_simplex_begin(&root->scaled, &root->simplex) &&
                 pn_program_bound_begin(&root->scaled, &root->bound);
    pn_leave(pool->run, outer);
    pn_outcome outcome =
        ready ? take_turn(root, FIRST_PASSES * (double)pass_work(program)) : pn_failure(pool->run);
    root->solved = outcome == PN_FOUND;
    return root->solved ? PN_OPEN : outcome;
}

void pn_program_root_end(pn_program_root *root) {
    pn_program_bound_end(&root->bound);
    pn_sparse_simplex_end(&root->simplex);
    pn_scaled_program_end(&root->scaled);
    if (root->binds)
        PN_DELETE(root->pool->run, root->binds, root->program->m);
}

/* A constraint binds if its slack is nonbasic, or it is an equation. */
pn_outcome pn_relax_program_root(pn_program_root *root) {
    const pn_program *program = root->program;
    const pn_sparse_simplex *simplex = &root->simplex;
    double most_work = PASSES_PER_CONSTRAINT * (double)program->m * (double)pass_work(program);
    while (!root->solved && (double)pn_simplex_work(simplex) < most_work) {
        pn_outcome outcome =
            take_turn(root, pn_tuning.turn_growth * (double)pn_simplex_work(simplex));
        if (outcome != PN_OPEN && outcome != PN_FOUND)
            return outcome;
        root->solved = outcome == PN_FOUND;
    }
    for (size_t i = 0; i < program->m; i++) {
        root->binds[i] = !simplex->is_basic[program->n + i] ||
                         program->constraints[i].low == program->constraints[i].high;
        if (root->pool->reported && fabs(simplex->reduced_costs[program->n + i]) > LEAST_MULTIPLIER)
            pn_record_price(program, i, root->pool);
    }
    return PN_OPEN;
}

pn_outcome pn_make_program_core(const pn_program_root *root, pn_wide cutoff, pn_program *core) {
    pn_run *run = root->pool->run;
    pn_wide gap = pn_program_gap(&root->bound, pn_round_cutoff(&root->scaled, cutoff));
    pn_domain domain;
    pn_outcome outcome = PN_NO_MEMORY;
    *core = (pn_program){0};
    pn_technique outer = pn_enter(run, PN_PROPAGATION);
    if (pn_domain_begin(root->program, &domain)) {
        pn_fix_by_reduced_costs(&domain, &root->bound, gap);
        pn_fix_slacks(&domain, &root->bound, gap);
        outcome = !pn_propagate(&domain)                      ? PN_NONE
                  : !pn_make_subprogram(&domain, false, core) ? pn_failure(run)
                  : core->infeasible                          ? PN_NONE
                                                              : PN_OPEN;
        pn_tally(run, PN_FIXED, domain.trail_length);
    }
    pn_domain_end(&domain);
    pn_leave(run, outer);
    return outcome;
}
