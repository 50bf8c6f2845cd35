/* Chooses the form of a tree, and runs its workers' rounds. */
#include "tree/tree.h"

#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "tree/activity_tree.h"
#include "tree/linear_tree.h"

enum { DONATIONS = 2 /* the most that one worker makes after a round */ };

typedef struct tree_search {
    pn_tree tree;
    const pn_tree_form *form; /* NULL until it is chosen */
    pn_core_solve *core_solve;
    pn_assignment *flips;     /* room for those of one selection */
    uint8_t busy[PN_WORKERS]; /* the numbers of the workers in this round */
    size_t busy_count;
    pn_outcome outcome; /* of the rounds, once they have moved to the parallel region */
} tree_search;

static void follow_pool(tree_search *search) {
    const pn_core_solve *solve = search->core_solve;
    pn_tree *tree = &search->tree;
    int64_t base = solve->core->lagrangian->value;
    tree->gap = pn_core_solve_gap(solve, solve->pool->cutoff);
    tree->cutoff = pn_max_wide(solve->pool->cutoff, solve->trial_cutoff) - base;
    tree->least_offered = pn_core_solve_target(solve) - base;
    tree->most_offered = solve->bound - base;
    if (search->form && search->form->set_cutoff && !search->form->set_cutoff(tree))
        tree->gap = -1;
}

/* An earlier worker's selection may have raised the cutoff above this one's. */
static void offer_selections(tree_search *search) {
    pn_tree *tree = &search->tree;
    int64_t base = search->core_solve->core->lagrangian->value;
    for (pn_worker *worker = tree->workers; worker < tree->workers + tree->worker_count; worker++) {
        bool wanted = worker->found && worker->value >= tree->least_offered;
        worker->found = false;
        if (!wanted)
            continue;
        size_t count = search->form->flips(tree, worker, search->flips);
        assert(count <= tree->binaries.count);
        pn_offer_flips(search->core_solve->pool, search->flips, count,
                       (int64_t)(base + worker->value));
        follow_pool(search);
    }
}

/* Only a worker that has used its whole round has a subtree that is worth sharing. If memory runs
 * out, the search goes on with the workers that it has. */
static void share_work(tree_search *search) {
    pn_tree *tree = &search->tree;
    size_t idle = 0;
    for (pn_worker *donor = tree->workers; donor < tree->workers + tree->worker_count; donor++) {
        for (int i = 0; i < DONATIONS && donor->busy && donor->work >= pn_tuning.round_work; i++) {
            while (idle < tree->worker_count && tree->workers[idle].busy)
                idle++;
            if (idle < tree->worker_count &&
                !search->form->start(tree, &tree->workers[idle], donor))
                tree->worker_count = idle; /* none after it has ever been started */
        }
        search->core_solve->work += (double)donor->work;
        pn_count_cells(tree->run, donor->work);
        donor->work = 0;
    }
}

static void end_round(tree_search *search) {
    offer_selections(search);
    share_work(search);
    search->busy_count = 0;
    for (size_t i = 0; i < search->tree.worker_count; i++)
        if (search->tree.workers[i].busy)
            search->busy[search->busy_count++] = (uint8_t)i;
}

static void run_worker(void *context, size_t index) {
    tree_search *search = context;
    if (!pn_stopped(search->tree.run))
        search->form->search(&search->tree, &search->tree.workers[search->busy[index]]);
}

static pn_outcome run_rounds(tree_search *search);

static void run_rounds_in_region(pn_taskgroup *group, void *context) {
    tree_search *search = context;
    (void)group;
    search->outcome = run_rounds(search);
}

static pn_outcome run_rounds(tree_search *search) {
    pn_core_solve *solve = search->core_solve;
    pn_tree *tree = &search->tree;
    for (; search->busy_count > 0; end_round(search)) {
        double work = (double)(search->busy_count * pn_tuning.round_work);
        if (search->busy_count > 1 &&
            pn_move_to_region(tree->run, work, run_rounds_in_region, search))
            return search->outcome;
        pn_core_solve_worked(solve, solve->work);
        follow_pool(search);
        if (tree->gap < 0)
            break;
        if (tree->run->halted)
            return PN_STOPPED;
        if (solve->work > solve->work_limit)
            return PN_OPEN;
        pn_parallel_for(tree->run, search->busy_count, work, run_worker, search);
    }
    return PN_NONE;
}

static pn_outcome search_from_root(tree_search *search) {
    pn_tree *tree = &search->tree;
    follow_pool(search);
    if (tree->gap >= 0 && !search->form->start(tree, tree->workers, NULL))
        return PN_NO_MEMORY;
    end_round(search);
    return run_rounds(search);
}

/* Activity bounds are weak where many constraints bind, and for the pieces of ranges of counts. But
 * a dual proof sees the values to only about 25 bits, which must be enough to see the gap. */
static bool prefers_linear_tree(const pn_tree *tree) {
    const pn_core *core = tree->binaries.core;
    if (!pn_uses(PN_LINEAR_TREE) || !pn_uses(PN_ACTIVITY_TREE))
        return pn_uses(PN_LINEAR_TREE);
    if (!pn_many_capacities_bind(core->model, core->lagrangian) &&
        tree->binaries.count < pn_tuning.linear_pieces * core->count)
        return false;
    pn_wide size = 0;
    for (size_t k = 0; k < tree->binaries.count; k++)
        size += pn_abs(pn_binary_amount(core, core->model->values, &tree->binaries.list[k]));
    pn_wide gap = core->bound / core->lagrangian->scale - core->lagrangian->value - tree->cutoff;
    return size >> pn_tuning.linear_bits <= gap;
}

pn_outcome pn_search_tree(pn_core_solve *core_solve, const pn_basis *basis) {
    pn_run *run = core_solve->core->model->run;
    tree_search search = {.tree = {.worker_count = PN_WORKERS,
                                   .run = run,
                                   .expected_work = core_solve->expected_work},
                          .core_solve = core_solve};
    pn_tree *tree = &search.tree;
    follow_pool(&search);
    if (tree->gap < 0)
        return PN_NONE;
    pn_outcome outcome = PN_NO_MEMORY;
    if (pn_list_binaries(core_solve->core, tree->gap, &tree->binaries) &&
        PN_NEW(run, search.flips, tree->binaries.count)) {
        bool linear = prefers_linear_tree(tree);
        search.form = linear ? &pn_linear_tree : &pn_activity_tree;
        pn_technique outer = pn_enter(run, linear ? PN_LINEAR_TREE : PN_ACTIVITY_TREE);
        core_solve->work = (double)tree->binaries.count * pn_tuning.step_work;
        outcome = search.form->begin(tree, basis) ? search_from_root(&search) : PN_NO_MEMORY;
        search.form->end(tree);
        pn_leave(run, outer);
    }
    PN_DELETE(run, search.flips, tree->binaries.count);
    pn_binaries_end(&tree->binaries);
    return core_solve->pool->failed || run->halted ? pn_failure(run) : outcome;
}
