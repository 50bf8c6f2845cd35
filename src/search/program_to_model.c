/* Chooses the model's constraints, searches it with a pool of its own, and checks what that finds.
 */
#include "search/program_to_model.h"

#include "presolve/chains.h"
#include "presolve/grouping.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "search/search.h"

typedef struct attempt {
    pn_model_call *call;
    const pn_program *program;
    pn_components components;
    uint32_t dense[PANNIER_MOST_CAPACITIES];
    size_t dense_count;
    size_t narrow_count; /* of those that bind */
    size_t left_out;     /* constraints that are neither absorbed nor dense */
    pn_grouping grouping;
    int64_t *point;
    bool violated; /* one of those, by a selection that belongs in the pool otherwise */
} attempt;

void pn_record_price(const pn_program *program, size_t constraint, pn_pool *pool) {
    const pn_model *model = program->model;
    size_t origin = program->constraints[constraint].origin;
    if (origin < model->linear->count)
        model->linear->priced[origin] = true;
    else if (origin - model->linear->count < model->capacities)
        pool->binding |= UINT64_C(1) << model->constraints[origin - model->linear->count].origin;
}

static bool is_expected_to_bind(const attempt *own, size_t i) {
    return !own->call->binds || own->call->binds[own->program->constraints[i].parent];
}

/* Absorbs the constraints that are expected to bind, or the others, and lists those that are left
 * as dense while there is room. There is little for narrow ones, which the propagating tree handles
 * better. False if one that binds has none, or the run halts. */
static bool absorb_or_list(attempt *own, bool binding) {
    enum { ITEMS_PER_JOIN = 16 }; /* that it takes as long as, for the rate of polls */
    const pn_program *program = own->program;
    for (uint32_t i = 0; i < program->m; i++) {
        if (pn_stopped_at(program->model->run, ITEMS_PER_JOIN * (i + 1) - 1))
            return false;
        if (is_expected_to_bind(own, i) != binding || pn_absorb(&own->components, i))
            continue;
        own->narrow_count += binding && program->constraints[i].narrow;
        if (own->dense_count < own->call->most_constraints &&
            own->narrow_count <= pn_tuning.narrow_constraints)
            own->dense[own->dense_count++] = i;
        else if (binding)
            return false;
        else
            own->left_out++;
    }
    return true;
}

/* Those that bind come first. The others stay only if all of them fit, and there are several
 * weights already: a tree will then search the model, and a few more constraints cost that little.
 */
static bool choose_constraints(attempt *own) {
    pn_absorb_chains(&own->components);
    if (!absorb_or_list(own, true))
        return false;
    size_t binding = own->dense_count;
    size_t weights = 0;
    for (size_t k = 0; k < binding; k++)
        weights += !own->program->constraints[own->dense[k]].unit;
    if (!absorb_or_list(own, false))
        return false;
    if (own->left_out > 0 || weights < 2) {
        own->left_out += own->dense_count - binding;
        own->dense_count = binding;
    }
    return true;
}

static bool mark_violated(const attempt *own) {
    const pn_program *program = own->program;
    bool violated = false;
    for (size_t i = 0; i < program->m && own->left_out > 0; i++)
        if (!own->components.absorbed[i] && !pn_obeys_constraint(program, i, own->point)) {
            own->call->binds[program->constraints[i].parent] = true;
            violated = true;
        }
    return violated;
}

/* The call's own pool takes them even after a stop. */
static void offer_selections(attempt *own, const pn_pool *found) {
    pn_pool *pool = own->call->solve->pool;
    bool halted = pool->run->halted;
    int64_t deferral = pn_defer_stop_for(pool, 0);
    for (size_t k = found->count; k-- > 0 && !pool->failed;) {
        pn_ungroup(&own->grouping, found, found->ranks.heap[k], own->point);
        if (mark_violated(own))
            own->violated = true;
        else
            pn_offer_point(own->program, own->point, pool);
    }
    pn_end_deferral(pool->run, deferral);
    if (halted)
        pool->run->halted = true;
}

/* A relaxation's selections may be no selections, so only an exact model's progress is reported. */
static pn_pool pool_for_model(const attempt *own) {
    const pn_program_solve *solve = own->call->solve;
    const pn_pool *pool = solve->pool;
    pn_wide offset = own->program->offset;
    bool exact = own->left_out == 0;
    pn_pool found =
        pn_pool_of_ranks(&own->grouping.model, pool->wanted, pn_solve_cutoff(solve) - offset,
                         pool->reported && solve->whole && exact);
    found.step = pool->step;
    found.origin = (int64_t)offset;
    found.outer = pool;
    if (exact && pool->wanted == 1)
        found.bound = pn_min_wide(found.bound, pool->bound - offset);
    return found;
}

/* Every selection of the model that `found` lacks is worth at most its bound, or its last rank. */
static pn_outcome search_model(attempt *own) {
    pn_program_solve *solve = own->call->solve;
    pn_pool *pool = solve->pool;
    pn_pool found = pool_for_model(own);
    bool limited = own->left_out > 0 && own->call->relaxation_work > 0;
    double work_limit = fmin(solve->work_limit, limited ? own->call->relaxation_work : INFINITY);
    pn_outcome outcome =
        pn_search_model_within(&own->grouping.model, &found, work_limit, &solve->work);
    pn_wide bound = own->program->offset + pn_max_wide(found.bound, found.admission - 1);
    offer_selections(own, &found);
    for (size_t r = 0; r < own->dense_count && solve->whole && !own->call->binds; r++)
        if (found.binding >> r & 1)
            pn_record_price(own->program, own->grouping.sources[r], pool);
    if (solve->whole && !pool->failed && !found.failed)
        pn_limit_pool(pool, pn_max_wide(bound, solve->trial_cutoff - 1));
    /* A violator matters only if it has kept a selection that is sought from being listed. */
    own->violated &= outcome == PN_NONE && bound >= pn_solve_cutoff(solve);
    pn_pool_end(&found);
    return pool->failed ? pn_failure(pool->run) : outcome;
}

static pn_outcome group_and_search(attempt *own) {
    pn_run *run = own->program->model->run;
    if (!PN_NEW(run, own->point, own->program->n) ||
        !pn_components_begin(own->program, &own->components))
        return PN_NO_MEMORY;
    bool chosen = choose_constraints(own);
    own->call->solve->work += (double)own->components.work / (double)pn_tuning.numbers_per_work;
    if (own->components.infeasible)
        return PN_NONE;
    pn_outcome outcome =
        chosen ? pn_group_program(&own->components, own->dense, own->dense_count, &own->grouping)
        : run->halted ? PN_STOPPED
                      : PN_OPEN;
    own->call->solve->unsuited = outcome == PN_OPEN;
    if (outcome != PN_FOUND)
        return outcome;
    pn_tally(run, PN_FIXED, own->program->n - own->grouping.model.groups);
    return search_model(own);
}

pn_outcome pn_solve_as_model(pn_model_call *call) {
    const pn_program *program = call->solve->program;
    pn_run *run = program->model->run;
    pn_outcome outcome = PN_OPEN;
    call->solve->unsuited = !pn_uses(PN_GROUPING);
    pn_technique outer = pn_enter(run, PN_GROUPING);
    for (bool again = !call->solve->unsuited; again;) {
        attempt own = {.call = call, .program = program};
        outcome = group_and_search(&own);
        again = own.violated && outcome == PN_NONE;
        pn_grouping_end(&own.grouping);
        pn_components_end(&own.components);
        PN_DELETE(run, own.point, program->n);
    }
    pn_leave(run, outer);
    return outcome;
}
