/* Chooses the trial cutoffs, and hands each core to the search of a model or to the tree. */
#include "search/program_search.h"

#include "presolve/program_presolve.h"
#include "runtime/stats.h"
#include "search/program_root.h"
#include "search/program_to_model.h"

typedef struct core_series {
    pn_program_root *root;
    pn_pool *pool;
    pn_wide top;         /* the pool's bound before the first core */
    double drop, growth; /* top less the next trial cutoff, and its factor from one to the next */
    double work, last_work; /* of the current core, and of the last */
    pn_wide tried;          /* the last cutoff whose core was too large for a model */
} core_series;

/* The greatest power of two that fewer than `rank` variables' reduced costs are below. */
static double cost_at_rank(const pn_program_root *root, size_t rank) {
    enum { LENGTHS = 128 };
    size_t counts[LENGTHS] = {0};
    for (size_t j = 0; j < root->program->n; j++)
        if (!root->simplex.is_basic[j])
            counts[pn_bit_length(pn_abs(root->bound.reduced_costs[j]))]++;
    int length = 0;
    for (size_t below = counts[0]; length + 1 < LENGTHS && below + counts[length + 1] < rank;)
        below += counts[++length];
    return ldexp(1, length) / (double)root->bound.scale;
}

/* As in core_solves.c, the first core has a few variables, and more for the runners-up. */
static void choose_first_trial(core_series *series) {
    size_t digits = (size_t)pn_bit_length((pn_wide)series->pool->wanted - 1);
    series->top = series->pool->bound;
    series->drop = cost_at_rank(series->root, pn_tuning.first_variables + digits * digits / 4);
    series->growth = 2;
}

/* If z' - (top - z') / 4 <= z, a trial cutoff z' would only be followed by the pool's cutoff z. */
static pn_wide trial_cutoff_of(const core_series *series) {
    const pn_pool *pool = series->pool;
    pn_wide trial = pn_min_wide(series->top - (pn_wide)fmin(series->drop, 0x1p100), pool->bound);
    return trial - (series->top - trial) / 4 <= pool->cutoff ? pool->cutoff : trial;
}

/* Each core should take core_solve_growth times the work of the last. If log(work) is linear in
 * the drop, that calls for stretching the last step by log(wanted growth) / log(seen growth). */
static void choose_next_trial(core_series *series, double work) {
    work = fmax(work, pn_tuning.core_solve_work);
    double doublings = fmax(pn_rough_log2(work / fmax(series->last_work, 1)), 0.5);
    double stretch =
        series->last_work > 0 ? pn_rough_log2(pn_tuning.core_solve_growth) / doublings : 1;
    series->growth = 1 + fmin(fmax((series->growth - 1) * fmin(stretch, pn_tuning.most_stretch),
                                   pn_tuning.least_growth - 1),
                              pn_tuning.most_tree_growth - 1);
    series->drop = (double)(series->top - series->pool->bound) * series->growth;
    series->last_work = work;
}

static pn_outcome solve_by_model(const core_series *series, pn_program_solve *solve, bool whole,
                                 bool *too_large) {
    pn_model_call call = {.solve = solve,
                          .binds = series->root->binds,
                          .most_constraints = pn_tuning.core_constraints,
                          .whole = whole};
    pn_outcome outcome = pn_solve_as_model(&call);
    *too_large = call.too_large;
    return outcome;
}

static pn_outcome solve_by_either(const core_series *series, pn_program_solve *solve, bool whole) {
    bool too_large = false;
    pn_outcome outcome = solve_by_model(series, solve, whole, &too_large);
    return too_large ? pn_search_program_tree(solve) : outcome;
}

/* A core's best selection is a good one even if it falls short of the trial cutoff, so some work
 * goes to finding that first. It often finishes the core too. */
static pn_outcome solve_core(core_series *series, const pn_program *core, pn_wide trial_cutoff) {
    pn_pool *pool = series->pool;
    bool whole = trial_cutoff == pool->cutoff;
    pn_program_solve solve = {.program = core,
                              .pool = pool,
                              .trial_cutoff = pool->cutoff,
                              .work_limit = pn_tuning.first_core_work + series->last_work};
    pn_outcome outcome =
        whole || pool->wanted > 1 ? PN_OPEN : solve_by_either(series, &solve, false);
    if (outcome == PN_OPEN) {
        solve = (pn_program_solve){
            .program = core, .pool = pool, .trial_cutoff = trial_cutoff, .work_limit = INFINITY};
        outcome = solve_by_either(series, &solve, whole);
    }
    series->work = solve.work;
    return outcome;
}

static void end_core(pn_pool *pool, pn_program *core) {
    pool->ranks.base = NULL; /* it may be this core's */
    pn_program_end(core);
}

/* After a complete search for a trial cutoff, nothing is left that reaches it. */
static pn_outcome conclude(pn_pool *pool, pn_outcome outcome, pn_wide trial_cutoff) {
    if (outcome == PN_NONE)
        pn_limit_pool(pool, pn_max_wide(trial_cutoff, pool->cutoff) - 1);
    return outcome == PN_NONE ? PN_OPEN : outcome;
}

static pn_outcome solve_next_core(core_series *series) {
    pn_wide trial_cutoff = trial_cutoff_of(series);
    pn_program core;
    pn_outcome outcome = pn_make_program_core(series->root, trial_cutoff, &core);
    series->work = 0;
    if (outcome == PN_OPEN)
        outcome = solve_core(series, &core, trial_cutoff);
    end_core(series->pool, &core);
    outcome = conclude(series->pool, outcome, trial_cutoff);
    choose_next_trial(series, series->work);
    return outcome;
}

/* The search of a model has trial cutoffs of its own, so it gets all that is left as soon as that
 * is a model. */
static pn_outcome try_last_core(core_series *series) {
    pn_pool *pool = series->pool;
    pn_program core;
    bool too_large = false;
    series->tried = pool->cutoff;
    pn_outcome outcome = pn_make_program_core(series->root, pool->cutoff, &core);
    pn_program_solve solve = {
        .program = &core, .pool = pool, .trial_cutoff = pool->cutoff, .work_limit = INFINITY};
    if (outcome == PN_OPEN)
        outcome = solve_by_model(series, &solve, true, &too_large);
    end_core(pool, &core);
    return conclude(pool, outcome, series->tried);
}

static pn_outcome solve_cores(pn_program_root *root) {
    pn_pool *pool = root->pool;
    core_series series = {.root = root, .pool = pool, .tried = -PN_INFINITY};
    pn_outcome outcome = PN_OPEN;
    choose_first_trial(&series);
    while (outcome == PN_OPEN && !pn_is_proved(pool)) {
        bool may_be_last = series.last_work > 0 && pool->cutoff > series.tried &&
                           trial_cutoff_of(&series) > pool->cutoff;
        outcome = pn_stopped(pool->run) ? PN_STOPPED
                  : may_be_last         ? try_last_core(&series)
                                        : solve_next_core(&series);
    }
    return outcome;
}

static pn_outcome try_whole_program(const pn_program *program, pn_pool *pool) {
    pn_program_solve solve = {
        .program = program, .pool = pool, .trial_cutoff = pool->cutoff, .work_limit = INFINITY};
    pn_model_call call = {
        .solve = &solve, .most_constraints = pn_tuning.root_constraints, .whole = true};
    return conclude(pool, pn_solve_as_model(&call), solve.trial_cutoff);
}

/* Presolve and the first dive are to these rules what the greedy selection is to a plain problem,
 * so a stop waits a moment for them. */
pn_outcome pn_search_program(const pn_model *model, const pn_pool *earlier, pn_pool *pool) {
    const pn_linear_rules *rules = model->linear;
    size_t size = pn_tuning.deferred_entry_items *
                  (model->n + (rules->count > 0 ? rules->starts[rules->count] : 0));
    pn_program program;
    pn_program_root root = {0};
    int64_t deferral = pn_defer_stop_for(pool, size);
    pn_outcome outcome = conclude(
        pool, pn_presolve_program(model, earlier, pool->wanted == 1, &program), pool->cutoff);
    pn_end_deferral(model->run, deferral);
    if (outcome == PN_OPEN && !pn_is_proved(pool))
        outcome = try_whole_program(&program, pool);
    if ((outcome == PN_OPEN ||
         (outcome == PN_STOPPED && pool->count == 0 && program.arrays.block)) &&
        !pn_is_proved(pool)) {
        deferral = pn_defer_stop_for(pool, size);
        outcome = pn_program_root_begin(&program, pool, &root);
        pn_end_deferral(model->run, deferral);
    }
    if (outcome == PN_OPEN && !pn_is_proved(pool))
        outcome = pn_relax_program_root(&root);
    if (outcome == PN_OPEN && !pn_is_proved(pool))
        outcome = solve_cores(&root);
    pn_program_root_end(&root);
    end_core(pool, &program);
    return pn_is_proved(pool) && !pool->failed ? PN_NONE : outcome;
}
