/* The sequence of trial cutoffs, and the way from a region's points to the pool. */
#include "lattice/lattice_branching.h"

#include "bound/simplex.h"
#include "lattice/enumeration.h"
#include "lattice/free_kinds.h"
#include "runtime/workspace.h"

typedef struct trial {
    const pn_model *model;
    pn_pool *pool;
    pn_effort *effort;
    pn_wide cutoff;
    pn_free_kinds free;
    size_t offers;     /* made since the pool's cutoff passed the trial's */
    uint32_t violated; /* the group that the last point violated, or PN_NOTHING */
} trial;

/* The least value that is sought, as the region counts it. */
static int64_t least_value(const trial *own) {
    return pn_clamp(pn_max_wide(own->cutoff, own->pool->cutoff) - own->free.value, -INT64_MAX,
                    INT64_MAX);
}

/* Writes a point into the selection. Returns a group that it violates, or PN_NOTHING. */
static uint32_t write_selection(const trial *own, const int64_t *point) {
    const pn_kind *kinds = own->free.kinds;
    pn_assignment *selection = own->free.selection;
    for (size_t k = 0; k < own->free.count; k++)
        if (selection[kinds[k].group].item == kinds[k].item)
            selection[kinds[k].group] = pn_assignment_of(kinds[k].group, 0, 0);
    for (size_t k = 0; k < own->free.count; k++) {
        int64_t copies = kinds[k].held + point[k];
        if (copies > 0 && selection[kinds[k].group].copies > 0)
            return kinds[k].group;
        if (copies > 0)
            selection[kinds[k].group] = pn_assignment_of(kinds[k].group, kinds[k].item, copies);
    }
    for (size_t k = 0; k < own->free.count; k++)
        if (own->model->exactly_one[kinds[k].group] && selection[kinds[k].group].copies == 0)
            return kinds[k].group;
    return PN_NOTHING;
}

/* Whether the trial cutoff was so low that selections would go on improving by small steps. */
static bool is_crowded(const trial *own) {
    return own->offers >= pn_tuning.crowded_offers + 2 * (own->pool->wanted - 1);
}

static bool offer_point(pn_point_search *search, const int64_t *point) {
    trial *own = search->context;
    own->effort->work += pn_tuning.offering_work + (double)own->model->groups;
    if ((own->violated = write_selection(own, point)) != PN_NOTHING ||
        !pn_offer_selection(own->pool, own->model, own->free.selection))
        return false;
    own->offers += own->pool->cutoff > own->cutoff;
    search->least_value = least_value(own);
    return !is_crowded(own) && !pn_is_proved(own->pool);
}

static pn_outcome search_region(trial *own, const pn_region *region);

/* Searches the part of a region in which a kind is taken, and so no other of its group; or in which
 * it is not. */
static pn_outcome search_side(trial *own, const pn_region *region, size_t chosen, bool taken) {
    const pn_kind *kinds = own->free.kinds;
    pn_region *side = pn_copy_region(own->model->run, region);
    if (!side)
        return PN_NO_MEMORY;
    bool empty = false;
    for (size_t k = 0; k < own->free.count; k++) {
        if (k == chosen && taken)
            side->low[k] = 1 - kinds[k].held;
        else if (k == chosen || (taken && kinds[k].group == kinds[chosen].group))
            side->high[k] = -kinds[k].held;
        empty |= side->low[k] > side->high[k];
    }
    pn_outcome outcome = empty ? PN_NONE : search_region(own, side);
    pn_free_region(own->model->run, side);
    return outcome;
}

/* Returns as pn_enumerate_region does. If each kind of a violated group is known to be taken or
 * not, every point violates it. */
static pn_outcome search_region(trial *own, const pn_region *region) {
    pn_point_search search = {.effort = own->effort,
                              .least_value = least_value(own),
                              .visit = offer_point,
                              .context = own};
    own->violated = PN_NOTHING;
    pn_outcome outcome = pn_enumerate_region(region, &search);
    if (own->violated == PN_NOTHING)
        return outcome;
    for (size_t k = 0; k < own->free.count; k++) {
        const pn_kind *kind = &own->free.kinds[k];
        if (kind->group == own->violated && kind->held + region->low[k] == 0 &&
            kind->held + region->high[k] > 0) {
            outcome = search_side(own, region, k, true);
            return outcome == PN_NONE ? search_side(own, region, k, false) : outcome;
        }
    }
    return PN_NONE;
}

/* Reshaping the region takes a few times this much work. */
static double cubed_size(const trial *own) {
    double size = (double)own->free.count + 8;
    return size * size * size;
}

/* PN_NONE once the free kinds have no selection left above both cutoffs. */
static pn_outcome run_trial(trial *own, const pn_lagrangian *lagrangian, pn_kind_choice choice) {
    const pn_model *model = own->model;
    pn_count_operations(own->effort, 2048 + 32 * model->n * (model->constraint_count + 1));
    own->offers = 0;
    pn_outcome outcome = pn_find_free_kinds(model, lagrangian, own->cutoff, choice, &own->free);
    if (outcome != PN_FOUND)
        return outcome;
    bool affordable =
        own->effort->work + pn_tuning.reshaping_hardness * cubed_size(own) < own->effort->limit;
    outcome = affordable ? search_region(own, own->free.region) : PN_OPEN;
    pn_free_region(model->run, own->free.region);
    return outcome;
}

/* The step from a trial that found nothing more to the next. In d dimensions a region's volume
 * grows as its gap to the power d. So the more the last one cost beside its reshaping, which takes
 * about d^3, the less the gap grows. But drawn kinds that gave nothing cheaply are not worth many
 * more trials. */
static pn_wide next_step(const trial *own, pn_wide step, pn_wide gap, double work) {
    double growth = pn_tuning.doubling_hardness * cubed_size(own) / work;
    if (own->free.partial && growth > 0.5)
        return gap * pn_tuning.drawn_gap_growth;
    growth = fmin(fmax(growth, pn_tuning.least_gap_growth), (double)pn_tuning.trial_step_growth);
    return pn_min_wide(step * pn_tuning.trial_step_growth, (pn_wide)((double)gap * growth) + 1);
}

/* `top` is the most that a selection still to be found among the kinds that are searched can be
 * worth. It is the pool's bound for as long as those are all the free ones. PN_NONE once it
 * is below the cutoff. */
static pn_outcome run_trials(trial *own, const pn_lagrangian *lagrangian, pn_kind_choice choice) {
    pn_pool *pool = own->pool;
    pn_wide linear_bound = pn_floor_div(lagrangian->bound, lagrangian->scale);
    pn_limit_pool(pool, linear_bound);
    pn_wide top = pool->bound;
    pn_wide step = 1;
    while (top >= pool->cutoff && pn_may_go_on(own->effort)) {
        own->cutoff = pn_max_wide(top - step + 1, pool->cutoff);
        double work_before = own->effort->work;
        pn_outcome outcome = run_trial(own, lagrangian, choice);
        double work = own->effort->work - work_before;
        if (outcome == PN_NONE) {
            top = pn_max_wide(own->cutoff, pool->cutoff) - 1;
            step = next_step(own, step, linear_bound - top, work);
            if (!own->free.partial)
                pn_limit_pool(pool, top);
        } else if (outcome == PN_OPEN && is_crowded(own)) {
            step = (top - pool->cutoff) / 2 + 1;
        } else {
            return outcome;
        }
    }
    return top < pool->cutoff ? PN_NONE : PN_OPEN;
}

/* Each time that the drawn kinds have no more to give, twice as many are drawn. */
static pn_outcome draw_ever_more(trial *own, const pn_lagrangian *lagrangian, uint64_t seed) {
    pn_kind_choice choice = {
        .most = pn_tuning.lattice_kinds, .drawn = pn_tuning.drawn_kinds, .seed = seed};
    pn_outcome outcome = PN_NONE;
    while (outcome == PN_NONE && choice.most <= PN_MOST_DIMENSION && !pn_is_proved(own->pool)) {
        outcome = run_trials(own, lagrangian, choice);
        choice.most += choice.drawn;
        choice.drawn *= 2;
    }
    return outcome;
}

pn_outcome pn_branch_on_lattice(const pn_model *model, pn_pool *pool, uint64_t seed,
                                pn_effort *effort) {
    pn_run *run = model->run;
    pn_basis basis = {.size = 0};
    pn_lagrangian lagrangian = {.base = NULL};
    trial own = {.model = model, .pool = pool, .effort = effort};
    bool ready = PN_NEW(run, basis.keys, model->groups) &&
                 PN_NEW(run, lagrangian.base, model->groups) &&
                 PN_NEW(run, lagrangian.least_costs, model->groups) &&
                 PN_NEW(run, own.free.selection, model->groups) &&
                 pn_run_simplex(model, &basis, &effort->work);
    pn_outcome outcome =
        ready ? pn_evaluate_lagrangian(model, &basis, NULL, &lagrangian) : PN_NO_MEMORY;
    if (outcome == PN_NONE)
        pn_limit_pool(pool, -PN_INFINITY);
    else if (outcome == PN_OPEN)
        outcome = draw_ever_more(&own, &lagrangian, seed);
    PN_DELETE(run, basis.keys, model->groups);
    PN_DELETE(run, lagrangian.base, model->groups);
    PN_DELETE(run, lagrangian.least_costs, model->groups);
    PN_DELETE(run, own.free.selection, model->groups);
    return run->halted || pool->failed || outcome == PN_NO_MEMORY ? pn_failure(run) : PN_OPEN;
}
