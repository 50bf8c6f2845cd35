/* Runs the stages of the search under rules. */
#include "search/search.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "search/annealing.h"
#include "search/branching.h"
#include "search/knapsack_relaxation.h"
#include "structure/fewest_items.h"

#include <assert.h>
#include <math.h>

enum { NODES = 64 };

typedef struct searcher {
    const pn_model *c;
    pn_pool *pool;
    pn_node *whole;
    pn_node *nodes[NODES]; /* those that are open: the whole, or parts of it */
    size_t count;
    pn_wide closed_bound;
    pn_brancher splitter;
    pn_assignment *best; /* what a plain search has found, or NULL */
    bool valued, neared; /* what has been done, or cannot be */
    double work, next_inspection;
} searcher;

static bool is_open(const searcher *s) { return s->pool->bound >= s->pool->cutoff; }

static void close_node(searcher *s, size_t place) {
    if (s->nodes[place] != s->whole)
        pn_node_free(s->nodes[place]);
    s->nodes[place] = s->nodes[--s->count];
    s->pool->ranks.base = NULL;
}

/* Those that have nothing more to offer are closed, but still count for the bound. */
static void limit_nodes(searcher *s, pn_wide bound) {
    pn_wide greatest = s->whole ? s->closed_bound : bound;
    for (size_t i = s->count; i-- > 0;) {
        pn_limit_node(s->nodes[i], bound);
        greatest = pn_max_wide(greatest, s->nodes[i]->bound);
        if (s->nodes[i]->bound < s->pool->cutoff) {
            s->closed_bound = pn_max_wide(s->closed_bound, s->nodes[i]->bound);
            close_node(s, i);
        }
    }
    pn_limit_pool(s->pool, pn_min_wide(greatest, bound));
}

/* When a limit has come before any selection: no more than the groups must take may be one. */
static void offer_least(searcher *s) {
    const pn_model *c = s->c;
    const int64_t *weights = c->constraints[0].amounts;
    if (!s->best && !PN_NEW(c->run, s->best, c->groups))
        return;
    for (size_t group = 0; group < c->groups; group++)
        s->best[group] = pn_lightest_assignment(c, weights, group);
    pn_offer_selection(s->pool, s->c, s->best);
}

static pn_outcome search_plain(searcher *s, pn_plain *plain) {
    plain->bound = PN_INFINITY;
    if (!s->best && !PN_NEW(s->c->run, s->best, s->c->groups))
        return PN_NO_MEMORY;
    plain->assignments = s->best;
    pn_outcome outcome = pn_search_plain(plain);
    return plain->found && !pn_offer_selection(s->pool, s->c, s->best) ? PN_NO_MEMORY : outcome;
}

/* The plain solver bounds any selection, and often its own obeys the other rules as well. */
static pn_outcome relax_to_plain(searcher *s, int side, double work_limit) {
    pn_pool *pool = s->pool;
    pn_plain plain = {s->c, side, .work_limit = work_limit, .target = pool->admission};
    plain.whole = work_limit == INFINITY && pool->reported && pool->wanted == 1;
    s->valued = s->valued || !pn_can_be_plain(&plain);
    if (s->valued)
        return PN_OPEN;
    pn_outcome outcome = search_plain(s, &plain);
    limit_nodes(s, plain.bound);
    s->valued = outcome != PN_OPEN;
    bool known = pool->wanted > 1 && plain.found && pool->count > 0 && pool->value == plain.bound;
    s->splitter.preferred = known ? s->best : NULL;
    return outcome == PN_STOPPED || pool->failed || (plain.whole && outcome != PN_NONE) ? outcome
                                                                                        : PN_OPEN;
}

/* Between a floor and a capacity there may be no total at all, which the plain solver can prove. */
static pn_outcome approach_capacity(searcher *s, double work_limit) {
    const pn_constraint *weight = &s->c->constraints[0];
    pn_plain plain = {s->c, 1, true, .work_limit = work_limit, .target = weight->low};
    s->neared = s->neared || s->pool->count > 0 || weight->low == -PN_INFINITY ||
                weight->high == PN_INFINITY || !pn_can_be_plain(&plain);
    if (s->neared)
        return PN_OPEN;
    pn_outcome outcome = search_plain(s, &plain);
    s->neared = outcome != PN_OPEN;
    s->splitter.preferred = NULL;
    if (plain.bound < weight->low)
        limit_nodes(s, -PN_INFINITY);
    return outcome == PN_STOPPED || s->pool->failed ? outcome : PN_OPEN;
}

static double work_before_split(const pn_model *c) {
    double n = (double)c->n;
    double m = (double)c->constraint_count;
    return c->capacities > 1 ? pn_tuning.splitting_work * m * m * (n + m * m)
                             : pn_tuning.rule_inspection_work + pn_tuning.inspection_item_work * n;
}

/* A node is tried once it has taken a few times as long as that does, and again much later. */
static pn_outcome split(searcher *s, size_t place) {
    pn_node *node = s->nodes[place];
    pn_node *parts[2];
    bool several = s->c->capacities > 1;
    node->split_work = several ? node->work * pn_tuning.resplitting_factor : INFINITY;
    if (!pn_branch(&s->splitter, node, s->pool, parts))
        return PN_STOPPED;
    if (!parts[0])
        return PN_OPEN;
    close_node(s, place);
    for (int i = 0; i < 2; i++) {
        parts[i]->split_work = several ? work_before_split(&parts[i]->c) : INFINITY;
        s->nodes[s->count++] = parts[i];
    }
    return PN_OPEN;
}

/* Only if the other constraints may not matter. */
static bool may_relax(const searcher *s) {
    for (size_t r = 1; r < s->c->constraint_count; r++)
        if (s->whole->lagrangian.multipliers[r] != 0)
            return false;
    return true;
}

/* It gets most of the time once a proof seems far off. Where sizes differ widely, the cheapest few
 * changes are too small to fill the capacities, so a share goes to many more. */
static pn_outcome anneal(searcher *s, const pn_node *node, double work) {
    const pn_lagrangian *p = &node->lagrangian;
    pn_pool *pool = s->pool;
    bool near = (double)(s->whole->linear - pool->bound) >
                pn_tuning.near_share * (double)(s->whole->linear - pool->cutoff);
    double far = pn_tuning.far_annealing * work / (work + pn_tuning.annealing_delay);
    double moves = work * fmax(near ? 0 : far, pn_tuning.near_annealing);
    bool done =
        pn_set_base(pool, p->base) &&
        pn_anneal(&node->c, p, pool, moves * pn_tuning.broad_share, pn_tuning.broad_factor) &&
        (!is_open(s) || pn_anneal(&node->c, p, pool, moves, 1));
    return done ? PN_OPEN : pn_failure(s->c->run);
}

static pn_outcome inspect(searcher *s, const pn_node *node) {
    double work_limit = s->work;
    s->next_inspection = s->work * pn_tuning.allowance_growth;
    if (pn_suits_fewest_items(s->c)) {
        pn_outcome outcome =
            pn_search_fewest_items(s->c, s->pool, work_limit * pn_tuning.fewest_share);
        if (outcome != PN_OPEN || !is_open(s))
            return outcome;
    }
    if (s->c->capacities > 1) {
        pn_outcome outcome = anneal(s, node, work_limit);
        if (outcome != PN_OPEN || !is_open(s))
            return outcome;
    }
    const pn_lagrangian *p = &s->whole->lagrangian;
    pn_outcome outcome = PN_OPEN;
    if (may_relax(s))
        outcome = relax_to_plain(s, p->multipliers[0] < 0 ? -1 : 1, work_limit);
    return outcome == PN_OPEN ? approach_capacity(s, work_limit) : outcome;
}

static pn_outcome take_turn(searcher *s) {
    size_t place = 0;
    assert(s->whole && s->count > 0 && s->nodes[0]);
    for (size_t i = 1; i < s->count; i++)
        place = s->nodes[i]->bound > s->nodes[place]->bound ? i : place;
    pn_node *node = s->nodes[place];
    bool roomy =
        s->count < NODES && (s->count == 1 || s->count * s->c->groups < pn_tuning.node_groups);
    if (roomy && node->work > node->split_work)
        return split(s, place);
    if (s->work >= s->next_inspection)
        return inspect(s, node);
    if (s->pool->ranks.base != node->lagrangian.base &&
        !pn_set_base(s->pool, node->lagrangian.base))
        return pn_failure(s->c->run);
    bool inspected = (s->valued || !may_relax(s)) && s->neared && s->c->capacities == 1 &&
                     !pn_suits_fewest_items(s->c);
    bool last = s->c->capacities > 1 && s->pool->count > 0 &&
                pn_node_trial_cutoff(node, s->pool) == s->pool->cutoff;
    double extended_limit = fmin(inspected || last ? INFINITY : s->next_inspection - s->work,
                                 roomy ? node->split_work - node->work : INFINITY);
    return pn_explore(node, s->pool, extended_limit, &s->work);
}

/* Prices and the first core solve are to rules what the greedy selection is to a plain problem. */
static pn_outcome start(searcher *s) {
    pn_run *run = s->c->run;
    size_t size = s->c->n * s->c->capacities * s->c->capacities;
    double ranks = pn_tuning.offering_work * fmin((double)s->pool->wanted, 1e4);
    int64_t deferral = s->pool->reported && s->pool->count == 0 ? pn_defer_stop(run, size) : 0;
    s->whole = pn_node_new(s->c, NULL, s->splitter.preferred, &s->work);
    pn_outcome outcome = s->whole ? PN_OPEN : pn_failure(run);
    if (s->whole) {
        s->whole->split_work = work_before_split(s->c) + ranks;
        s->nodes[s->count++] = s->whole;
    }
    for (size_t r = 0; r < s->c->capacities && outcome == PN_OPEN; r++)
        s->pool->priced |= (uint64_t)(s->whole->lagrangian.multipliers[r] > 0)
                           << s->c->constraints[r].origin;
    s->next_inspection = s->work + pn_tuning.rule_inspection_work + ranks +
                         pn_tuning.inspection_item_work * (double)s->c->n;
    limit_nodes(s, s->pool->bound);
    if (outcome == PN_OPEN && is_open(s))
        outcome = take_turn(s);
    pn_end_deferral(run, deferral);
    return outcome;
}

pn_outcome pn_search_rules(const pn_model *c, pn_pool *pool) {
    searcher s = {c, pool, .closed_bound = -PN_INFINITY, .splitter = {c}};
    const pn_constraint *weight = &c->constraints[0];
    pn_outcome outcome = PN_OPEN;
    if (pn_is_empty(c))
        pn_limit_pool(pool, -PN_INFINITY);
    else if (c->constraint_count == 1 &&
             (weight->low == -PN_INFINITY || weight->high == PN_INFINITY))
        outcome = relax_to_plain(&s, weight->low == -PN_INFINITY ? 1 : -1, INFINITY);
    if (s.valued && weight->high < PN_INFINITY)
        pool->priced |= UINT64_C(1) << weight->origin;
    if (outcome == PN_OPEN && is_open(&s))
        outcome = start(&s);
    for (limit_nodes(&s, pool->bound); outcome == PN_OPEN && is_open(&s);
         limit_nodes(&s, pool->bound))
        outcome = pn_stopped(c->run) ? PN_STOPPED : take_turn(&s);
    if (outcome != PN_OPEN && is_open(&s) && pool->count == 0 && !pool->failed)
        offer_least(&s);
    while (s.count > 0)
        close_node(&s, 0);
    pn_node_free(s.whole);
    pn_brancher_end(&s.splitter);
    PN_DELETE(c->run, s.best, c->groups);
    pool->ranks.base = NULL;
    return is_open(&s) || pool->failed ? outcome : PN_NONE;
}
