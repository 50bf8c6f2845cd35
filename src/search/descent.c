/* The rounds of a descent, and its three starts. */
#include "search/descent.h"

#include "runtime/workspace.h"
#include "search/neighbourhood.h"
#include "search/typical_selection.h"

#include <math.h>

/* One of the pool's best selections, or else any. */
static void centre_on_pool(pn_neighbourhood *near, const pn_pool *pool, bool best) {
    size_t place = pn_next_random(near) % pool->count;
    const pn_pool_entry *entry = best ? pn_best_entry(pool, place) : pool->ranks.heap[place];
    pn_read_entry(pool, entry, near->centre.base);
}

/* `start` is the centre while the pool is empty. The lists grow after each round that closes under
 * an eighth of the gap, and faster while there is no selection. */
static bool descend(pn_descent *own, pn_neighbourhood *near, pn_round round,
                    const pn_assignment *start, size_t most_failures) {
    const pn_pool *pool = round.pool;
    round.sets = own->least_sets;
    for (size_t failures = 0;
         failures < most_failures && near->work < own->work_limit && pool->cutoff <= round.bound;) {
        pn_wide gap = round.bound - pool->cutoff;
        size_t count = pool->count;
        if (count > 0) {
            centre_on_pool(near, pool, pn_next_random(near) % 4 > 0);
            round.basis = NULL;
        } else if (!pn_copy(pool->run, near->centre.base, start,
                            own->model->groups * sizeof *start)) {
            return false;
        }
        own->longest_sets = round.sets;
        if (!pn_search_neighbourhood(near, &round))
            return false;
        pn_wide closed = gap - (round.bound - pool->cutoff);
        failures = closed > 0 || pool->count > count ? 0 : failures + 1 + (pool->count == 0);
        double growth = pool->count == 0 ? 4 : closed > gap / 8 ? 1 : 1.5;
        round.sets = fmin(round.sets * growth, own->most_sets);
    }
    return true;
}

/* Its own pool has the cutoff `least`, so that the descent can climb through selections which the
 * search's pool would reject. */
static bool descend_in_node(pn_descent *own, pn_neighbourhood *near, const pn_basis *basis,
                            const pn_assignment *start, pn_wide least) {
    own->own_pool = pn_pool_of_ranks(own->model, 1, least, false);
    pn_round round = {.pool = &own->own_pool, .bound = own->node->bound, .basis = basis};
    return descend(own, near, round, start, pn_tuning.descent_failures);
}

/* What rounding the node's linear optimum should lose at most: twice its fractional edges. */
static pn_wide rounding_loss(const pn_node *node) {
    const pn_model *model = &node->model;
    const pn_basis *basis = &node->basis;
    pn_wide loss = 0;
    for (const pn_basic *edge = basis->basics; edge < basis->basics + basis->size; edge++)
        if (pn_is_edge(*edge))
            loss +=
                pn_abs(pn_amount_of(model->values,
                                    pn_vertex_assignment(model, edge->group, edge->vertex)) -
                       pn_amount_of(model->values, pn_vertex_assignment(model, edge->group,
                                                                        basis->keys[edge->group])));
    return 2 * loss;
}

static pn_wide value_below_bound(const pn_node *node, double loss_share) {
    return pn_max_wide(node->bound - (pn_wide)((double)rounding_loss(node) * loss_share),
                       node->model.value_span.least);
}

static bool descend_from_base(pn_descent *own, pn_neighbourhood *near) {
    const pn_node *node = own->node;
    pn_use_multipliers(near, own->model, &node->lagrangian);
    return descend_in_node(own, near, &node->basis, node->lagrangian.base,
                           value_below_bound(node, 1));
}

static bool descend_from_typical(pn_descent *own, pn_neighbourhood *near) {
    const pn_node *node = own->node;
    const pn_model *model = own->model;
    pn_wide least = value_below_bound(node, own->loss_share);
    pn_assignment *start = NULL;
    pn_entropy entropy;
    bool done = pn_maximise_entropy(model, &node->lagrangian, least, &entropy, &near->work) &&
                PN_NEW(model->run, start, model->groups) &&
                pn_copy(model->run, start, node->lagrangian.base, model->groups * sizeof *start) &&
                pn_draw_typical_selection(&entropy, pn_next_random(near), start);
    if (done)
        pn_use_multipliers(near, model, &entropy.lagrangian);
    pn_entropy_end(&entropy);
    done = done && descend_in_node(own, near, NULL, start, least);
    PN_DELETE(model->run, start, model->groups);
    return done;
}

/* Where only one selection is wanted, a copy of it stands for the search's pool. */
static bool descend_from_pool(pn_descent *own, pn_neighbourhood *near) {
    const pn_search *search = own->search;
    pn_round round = {.pool = search->pool, .bound = search->pool->bound};
    pn_use_multipliers(near, search->model, &search->root->lagrangian);
    if (!pn_offers_directly(own)) {
        own->own_pool = pn_pool_of_ranks(search->model, 1, search->pool->value, false);
        round.pool = &own->own_pool;
        centre_on_pool(near, search->pool, true);
        if (!pn_offer_selection(round.pool, search->model, near->centre.base) ||
            round.pool->count == 0)
            return false;
    }
    return descend(own, near, round, NULL, 2 * pn_tuning.descent_failures);
}

void pn_make_descent(pn_descent *descent) {
    pn_neighbourhood near;
    descent->failed = !pn_neighbourhood_begin(&near, descent->search->model, descent->seed) ||
                      !(descent->kind == PN_FROM_TYPICAL ? descend_from_typical(descent, &near)
                        : descent->kind == PN_FROM_BASE  ? descend_from_base(descent, &near)
                                                         : descend_from_pool(descent, &near));
    descent->work = near.work;
    pn_neighbourhood_end(&near);
}
