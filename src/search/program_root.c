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

static void evaluate(pn_program_root *root, bool ray) {
    pn_propose_multipliers(&root->simplex, ray, root->bound.proposed);
    pn_evaluate_program_bound(&root->bound, ray, root->zeros, root->program->most);
}

/* Pivots up to a limit on work, and lowers the pool's bound. Returns whether there are more to
 * make.
 */
static bool take_turn(pn_program_root *root, double work_limit) {
    pn_technique outer = pn_enter(root->pool->run, PN_SPARSE_SIMPLEX);
    pn_simplex_status status = pivot_until(root, work_limit);
    if (status == PN_SIMPLEX_INFEASIBLE) {
        evaluate(root, true);
        if (root->bound.bound < 0)
            pn_limit_pool(root->pool, -PN_INFINITY);
    }
    evaluate(root, false);
    pn_limit_pool(root->pool, pn_bound_on_value(&root->bound));
    pn_leave(root->pool->run, outer);
    return status == PN_SIMPLEX_UNFINISHED && !pn_is_proved(root->pool);
}

static void list_arrays(void *owner, pn_arrays *arrays) {
    pn_program_root *root = owner;
    PN_PLACE(arrays, root->zeros, root->program->n);
    PN_PLACE(arrays, root->binds, root->program->m);
}

pn_outcome pn_program_root_begin(const pn_program *program, pn_pool *pool, pn_program_root *root) {
    *root = (pn_program_root){.program = program, .pool = pool};
    pn_technique outer = pn_enter(pool->run, PN_SPARSE_SIMPLEX);
    bool ready = pn_allocate_arrays(pool->run, &root->arrays, list_arrays, root) &&
                 pn_clear(pool->run, root->zeros, program->n * sizeof *root->zeros) &&
                 pn_scale_program(program, &root->scaled) &&
                 pn_sparse_simplex_begin(&root->scaled, &root->simplex) &&
                 pn_program_bound_begin(&root->scaled, &root->bound);
    pn_leave(pool->run, outer);
    root->unfinished = ready && take_turn(root, FIRST_PASSES * (double)pass_work(program));
    return ready ? PN_OPEN : pn_failure(pool->run);
}

void pn_program_root_end(pn_program_root *root) {
    pn_program_bound_end(&root->bound);
    pn_sparse_simplex_end(&root->simplex);
    pn_scaled_program_end(&root->scaled);
    pn_free_arrays(&root->arrays);
}

/* A constraint binds if its slack is nonbasic, or it is an equation. */
static void note_binding_constraints(pn_program_root *root) {
    const pn_program *program = root->program;
    const pn_sparse_simplex *simplex = &root->simplex;
    for (size_t i = 0; i < program->m; i++) {
        root->binds[i] = !simplex->is_basic[program->n + i] ||
                         program->constraints[i].low == program->constraints[i].high;
        if (root->pool->reported && fabs(simplex->reduced_costs[program->n + i]) > LEAST_MULTIPLIER)
            pn_record_price(program, i, root->pool);
    }
}

/* A turn that is long beside a dive is preceded by one, in case of a stop. */
pn_outcome pn_relax_program_root(pn_program_root *root) {
    pn_pool *pool = root->pool;
    double pass = (double)pass_work(root->program);
    double most_work = PASSES_PER_CONSTRAINT * (double)root->program->m * pass;
    while (root->unfinished && (double)pn_simplex_work(&root->simplex) < most_work) {
        double work = (double)pn_simplex_work(&root->simplex);
        if (pool->run->halted || (work > pn_tuning.diving_work && !pn_dive(&root->simplex, pool)))
            return pn_failure(pool->run);
        root->unfinished = take_turn(root, pn_tuning.turn_growth * work);
    }
    note_binding_constraints(root);
    return pool->run->halted ? PN_STOPPED : PN_OPEN;
}

pn_outcome pn_make_program_core(const pn_program_root *root, pn_wide cutoff, pn_program *core) {
    pn_run *run = root->pool->run;
    pn_wide gap = pn_program_gap(&root->bound, pn_round_cutoff(&root->scaled, cutoff));
    pn_domain domain;
    *core = (pn_program){0};
    if (!pn_domain_begin(root->program, &domain))
        return PN_NO_MEMORY;
    pn_technique outer = pn_enter(run, PN_PROPAGATION);
    pn_fix_by_reduced_costs(&domain, &root->bound, gap);
    pn_fix_slacks(&domain, &root->bound, gap);
    pn_outcome outcome = pn_make_subprogram(
        &domain, (pn_subprogram_options){.priorities = root->bound.reduced_costs}, core);
    pn_tally(run, PN_FIXED, domain.trail_length);
    pn_domain_end(&domain);
    pn_leave(run, outer);
    return outcome == PN_FOUND ? PN_OPEN : outcome;
}
