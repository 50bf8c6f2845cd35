#include "rules/search.h"

#include "rules/anneal.h"
#include "rules/fewest.h"
#include "rules/plain.h"
#include "rules/split.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <math.h>

typedef struct searcher {
    const pn_catalogue *c;
    pn_ranking *ranking;
    pn_region *regions; /* the whole, and then two parts that may replace it */
    size_t first, end;  /* those in use */
    size_t begun;
    pn_pick *best;  /* what a plain search has found, or NULL */
    bool preferred; /* that is the best selection */
    int64_t *ranks;
    bool split, valued, neared; /* what has been done, or cannot be */
    double work, next_inspection;
} searcher;

enum { REGIONS = 3 };

static bool is_open(const searcher *s) { return s->ranking->bound >= s->ranking->sought; }

static void limit_regions(searcher *s, pn_wide bound) {
    pn_wide greatest = s->end > s->first ? -PN_ENDLESS : bound;
    for (pn_region *region = s->regions + s->first; region < s->regions + s->end; region++) {
        pn_limit_region(region, bound);
        greatest = pn_greater(greatest, region->bound);
    }
    pn_limit_ranking(s->ranking, greatest);
}

/* Ranks the picks in `best`, if they obey every constraint. */
static bool offer_best(searcher *s) {
    const pn_catalogue *c = s->c;
    pn_wide value = 0;
    for (size_t r = 0; r < c->constraint_count; r++) {
        pn_wide total = 0;
        for (size_t i = 0; i < c->choices; i++)
            total += pn_amount_of(c->constraints[r].amounts, s->best[i]);
        if (total < c->constraints[r].low || total > c->constraints[r].high)
            return true;
    }
    for (size_t i = 0; i < c->choices; i++)
        value += pn_amount_of(c->values, s->best[i]);
    if (value < s->ranking->target)
        return true;
    bool halted = c->run->halted;
    int64_t grace = pn_insist(c->run, 0);
    if (pn_set_base(s->ranking, s->best))
        pn_rank(s->ranking, NULL, 0, (int64_t)value);
    else
        s->ranking->failed = true;
    s->ranking->base = NULL;
    pn_grant_grace(c->run, -grace);
    c->run->halted |= halted;
    return !s->ranking->failed;
}

/* When a limit has come before any selection: no more than the choices must take may be one. */
static void offer_least(searcher *s) {
    const pn_catalogue *c = s->c;
    const int64_t *weights = c->constraints[0].amounts;
    if (!s->best && !PN_NEW(c->run, s->best, c->choices))
        return;
    for (size_t choice = 0; choice < c->choices; choice++)
        s->best[choice] = pn_lightest_pick(c, weights, choice);
    offer_best(s);
}

static pn_outcome search_plain(searcher *s, pn_plain *plain) {
    plain->bound = PN_ENDLESS;
    if (!s->best && !PN_NEW(s->c->run, s->best, s->c->choices))
        return PN_NO_MEMORY;
    plain->picks = s->best;
    pn_outcome outcome = pn_search_plain(plain);
    return plain->found && !offer_best(s) ? PN_NO_MEMORY : outcome;
}

/* The plain solver bounds any selection, and often its own obeys the other rules as well. */
static pn_outcome relax_to_plain(searcher *s, int side, double allowance) {
    pn_ranking *ranking = s->ranking;
    pn_plain plain = {s->c, side, .allowance = allowance, .target = ranking->target};
    plain.whole = allowance == INFINITY && ranking->reported && ranking->wanted == 1;
    s->valued = s->valued || !pn_can_be_plain(&plain);
    if (s->valued)
        return PN_OPEN;
    pn_outcome outcome = search_plain(s, &plain);
    limit_regions(s, plain.bound);
    s->valued = outcome != PN_OPEN;
    s->preferred = ranking->wanted > 1 && ranking->count > 0 && ranking->best == plain.bound;
    return outcome == PN_STOPPED || ranking->failed || (plain.whole && outcome != PN_NONE)
               ? outcome
               : PN_OPEN;
}

/* Between a floor and a capacity there may be no total at all, which the plain solver can prove. */
static pn_outcome approach_capacity(searcher *s, double allowance) {
    const pn_constraint *weight = &s->c->constraints[0];
    pn_plain plain = {s->c, 1, true, .allowance = allowance, .target = weight->low};
    s->neared = s->neared || s->ranking->count > 0 || weight->low == -PN_ENDLESS ||
                weight->high == PN_ENDLESS || !pn_can_be_plain(&plain);
    if (s->neared)
        return PN_OPEN;
    pn_outcome outcome = search_plain(s, &plain);
    s->neared = outcome != PN_OPEN;
    s->preferred = false;
    if (plain.bound < weight->low)
        limit_regions(s, -PN_ENDLESS);
    return outcome == PN_STOPPED || s->ranking->failed ? outcome : PN_OPEN;
}

static pn_outcome begin_region(searcher *s, const pn_catalogue *c, const pn_region *parent) {
    return pn_region_begin(&s->regions[s->begun++], c, parent, s->preferred ? s->best : NULL,
                           &s->work);
}

/* The parts replace the whole if their prices close a fair share of its gap. */
static pn_outcome split_on_count(searcher *s) {
    const pn_region *whole = s->regions;
    pn_catalogue counted = *s->c;
    pn_wide count = 0;
    pn_outcome outcome = pn_add_count(&counted, &s->ranks);
    s->split = true;
    if (outcome != PN_OPEN || !pn_fractional_count(whole, &counted, &count))
        return outcome == PN_STOPPED ? outcome : PN_OPEN;
    pn_wide bound = -PN_ENDLESS;
    for (int above = 0; above < 2 && outcome == PN_OPEN; above++) {
        pn_catalogue part = counted;
        pn_constraint *own = &part.constraints[part.constraint_count - 1];
        own->low = above ? pn_greater(own->low, count + 1) : own->low;
        own->high = above ? own->high : pn_lesser(own->high, count);
        pn_tighten_constraint(own, 1);
        outcome = begin_region(s, &part, whole);
        const pn_region *region = &s->regions[s->begun - 1];
        if (outcome == PN_OPEN && region->bound > -PN_ENDLESS)
            bound = pn_greater(bound, region->pricing.bound / region->pricing.scale);
    }
    pn_wide before = whole->pricing.bound / whole->pricing.scale;
    pn_wide cost = pn_cost_at_rank(s->c, &whole->pricing, pn_tuning.first_choices);
    pn_wide gap =
        pn_within(cost / whole->pricing.scale, before - whole->bound, before - s->ranking->sought);
    if (outcome == PN_OPEN && (double)(before - bound) > pn_tuning.branching_share * (double)gap) {
        s->first = 1;
        s->end = REGIONS;
        for (size_t i = s->first; i < s->end && outcome == PN_OPEN; i++)
            outcome = pn_take_sharper_prices(&s->regions[i], whole, s->preferred ? s->best : NULL);
    }
    return outcome == PN_STOPPED ? outcome : PN_OPEN;
}

/* Only if the other constraints may not matter. */
static bool may_relax(const searcher *s) {
    for (size_t r = 1; r < s->c->constraint_count; r++)
        if (s->regions->pricing.prices[r] != 0)
            return false;
    return true;
}

/* It gets most of the time while a proof is far off. */
static pn_outcome anneal(searcher *s, double work) {
    const pn_pricing *p = &s->regions->pricing;
    pn_ranking *ranking = s->ranking;
    pn_wide top = p->bound / p->scale;
    bool near =
        (double)(top - ranking->bound) > pn_tuning.near_share * (double)(top - ranking->sought);
    double moves = work * (near ? pn_tuning.near_annealing : pn_tuning.far_annealing);
    return pn_set_base(ranking, p->base) && pn_anneal(s->c, p, ranking, moves)
               ? PN_OPEN
               : pn_failure(s->c->run);
}

static pn_outcome inspect(searcher *s) {
    double allowance = s->work;
    s->next_inspection = s->work * pn_tuning.allowance_growth;
    if (pn_is_for_fewest(s->c)) {
        pn_outcome outcome = pn_seek_fewest(s->c, s->ranking, allowance * pn_tuning.fewest_share);
        if (outcome != PN_OPEN || !is_open(s))
            return outcome;
    }
    if (s->c->capacities > 1) {
        pn_outcome outcome = anneal(s, allowance);
        if (outcome != PN_OPEN || !is_open(s))
            return outcome;
    }
    if (!s->split) {
        pn_technique outer = pn_enter(s->c->run, PN_BRANCHING);
        pn_outcome outcome = split_on_count(s);
        pn_leave(s->c->run, outer);
        if (outcome != PN_OPEN || s->first > 0)
            return outcome;
    }
    const pn_pricing *p = &s->regions->pricing;
    pn_outcome outcome = PN_OPEN;
    if (may_relax(s))
        outcome = relax_to_plain(s, p->prices[0] < 0 ? -1 : 1, allowance);
    return outcome == PN_OPEN ? approach_capacity(s, allowance) : outcome;
}

static pn_outcome take_turn(searcher *s) {
    pn_region *region = s->regions + s->first;
    for (pn_region *other = region + 1; other < s->regions + s->end; other++)
        region = other->bound > region->bound ? other : region;
    if (s->work >= s->next_inspection)
        return inspect(s);
    if (s->ranking->base != region->pricing.base && !pn_set_base(s->ranking, region->pricing.base))
        return pn_failure(s->c->run);
    bool inspected = s->split && (s->valued || !may_relax(s)) && s->neared &&
                     s->c->capacities == 1 && !pn_is_for_fewest(s->c);
    return pn_explore(region, s->ranking, inspected ? INFINITY : s->next_inspection - s->work,
                      &s->work);
}

/* Prices and the first quest are to rules what the greedy selection is to a plain problem. */
static pn_outcome start(searcher *s) {
    pn_run *run = s->c->run;
    if (!PN_NEW(run, s->regions, REGIONS))
        return PN_NO_MEMORY;
    int64_t grace = s->ranking->reported && s->ranking->count == 0
                        ? pn_insist(run, s->c->n * s->c->capacities * s->c->capacities)
                        : 0;
    pn_outcome outcome = begin_region(s, s->c, NULL);
    s->end = 1;
    for (size_t r = 0; r < s->c->capacities && outcome == PN_OPEN; r++)
        s->ranking->priced |= (uint64_t)(s->regions->pricing.prices[r] > 0)
                              << s->c->constraints[r].origin;
    s->next_inspection = s->work + pn_tuning.rule_inspection_work +
                         pn_tuning.offering_work * fmin((double)s->ranking->wanted, 1e4) +
                         pn_tuning.inspection_item_work * (double)s->c->n;
    limit_regions(s, s->ranking->bound);
    if (outcome == PN_OPEN && is_open(s))
        outcome = take_turn(s);
    pn_grant_grace(run, -grace);
    return outcome;
}

pn_outcome pn_search_rules(const pn_catalogue *c, pn_ranking *ranking) {
    searcher s = {c, ranking};
    const pn_constraint *weight = &c->constraints[0];
    pn_outcome outcome = PN_OPEN;
    if (pn_is_empty(c))
        pn_limit_ranking(ranking, -PN_ENDLESS);
    else if (c->constraint_count == 1 && (weight->low == -PN_ENDLESS || weight->high == PN_ENDLESS))
        outcome = relax_to_plain(&s, weight->low == -PN_ENDLESS ? 1 : -1, INFINITY);
    if (s.valued && weight->high < PN_ENDLESS)
        ranking->priced |= UINT64_C(1) << weight->origin;
    if (outcome == PN_OPEN && is_open(&s))
        outcome = start(&s);
    for (limit_regions(&s, ranking->bound); outcome == PN_OPEN && is_open(&s);
         limit_regions(&s, ranking->bound))
        outcome = pn_stopped(c->run) ? PN_STOPPED : take_turn(&s);
    if (outcome != PN_OPEN && is_open(&s) && ranking->count == 0 && !ranking->failed)
        offer_least(&s);
    for (size_t i = 0; i < s.begun; i++)
        pn_region_end(&s.regions[i]);
    PN_DELETE(c->run, s.regions, REGIONS);
    PN_DELETE(c->run, s.best, c->choices);
    PN_DELETE(c->run, s.ranks, c->n);
    ranking->base = NULL;
    return is_open(&s) || ranking->failed ? outcome : PN_NONE;
}
