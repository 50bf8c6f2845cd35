/* Option rows as a form of row, for the recursion over the stages of a core. The target state is
 * known, so the goal shrinks to its count and its weight, and the gap to its cost. Those prune far
 * more than the goal and the gap of the sweep that found it. */
#include "dp/form.h"
#include "dp/join_index.h"
#include "dp/option_step.h"
#include "dp/recursion.h"
#include "runtime/parallel_for.h"
#include "runtime/workspace.h"

#include <assert.h>

typedef struct option_rows {
    pn_goal goal[PN_AXES];
    pn_option_row rows[2];
} option_rows;

static pn_stage_problem half_of(const pn_stage_problem *whole, size_t side) {
    pn_stage_problem half = *whole;
    *(side == 0 ? &half.to : &half.from) = (whole->from + whole->to) / 2;
    return half;
}

/* The other half's stages complete each state, so they are in every completion bound. They may all
 * stay at the base, which costs nothing. */
static bool sweep_half(pn_sweep *sweep, size_t side) {
    const pn_stage_order *order = sweep->stages->order;
    pn_option_row *row = &((option_rows *)sweep->rows)->rows[side];
    pn_stage_problem own = half_of(sweep->stages, side);
    pn_stage_problem other = half_of(sweep->stages, !side);
    pn_option_completion beyond = PN_EMPTY_COMPLETION;
    for (size_t i = other.from; i < other.to; i++)
        pn_add_completion(&beyond, &order->stages[i].completion);
    beyond.cheapest = 0;
    pn_option_completion *completions = pn_list_completions(order, own.from, own.to, &beyond);
    bool done = completions && pn_option_row_begin(row);
    for (size_t i = own.from; i < own.to && done; i++)
        done = !pn_stopped(sweep->run) &&
               pn_option_row_step(row, &order->stages[i], &completions[i - own.from + 1]);
    PN_DELETE(sweep->run, completions, own.to - own.from + 1);
    return done;
}

static pn_outcome sweep_options(pn_sweep *sweep, pn_cost alternative) {
    const pn_stage_problem *problem = sweep->stages;
    const pn_goal *whole = &problem->order->goal[PN_WEIGHT];
    option_rows *both = sweep->rows;
    pn_wide weight = pn_weight_in(problem->target.key);
    int64_t count = pn_count_in(problem->target.key);
    (void)alternative;
    both->goal[PN_WEIGHT] = (pn_goal){.low = pn_has_floor(whole) ? weight : -PN_INFINITY,
                                      .high = weight,
                                      .free_low = weight,
                                      .free_high = weight,
                                      .slack = whole->slack};
    both->goal[PN_COUNT] =
        (pn_goal){.low = count, .high = count, .free_low = count, .free_high = count};
    both->rows[0] = both->rows[1] =
        (pn_option_row){.order = problem->order,
                        .goal = both->goal,
                        .k_best = 1,
                        .gap = pn_cost_of_totals(problem->order, &problem->target)};
    double expected = pn_tuning.recovery_stage_work * (double)(problem->to - problem->from);
    bool done = pn_sweep_halves(sweep, pn_memory_is_ample(sweep->run) ? expected : 0, sweep_half);
    sweep->work += both->rows[0].work + both->rows[1].work;
    return done ? PN_FOUND : pn_failure(sweep->run);
}

typedef struct matching {
    pn_wide wanted;
    const pn_option_state *right;
} matching;

static void take_first_match(void *context, const pn_option_state *right) {
    *(matching *)context = (matching){.wanted = PN_INFINITY, .right = right};
}

typedef struct joining {
    const pn_sweep *sweep;
    pn_join_index index;          /* of the right row */
    atomic_size_t left;           /* the first state so far that has a match, */
    const pn_option_state *right; /* and that match */
} joining;

static void join_chunk(void *context, size_t chunk) {
    joining *job = context;
    const option_rows *both = job->sweep->rows;
    const pn_option_list *left = &both->rows[0].list;
    matching match = {.wanted = job->sweep->stages->target.value};
    size_t tried = chunk * pn_tuning.chunk_states;
    size_t end = pn_min_size(tried + pn_tuning.chunk_states, job->left);
    while (!match.right && tried < end)
        pn_visit_matches(&job->index, both->goal, &left->states[tried++], &match.wanted,
                         take_first_match, &match);
    if (!match.right)
        return;
    pn_lock(job->sweep->run);
    if (tried - 1 < job->left) {
        job->left = tried - 1;
        job->right = match.right;
    }
    pn_unlock(job->sweep->run);
}

/* Any pair that reaches the target will do, and one exists. It takes the first. */
static pn_outcome join(pn_sweep *sweep, pn_halves *halves) {
    const option_rows *both = sweep->rows;
    const pn_option_list *left = &both->rows[0].list;
    joining job = {.sweep = sweep, .left = left->length};
    bool done = pn_join_index_build(sweep->run, &both->rows[1].list, &job.index);
    if (done)
        pn_parallel_for(sweep->run, (left->length - 1) / pn_tuning.chunk_states + 1,
                        (double)left->length, join_chunk, &job);
    pn_join_index_end(&job.index);
    assert(!done || job.right);
    if (!job.right)
        return pn_failure(sweep->run);
    for (size_t side = 0; side < 2; side++) {
        halves->sides[side].stages = half_of(sweep->stages, side);
        halves->sides[side].stages.target = side == 0 ? left->states[job.left] : *job.right;
    }
    halves->exact = true;
    return PN_FOUND;
}

static void release(pn_sweep *sweep) {
    for (size_t side = 0; side < 2; side++)
        pn_option_row_end(&((option_rows *)sweep->rows)->rows[side]);
}

const pn_row_form pn_option_form = {.technique = PN_OPTION_ROWS,
                                    .bytes = sizeof(option_rows),
                                    .sweep = sweep_options,
                                    .join = join,
                                    .release = release};
