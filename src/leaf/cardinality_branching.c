/* The branches go in rounds, as tasks, and share their incumbents only between rounds, so that
 * timing decides nothing. The likelier one leads, since its optimum often ends the other at once.
 */
#include "leaf/cardinality_branching.h"

#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

typedef struct branch {
    pn_subproblem sub;
    pn_leaf_search search;
    pn_pool pool;
    pn_item *items; /* as allocated */
    pn_outcome outcome;
} branch;

static bool copy_selection(pn_pool *to, const pn_pool *from) {
    if (from->value <= to->value)
        return true;
    if (!pn_copy(to->run, to->flags.draft, from->flags.best, to->flags.ids))
        return false;
    pn_adopt_draft(to, from->value);
    return true;
}

static void begin(branch *b, const pn_leaf_search *whole, const pn_count_limit *limit) {
    const pn_reducer *r = &whole->reducer;
    const pn_subproblem *sub = r->sub;
    pn_run *run = sub->run;
    b->sub = *sub;
    b->sub.taken = NULL;
    b->sub.sparse_work /= 2;
    b->search = (pn_leaf_search){
        .reducer = {.sub = &b->sub, .pool = &b->pool, .limit = *limit, .unmerged = true},
        .schedule = pn_first_schedule(),
        .structure = {.solve_leaf = whole->structure.solve_leaf, .depth = whole->structure.depth},
        .work_limit = pn_work_left(whole)};
    b->search.reducer.turns[PN_BOUND_BY_COUNT].n = sub->n;
    int64_t bound = pn_min(pn_max(limit->bound, sub->target - 1), pn_leaf_bound(r->pool));
    bool ready = pn_pool_of_flags(run, &b->pool, sub->ids, bound) &&
                 PN_NEW(run, b->items, sub->n) && PN_NEW(run, b->sub.taken, sub->ids) &&
                 pn_copy(run, b->items, sub->items, sub->n * sizeof *b->items) &&
                 pn_copy(run, b->sub.taken, sub->taken, sub->ids);
    b->pool.step = r->pool->step;
    b->pool.origin = r->pool->origin;
    b->pool.cutoff = sub->target;
    b->sub.items = b->items;
    b->outcome = ready ? PN_OPEN : pn_failure(run);
}

static void end(branch *b, size_t n) {
    PN_DELETE(b->sub.run, b->items, n);
    PN_DELETE(b->sub.run, b->sub.taken, b->sub.ids);
    pn_pool_end(&b->pool);
}

typedef struct turn {
    branch *branches[2];
    const pn_pool *pool;
    pn_leaf_step *step;
} turn;

static void advance(void *context, size_t index) {
    const turn *t = context;
    branch *b = t->branches[index];
    bool current = copy_selection(&b->pool, t->pool);
    b->sub.target = pn_leaf_cutoff(&b->pool);
    b->outcome = current ? t->step(&b->search) : PN_STOPPED;
}

/* Beside the first, the second solves only cores, and only for a share of the first's work. */
static bool second_may_join(const branch *first, const branch *second) {
    double allowed =
        (pn_work_done(&first->search) - pn_tuning.branch_start_work) * pn_tuning.branch_share;
    return second->outcome == PN_OPEN && pn_work_done(&second->search) < allowed;
}

static bool play_round(pn_reducer *r, branch branches[2], pn_leaf_step *step) {
    pn_run *run = r->sub->run;
    bool leading = branches[0].outcome == PN_OPEN;
    size_t count = leading && second_may_join(&branches[0], &branches[1]) ? 2 : 1;
    branches[1].search.cores_only = leading;
    pn_limited_parallel_for(
        run, count, count > 1 && pn_memory_is_ample(run) ? 2 : 1,
        branches[0].search.schedule.last_work, advance,
        &(turn){.branches = {&branches[!leading], &branches[1]}, .pool = r->pool, .step = step});
    if (!copy_selection(r->pool, &branches[0].pool) || !copy_selection(r->pool, &branches[1].pool))
        return false;
    int64_t bound = pn_max(pn_leaf_bound(&branches[0].pool), pn_leaf_bound(&branches[1].pool));
    pn_close(r->pool, pn_min(bound, INT64_MAX - 1) + 1);
    return branches[0].outcome != PN_STOPPED && branches[1].outcome != PN_STOPPED;
}

pn_outcome pn_branch_on_cardinality(pn_leaf_search *search, pn_leaf_step *step) {
    pn_reducer *r = &search->reducer;
    pn_run *run = r->sub->run;
    pn_technique outer = pn_enter(run, PN_CARDINALITY_BRANCHING);
    branch branches[2] = {0};
    for (size_t i = 0; i < 2; i++)
        begin(&branches[i], search, &r->branches[i]);
    bool going = true;
    double work = 0;
    while (going && !pn_is_proved(r->pool) && work < pn_work_left(search) &&
           (branches[0].outcome == PN_OPEN || branches[1].outcome == PN_OPEN)) {
        going = play_round(r, branches, step);
        work = pn_work_done(&branches[0].search) + pn_work_done(&branches[1].search);
    }
    search->schedule.work += work;
    r->sub->target = pn_leaf_cutoff(r->pool);
    for (size_t i = 0; i < 2; i++)
        end(&branches[i], r->sub->n);
    pn_leave(run, outer);
    return pn_is_proved(r->pool)                ? PN_NONE
           : going && pn_work_left(search) <= 0 ? PN_OPEN
                                                : pn_failure(run);
}
