/* Each worker has a domain, a simplex method and its path of branchings. Going back undoes the
 * domain's trail, and the simplex method goes on from whatever basis it has. The pseudocosts are
 * pooled between rounds. */
#include "tree/propagating_tree.h"

#include "presolve/cost_fixing.h"
#include "runtime/rounds.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"
#include "tree/pseudocosts.h"

#include <string.h>

/* A node branches with its relaxation unsolved after this many passes over the matrix for each
 * constraint, which also ends any cycle. */
enum { PASSES_PER_CONSTRAINT = 64 };

/* x[variable] <= split, or x[variable] > split. */
typedef struct branching {
    int64_t split;
    pn_wide bound;       /* of the parent */
    double level, value; /* of the variable and of the parent's relaxation, for the pseudocosts */
    size_t trail_length; /* of the parent's domain */
    uint32_t variable;
    bool up;
    bool pending; /* the other child is still to be searched */
} branching;

typedef struct worker_state {
    pn_domain domain;
    pn_sparse_simplex simplex;
    pn_program_bound bound;
    pn_pseudocosts costs;
    pn_arrays arrays;
    branching *path;
    size_t depth;
    size_t node_start;   /* the simplex method's work when the current node was entered */
    bool has_new_bounds; /* which the simplex method has yet to be given */
    bool is_measured;    /* its loss is in the pseudocosts */
    int64_t *point;      /* the last that it has tested */
} worker_state;

typedef struct tree_search {
    pn_rounds rounds;
    pn_program_solve *solve;
    pn_scaled_program scaled;
    /* These change only between rounds. */
    pn_wide cutoff, admission;
    pn_loss_table losses;
} tree_search;

static void list_arrays(void *owner, pn_arrays *arrays) {
    worker_state *state = owner;
    PN_PLACE(arrays, state->costs.own.variables, state->simplex.n);
    PN_PLACE(arrays, state->costs.measured, state->simplex.n);
    PN_PLACE(arrays, state->point, state->simplex.n);
    PN_PLACE(arrays, state->path, state->domain.trail_room);
}

static size_t numbers_visited(const worker_state *state) {
    return state->domain.work + pn_simplex_work(&state->simplex) + state->bound.work;
}

/* Makes the last branching's change. */
static void enter_child(worker_state *state) {
    const branching *last = &state->path[state->depth - 1];
    pn_domain *domain = &state->domain;
    if (last->up)
        pn_keep_near(domain, last->variable, PN_HIGH_BOUND,
                     domain->high[last->variable] - last->split - 1);
    else
        pn_keep_near(domain, last->variable, PN_LOW_BOUND,
                     last->split - domain->low[last->variable]);
    assert(domain->trail_length == last->trail_length + 1);
    state->node_start = pn_simplex_work(&state->simplex);
    state->has_new_bounds = true;
    state->is_measured = false;
}

static void enter_other_child(worker_state *state) {
    branching *last = &state->path[state->depth - 1];
    pn_undo(&state->domain, last->trail_length);
    last->up = !last->up;
    last->pending = false;
    enter_child(state);
}

/* Goes to the other child of the deepest pending branching. False if there is none. */
static bool backtrack(const tree_search *search, worker_state *state) {
    for (; state->depth > 0; state->depth--) {
        const branching *last = &state->path[state->depth - 1];
        if (last->pending && last->bound >= search->cutoff) {
            enter_other_child(state);
            return true;
        }
    }
    return false;
}

static int64_t whole_level(const worker_state *state, size_t j, double level) {
    return pn_clamp((pn_wide)fmax(fmin(level, 0x1p63), 0), state->domain.low[j],
                    state->domain.high[j]);
}

/* Both children must be smaller by a change that the domain accepts. */
static void branch(worker_state *state, uint32_t j, pn_wide bound) {
    const pn_domain *domain = &state->domain;
    double level = pn_simplex_level(&state->simplex, j);
    int64_t least = pn_least_change(domain->high[j] - domain->low[j]);
    int64_t split =
        pn_clamp(whole_level(state, j, level), domain->low[j] + least - 1, domain->high[j] - least);
    state->path[state->depth++] = (branching){.split = split,
                                              .bound = bound,
                                              .level = level,
                                              .value = pn_simplex_value(&state->simplex),
                                              .trail_length = domain->trail_length,
                                              .variable = j,
                                              .up = level - (double)split > 0.5,
                                              .pending = true};
    enter_child(state);
}

/* A node that is pruned has lost at least all that its parent had above the cutoff. */
static void measure_loss(const tree_search *search, worker_state *state, bool pruned) {
    if (state->is_measured || state->depth == 0)
        return;
    const branching *last = &state->path[state->depth - 1];
    double distance =
        last->up ? (double)last->split + 1 - last->level : last->level - (double)last->split;
    double value = pruned ? (double)(search->cutoff - search->solve->program->offset)
                          : pn_simplex_value(&state->simplex);
    if (distance > 1e-6 && distance < 1 - 1e-6)
        pn_record_loss(&state->costs, last->variable, last->up, (last->value - value) / distance);
    state->is_measured = true;
}

/* Rounds the relaxation's point. True if that is new, feasible and worth offering. */
static bool test_point(const tree_search *search, worker_state *state) {
    const pn_program *program = search->solve->program;
    bool is_new = false;
    for (size_t j = 0; j < program->n; j++) {
        int64_t level = whole_level(state, j, pn_simplex_level(&state->simplex, j) + 0.5);
        is_new |= level != state->point[j];
        state->point[j] = level;
    }
    state->domain.work += 4 * program->n + (is_new ? program->entries : 0);
    return is_new && pn_value_at_point(program, state->point) >= search->admission &&
           pn_is_feasible_point(program, state->point);
}

/* The free variable whose reduced cost is least, or PN_NOTHING. */
static uint32_t cheapest_free(const worker_state *state) {
    uint32_t best = PN_NOTHING;
    const pn_wide *costs = state->bound.reduced_costs;
    for (uint32_t j = 0; j < state->simplex.n; j++)
        if (!pn_is_fixed(&state->domain, j) &&
            (best == PN_NOTHING || pn_abs(costs[j]) < pn_abs(costs[best])))
            best = j;
    return best;
}

static bool is_pruned_by_ray(worker_state *state) {
    pn_propose_multipliers(&state->simplex, true, state->bound.proposed);
    pn_evaluate_program_bound(&state->bound, true, state->domain.low, state->domain.high);
    return state->bound.bound < 0;
}

/* Sets the node's bound, fixes by it and propagates. False if that prunes the node. */
static bool bound_and_fix(const tree_search *search, worker_state *state, pn_wide *bound) {
    pn_propose_multipliers(&state->simplex, false, state->bound.proposed);
    pn_evaluate_program_bound(&state->bound, false, state->domain.low, state->domain.high);
    *bound = pn_bound_on_value(&state->bound);
    if (*bound < search->cutoff)
        return false;
    pn_fix_by_reduced_costs(&state->domain, &state->bound,
                            pn_program_gap(&state->bound, search->cutoff));
    return pn_propagate(&state->domain);
}

/* Whether a change since the trail had this length excludes the relaxation's point. */
static bool has_lost_point(const worker_state *state, size_t trail_length) {
    const pn_domain *domain = &state->domain;
    for (size_t k = trail_length; k < domain->trail_length; k++) {
        uint32_t j = domain->trail[k].variable;
        double level = pn_simplex_level(&state->simplex, j);
        if (level < (double)domain->low[j] - 1e-6 || level > (double)domain->high[j] + 1e-6)
            return true;
    }
    return false;
}

/* Makes a share of a round's pivots. The simplex method stops only once it is clearly below the
 * cutoff, so that the integer bound, which its perturbation raises a little, is below it too. */
static pn_simplex_status pivot_awhile(const tree_search *search, worker_state *state) {
    double cutoff = (double)(search->cutoff - search->solve->program->offset);
    size_t work = pn_tuning.round_work * pn_tuning.numbers_per_work / 4;
    return pn_run_sparse_simplex(&state->simplex, cutoff - search->scaled.value_error,
                                 pn_simplex_work(&state->simplex) + work + 1);
}

static bool seems_to_cycle(const worker_state *state) {
    const pn_program *program = state->domain.program;
    double passes = (double)(pn_simplex_work(&state->simplex) - state->node_start) /
                    (double)(program->entries + program->n + 1);
    return passes >= PASSES_PER_CONSTRAINT * (double)program->m;
}

typedef enum step_result {
    UNFINISHED, /* the worker stays at its node */
    BRANCHED,   /* it is at a child */
    CLOSED      /* nothing is left of the node */
} step_result;

/* On a fractional variable. With none, the worker first pauses to offer the point, if that is worth
 * it, and then branches on any that is free. */
static step_result offer_or_branch(const tree_search *search, pn_worker *worker, pn_wide bound) {
    worker_state *state = worker->state;
    uint32_t variable = pn_choose_by_pseudocosts(&state->costs, &state->simplex, &state->domain);
    if (variable == PN_NOTHING) {
        worker->paused = test_point(search, state);
        if (worker->paused)
            return UNFINISHED;
        variable = cheapest_free(state);
    }
    if (variable == PN_NOTHING)
        return CLOSED;
    branch(state, variable, bound);
    return BRANCHED;
}

/* Some pivots and, if they are the node's last, its bound and a branching. */
static step_result take_step(const tree_search *search, pn_worker *worker) {
    worker_state *state = worker->state;
    if (state->has_new_bounds) {
        if (!pn_propagate(&state->domain))
            return CLOSED;
        pn_set_simplex_bounds(&state->simplex, state->domain.low, state->domain.high);
        state->has_new_bounds = false;
    }
    pn_simplex_status status = pivot_awhile(search, state);
    if (status == PN_SIMPLEX_UNFINISHED && !seems_to_cycle(state))
        return UNFINISHED;
    size_t trail_length = state->domain.trail_length;
    pn_wide bound = 0;
    if ((status == PN_SIMPLEX_INFEASIBLE && is_pruned_by_ray(state)) ||
        !bound_and_fix(search, state, &bound))
        return CLOSED;
    measure_loss(search, state, false);
    state->has_new_bounds = has_lost_point(state, trail_length);
    return state->has_new_bounds ? UNFINISHED : offer_or_branch(search, worker, bound);
}

static void search_subtree(void *context, pn_worker *worker) {
    enum { STEP_WORK = 16 };
    const tree_search *search = context;
    worker_state *state = worker->state;
    while (worker->busy && !worker->paused && worker->work < search->rounds.allowed_work) {
        size_t before = numbers_visited(state);
        if (take_step(search, worker) == CLOSED) {
            measure_loss(search, state, true);
            worker->busy = backtrack(search, state);
        }
        worker->work += STEP_WORK + (numbers_visited(state) - before) / pn_tuning.numbers_per_work;
    }
}

static bool prepare_round(void *context) {
    tree_search *search = context;
    for (size_t i = 0; i < PN_MOST_WORKERS && search->rounds.workers[i].state; i++) {
        worker_state *state = search->rounds.workers[i].state;
        pn_share_losses(&state->costs);
    }
    search->admission = search->solve->pool->admission;
    search->cutoff = pn_round_cutoff(&search->scaled, pn_solve_cutoff(search->solve));
    return !pn_solve_is_over(search->solve);
}

static void offer_point(void *context, pn_worker *paused) {
    const tree_search *search = context;
    const worker_state *state = paused->state;
    pn_offer_point(search->solve->program, state->point, search->solve->pool);
}

static void free_state(pn_run *run, worker_state *state) {
    pn_domain_end(&state->domain);
    pn_sparse_simplex_end(&state->simplex);
    pn_program_bound_end(&state->bound);
    pn_free_arrays(&state->arrays);
    PN_DELETE(run, state, 1);
}

/* At the root. False if memory runs out. */
static bool allocate_state(tree_search *search, pn_worker *worker) {
    pn_run *run = search->rounds.run;
    const pn_program *program = search->solve->program;
    worker_state *state = NULL;
    if (!PN_NEW(run, state, 1))
        return false;
    *state = (worker_state){.costs.shared = &search->losses, .has_new_bounds = true};
    if (!pn_domain_begin(program, &state->domain) ||
        !pn_sparse_simplex_begin(&search->scaled, &state->simplex) ||
        !pn_program_bound_begin(&search->scaled, &state->bound) ||
        !pn_allocate_arrays(run, &state->arrays, list_arrays, state)) {
        free_state(run, state);
        return false;
    }
    memset(state->costs.own.variables, 0, program->n * sizeof *state->costs.own.variables);
    memset(state->point, -1, program->n * sizeof *state->point); /* equals no point */
    worker->state = state;
    return true;
}

/* A donor gives up the other child of its shallowest pending branching, with its basis. */
static bool donate(void *context, pn_worker *donor, pn_worker *idle) {
    tree_search *search = context;
    worker_state *given = donor->state;
    size_t depth = 0;
    while (depth < given->depth &&
           !(given->path[depth].pending && given->path[depth].bound >= search->cutoff))
        depth++;
    if (depth == given->depth)
        return true;
    if (!idle->state && !allocate_state(search, idle))
        return false;
    worker_state *state = idle->state;
    pn_copy_domain(&state->domain, &given->domain);
    pn_copy_sparse_simplex(&state->simplex, &given->simplex);
    state->path[0] = given->path[depth];
    state->depth = 1;
    given->path[depth].pending = false;
    enter_other_child(state);
    idle->busy = true;
    return true;
}

static const pn_worker_calls CALLS = {
    .prepare = prepare_round, .search = search_subtree, .collect = offer_point, .donate = donate};

/* Large programs have fewer workers, but at least two. */
static pn_outcome search_from_root(tree_search *search) {
    pn_rounds *rounds = &search->rounds;
    const worker_state *first = rounds->workers->state;
    size_t bytes = first->domain.arrays.bytes + first->simplex.arrays.bytes +
                   first->bound.arrays.bytes + first->arrays.bytes;
    rounds->most_workers = pn_workers_of_size(bytes);
    rounds->workers->busy = true;
    bool complete = pn_run_rounds(rounds);
    search->solve->work = rounds->work;
    pn_count_cells(rounds->run, (uint64_t)rounds->work);
    return pn_solve_outcome(search->solve, complete);
}

pn_outcome pn_search_program_tree(pn_program_solve *solve) {
    pn_run *run = solve->program->model->run;
    tree_search search = {.rounds = {.run = run,
                                     .calls = &CALLS,
                                     .context = &search,
                                     .round_work = pn_tuning.round_work,
                                     .work_limit = solve->work_limit},
                          .solve = solve};
    pn_technique outer = pn_enter(run, PN_PROPAGATING_TREE);
    size_t n = solve->program->n;
    bool ready = pn_scale_program(solve->program, &search.scaled) &&
                 PN_NEW(run, search.losses.variables, n) &&
                 allocate_state(&search, search.rounds.workers);
    if (ready)
        memset(search.losses.variables, 0, n * sizeof *search.losses.variables);
    pn_outcome outcome = ready ? search_from_root(&search) : pn_failure(run);
    for (size_t i = 0; i < PN_MOST_WORKERS && search.rounds.workers[i].state; i++)
        free_state(run, search.rounds.workers[i].state);
    PN_DELETE(run, search.losses.variables, n);
    pn_scaled_program_end(&search.scaled);
    pn_leave(run, outer);
    return outcome;
}
