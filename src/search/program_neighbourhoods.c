/* Draws the variables to hold, and solves for the rest. */
#include "search/program_neighbourhoods.h"

#include "presolve/program_presolve.h"
#include "presolve/subprogram.h"
#include "runtime/stats.h"
#include "search/program_to_model.h"
#include "tree/propagating_tree.h"

static const double FIRST_SHARE = 0.1;
static const double SHARE_GROWTH = 1.1;

enum { DRAWN_FREE, LEFT_OUT_FREE_TOO, KINDS };

static size_t kind_of_step(const pn_neighbourhood_history *history) {
    return history->steps % KINDS;
}

static bool is_free(const pn_neighbourhood_history *history, uint32_t variable, int64_t copies) {
    double draw = (double)(pn_mix(pn_mix(history->steps + 1) + variable) >> 11) * 0x1p-53;
    return draw < history->shares[kind_of_step(history)] ||
           (copies == 0 && kind_of_step(history) == LEFT_OUT_FREE_TOO);
}

static void fix_at(pn_domain *domain, uint32_t j, int64_t copies) {
    pn_keep_near(domain, j, PN_HIGH_BOUND, pn_max(domain->high[j] - copies, 0));
    pn_keep_near(domain, j, PN_LOW_BOUND, pn_max(copies - domain->low[j], 0));
}

/* The best selection is one of the program's, so it has at least the base's copies. */
static void hold_undrawn(pn_domain *domain, const pn_pool *pool,
                         const pn_neighbourhood_history *history) {
    const pn_program *program = domain->program;
    pn_assignment *best = program->scratch;
    pn_read_entry(pool, pn_best_entry(pool, 0), best);
    for (const pn_link *link = program->links; link < program->links + program->link_count;
         link++) {
        int64_t copies = best[link->group].item == link->item
                             ? best[link->group].copies - program->base[link->group].copies
                             : 0;
        if (program->values[link->variable] != 0 && !is_free(history, link->variable, copies))
            fix_at(domain, link->variable, copies);
    }
}

static pn_outcome solve_neighbourhood(pn_program_solve *solve) {
    pn_outcome outcome = pn_solve_as_model(
        &(pn_model_call){.solve = solve, .most_constraints = pn_tuning.root_constraints});
    return solve->unsuited ? pn_search_program_tree(solve) : outcome;
}

/* PN_NONE if its search finishes, PN_OPEN if not, or a failure. Adds to the work. */
static pn_outcome take_step(const pn_program *program, pn_pool *pool,
                            const pn_neighbourhood_history *history, double *work) {
    enum { PRESOLVE_PASSES = 32 };
    double presolving = PRESOLVE_PASSES * (double)(program->entries + program->n) /
                        (double)pn_tuning.numbers_per_work;
    pn_domain domain;
    pn_program rest;
    pn_program_solve solve = {.program = &rest,
                              .pool = pool,
                              .trial_cutoff = pool->cutoff,
                              .work_limit = pn_tuning.neighbourhood_step_work + presolving};
    if (!pn_domain_begin(program, &domain))
        return PN_NO_MEMORY;
    hold_undrawn(&domain, pool, history);
    pn_outcome outcome = pn_make_subprogram(&domain, (pn_subprogram_options){0}, &rest);
    pn_domain_end(&domain);
    if (outcome == PN_FOUND)
        outcome = pn_reduce_program(&rest, pool->wanted == 1);
    if (outcome == PN_OPEN)
        outcome = solve_neighbourhood(&solve);
    pn_forget_base(pool);
    pn_program_end(&rest);
    *work += presolving + solve.work + 1;
    return outcome;
}

pn_outcome pn_search_neighbourhoods(const pn_program *program, pn_pool *pool,
                                    pn_neighbourhood_history *history, double work_limit) {
    pn_outcome outcome = PN_OPEN;
    pn_technique outer = pn_enter(pool->run, PN_NEIGHBOURHOODS);
    if (history->steps == 0)
        history->shares[DRAWN_FREE] = history->shares[LEFT_OUT_FREE_TOO] = FIRST_SHARE;
    for (double work = 0; outcome == PN_OPEN && work < work_limit && !pn_is_proved(pool);
         history->steps++) {
        double *share = &history->shares[kind_of_step(history)];
        outcome = pn_stopped(pool->run) ? PN_STOPPED : take_step(program, pool, history, &work);
        *share = fmin(outcome == PN_NONE ? *share * SHARE_GROWTH : *share / SHARE_GROWTH, 1);
        outcome = outcome == PN_NONE ? PN_OPEN : outcome;
    }
    pn_leave(pool->run, outer);
    return outcome;
}
