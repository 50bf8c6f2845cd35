/* Lowers the trial cutoff, solves the count vectors above it, and reports the bound for them all.
 */
#include "structure/counts.h"

#include "runtime/series.h"
#include "runtime/workspace.h"
#include "structure/count_list.h"
#include "structure/fixed_counts.h"

#include <math.h>

enum { MOST_FILTERS = 24 };

typedef struct counter {
    pn_attempt *attempt;
    pn_reducer *reducer;
    pn_enumeration enumeration;
    pn_count_list list;
    bool in_rows;         /* its classes have rows of hulls */
    bool guided;          /* by all its rows */
    int64_t solved_from;  /* the vectors with at least this bound have been solved, */
    int64_t solved_bound; /* and this bounds their selections */
    int64_t linear_bound;
    double drop_growth; /* of the trial cutoff's distance from that */
    double rows_work;   /* at the last trial cutoff */
    /* Each batch of solved vectors makes a filter, with their multipliers. */
    pn_enumeration filters[MOST_FILTERS];
    size_t filter_count, solved;
    pn_real_multipliers real;
} counter;

static pn_count_filters filters_of(const counter *c) {
    return (pn_count_filters){
        .each = c->filters, .count = c->filter_count, .target = pn_needed(c->reducer->sub)};
}

/* Returns a bound on the selections with these counts that reach the target. */
static int64_t solve_counts(counter *c, pn_attempt *attempt, const pn_counts *counts) {
    const pn_subproblem *sub = c->reducer->sub;
    pn_count_filters filters = filters_of(c);
    if (!pn_passes_filters(&filters, counts->counts, &attempt->work))
        return pn_needed(sub) - 1;
    int64_t bound = pn_solve_fixed_counts(attempt, c->enumeration.classes, counts,
                                          &c->real.each[c->solved++ % PN_HULL_MULTIPLIERS]);
    if (c->solved % PN_HULL_MULTIPLIERS == 0 && c->filter_count < MOST_FILTERS &&
        sub->n <= pn_tuning.filtered_items) {
        pn_enumeration *filter = &c->filters[c->filter_count];
        if (pn_enumeration_begin(filter, sub, c->enumeration.classes, &c->real))
            c->filter_count++;
        else
            pn_enumeration_end(filter);
    }
    return bound;
}

/* Lists the best vectors that are new, solves them, and lowers the bound. False if the list is
 * incomplete, the incumbent is proved or the run halts. */
static bool solve_list(counter *c) {
    pn_attempt *attempt = c->attempt;
    const pn_subproblem *sub = c->reducer->sub;
    double allowed = attempt->work_limit * (c->guided ? 1 : pn_tuning.unguided_share);
    double left = allowed;
    c->list.ceiling = c->solved_from;
    c->list.filters = filters_of(c);
    pn_list_counts(&c->enumeration, &c->list, &left);
    attempt->work += allowed - left;
    attempt->unfinished |= !c->list.complete;
    double end = attempt->work + attempt->work_limit;
    int64_t bound = c->list.cutoff - 1;
    for (const pn_counts *next = c->list.entries; next < c->list.entries + c->list.n; next++) {
        pn_attempt own = {.reducer = c->reducer,
                          .solve_leaf = attempt->solve_leaf,
                          .structure = attempt->structure,
                          .depth = attempt->depth,
                          .turn = attempt->turn,
                          .work_limit = end - attempt->work};
        bool open =
            next->bound >= pn_needed(sub) && !pn_is_proved(c->reducer->pool) && pn_spend(&own, 0);
        int64_t solved = open ? solve_counts(c, &own, next) : next->bound;
        c->solved_bound =
            next->bound >= c->list.cutoff ? pn_max(c->solved_bound, solved) : c->solved_bound;
        attempt->work += own.work;
        attempt->unfinished |= own.unfinished;
    }
    c->solved_from = c->list.cutoff;
    return c->list.complete && !sub->run->halted &&
           pn_bound_free_items(c->reducer, pn_max(bound, c->solved_bound)) == PN_OPEN;
}

static bool solve_down_to(counter *c, int64_t cutoff) {
    pn_run *run = c->reducer->sub->run;
    size_t classes = c->enumeration.classes->count;
    size_t room = 2 * c->list.most;
    uint32_t *counts = NULL;
    c->list.entries = NULL;
    size_t bytes = room * (sizeof *c->list.entries + classes * sizeof *counts);
    bool done = pn_rows_may_take(run, (double)bytes) && PN_NEW(run, c->list.entries, room) &&
                PN_NEW(run, counts, room * classes);
    for (size_t i = 0; i < room && done; i++)
        c->list.entries[i].counts = counts + i * classes;
    c->list.cutoff = cutoff;
    done = done && solve_list(c);
    PN_DELETE(run, c->list.entries, room);
    PN_DELETE(run, counts, room * classes);
    return done;
}

/* Goes down from the bound to the trial cutoff. With rows, a list takes little more time than its
 * length, so the list's cutoff falls by steps; without, the whole enumeration is made once. False
 * if it cannot go on. */
static bool search_down_to(counter *c, int64_t trial_cutoff) {
    pn_reducer *r = c->reducer;
    if (pn_bound_free_items(r, pn_enumeration_bound(&c->enumeration, trial_cutoff)) != PN_OPEN)
        return false;
    for (pn_wide step = c->guided && c->in_rows ? 1 : INT64_MAX;
         pn_min(pn_free_bound(r), c->solved_from - 1) >= pn_max(trial_cutoff, pn_needed(r->sub));) {
        int64_t cutoff = pn_clamp(pn_min(pn_free_bound(r), c->solved_from - 1) - step,
                                  pn_max(trial_cutoff, pn_needed(r->sub)), INT64_MAX);
        if (!solve_down_to(c, cutoff) || !pn_spend(c->attempt, 0))
            return false;
        if (c->list.cutoff > cutoff)
            c->list.most *= 4;
        else
            step *= 4;
    }
    return pn_free_bound(r) < trial_cutoff;
}

/* Rows grow with the gap, so the trial cutoff starts near the bound and falls by steps, which
 * lengthen where the rows have stopped growing. */
static bool try_next_cutoff(void *context) {
    counter *c = context;
    pn_attempt *attempt = c->attempt;
    const pn_reducer *r = c->reducer;
    if (!pn_spend(attempt, 0))
        return false;
    int64_t bound = pn_free_bound(r);
    double drop = fmax((double)(c->linear_bound - bound) * c->drop_growth,
                       (double)(bound - pn_needed(r->sub)) * pn_tuning.first_cutoff_drop);
    int64_t trial_cutoff = c->in_rows
                               ? pn_max(bound - (int64_t)fmin(drop, 0x1p62), pn_needed(r->sub))
                               : pn_needed(r->sub);
    double left = attempt->work_limit;
    c->guided = pn_enumeration_prepare(&c->enumeration, trial_cutoff, &left);
    double work = attempt->work_limit - left;
    attempt->work += work;
    c->drop_growth *= work < c->rows_work * pn_tuning.flat_growth ? c->drop_growth + 1 : 1;
    c->rows_work = work;
    return search_down_to(c, trial_cutoff);
}

/* A turn's limit is a multiple of the work before it. */
static double work_ahead(const void *context) {
    const pn_attempt *attempt = ((const counter *)context)->attempt;
    return pn_work_to_come(attempt->work + attempt->work_limit / pn_tuning.structure_growth);
}

static const pn_series TRIAL_CUTOFFS = {.work_ahead = work_ahead, .step = try_next_cutoff};

typedef bool classifier(const pn_attempt *attempt, pn_item *items, pn_classes *classes);

static void count_classes(pn_attempt *attempt, classifier *classify) {
    pn_reducer *r = attempt->reducer;
    const pn_subproblem *sub = r->sub;
    pn_run *run = sub->run;
    pn_item *items = NULL;
    pn_classes *classes = NULL;
    if (PN_NEW(run, items, sub->n) && PN_NEW(run, classes, 1) &&
        pn_copy_numbered(run, items, sub->items, sub->n, 0) && classify(attempt, items, classes)) {
        counter c = {.attempt = attempt,
                     .reducer = r,
                     .list.most = pn_tuning.first_count_vectors,
                     .in_rows = classes->resolution > 0,
                     .solved_from = INT64_MAX,
                     .linear_bound = pn_needed(sub) + (int64_t)(r->linear_gap / r->linear.scale),
                     .drop_growth = pn_tuning.cutoff_drop_growth};
        c.real =
            pn_multipliers_around(classes, (double)r->linear.per_weight / (double)r->linear.scale);
        if (pn_enumeration_begin(&c.enumeration, sub, classes, &c.real))
            pn_run_series(run, &TRIAL_CUTOFFS, &c);
        pn_enumeration_end(&c.enumeration);
        for (size_t i = 0; i < c.filter_count; i++)
            pn_enumeration_end(&c.filters[i]);
    }
    PN_DELETE(run, items, sub->n);
    PN_DELETE(run, classes, 1);
}

static bool by_remainder(const pn_attempt *attempt, pn_item *items, pn_classes *classes) {
    const pn_subproblem *sub = attempt->reducer->sub;
    return pn_classify_by_remainder(sub->run, items, sub->n, attempt->structure.modulus, classes);
}

static bool by_cluster(const pn_attempt *attempt, pn_item *items, pn_classes *classes) {
    const pn_subproblem *sub = attempt->reducer->sub;
    return pn_classify_by_cluster(sub->run, items, sub->n, classes);
}

void pn_count_remainders(pn_attempt *attempt) {
    if (!pn_is_early_for(attempt, attempt->structure.modulus))
        count_classes(attempt, by_remainder);
}

void pn_count_clusters(pn_attempt *attempt) { count_classes(attempt, by_cluster); }
