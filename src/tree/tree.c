#include "tree/tree.h"

#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

static void walk(void *context, size_t index) {
    pn_tree *t = context;
    if (!pn_stopped(t->run))
        t->form->walk(t, &t->workers[t->busy[index]]);
}

static void update(pn_tree *t) {
    const pn_core_solve *q = t->core_solve;
    int64_t base = q->core->lagrangian->value;
    t->margin = pn_core_solve_gap(q, q->pool->cutoff);
    t->sought = pn_max_wide(q->pool->cutoff, q->trial_cutoff) - base;
    t->wanted = pn_core_solve_target(q) - base;
    t->most = q->bound - base;
    if (t->form && t->form->seek && !t->form->seek(t))
        t->margin = -1;
}

static void rank_find(pn_tree *t, pn_worker *w, pn_assignment *assignments) {
    w->found = false;
    if (w->value < t->wanted)
        return;
    pn_offer_flips(t->core_solve->pool, assignments, t->form->assignments(t, w, assignments),
                   (int64_t)(t->core_solve->core->lagrangian->value + w->value));
    update(t);
}

/* Only a worker that has used its whole round has work to spare. Returns how many are busy. */
static size_t end_round(pn_tree *t, pn_assignment *assignments) {
    size_t idle = 0;
    size_t busy = 0;
    for (pn_worker *w = t->workers; w < t->workers + t->count; w++)
        if (w->found)
            rank_find(t, w, assignments);
    for (pn_worker *w = t->workers; w < t->workers + t->count; w++) {
        for (int tries = 0; tries < 2 && w->busy && w->work >= pn_tuning.round_work; tries++) {
            while (idle < t->count && t->workers[idle].busy)
                idle++;
            if (idle < t->count && !t->form->send(t, &t->workers[idle], w))
                t->count = idle; /* none after it has ever been sent */
        }
        t->core_solve->work += (double)w->work;
        pn_count_cells(t->run, w->work);
        w->work = 0;
    }
    for (size_t i = 0; i < t->count; i++)
        if (t->workers[i].busy)
            t->busy[busy++] = (uint8_t)i;
    return busy;
}

static pn_outcome play_rounds(pn_tree *t, pn_assignment *assignments) {
    pn_core_solve *q = t->core_solve;
    update(t);
    if (t->margin >= 0 && !t->form->send(t, t->workers, NULL))
        return PN_NO_MEMORY;
    for (size_t busy = 0; (busy = end_round(t, assignments)) > 0;) {
        pn_core_solve_worked(q, q->work);
        update(t);
        if (t->margin < 0)
            break;
        if (t->run->halted)
            return PN_STOPPED;
        if (q->work > q->work_limit)
            return PN_OPEN;
        pn_parallel_for(t->run, busy, (double)(busy * pn_tuning.round_work), walk, t);
    }
    return PN_NONE;
}

/* Rows over the cost bound the pieces of a run poorly. A certificate sees values to about 25 bits,
 * which must be enough to see the margin. */
static const pn_tree_form *choose_form(const pn_tree *t) {
    const pn_core *core = t->core_solve->core;
    pn_wide size = 0;
    if (!pn_many_capacities_bind(core->model, core->lagrangian) &&
        t->branches.count < 2 * core->count)
        return &pn_activity_tree;
    for (size_t i = 0; i < t->branches.count; i++)
        size += pn_abs(pn_binary_amount(core, core->model->values, &t->branches.list[i]));
    pn_wide margin = core->bound / core->lagrangian->scale - core->lagrangian->value - t->sought;
    return size >> pn_tuning.linear_bits <= margin ? &pn_linear_tree : &pn_activity_tree;
}

pn_outcome pn_search_tree(pn_core_solve *core_solve, const pn_basis *basis) {
    pn_run *run = core_solve->core->model->run;
    pn_tree t = {.count = PN_WORKERS, .core_solve = core_solve, run};
    update(&t);
    if (t.margin < 0)
        return PN_NONE;
    pn_assignment *assignments = NULL;
    pn_outcome outcome = PN_NO_MEMORY;
    if (pn_list_binaries(core_solve->core, t.margin, &t.branches) &&
        PN_NEW(run, assignments, t.branches.count)) {
        t.form = !pn_uses(PN_LINEAR_TREE)     ? &pn_activity_tree
                 : !pn_uses(PN_ACTIVITY_TREE) ? &pn_linear_tree
                                              : choose_form(&t);
        pn_technique outer =
            pn_enter(run, t.form == &pn_linear_tree ? PN_LINEAR_TREE : PN_ACTIVITY_TREE);
        core_solve->work = (double)t.branches.count * pn_tuning.step_work;
        outcome = t.form->begin(&t, basis) ? play_rounds(&t, assignments) : PN_NO_MEMORY;
        t.form->end(&t);
        pn_leave(run, outer);
    }
    PN_DELETE(run, assignments, t.branches.count);
    pn_binaries_end(&t.branches);
    return core_solve->pool->failed || run->halted ? pn_failure(run) : outcome;
}
