#include "rules/region.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>

static pn_wide linear_bound(const pn_region *region) {
    return pn_floor_div(region->pricing.bound, region->pricing.scale);
}

static pn_outcome price(pn_region *region, const pn_region *parent, const pn_pick *preferred,
                        double *work) {
    const pn_catalogue *c = &region->c;
    uint32_t *keys = NULL;
    if (parent)
        region->basis = parent->basis;
    region->basis.keys = PN_NEW(c->run, keys, c->choices);
    if (!keys || !PN_NEW(c->run, region->pricing.base, c->choices) ||
        !PN_NEW(c->run, region->pricing.doubts, c->choices) ||
        (parent && !pn_copy(c->run, keys, parent->basis.keys, c->choices * sizeof *keys)) ||
        !pn_run_simplex(c, &region->basis, work))
        return pn_failure(c->run);
    return pn_price(c, &region->basis, preferred, &region->pricing);
}

pn_region *pn_region_new(const pn_catalogue *c, const pn_region *parent, const pn_pick *preferred,
                         double *work) {
    pn_region *region = NULL;
    if (!PN_NEW(c->run, region, 1))
        return NULL;
    pn_technique outer = pn_enter(c->run, PN_PRICING);
    *region = (pn_region){*c, .bound = parent ? parent->bound : c->value_span.greatest, .depth = -1,
                          .work_limit = pn_tuning.quest_work, .growth = 2};
    pn_outcome outcome = pn_is_empty(c) ? PN_NONE : price(region, parent, preferred, work);
    region->linear = outcome == PN_OPEN ? linear_bound(region) : -PN_INFINITY;
    if (outcome == PN_OPEN || outcome == PN_NONE) {
        pn_limit_region(region, region->linear);
    } else {
        pn_region_free(region);
        region = NULL;
    }
    pn_leave(c->run, outer);
    return region;
}

static size_t affordable_choices(const pn_region *region, pn_wide value) {
    const pn_pricing *p = &region->pricing;
    uint32_t grade = pn_grade(pn_max_wide(p->bound - p->scale * value, 0));
    size_t count = 0;
    for (size_t i = 0; i < region->c.choices; i++)
        count += p->doubts[i] / 2 <= grade;
    return count;
}

void pn_take_sharper_prices(pn_region *region, const pn_region *parent, const pn_pick *preferred) {
    if (region->bound < region->c.value_span.least ||
        affordable_choices(region, region->bound) < affordable_choices(parent, region->bound))
        return;
    pn_basis basis = parent->basis;
    basis.blocked = false;
    for (size_t r = basis.size; r < region->c.constraint_count; r++)
        basis.prices[r] = 0;
    pn_price(&region->c, &basis, preferred, &region->pricing);
}

void pn_region_free(pn_region *region) {
    if (!region)
        return;
    pn_run *run = region->c.run;
    PN_DELETE(run, region->basis.keys, region->c.choices);
    PN_DELETE(run, region->pricing.base, region->c.choices);
    PN_DELETE(run, region->pricing.doubts, region->c.choices);
    PN_DELETE(run, region, 1);
}

void pn_limit_region(pn_region *region, pn_wide bound) {
    if (bound < region->bound)
        pn_tally(region->c.run, PN_BOUNDS, 1);
    region->bound = pn_min_wide(region->bound, bound);
}

/* An aim that is little above what is sought would only have to be followed by that. */
pn_wide pn_region_aim(const pn_region *region, const pn_ranking *ranking) {
    if (region->depth < 0)
        return region->bound;
    pn_wide aim = pn_min_wide(region->top - region->depth, region->bound);
    return aim - (linear_bound(region) - aim) / 4 <= ranking->sought ? ranking->sought : aim;
}

/* The first quest can afford a few choices, and more for more runners-up. */
static void take_first_aim(pn_region *region, size_t wanted) {
    const pn_pricing *p = &region->pricing;
    size_t digits = (size_t)pn_bit_length((pn_wide)wanted - 1);
    pn_wide cost = pn_cost_at_rank(
        &region->c, p, pn_tuning.first_choices + region->c.capacities - 1 + digits * digits / 4);
    region->work_limit += pn_tuning.offering_work * fmin((double)wanted - 1, 1e4);
    region->top = region->bound;
    region->depth =
        cost < 0 ? PN_INFINITY : pn_max_wide(region->top - (p->bound - cost) / p->scale, 0);
}

/* Each quest should take a few times the work of the last. */
static void aim_lower(pn_region *region, double work) {
    double doublings = fmax(pn_rough_log2(work / fmax(region->last_work, 1)), 0.5);
    double stretch =
        region->last_work > 0 ? fmin(pn_rough_log2(pn_tuning.quest_growth) / doublings, 3) : 1;
    region->growth = 1 + fmin(fmax((region->growth - 1) * stretch, 1.0 / 32),
                              (region->c.capacities > 1 ? pn_tuning.most_tree_growth
                                                        : pn_tuning.most_aim_growth) -
                                  1);
    region->last_work = work;
    pn_wide depth = pn_min_wide(region->top - region->bound, PN_INFINITY >> 16);
    pn_wide least = (linear_bound(region) - region->top) / 16;
    region->depth = depth + pn_max_wide(depth, least) * (int64_t)((region->growth - 1) * 256) / 256;
}

pn_outcome pn_explore(pn_region *region, pn_ranking *ranking, double extended_limit, double *work) {
    const pn_catalogue *c = &region->c;
    if (region->depth < 0)
        take_first_aim(region, ranking->wanted);
    pn_menu menu;
    pn_quest quest = {&menu,
                      ranking,
                      pn_region_aim(region, ranking),
                      region->bound,
                      region->work_limit,
                      .expected = region->last_work * pn_tuning.quest_growth,
                      .least = pn_region_aim(region, ranking)};
    double most = fmin(region->work_limit / pn_tuning.change_work, 0x1p30);
    int64_t longest = region->work_limit < 0x1p62 ? (int64_t)(region->work_limit / 64) : INT64_MAX;
    pn_technique outer = pn_resume(c->run, PN_PRICING);
    bool listed = pn_list_menu(c, &region->pricing, quest.aim, (size_t)most, longest, &menu);
    quest.work_limit = menu.partial ? quest.work_limit : fmax(quest.work_limit, extended_limit);
    pn_outcome outcome = !listed             ? pn_failure(c->run)
                         : c->capacities > 1 ? pn_walk_menu(&quest, &region->basis)
                                             : pn_sweep_menu(&quest);
    pn_menu_end(&menu);
    region->work += quest.work;
    *work += quest.work + (double)c->choices / 4;
    if (outcome == PN_NONE && !menu.partial) {
        pn_limit_region(region, pn_max_wide(quest.aim, ranking->sought) - 1);
        aim_lower(region, quest.work);
        region->work_limit = fmax(region->work_limit, quest.work * 2 * pn_tuning.quest_growth);
    } else {
        region->work_limit = fmax(region->work_limit, quest.work) * pn_tuning.allowance_growth;
        if (c->capacities > 1 && !menu.partial &&
            quest.aim > ranking->sought) /* it has aimed too far */
            region->depth -= (region->bound - quest.aim) / 2;
    }
    pn_leave(c->run, outer);
    return outcome == PN_NONE ? PN_OPEN : outcome;
}
