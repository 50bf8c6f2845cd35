#include "search/node.h"

#include "bound/simplex.h"
#include "dp/core_sweep.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "tree/tree.h"

#include <math.h>

static pn_wide linear_bound(const pn_node *node) {
    return pn_floor_div(node->lagrangian.bound, node->lagrangian.scale);
}

static pn_outcome price(pn_node *node, const pn_node *parent, const pn_assignment *preferred,
                        double *work) {
    const pn_model *c = &node->c;
    uint32_t *keys = NULL;
    if (parent)
        node->basis = parent->basis;
    node->basis.keys = PN_NEW(c->run, keys, c->groups);
    if (!keys || !PN_NEW(c->run, node->lagrangian.base, c->groups) ||
        !PN_NEW(c->run, node->lagrangian.least_costs, c->groups) ||
        (parent && !pn_copy(c->run, keys, parent->basis.keys, c->groups * sizeof *keys)) ||
        !pn_run_simplex(c, &node->basis, work))
        return pn_failure(c->run);
    return pn_evaluate_lagrangian(c, &node->basis, preferred, &node->lagrangian);
}

pn_node *pn_node_new(const pn_model *c, const pn_node *parent, const pn_assignment *preferred,
                     double *work) {
    pn_node *node = NULL;
    if (!PN_NEW(c->run, node, 1))
        return NULL;
    pn_technique outer = pn_enter(c->run, PN_LAGRANGIAN_BOUND);
    *node = (pn_node){*c, .bound = parent ? parent->bound : c->value_span.greatest, .depth = -1,
                      .work_limit = pn_tuning.core_solve_work, .growth = 2};
    pn_outcome outcome = pn_is_empty(c) ? PN_NONE : price(node, parent, preferred, work);
    node->linear = outcome == PN_OPEN ? linear_bound(node) : -PN_INFINITY;
    if (outcome == PN_OPEN || outcome == PN_NONE) {
        pn_limit_node(node, node->linear);
    } else {
        pn_node_free(node);
        node = NULL;
    }
    pn_leave(c->run, outer);
    return node;
}

static size_t affordable_groups(const pn_node *node, pn_wide value) {
    const pn_lagrangian *p = &node->lagrangian;
    uint32_t grade = pn_grade(pn_max_wide(p->bound - p->scale * value, 0));
    size_t count = 0;
    for (size_t i = 0; i < node->c.groups; i++)
        count += p->least_costs[i] / 2 <= grade;
    return count;
}

void pn_take_sharper_multipliers(pn_node *node, const pn_node *parent,
                                 const pn_assignment *preferred) {
    if (node->bound < node->c.value_span.least ||
        affordable_groups(node, node->bound) < affordable_groups(parent, node->bound))
        return;
    pn_basis basis = parent->basis;
    basis.infeasible = false;
    for (size_t r = basis.size; r < node->c.constraint_count; r++)
        basis.multipliers[r] = 0;
    pn_evaluate_lagrangian(&node->c, &basis, preferred, &node->lagrangian);
}

void pn_node_free(pn_node *node) {
    if (!node)
        return;
    pn_run *run = node->c.run;
    PN_DELETE(run, node->basis.keys, node->c.groups);
    PN_DELETE(run, node->lagrangian.base, node->c.groups);
    PN_DELETE(run, node->lagrangian.least_costs, node->c.groups);
    PN_DELETE(run, node, 1);
}

void pn_limit_node(pn_node *node, pn_wide bound) {
    if (bound < node->bound)
        pn_tally(node->c.run, PN_BOUNDS, 1);
    node->bound = pn_min_wide(node->bound, bound);
}

/* An aim that is little above what is sought would only have to be followed by that. */
pn_wide pn_node_trial_cutoff(const pn_node *node, const pn_pool *pool) {
    if (node->depth < 0)
        return node->bound;
    pn_wide trial_cutoff = pn_min_wide(node->top - node->depth, node->bound);
    return trial_cutoff - (linear_bound(node) - trial_cutoff) / 4 <= pool->cutoff ? pool->cutoff
                                                                                  : trial_cutoff;
}

/* The first core solve can afford a few groups, and more for more runners-up. */
static void take_first_trial_cutoff(pn_node *node, size_t wanted) {
    const pn_lagrangian *p = &node->lagrangian;
    size_t digits = (size_t)pn_bit_length((pn_wide)wanted - 1);
    pn_wide cost = pn_cost_at_rank(
        &node->c, p, pn_tuning.first_groups + node->c.capacities - 1 + digits * digits / 4);
    node->work_limit += pn_tuning.offering_work * fmin((double)wanted - 1, 1e4);
    node->top = node->bound;
    node->depth = cost < 0 ? PN_INFINITY : pn_max_wide(node->top - (p->bound - cost) / p->scale, 0);
}

/* Each core solve should take a few times the work of the last. */
static void trial_cutoff_lower(pn_node *node, double work) {
    double doublings = fmax(pn_rough_log2(work / fmax(node->last_work, 1)), 0.5);
    double stretch =
        node->last_work > 0 ? fmin(pn_rough_log2(pn_tuning.core_solve_growth) / doublings, 3) : 1;
    node->growth = 1 + fmin(fmax((node->growth - 1) * stretch, 1.0 / 32),
                            (node->c.capacities > 1 ? pn_tuning.most_tree_growth
                                                    : pn_tuning.most_trial_cutoff_growth) -
                                1);
    node->last_work = work;
    pn_wide depth = pn_min_wide(node->top - node->bound, PN_INFINITY >> 16);
    pn_wide least = (linear_bound(node) - node->top) / 16;
    node->depth = depth + pn_max_wide(depth, least) * (int64_t)((node->growth - 1) * 256) / 256;
}

pn_outcome pn_explore(pn_node *node, pn_pool *pool, double extended_limit, double *work) {
    const pn_model *c = &node->c;
    if (node->depth < 0)
        take_first_trial_cutoff(node, pool->wanted);
    pn_core core;
    pn_core_solve core_solve = {&core,
                                pool,
                                pn_node_trial_cutoff(node, pool),
                                node->bound,
                                node->work_limit,
                                .expected_work = node->last_work * pn_tuning.core_solve_growth,
                                .least_offered = pn_node_trial_cutoff(node, pool)};
    double most = fmin(node->work_limit / pn_tuning.flip_work, 0x1p30);
    int64_t longest = node->work_limit < 0x1p62 ? (int64_t)(node->work_limit / 64) : INT64_MAX;
    pn_technique outer = pn_resume(c->run, PN_LAGRANGIAN_BOUND);
    bool listed =
        pn_list_core(c, &node->lagrangian, core_solve.trial_cutoff, (size_t)most, longest, &core);
    core_solve.work_limit =
        core.partial ? core_solve.work_limit : fmax(core_solve.work_limit, extended_limit);
    pn_outcome outcome = !listed             ? pn_failure(c->run)
                         : c->capacities > 1 ? pn_search_tree(&core_solve, &node->basis)
                                             : pn_sweep_core(&core_solve);
    pn_core_end(&core);
    node->work += core_solve.work;
    *work += core_solve.work + (double)c->groups / 4;
    if (outcome == PN_NONE && !core.partial) {
        pn_limit_node(node, pn_max_wide(core_solve.trial_cutoff, pool->cutoff) - 1);
        trial_cutoff_lower(node, core_solve.work);
        node->work_limit =
            fmax(node->work_limit, core_solve.work * 2 * pn_tuning.core_solve_growth);
    } else {
        node->work_limit = fmax(node->work_limit, core_solve.work) * pn_tuning.allowance_growth;
        if (c->capacities > 1 && !core.partial &&
            core_solve.trial_cutoff > pool->cutoff) /* it has aimed too far */
            node->depth -= (node->bound - core_solve.trial_cutoff) / 2;
    }
    pn_leave(c->run, outer);
    return outcome == PN_NONE ? PN_OPEN : outcome;
}
