/* The three kinds of descent, and the work that they get. */
#include "search/descents.h"

#include "runtime/taskgroup.h"
#include "runtime/workspace.h"
#include "search/degeneracy.h"
#include "search/neighbourhood.h"
#include "search/typical_selection.h"

#include <math.h>

enum { FROM_TYPICAL, FROM_BASE, FROM_POOL, KINDS };

typedef struct turn {
    pn_search *search;
    const pn_node *node;
    pn_model model; /* the node's, with each count that has a multiplier held at its side */
    pn_neighbourhood near;
    double work_limit;            /* of the turn, and half of that for a descent */
    double least_sets, most_sets; /* in a round's lists */
    bool done;                    /* memory has not run out, nor has the run halted */
} turn;

/* One of the pool's best selections, or else any. */
static void centre_on_pool(pn_neighbourhood *near, const pn_pool *pool, bool best) {
    size_t place = pn_next_random(near) % pool->count;
    const pn_pool_entry *entry = best ? pn_best_entry(pool, place) : pool->ranks.heap[place];
    for (size_t group = 0, next = 0; group < near->model->groups; group++)
        near->centre.base[group] = pn_entry_assignment(pool, entry, group, &next);
}

/* `start` is the centre while the pool is empty. The lists grow after each round that closes under
 * an eighth of the gap, and faster while there is no selection. */
static bool descend(turn *own, pn_round round, const pn_assignment *start, size_t most_failures) {
    pn_neighbourhood *near = &own->near;
    const pn_pool *pool = round.pool;
    double end = near->work + own->work_limit / 2;
    round.sets = own->least_sets;
    for (size_t failures = 0;
         failures < most_failures && near->work < end && pool->cutoff <= round.bound;) {
        pn_wide gap = round.bound - pool->cutoff;
        size_t count = pool->count;
        if (count > 0) {
            centre_on_pool(near, pool, pn_next_random(near) % 4 > 0);
            round.basis = NULL;
        } else if (!pn_copy(pool->run, near->centre.base, start,
                            own->model.groups * sizeof *start)) {
            return false;
        }
        if (!pn_search_neighbourhood(near, &round))
            return false;
        pn_wide closed = gap - (round.bound - pool->cutoff);
        failures = closed > 0 || pool->count > count ? 0 : failures + 1 + (pool->count == 0);
        double growth = pool->count == 0 ? 4 : closed > gap / 8 ? 1 : 1.5;
        round.sets = fmin(round.sets * growth, own->most_sets);
    }
    return true;
}

/* Uses a private pool whose cutoff is `least`, so that the descent can climb through selections
 * which the search's pool would reject. Sets whether it found any. */
static bool descend_in_node(turn *own, const pn_basis *basis, const pn_assignment *start,
                            pn_wide least, bool *found) {
    pn_search *search = own->search;
    pn_pool pool = pn_pool_of_ranks(&own->model, 1, least, false);
    bool done = descend(own, (pn_round){.pool = &pool, .bound = own->node->bound, .basis = basis},
                        start, pn_tuning.descent_failures);
    *found = pool.count > 0;
    if (*found && pool.value >= search->pool->admission) {
        centre_on_pool(&own->near, &pool, true);
        done = pn_offer_selection(search->pool, search->model, own->near.centre.base) && done;
    }
    pn_pool_end(&pool);
    return done;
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

static bool descend_from_base(turn *own) {
    const pn_node *node = own->node;
    bool found = false;
    pn_use_multipliers(&own->near, &own->model, &node->lagrangian);
    return descend_in_node(own, &node->basis, node->lagrangian.base, value_below_bound(node, 1),
                           &found);
}

/* It aims nearer to the bound after a success, and much less near after a failure. */
static bool descend_from_typical(turn *own) {
    const pn_node *node = own->node;
    const pn_model *model = &own->model;
    double *loss_share = &own->search->descents.loss_share;
    pn_wide least = value_below_bound(node, *loss_share);
    pn_assignment *start = NULL;
    pn_entropy entropy;
    bool found = false;
    bool done = pn_maximise_entropy(model, &node->lagrangian, least, &entropy, &own->near.work) &&
                PN_NEW(model->run, start, model->groups) &&
                pn_copy(model->run, start, node->lagrangian.base, model->groups * sizeof *start) &&
                pn_draw_typical_selection(&entropy, pn_next_random(&own->near), start);
    if (done)
        pn_use_multipliers(&own->near, model, &entropy.lagrangian);
    pn_entropy_end(&entropy);
    done = done && descend_in_node(own, NULL, start, least, &found);
    *loss_share =
        found ? fmax(*loss_share / 4, pn_tuning.least_loss_share) : fmin(*loss_share * 16, 1);
    PN_DELETE(model->run, start, model->groups);
    return done;
}

static bool descend_from_pool(turn *own) {
    const pn_search *search = own->search;
    pn_use_multipliers(&own->near, search->model, &search->root->lagrangian);
    return descend(own, (pn_round){.pool = search->pool, .bound = search->pool->bound}, NULL,
                   2 * pn_tuning.descent_failures);
}

static bool make_descent(turn *own, size_t kind) {
    const pn_pool *pool = own->search->pool;
    if (kind == FROM_POOL || (pool->count > 0 && pool->value >= own->node->bound))
        return pool->count == 0 || descend_from_pool(own);
    if (kind == FROM_BASE)
        return descend_from_base(own);
    return !pn_may_use_entropy(own->node, pool->cutoff) || descend_from_typical(own);
}

static void make_descents(pn_taskgroup *group, void *context) {
    turn *own = context;
    pn_search *search = own->search;
    (void)group;
    while (own->done && own->near.work < own->work_limit &&
           search->pool->cutoff <= own->node->bound)
        own->done = make_descent(own, search->descents.descents++ % KINDS);
}

static pn_model with_counts_held(const pn_node *node) {
    pn_model model = node->model;
    for (size_t i = model.capacities; i < model.constraint_count; i++) {
        pn_constraint *own = &model.constraints[i];
        if (node->lagrangian.multipliers[i] != 0)
            own->low = own->high = node->lagrangian.multipliers[i] > 0 ? own->high : own->low;
    }
    return model;
}

double pn_descents_due(const pn_search *search, const pn_node *node) {
    (void)node;
    return search->descents.due;
}

/* Each turn that finds nothing shrinks the next. A state of an option row takes about twice as long
 * as other work. */
static double work_of_turn(const pn_search *search, const pn_node *node) {
    double share = pn_is_wide_open(node, pn_likely_cutoff(node, search->pool))
                       ? pn_tuning.open_descents
                       : pn_tuning.other_descents;
    double decay = fmax(pow(pn_tuning.descent_decay, (double)search->descents.idle_turns),
                        pn_tuning.least_descent_decay);
    return search->work * share * decay * (pn_suits_rows(&node->model) ? 2 : 1);
}

pn_outcome pn_make_descents(pn_search *search, pn_node *node) {
    pn_pool *pool = search->pool;
    pn_descent_history *history = &search->descents;
    pn_wide cutoff = pool->cutoff;
    turn own = {.search = search,
                .node = node,
                .model = with_counts_held(node),
                .work_limit = work_of_turn(search, node),
                .least_sets = fmin(fmax(pn_tuning.least_list_sets, (double)node->model.n / 2),
                                   pn_tuning.most_list_sets)};
    own.most_sets =
        fmin(fmax(own.work_limit / pn_tuning.turn_sets, own.least_sets), pn_tuning.most_list_sets);
    history->due = 2 * search->work + 1;
    if (own.work_limit < pn_tuning.least_turn_sets * own.least_sets)
        return PN_OPEN;
    own.done = pn_neighbourhood_begin(&own.near, search->model, history->descents);
    /* Only long lists have loops to share, but then many. */
    if (own.most_sets < pn_tuning.task_work ||
        !pn_move_to_region(pool->run, own.work_limit, make_descents, &own))
        make_descents(NULL, &own);
    pn_neighbourhood_end(&own.near);
    history->idle_turns = pool->cutoff > cutoff ? 0 : history->idle_turns + 1;
    if (!own.done) /* it does not fit, but the core solves still may */
        history->due = INFINITY;
    return pool->run->halted || pool->failed ? pn_failure(pool->run) : PN_OPEN;
}
