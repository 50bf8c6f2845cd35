/* Chooses the trial cutoffs, and the solver of each core. */
#include "search/program_cores.h"

#include "runtime/stats.h"
#include "search/diving.h"
#include "search/program_neighbourhoods.h"
#include "search/program_to_model.h"
#include "tree/diagram_tree.h"
#include "tree/propagating_tree.h"

typedef struct core_series {
    pn_program_root *root;
    pn_pool *pool;
    pn_wide top;         /* the pool's bound before the first core */
    double drop, growth; /* top less the next trial cutoff, and its factor from one to the next */
    double work, last_work; /* of the current core, and of the last; 0 before the first */
    pn_wide tried;          /* the last cutoff whose whole core was tried as a model */
    double whole_work;      /* for the next try, if that model is a relaxation */
    bool by_diagram;        /* the last core was solved so */
    pn_neighbourhood_history neighbourhoods;
} core_series;

/* The greatest power of two that fewer than `rank` nonbasic variables' reduced costs are below. */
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

/* The first core has a few variables, and about (log2 K)^2 / 4 more for the runners-up. */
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
static void choose_next_trial(core_series *series) {
    double work = fmax(series->work, pn_tuning.core_solve_work);
    double doublings = fmax(pn_rough_log2(work / fmax(series->last_work, 1)), 0.5);
    double stretch =
        series->last_work > 0 ? pn_rough_log2(pn_tuning.core_solve_growth) / doublings : 1;
    series->growth = 1 + fmin(fmax((series->growth - 1) * fmin(stretch, pn_tuning.most_stretch),
                                   pn_tuning.least_growth - 1),
                              pn_tuning.most_tree_growth - 1);
    series->drop = (double)(series->top - series->pool->bound) * series->growth;
    series->last_work = work;
}

/* An exact model has heuristics of its own, so it gets all the work that the solve allows. A
 * relaxation, or the tree, gets only a turn. */
static pn_outcome solve_by_model(const core_series *series, pn_program_solve *solve, bool whole,
                                 double turn_work) {
    return pn_solve_as_model(&(pn_model_call){.solve = solve,
                                              .binds = series->root->binds,
                                              .most_constraints = pn_tuning.core_constraints,
                                              .relaxation_work = turn_work,
                                              .whole = whole});
}

static pn_outcome solve_by_model_or_tree(core_series *series, pn_program_solve solve, bool whole,
                                         double turn_work) {
    pn_outcome outcome = solve_by_model(series, &solve, whole, turn_work);
    solve.work_limit = fmin(solve.work_limit, turn_work);
    if (solve.unsuited)
        outcome = pn_search_program_tree(&solve);
    series->work = solve.work;
    return outcome;
}

/* Trial cutoffs find no selection until the last of them, so a long series looks for some between
 * its cores. */
static pn_outcome improve_selection(core_series *series, double work) {
    pn_pool *pool = series->pool;
    if (pool->count == 0 && !pn_dive(&series->root->simplex, pool))
        return pn_failure(pool->run);
    if (pool->count == 0 || !pn_uses(PN_NEIGHBOURHOODS))
        return PN_OPEN;
    return pn_search_neighbourhoods(series->root->program, pool, &series->neighbourhoods,
                                    pn_tuning.neighbourhood_work_share * work);
}

static double first_turn_work(const core_series *series, double least) {
    return fmax(least, 4 * pn_tuning.core_solve_growth * series->last_work);
}

/* A core's best selection is a good one even if it falls short of the trial cutoff, so a little
 * work goes to finding that first. It often finishes the core too. After that, a solver that takes
 * far longer than the last core did starts afresh with more work, and perhaps a better cutoff. */
static pn_outcome find_best(core_series *series, pn_program_solve solve, bool whole) {
    pn_program_solve first = solve;
    first.trial_cutoff = series->pool->cutoff;
    first.work_limit = pn_tuning.first_core_work + series->last_work / 4;
    pn_outcome outcome = whole ? PN_OPEN : solve_by_model_or_tree(series, first, false, INFINITY);
    for (double work = first_turn_work(series, pn_tuning.core_turn_work); outcome == PN_OPEN;
         work *= pn_tuning.turn_growth) {
        outcome = solve_by_model_or_tree(series, solve, whole, work);
        bool goes_on =
            outcome == PN_OPEN || (outcome == PN_NONE && series->pool->cutoff < solve.trial_cutoff);
        if (goes_on && series->work > pn_tuning.core_turn_work / 8) {
            pn_outcome looked = improve_selection(series, series->work);
            outcome = looked == PN_OPEN ? outcome : looked;
        }
    }
    return outcome;
}

/* The diagram's bound knows nothing of most constraints, so it can be far too high. If its tree is
 * long, it takes turns with the others, each afresh and with more work. */
static pn_outcome find_runners_up(core_series *series, pn_program_solve solve, bool whole) {
    double work = first_turn_work(series, pn_tuning.diagram_work);
    pn_outcome outcome = PN_OPEN;
    while (outcome == PN_OPEN) {
        pn_program_solve listing = solve;
        listing.work_limit = work;
        listing.unsuited = !pn_uses(PN_DIAGRAM_TREE);
        outcome = listing.unsuited ? PN_OPEN : pn_search_diagram_tree(&listing);
        series->work = listing.work;
        series->by_diagram = outcome == PN_NONE;
        solve.work_limit = listing.unsuited ? INFINITY : work / pn_tuning.turn_growth;
        if (outcome == PN_OPEN)
            outcome = solve_by_model_or_tree(series, solve, whole, INFINITY);
        work *= pn_tuning.turn_growth;
    }
    return outcome;
}

static pn_outcome solve_next_core(core_series *series) {
    pn_pool *pool = series->pool;
    pn_program core;
    pn_program_solve solve = {.program = &core,
                              .pool = pool,
                              .trial_cutoff = trial_cutoff_of(series),
                              .work_limit = INFINITY};
    bool whole = solve.trial_cutoff == pool->cutoff;
    pn_outcome outcome = pn_make_program_core(series->root, solve.trial_cutoff, &core);
    series->work = 0;
    if (outcome == PN_OPEN)
        outcome = (pool->wanted == 1 ? find_best : find_runners_up)(series, solve, whole);
    outcome = pn_conclude_solve(&solve, outcome);
    pn_program_end(&core);
    choose_next_trial(series);
    return outcome;
}

/* The search of a model has trial cutoffs of its own, so it gets all that is left as soon as that
 * is a model. */
static pn_outcome try_whole_core(core_series *series) {
    pn_pool *pool = series->pool;
    pn_program core;
    pn_program_solve solve = {
        .program = &core, .pool = pool, .trial_cutoff = pool->cutoff, .work_limit = INFINITY};
    series->tried = pool->cutoff;
    pn_outcome outcome = pn_make_program_core(series->root, pool->cutoff, &core);
    if (outcome == PN_OPEN)
        outcome = solve_by_model(series, &solve, true, series->whole_work);
    series->whole_work /= solve.unsuited ? 1 : pn_tuning.turn_growth;
    outcome = pn_conclude_solve(&solve, outcome);
    pn_program_end(&core);
    return outcome;
}

pn_outcome pn_solve_program_cores(pn_program_root *root) {
    pn_pool *pool = root->pool;
    core_series series = {
        .root = root, .pool = pool, .tried = -PN_INFINITY, .whole_work = pn_tuning.whole_work};
    pn_outcome outcome = PN_OPEN;
    choose_first_trial(&series);
    while (outcome == PN_OPEN && !pn_is_proved(pool)) {
        bool may_be_model = series.last_work > 0 && !series.by_diagram &&
                            pool->cutoff > series.tried && trial_cutoff_of(&series) > pool->cutoff;
        outcome = pn_stopped(pool->run) ? PN_STOPPED
                  : may_be_model        ? try_whole_core(&series)
                                        : solve_next_core(&series);
    }
    return outcome;
}
