/* Chooses the size and the kind of each core, and solves them. */
#include "leaf/schedule.h"

#include "dp/kernel.h"
#include "leaf/core_problem.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>

pn_schedule pn_first_schedule(void) {
    return (pn_schedule){
        .size = pn_tuning.first_core, .step = pn_tuning.first_step, .sweep_limit.work = INFINITY};
}

/* About how long the first split takes on plain dense rows, from the totals alone. */
static double dense_work(const pn_subproblem *sub) {
    double width = fmin((double)sub->capacity, (double)(sub->total.weight - sub->capacity));
    double share = (double)sub->capacity / (double)sub->total.weight;
    int cell_bytes = pn_cell_bytes((int64_t)((double)sub->total.value * fmin(share, 0.5)));
    return (double)sub->n * (width * pn_tuning.dense_cell_share + pn_tuning.dense_item_cells) *
           cell_bytes / pn_tuning.state_bytes;
}

double pn_sparse_work_limit(const pn_subproblem *sub) {
    return dense_work(sub) * pn_tuning.sparse_share;
}

bool pn_cores_pay(const pn_schedule *schedule, const pn_subproblem *sub) {
    return pn_uses(PN_CORES) && !schedule->out_of_memory &&
           schedule->size + 2 * schedule->step < sub->n &&
           schedule->work <= fmin(sub->sparse_work, dense_work(sub)) * pn_tuning.cores_share;
}

bool pn_sorting_is_due(const pn_schedule *schedule, const pn_subproblem *sub) {
    return schedule->work_since_sorting >= (double)(pn_tuning.sorting_delay * sub->n);
}

/* Whether so little is left between the cutoff and the bound that only a selection which fills the
 * capacity can be better. */
static bool is_filling(const pn_reducer *r) {
    int64_t room = (pn_leaf_bound(r->pool) - pn_leaf_cutoff(r->pool)) / r->sub->value_unit;
    return r->sub->n > pn_tuning.many_items &&
           (room < pn_tuning.filling_units ||
            room < r->linear_gap / r->linear.scale / pn_tuning.filling_units);
}

/* Each core should take a few times the work of the last, so that all but the final one add little.
 * Four more items make rows four times as long at worst; where they grow less, the step grows. */
static size_t next_step(const pn_schedule *s, double work) {
    bool is_long = s->step >= pn_tuning.long_step;
    double slow = is_long ? pn_tuning.slow_long_growth : pn_tuning.slow_growth;
    double fast = is_long ? pn_tuning.fast_long_growth : pn_tuning.fast_growth;
    size_t step = s->last_work == 0            ? s->step
                  : work < s->last_work * slow ? 2 * s->step
                  : work > s->last_work * fast ? s->step / 2
                                               : s->step;
    return pn_max_size(pn_min_size(step, s->size), pn_tuning.first_step);
}

/* When filling, some small core will probably do, and a much larger one costs exponentially more.
 * So then the two kinds take turns, and the size grows slowly, unless the work shows that the
 * bounds prune. */
static void advance(pn_schedule *s, const pn_reducer *r, const pn_core_problem *core) {
    double work = core->solution.work + pn_tuning.core_item_work * (double)core->size;
    s->work += work;
    s->work_since_sorting += work + pn_tuning.core_choice_work * (double)r->sub->n;
    s->overhead += pn_tuning.core_choice_work * (double)r->sub->n;
    s->short_rows = core->solution.outcome == PN_NONE &&
                    core->solution.work < pn_tuning.core_item_work * (double)core->size;
    s->filling = is_filling(r);
    if (!core->spread) {
        s->pruning = s->cheapest_work >= pn_tuning.long_core_work &&
                     work < s->cheapest_work * pn_tuning.slow_growth;
        s->cheapest_work = work;
    }
    s->spread = s->filling && !s->pruning && !core->spread;
    s->step = s->filling && !s->pruning
                  ? pn_tuning.first_step / 2 + (size_t)((double)s->size * pn_tuning.filling_growth)
              : s->filling ? pn_min_size(2 * s->step, s->size / 2 + 1)
                           : next_step(s, work);
    s->size += s->step;
    s->last_work = work;
}

static bool is_abandoned(pn_schedule *s, const pn_core_problem *core) {
    bool abandoned = core->solution.outcome == PN_OPEN;
    s->overhead += abandoned ? core->solution.work : 0;
    s->abandoned |= abandoned;
    return abandoned;
}

static bool meets_bound(const pn_core_problem *core) {
    const pn_reducer *r = core->reducer;
    return core->solution.outcome == PN_FOUND &&
           pn_whole_value(r->sub, core->value) >= pn_leaf_bound(r->pool);
}

/* When filling, long cores of both kinds are tried at one size, for the same target. They take
 * turns, each on all threads, since the second is not needed if the first meets the bound. */
pn_outcome pn_solve_cores(pn_schedule *schedule, pn_reducer *r) {
    pn_run *run = r->sub->run;
    pn_technique outer = pn_enter(run, PN_CORES);
    pn_core_problem cores[2];
    size_t most = schedule->filling && !schedule->pruning && r->linear_gap > 0 &&
                          schedule->last_work >= pn_tuning.paired_work
                      ? 2
                      : 1;
    size_t count = 0;
    for (; count < most && (count == 0 || !meets_bound(&cores[0])); count++) {
        cores[count] =
            (pn_core_problem){.reducer = r,
                              .policy = &pn_pruning_policy,
                              .size = schedule->size,
                              .spread = count == 0 ? schedule->spread : !schedule->spread,
                              .target = pn_needed(r->sub),
                              .sweep_limit = &schedule->sweep_limit};
        pn_solve_core_problem(&cores[count]);
    }
    pn_outcome outcome = PN_OPEN;
    for (pn_core_problem *core = cores; core < cores + count; core++) {
        pn_outcome own = pn_offer_core_problem(core, r);
        outcome = own == PN_STOPPED ? own : outcome;
        schedule->out_of_memory |= own == PN_NO_MEMORY;
        if (!is_abandoned(schedule, core))
            advance(schedule, r, core);
    }
    pn_leave(run, outer);
    return outcome;
}

pn_outcome pn_solve_all(pn_schedule *schedule, pn_reducer *r) {
    pn_run *run = r->sub->run;
    pn_technique outer = pn_enter(run, PN_CORES);
    pn_core_problem core = {.reducer = r,
                            .policy = &pn_pruning_policy,
                            .size = r->sub->n,
                            .target = pn_needed(r->sub),
                            .sweep_limit = &schedule->sweep_limit};
    pn_solve_core_problem(&core);
    if (!is_abandoned(schedule, &core))
        schedule->work += core.solution.work;
    pn_outcome outcome = pn_close_with_core_problem(&core, r, r->sub->target);
    pn_leave(run, outer);
    return outcome;
}

bool pn_proof_is_due(const pn_schedule *schedule, const pn_subproblem *sub) {
    return schedule->filling && schedule->short_rows &&
           schedule->work + schedule->overhead >=
               fmax(schedule->proof_due,
                    pn_tuning.detection_work + pn_tuning.proof_delay * (double)sub->n);
}

/* A try that fails is overhead, and leaves the rest of the schedule as it was. */
pn_outcome pn_try_proof(pn_schedule *schedule, pn_reducer *r, double most) {
    double work = schedule->work + schedule->overhead;
    pn_schedule own = {.sweep_limit.work = fmin(work * pn_tuning.proof_share, most)};
    pn_outcome outcome = pn_solve_all(&own, r);
    schedule->overhead += own.work + own.overhead;
    schedule->proof_due = work * pn_tuning.proof_growth;
    return outcome == PN_NO_MEMORY ? PN_OPEN : outcome;
}
