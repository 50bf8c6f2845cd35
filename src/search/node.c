#include "search/node.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>

static pn_wide linear_bound(const pn_node *node) {
    return pn_floor_div(node->pricing.bound, node->pricing.scale);
}

static pn_outcome price(pn_node *node, const pn_node *parent, const pn_pick *preferred,
                        double *work) {
    const pn_catalogue *c = &node->c;
    uint32_t *keys = NULL;
    if (parent)
        node->basis = parent->basis;
    node->basis.keys = PN_NEW(c->run, keys, c->choices);
    if (!keys || !PN_NEW(c->run, node->pricing.base, c->choices) ||
        !PN_NEW(c->run, node->pricing.doubts, c->choices) ||
        (parent && !pn_copy(c->run, keys, parent->basis.keys, c->choices * sizeof *keys)) ||
        !pn_run_simplex(c, &node->basis, work))
        return pn_failure(c->run);
    return pn_price(c, &node->basis, preferred, &node->pricing);
}

pn_node *pn_node_new(const pn_catalogue *c, const pn_node *parent, const pn_pick *preferred,
                     double *work) {
    pn_node *node = NULL;
    if (!PN_NEW(c->run, node, 1))
        return NULL;
    pn_technique outer = pn_enter(c->run, PN_PRICING);
    *node = (pn_node){*c, .bound = parent ? parent->bound : c->value_span.greatest, .depth = -1,
                      .work_limit = pn_tuning.quest_work, .growth = 2};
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

static size_t affordable_choices(const pn_node *node, pn_wide value) {
    const pn_pricing *p = &node->pricing;
    uint32_t grade = pn_grade(pn_max_wide(p->bound - p->scale * value, 0));
    size_t count = 0;
    for (size_t i = 0; i < node->c.choices; i++)
        count += p->doubts[i] / 2 <= grade;
    return count;
}

void pn_take_sharper_prices(pn_node *node, const pn_node *parent, const pn_pick *preferred) {
    if (node->bound < node->c.value_span.least ||
        affordable_choices(node, node->bound) < affordable_choices(parent, node->bound))
        return;
    pn_basis basis = parent->basis;
    basis.blocked = false;
    for (size_t r = basis.size; r < node->c.constraint_count; r++)
        basis.prices[r] = 0;
    pn_price(&node->c, &basis, preferred, &node->pricing);
}

void pn_node_free(pn_node *node) {
    if (!node)
        return;
    pn_run *run = node->c.run;
    PN_DELETE(run, node->basis.keys, node->c.choices);
    PN_DELETE(run, node->pricing.base, node->c.choices);
    PN_DELETE(run, node->pricing.doubts, node->c.choices);
    PN_DELETE(run, node, 1);
}

void pn_limit_node(pn_node *node, pn_wide bound) {
    if (bound < node->bound)
        pn_tally(node->c.run, PN_BOUNDS, 1);
    node->bound = pn_min_wide(node->bound, bound);
}

/* An aim that is little above what is sought would only have to be followed by that. */
pn_wide pn_node_aim(const pn_node *node, const pn_ranking *ranking) {
    if (node->depth < 0)
        return node->bound;
    pn_wide aim = pn_min_wide(node->top - node->depth, node->bound);
    return aim - (linear_bound(node) - aim) / 4 <= ranking->sought ? ranking->sought : aim;
}

/* The first quest can afford a few choices, and more for more runners-up. */
static void take_first_aim(pn_node *node, size_t wanted) {
    const pn_pricing *p = &node->pricing;
    size_t digits = (size_t)pn_bit_length((pn_wide)wanted - 1);
    pn_wide cost = pn_cost_at_rank(
        &node->c, p, pn_tuning.first_choices + node->c.capacities - 1 + digits * digits / 4);
    node->work_limit += pn_tuning.offering_work * fmin((double)wanted - 1, 1e4);
    node->top = node->bound;
    node->depth = cost < 0 ? PN_INFINITY : pn_max_wide(node->top - (p->bound - cost) / p->scale, 0);
}

/* Each quest should take a few times the work of the last. */
static void aim_lower(pn_node *node, double work) {
    double doublings = fmax(pn_rough_log2(work / fmax(node->last_work, 1)), 0.5);
    double stretch =
        node->last_work > 0 ? fmin(pn_rough_log2(pn_tuning.quest_growth) / doublings, 3) : 1;
    node->growth =
        1 +
        fmin(fmax((node->growth - 1) * stretch, 1.0 / 32),
             (node->c.capacities > 1 ? pn_tuning.most_tree_growth : pn_tuning.most_aim_growth) - 1);
    node->last_work = work;
    pn_wide depth = pn_min_wide(node->top - node->bound, PN_INFINITY >> 16);
    pn_wide least = (linear_bound(node) - node->top) / 16;
    node->depth = depth + pn_max_wide(depth, least) * (int64_t)((node->growth - 1) * 256) / 256;
}

pn_outcome pn_explore(pn_node *node, pn_ranking *ranking, double extended_limit, double *work) {
    const pn_catalogue *c = &node->c;
    if (node->depth < 0)
        take_first_aim(node, ranking->wanted);
    pn_menu menu;
    pn_quest quest = {&menu,
                      ranking,
                      pn_node_aim(node, ranking),
                      node->bound,
                      node->work_limit,
                      .expected = node->last_work * pn_tuning.quest_growth,
                      .least = pn_node_aim(node, ranking)};
    double most = fmin(node->work_limit / pn_tuning.change_work, 0x1p30);
    int64_t longest = node->work_limit < 0x1p62 ? (int64_t)(node->work_limit / 64) : INT64_MAX;
    pn_technique outer = pn_resume(c->run, PN_PRICING);
    bool listed = pn_list_menu(c, &node->pricing, quest.aim, (size_t)most, longest, &menu);
    quest.work_limit = menu.partial ? quest.work_limit : fmax(quest.work_limit, extended_limit);
    pn_outcome outcome = !listed             ? pn_failure(c->run)
                         : c->capacities > 1 ? pn_walk_menu(&quest, &node->basis)
                                             : pn_sweep_menu(&quest);
    pn_menu_end(&menu);
    node->work += quest.work;
    *work += quest.work + (double)c->choices / 4;
    if (outcome == PN_NONE && !menu.partial) {
        pn_limit_node(node, pn_max_wide(quest.aim, ranking->sought) - 1);
        aim_lower(node, quest.work);
        node->work_limit = fmax(node->work_limit, quest.work * 2 * pn_tuning.quest_growth);
    } else {
        node->work_limit = fmax(node->work_limit, quest.work) * pn_tuning.allowance_growth;
        if (c->capacities > 1 && !menu.partial &&
            quest.aim > ranking->sought) /* it has aimed too far */
            node->depth -= (node->bound - quest.aim) / 2;
    }
    pn_leave(c->run, outer);
    return outcome == PN_NONE ? PN_OPEN : outcome;
}
