/* Chooses a round's flips, and makes a core of them. Floating point only chooses. */
#include "search/neighbourhood.h"

#include "runtime/workspace.h"
#include "tree/two_lists.h"

#include <math.h>

enum { LONGEST_STEP_BITS = 16 /* of the change to a count */ };

/* A flip of the centre. */
typedef struct pn_candidate {
    double priority; /* the least comes first */
    double size;     /* |what it adds to the value| */
    pn_assignment flip;
} candidate;

static inline bool comes_before(const candidate *a, const candidate *b) {
    if (a->priority != b->priority)
        return a->priority < b->priority;
    return a->flip.group != b->flip.group ? a->flip.group < b->flip.group
           : a->flip.item != b->flip.item ? a->flip.item < b->flip.item
                                          : a->flip.copies < b->flip.copies;
}

#define SORT_NAME(verb) verb##_candidates
#define SORT_TYPE candidate
#define SORT_BEFORE(a, b) comes_before(a, b)
#include "runtime/sort_template.h"

/* The candidates that lower the value, and those that raise it. */
typedef struct sides {
    candidate *lists[2];
    size_t counts[2];
} sides;

bool pn_neighbourhood_begin(pn_neighbourhood *near, const pn_model *model, uint64_t seed) {
    *near = (pn_neighbourhood){
        .model = model, .room = model->n + (model->most ? model->groups : 0), .seed = pn_mix(seed)};
    return PN_NEW(model->run, near->centre.base, model->groups) &&
           PN_NEW(model->run, near->reduced_costs, model->n) &&
           PN_NEW(model->run, near->candidates, near->room);
}

void pn_neighbourhood_end(pn_neighbourhood *near) {
    const pn_model *model = near->model;
    PN_DELETE(model->run, near->centre.base, model->groups);
    PN_DELETE(model->run, near->reduced_costs, model->n);
    PN_DELETE(model->run, near->candidates, near->room);
}

void pn_use_multipliers(pn_neighbourhood *near, const pn_model *model,
                        const pn_lagrangian *lagrangian) {
    pn_assignment *base = near->centre.base;
    near->model = model;
    near->model_bound = lagrangian->bound;
    near->centre = *lagrangian;
    near->centre.base = base;
    for (size_t j = 0; j < model->n && !pn_stopped_at(model->run, j); j++)
        near->reduced_costs[j] =
            (double)pn_scaled_reduced_cost(model, lagrangian, j) / (double)lagrangian->scale;
    near->work += (double)(model->n * model->constraint_count);
}

/* From 0 to 1. */
static double random_share(pn_neighbourhood *near) {
    return (double)(pn_next_random(near) >> 11) * 0x1p-53;
}

static double reduced_cost_of(const pn_neighbourhood *near, pn_assignment assignment) {
    return assignment.copies > 0 ? near->reduced_costs[assignment.item] * (double)assignment.copies
                                 : 0;
}

/* Its priority is its cost, with a little chance to break ties. The two sides fill one array from
 * its two ends. */
static inline void list_candidate(pn_neighbourhood *near, sides *both, pn_assignment flip,
                                  double gap) {
    const int64_t *values = near->model->values;
    pn_assignment from = near->centre.base[flip.group];
    double cost = reduced_cost_of(near, from) - reduced_cost_of(near, flip);
    if (cost > gap)
        return;
    int64_t gain = (int64_t)(pn_amount_of(values, flip) - pn_amount_of(values, from));
    size_t place = both->counts[gain > 0]++;
    assert(both->counts[0] + both->counts[1] <= near->room);
    near->candidates[gain > 0 ? near->room - 1 - place : place] =
        (candidate){.priority = fmax(cost, 0) + gap * pn_tuning.cost_noise * random_share(near),
                    .size = fabs((double)gain),
                    .flip = flip};
}

/* A count changes by one copy in half of the rounds, and else by a random power of two. */
static sides list_candidates(pn_neighbourhood *near, pn_wide cutoff) {
    const pn_model *model = near->model;
    pn_wide scale = near->centre.scale;
    double gap = (double)(near->model_bound - scale * cutoff) / (double)scale + 0.5;
    uint64_t random = pn_next_random(near);
    int64_t step = INT64_C(1) << (random % 2 ? random / 2 % LONGEST_STEP_BITS : 0);
    sides both = {.lists = {near->candidates}};
    for (size_t group = 0; group < model->groups && !pn_stopped_at(model->run, group); group++) {
        pn_assignment from = near->centre.base[group];
        int64_t fewer = pn_max(from.copies - step, model->exactly_one[group]);
        if (fewer < from.copies)
            list_candidate(near, &both, pn_assignment_of(group, from.item, fewer), gap);
        for (size_t j = model->starts[group]; j < model->starts[group + 1]; j++) {
            int64_t held = j == from.item ? from.copies : 0;
            int64_t more = pn_min(step, pn_most(model, j) - held);
            if (more > 0)
                list_candidate(near, &both, pn_assignment_of(group, j, held + more), gap);
        }
    }
    both.lists[1] = near->candidates + near->room - both.counts[1];
    near->work += pn_tuning.candidate_work * (double)model->n;
    return both;
}

/* Keeps the first `count` of each side, in no order. */
static bool keep_first(pn_run *run, sides *both, size_t count) {
    for (int up = 0; up < 2; up++) {
        if (both->counts[up] > count &&
            !select_candidates(run, both->lists[up], both->counts[up], count))
            return false;
        both->counts[up] = pn_min_size(both->counts[up], count);
    }
    return true;
}

/* Log-uniform from log2(sets) to all. The factor 1.3 makes about a quarter of the rounds take all.
 */
static size_t count_cheapest(pn_neighbourhood *near, const sides *both, double sets) {
    double least = pn_rough_log2(sets);
    double most = fmax((double)pn_max_size(both->counts[0], both->counts[1]), least);
    return (size_t)(least * pow(most / least, fmin(random_share(near) * 1.3, 1)));
}

/* The smallest flips, or those like one of the side that has fewer. */
static double choose_size(pn_neighbourhood *near, const sides *both) {
    int side = both->counts[0] == 0 || (both->counts[1] > 0 && both->counts[1] < both->counts[0]);
    if (both->counts[side] == 0 || random_share(near) < pn_tuning.smallest_share)
        return 0;
    return both->lists[side][pn_next_random(near) % both->counts[side]].size;
}

/* Leaves each side's choice in order. A centre that may be infeasible needs flips of the size of
 * its distance from the bound, or else just the cheapest. */
static bool choose_candidates(pn_neighbourhood *near, const pn_round *round, sides *both) {
    pn_run *run = near->model->run;
    bool starting = round->pool->count == 0;
    bool by_distance = random_share(near) < (starting ? 0.5 : 0.25);
    if (!starting || round->basis || by_distance) {
        if (!keep_first(run, both, count_cheapest(near, both, round->sets)))
            return false;
        double distance = fabs((double)(round->bound - near->centre.value));
        /* By distance, the size is log-uniform from a quarter of that to eight times. */
        double size =
            by_distance ? distance * exp2(5 * random_share(near) - 2) : choose_size(near, both);
        for (int up = 0; up < 2; up++)
            for (candidate *own = both->lists[up]; own < both->lists[up] + both->counts[up]; own++)
                own->priority = fabs(own->size - size) + 1e-3 * random_share(near);
    }
    return keep_first(run, both, PN_NEIGHBOURHOOD_FLIPS / 2) &&
           sort_candidates(run, both->lists[0], both->counts[0]) &&
           sort_candidates(run, both->lists[1], both->counts[1]);
}

/* Adds a flip beside the others of its group. One with a negative cost changes places with the
 * centre's assignment. The lists are sure to take only the first 2 log2(sets) flips, and must be
 * able to undo that, so any later one is left out. */
static void add_flip(pn_neighbourhood *near, pn_assignment flip, double sets) {
    pn_assignment *from = &near->centre.base[flip.group];
    size_t place = near->flip_count;
    for (size_t i = 0; i < near->flip_count; i++) {
        if (near->flips[i].group != flip.group)
            continue;
        if (pn_same_assignment(near->flips[i], flip))
            return;
        place = i + 1;
    }
    if (near->flip_count == PN_NEIGHBOURHOOD_FLIPS || pn_same_assignment(flip, *from))
        return;
    if (reduced_cost_of(near, flip) > reduced_cost_of(near, *from)) {
        if ((double)near->flip_count + 2 > 2 * pn_rough_log2(sets))
            return;
        pn_assignment held = *from;
        *from = flip;
        flip = held;
    }
    for (size_t i = near->flip_count++; i > place; i--)
        near->flips[i] = near->flips[i - 1];
    near->flips[place] = flip;
}

/* Both ends of each fractional edge, since the rounded solution may need them to be feasible. */
static void add_fractional_flips(pn_neighbourhood *near, const pn_basis *basis, double sets) {
    for (const pn_basic *edge = basis->basics; edge < basis->basics + basis->size; edge++) {
        for (int end = 0; end < 2 && pn_is_edge(*edge); end++) {
            pn_assignment flip = pn_vertex_assignment(
                near->model, edge->group, end ? basis->keys[edge->group] : edge->vertex);
            if (pn_is_allowed(near->model, flip))
                add_flip(near, flip, sets);
        }
    }
}

/* The sides take turns with two flips each, so that each list gets some of both. */
static bool choose_flips(pn_neighbourhood *near, const pn_round *round) {
    sides both = list_candidates(near, round->pool->cutoff);
    if (near->model->run->halted || !choose_candidates(near, round, &both))
        return false;
    near->flip_count = 0;
    if (round->basis)
        add_fractional_flips(near, round->basis, round->sets);
    for (size_t turn = 0; turn < PN_NEIGHBOURHOOD_FLIPS; turn++) {
        size_t up = turn / 2 % 2;
        size_t place = turn / 4 * 2 + turn % 2;
        if (place < both.counts[up])
            add_flip(near, both.lists[up][place].flip, round->sets);
    }
    return true;
}

/* If no flip has a negative cost, the neighbourhood's Lagrangian bound is
 *
 *     value + sum y[i] (side[i] - total[i]),  for the centre's value and totals.
 */
static bool total_centre(pn_neighbourhood *near) {
    pn_lagrangian *centre = &near->centre;
    if (!pn_total_selection(near->model, centre->base, centre->totals, &centre->value))
        return false;
    centre->bound = centre->scale * centre->value;
    for (size_t i = 0; i < near->model->constraint_count; i++) {
        const pn_constraint *own = &near->model->constraints[i];
        pn_wide y = centre->multipliers[i];
        if (y != 0)
            centre->bound += y * ((y > 0 ? own->high : own->low) - centre->totals[i]);
    }
    return true;
}

bool pn_search_neighbourhood(pn_neighbourhood *near, const pn_round *round) {
    pn_pool *pool = round->pool;
    pn_core core = {.model = near->model};
    pn_core_solve solve = {.core = &core,
                           .pool = pool,
                           .trial_cutoff = pool->cutoff,
                           .bound = round->bound,
                           .work_limit = pn_tuning.sampling_work * round->sets};
    bool done = total_centre(near) && choose_flips(near, round) && total_centre(near) &&
                pn_core_of_flips(near->model, &near->centre, pool->cutoff, near->flips,
                                 near->flip_count, &core) &&
                pn_set_base(pool, near->centre.base) && pn_sample_two_lists(&solve, round->sets);
    pn_forget_base(pool);
    near->work += solve.work + pn_tuning.sort_work * PN_NEIGHBOURHOOD_FLIPS;
    pn_core_end(&core);
    return done;
}
