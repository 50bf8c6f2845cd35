/* The branches go in rounds, as tasks, and share their incumbents only between rounds, so that
 * timing decides nothing. The likelier one leads, since its optimum often ends the other at once.
 */
#include "leaf/cardinality_branching.h"

#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

typedef struct branch {
    pn_subproblem sub;
    pn_leaf_search searcher;
    pn_item *items; /* as allocated */
    pn_incumbent incumbent;
    pn_outcome outcome;
} branch;

static bool copy_selection(pn_incumbent *to, const pn_incumbent *from) {
    if (from->value <= to->value)
        return true;
    if (!pn_copy(to->run, to->draft, from->best, to->ids))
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
    b->sub.budget /= 2;
    b->searcher = (pn_leaf_search){{&b->sub, &b->incumbent, .limit = *limit, .unmerged = true},
                                   pn_first_schedule(),
                                   {whole->inspector.depth},
                                   pn_work_left(whole)};
    b->searcher.reducer.turns[PN_PRICE_COUNT].n = sub->n;
    int64_t bound = pn_min(pn_max(limit->bound, sub->target - 1), r->incumbent->bound);
    bool ready = pn_incumbent_begin(run, &b->incumbent, sub->ids, bound) &&
                 PN_NEW(run, b->items, sub->n) && PN_NEW(run, b->sub.taken, sub->ids) &&
                 pn_copy(run, b->items, sub->items, sub->n * sizeof *b->items) &&
                 pn_copy(run, b->sub.taken, sub->taken, sub->ids);
    b->incumbent.step = r->incumbent->step;
    b->incumbent.origin = r->incumbent->origin;
    b->incumbent.target = sub->target;
    b->sub.items = b->items;
    b->outcome = ready ? PN_OPEN : pn_failure(run);
}

static void end(branch *b, size_t n) {
    PN_DELETE(b->sub.run, b->items, n);
    PN_DELETE(b->sub.run, b->sub.taken, b->sub.ids);
    pn_incumbent_end(&b->incumbent);
}

typedef struct turn {
    branch *branches[2];
    const pn_incumbent *incumbent;
} turn;

static void step(void *context, size_t index) {
    const turn *t = context;
    branch *b = t->branches[index];
    bool current = copy_selection(&b->incumbent, t->incumbent);
    b->sub.target = b->incumbent.target;
    b->outcome = current ? pn_leaf_step(&b->searcher) : PN_STOPPED;
}

/* Beside the first, the second solves only cores, and only for a share of the first's work. */
static bool second_may_join(const branch *first, const branch *second) {
    double allowed =
        (pn_work_done(&first->searcher) - pn_tuning.branch_start_work) * pn_tuning.branch_share;
    return second->outcome == PN_OPEN && pn_work_done(&second->searcher) < allowed;
}

static bool play_round(pn_reducer *r, branch branches[2]) {
    pn_run *run = r->sub->run;
    bool leading = branches[0].outcome == PN_OPEN;
    size_t count = leading && second_may_join(&branches[0], &branches[1]) ? 2 : 1;
    branches[1].searcher.cores_only = leading;
    pn_pipeline(run, count, count > 1 && pn_memory_is_ample(run) ? 2 : 1,
                branches[0].searcher.schedule.last_work, step,
                &(turn){{&branches[!leading], &branches[1]}, r->incumbent});
    if (!copy_selection(r->incumbent, &branches[0].incumbent) ||
        !copy_selection(r->incumbent, &branches[1].incumbent))
        return false;
    int64_t bound = pn_max(branches[0].incumbent.bound, branches[1].incumbent.bound);
    pn_close(r->incumbent, pn_min(bound, INT64_MAX - 1) + 1);
    return branches[0].outcome != PN_STOPPED && branches[1].outcome != PN_STOPPED;
}

pn_outcome pn_branch_on_cardinality(pn_leaf_search *searcher) {
    pn_reducer *r = &searcher->reducer;
    pn_run *run = r->sub->run;
    pn_technique outer = pn_enter(run, PN_BRANCHING);
    branch branches[2] = {0};
    for (size_t i = 0; i < 2; i++)
        begin(&branches[i], searcher, &r->branches[i]);
    bool going = true;
    double work = 0;
    while (going && !pn_is_proved(r->incumbent) && work < pn_work_left(searcher) &&
           (branches[0].outcome == PN_OPEN || branches[1].outcome == PN_OPEN)) {
        going = play_round(r, branches);
        work = pn_work_done(&branches[0].searcher) + pn_work_done(&branches[1].searcher);
    }
    searcher->schedule.work += work;
    for (size_t i = 0; i < 2; i++)
        end(&branches[i], r->sub->n);
    pn_leave(run, outer);
    return pn_is_proved(r->incumbent)             ? PN_NONE
           : going && pn_work_left(searcher) <= 0 ? PN_OPEN
                                                  : pn_failure(run);
}
