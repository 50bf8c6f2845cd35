/* Takes a program through presolve, its root and its cores, until the pool is proved. */
#include "search/program_search.h"

#include "presolve/program_presolve.h"
#include "search/diving.h"
#include "search/program_cores.h"
#include "search/program_to_model.h"

static bool goes_on(pn_outcome outcome, const pn_pool *pool) {
    return outcome == PN_OPEN && !pn_is_proved(pool);
}

/* Presolve and the first dive are to these rules what the greedy selection is to a plain problem,
 * so a stop waits a moment for them. */
static int64_t defer_stop(const pn_model *model, const pn_pool *pool) {
    const pn_linear_rules *rules = model->linear;
    size_t terms = rules->count > 0 ? rules->starts[rules->count] : 0;
    return pn_defer_stop_for(pool, pn_tuning.deferred_entry_items * (model->n + terms));
}

static void dive_after_stop(const pn_program_root *root) {
    pn_run *run = root->pool->run;
    int64_t deferral = defer_stop(root->program->model, root->pool);
    pn_dive(&root->simplex, root->pool);
    pn_end_deferral(run, deferral);
    run->halted = true;
}

/* A large program dives at once, since a stop would not wait for that. Otherwise the first core
 * usually finds a better selection sooner. */
static pn_outcome search_from_root(const pn_program *program, pn_pool *pool) {
    pn_program_root root;
    int64_t deferral = defer_stop(program->model, pool);
    pn_outcome outcome = pn_program_root_begin(program, pool, &root);
    bool begun = outcome == PN_OPEN;
    if (begun && program->entries > pn_tuning.diving_entries && !pn_dive(&root.simplex, pool))
        outcome = pn_failure(pool->run);
    pn_end_deferral(pool->run, deferral);
    if (goes_on(outcome, pool))
        outcome = pn_relax_program_root(&root);
    if (goes_on(outcome, pool))
        outcome = pn_solve_program_cores(&root);
    if (begun && outcome == PN_STOPPED && pool->count == 0 && pool->reported)
        dive_after_stop(&root);
    pn_program_root_end(&root);
    return outcome;
}

/* A stop that comes before any selection still leads to the root, for its dive. */
static pn_outcome search_presolved(pn_program_solve *solve) {
    pn_model_call call = {.solve = solve, .most_constraints = pn_tuning.root_constraints};
    pn_outcome outcome = pn_conclude_solve(solve, pn_solve_as_model(&call));
    bool lacks_selection = outcome == PN_STOPPED && solve->pool->count == 0;
    return goes_on(outcome, solve->pool) || lacks_selection
               ? search_from_root(solve->program, solve->pool)
               : outcome;
}

pn_outcome pn_search_program(const pn_model *model, const pn_pool *earlier, pn_pool *pool) {
    pn_program program;
    pn_program_solve solve = {.program = &program,
                              .pool = pool,
                              .trial_cutoff = pool->cutoff,
                              .whole = true,
                              .work_limit = INFINITY};
    int64_t deferral = defer_stop(model, pool);
    pn_outcome outcome = pn_presolve_program(model, earlier, pool->wanted == 1, &program);
    pn_end_deferral(model->run, deferral);
    if (goes_on(outcome, pool))
        outcome = search_presolved(&solve);
    outcome = pn_conclude_solve(&solve, outcome);
    pn_program_end(&program);
    return pn_is_proved(pool) && !pool->failed ? PN_NONE : outcome;
}
