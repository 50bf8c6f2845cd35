/* Four rows as a form of row, for a subproblem in which nothing prunes. They take the time of two
 * rows, in the square root of their memory. four_row_join.h has the method. */
#include "dp/form.h"
#include "dp/four_row_join.h"
#include "runtime/workspace.h"

#include <math.h>

enum {
    STATE_BYTES = 48, /* for each state: in a row, its snapshot and its columns */
    SUM_BYTES = 36    /* for each sum of an interval: keys and places on both sides, and bitmaps */
};

/* The shorter row of a half gets somewhat fewer items, so that each of its states has a long run of
 * sums in an interval. */
static size_t outer_items(size_t half) {
    return pn_max_size(pn_min_size(half * pn_tuning.outer_percent / 100, pn_tuning.outer_items),
                       half - pn_min_size(half, pn_tuning.inner_items));
}

/* Of each side, in the one interval that a task holds at a time. */
static double interval_sums(size_t half) {
    return fmax((double)pn_tuning.interval_sums,
                ldexp((double)pn_tuning.interval_run, (int)outer_items(half)));
}

/* They apply only if the gap affords a good share of all the flips, so that bounds would prune
 * little, and if the greatest slack spans a small share of an interval's sums. */
static pn_cost estimate(const pn_sweep *sweep) {
    const pn_subproblem *sub = sweep->sub;
    size_t half = (sub->n + 1) / 2;
    if (!sweep->by_ratio || sub->n < pn_tuning.four_row_items || half > 2 * pn_tuning.inner_items)
        return PN_NO_COST;
    double sums = ldexp(1, (int)half) + ldexp(1, (int)(sub->n / 2));
    pn_relaxation linear = pn_linear_relaxation(&sweep->found);
    int64_t slack = pn_greatest_slack(&linear, sub->capacity, pn_needed(sub));
    double crowd = ((double)slack + 1) * sums / (double)sub->total.weight; /* sums within it */
    double costs = 0;
    for (size_t i = 0; i < sub->n; i++)
        costs += (double)pn_abs(pn_reduced_cost(&linear.multipliers, &sub->items[i]));
    if (costs * pn_tuning.unpruned_gap > (double)pn_gap(&linear, pn_needed(sub)))
        return PN_NO_COST;
    double outer = ldexp(1, (int)outer_items(half));
    double interval = interval_sums(half);
    if (crowd > interval * pn_tuning.slack_share || slack >= INT64_MAX - sub->capacity)
        return PN_NO_COST;
    return (pn_cost){.states =
                         sums * (pn_tuning.sum_work + pn_tuning.crowded_work * fmin(crowd, 1)),
                     .bytes = 2 * STATE_BYTES * (outer + sums / 2 / outer) + SUM_BYTES * interval,
                     .exhaustive = true};
}

/* Of every other item, from `from` up to `to`. */
static bool make_row(const pn_subproblem *sub, size_t from, size_t to, pn_snapshot *snapshot) {
    pn_sparse row;
    bool done = pn_sparse_begin(sub->run, &row, (pn_state){0});
    for (const pn_item *item = sub->items + from; item < sub->items + to && done; item += 2)
        done = pn_sparse_add(
            sub->run,
            &(pn_sparse_step){.row = &row, .shift = {.weight = item->weight, .value = item->value}},
            1, sub->capacity);
    done = done && pn_take_snapshot(sub->run, &row, snapshot);
    pn_sparse_free(sub->run, &row);
    return done;
}

/* How many tasks' intervals the allowance has room for, beside the rows. */
static size_t most_intervals(const pn_sweep *sweep) {
    double spare = (double)pn_row_allowance(sweep->run) - estimate(sweep).bytes;
    double more = spare / (SUM_BYTES * interval_sums((sweep->sub->n + 1) / 2));
    return 1 + (size_t)fmin(fmax(more, 0), PN_MOST_THREADS);
}

/* The rows are joined as their sums are made, so all that this keeps is the best pair. */
static pn_outcome sweep_four_rows(pn_sweep *sweep, pn_cost alternative) {
    const pn_subproblem *sub = sweep->sub;
    pn_four_rows join = {.capacity = sub->capacity,
                         .target = pn_needed(sub),
                         .bound = sweep->greatest_value,
                         .linear = pn_linear_relaxation(&sweep->found),
                         .most_intervals = most_intervals(sweep)};
    bool ready = true;
    double sums = 0;
    (void)alternative;
    for (size_t side = 0; side < 2 && ready; side++) {
        size_t middle = side + 2 * outer_items((sub->n + 1 - side) / 2);
        ready = make_row(sub, side, pn_min_size(middle, sub->n), &join.rows[side][0]) &&
                make_row(sub, middle, sub->n, &join.rows[side][1]);
    }
    pn_outcome outcome =
        ready ? pn_join_four_rows(sub->run, &join, sweep->rows, &sums) : pn_failure(sub->run);
    for (size_t i = 0; i < 4; i++)
        PN_DELETE(sub->run, join.rows[i / 2][i % 2].states, join.rows[i / 2][i % 2].length);
    pn_count_cells(sub->run, (uint64_t)sums);
    sweep->work += sums * pn_tuning.sum_work;
    return outcome;
}

static pn_outcome join(pn_sweep *sweep, pn_halves *halves) {
    const pn_state_pair *best = sweep->rows;
    if (!pn_deal(sweep->sub))
        return pn_failure(sweep->sub->run);
    pn_share_dealt(sweep->sub, best->left, best->right, sweep->sub->sparse_work, halves);
    return PN_FOUND;
}

const pn_row_form pn_four_row_form = {.technique = PN_FOUR_ROWS,
                                      .bytes = sizeof(pn_state_pair),
                                      .estimate = estimate,
                                      .sweep = sweep_four_rows,
                                      .join = join};
