/* Chooses each group's other assignment, and the work of the calls. */
#include "search/restriction.h"

#include "leaf/leaf.h"
#include "runtime/workspace.h"
#include "search/degeneracy.h"
#include "search/knapsack_relaxation.h"
#include "search/model_to_leaf.h"

#include <math.h>

typedef struct restriction {
    const pn_node *root;
    const pn_assignment *base;
    pn_model model; /* the root's, with these two arrays */
    int64_t *most;
    uint8_t *exactly_one;
    double noise; /* the most that chance adds to a cost, times the scale */
    uint64_t seed;
} restriction;

/* The base's own if the group has no other. The place after the group's items stands for nothing.
 */
static pn_assignment cheapest_flip(restriction *own, size_t group) {
    const pn_model *model = &own->root->model;
    pn_assignment cheapest = own->base[group];
    double least = INFINITY;
    for (size_t j = model->starts[group], end = model->starts[group + 1]; j <= end; j++) {
        pn_assignment flip = pn_assignment_of(group, j, j < end);
        if (!pn_is_allowed(model, flip) || pn_same_assignment(flip, own->base[group]))
            continue;
        double cost = (double)(pn_reduced_cost_of(model, &own->root->lagrangian, own->base[group]) -
                               pn_reduced_cost_of(model, &own->root->lagrangian, flip)) +
                      own->noise * (double)(pn_mix(++own->seed) >> 11) * 0x1p-53;
        cheapest = cost < least ? flip : cheapest;
        least = fmin(least, cost);
    }
    return cheapest;
}

static bool restrict_groups(restriction *own) {
    const pn_model *model = &own->model;
    for (size_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++) {
        pn_assignment base = own->base[group];
        pn_assignment flip = cheapest_flip(own, group);
        for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++)
            own->most[j] = j == base.item || j == flip.item;
        own->exactly_one[group] = base.copies > 0 && flip.copies > 0;
    }
    return !model->run->halted;
}

/* Returns the work that it took. */
static double solve_restriction(pn_search *search, const restriction *own, bool ample_lift,
                                double work_limit) {
    const pn_pool *pool = search->pool;
    pn_substitution substitution = {.model = &own->model,
                                    .side = own->root->lagrangian.multipliers[0] < 0 ? -1 : 1};
    pn_leaf_call call = {
        .cutoff = pool->cutoff, .ceiling = pool->bound, .step = 1, .work_limit = work_limit};
    if (pn_has_exact_count(&own->model))
        pn_choose_lift(own->root, ample_lift, &substitution);
    pn_call_leaf(search, &substitution, &call, pn_solve_leaf);
    return call.work + 2 * pn_tuning.start_work * (double)own->model.n;
}

double pn_restriction_due(const pn_search *search, const pn_node *node) {
    (void)node;
    const pn_model *model = search->model;
    bool suits = model->groups < model->n && !model->most && !pn_is_nearly_plain(model) &&
                 !pn_drops_multiplier(search->root, pn_has_exact_count(model));
    return suits ? search->restriction_due : INFINITY;
}

pn_outcome pn_solve_restrictions(pn_search *search, pn_node *node) {
    const pn_model *model = search->model;
    const pn_lagrangian *lagrangian = &search->root->lagrangian;
    const pn_pool *pool = search->pool;
    search->restriction_due = (search->work + 1) * pn_tuning.turn_growth;
    if (!pn_is_wide_open(search->root, pn_likely_cutoff(search->root, pool)))
        return PN_OPEN;
    pn_wide gap = pn_scaled_gap(lagrangian, pool->cutoff - 1);
    restriction own = {.root = search->root,
                       .base = node->lagrangian.base,
                       .model = *model,
                       .noise = (double)gap * pn_tuning.cost_noise,
                       .seed = pn_mix((uint64_t)search->work)};
    own.model.most = PN_NEW(model->run, own.most, model->n);
    own.model.exactly_one = PN_NEW(model->run, own.exactly_one, model->groups);
    double left = own.most && own.exactly_one ? search->work : 0;
    for (size_t i = 0; i < pn_tuning.restrictions && left > 0 && !pn_is_proved(pool) &&
                       !pool->failed && restrict_groups(&own);
         i++)
        left -= solve_restriction(search, &own, i > 0, left);
    PN_DELETE(model->run, own.most, model->n);
    PN_DELETE(model->run, own.exactly_one, model->groups);
    return model->run->halted || pool->failed ? pn_failure(model->run) : PN_OPEN;
}
