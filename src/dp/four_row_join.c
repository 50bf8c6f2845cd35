#include "dp/four_row_join.h"

#include "dp/sum_interval.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

enum {
    MOST_TASKS = 2048,
    FIRST_INTERVALS = 8,
    MOST_CHANGE = 4 /* of the width, from slab to slab */
};

typedef struct share {
    pn_state_pair best;
    bool done;
} share;

typedef struct job {
    pn_run *run;
    const pn_four_rows *join;
    pn_row_pair halves[2];
    int64_t low, high; /* of the left sums that can matter */
    size_t tasks;
    share *shares;
    int64_t slack;
    atomic_size_t last; /* no later task is of use */
} job;

int64_t pn_greatest_slack(const pn_relaxation *linear, int64_t capacity, int64_t target) {
    return pn_clamp(pn_gap(linear, target) / linear->multipliers.per_weight, 0, capacity);
}

static bool lay_out(pn_run *run, const pn_four_rows *join, bool right, pn_row_pair *half) {
    for (int row = 0; row < 2; row++) {
        const pn_snapshot *from = &join->rows[right][row];
        size_t n = half->lengths[row] = from->length;
        if (!PN_NEW(run, half->weights[row], n + PN_SUM_STRIDE) ||
            !PN_NEW(run, half->values[row], n))
            return false;
        for (size_t i = 0; i < n; i++) {
            pn_state state = from->states[right ? n - 1 - i : i];
            half->weights[row][i] =
                right ? (row == 0 ? join->capacity : 0) - state.weight : state.weight;
            half->values[row][i] = state.value;
        }
        for (size_t i = n; i < n + PN_SUM_STRIDE; i++)
            half->weights[row][i] = INT64_MAX;
    }
    return true;
}

/* No slab is narrower than the window, so no sum is made more than twice. If even one that narrow
 * is too full, the join fails as if memory had run out. */
static bool join_range(job *j, size_t index, pn_sum_interval *interval, int64_t low, int64_t end) {
    pn_state_pair *best = &j->shares[index].best;
    int64_t least = j->slack + 1;
    for (int64_t width = (end - low) / FIRST_INTERVALS;
         low < end && index <= j->last && best->value < j->join->bound;) {
        int64_t high = low + pn_min(pn_max(width, least), end - low);
        pn_state_pair found;
        if (pn_stopped(j->run))
            return false;
        if (!pn_interval_fill(interval, low, high, j->slack)) {
            if (high - low <= least)
                return false;
            width = (high - low) / MOST_CHANGE;
            continue;
        }
        if (!pn_interval_join(j->run, interval, &found))
            return false;
        if (found.value > best->value && found.value >= j->join->target)
            *best = found;
        size_t count = pn_max_size(interval->sides[0].count, interval->sides[1].count);
        size_t wanted = interval->room / 2;
        width = count <= wanted / MOST_CHANGE
                    ? pn_clamp((pn_wide)(high - low) * MOST_CHANGE, 0, INT64_MAX)
                    : pn_clamp((pn_wide)(high - low) * wanted / count + 1, 0, INT64_MAX);
        low = high;
    }
    pn_lock(j->run);
    if (best->value >= j->join->bound)
        j->last = pn_min_size(j->last, index);
    pn_unlock(j->run);
    return true;
}

/* From the middle outward: the sums are densest there, so long tasks and likely pairs come first.
 */
static void join_share(void *context, size_t index) {
    job *j = context;
    share *own = &j->shares[index];
    size_t piece = index % 2 ? j->tasks / 2 - (index + 1) / 2 : j->tasks / 2 + index / 2;
    int64_t low = j->low + (int64_t)((pn_wide)(j->high - j->low) * piece / j->tasks);
    int64_t end = j->low + (int64_t)((pn_wide)(j->high - j->low) * (piece + 1) / j->tasks);
    if (own->done || index > j->last || j->run->halted)
        return;
    pn_sum_interval interval;
    own->best = (pn_state_pair){.value = -1};
    own->done = pn_interval_begin(j->run, &interval, j->halves, low) &&
                join_range(j, index, &interval, low, end);
    pn_interval_end(j->run, &interval);
}

static double sums_of(const pn_row_pair *half) {
    return (double)half->lengths[0] * (double)half->lengths[1];
}

/* Tasks that found no memory beside the others are then run alone. */
static pn_outcome join_shares(job *j, pn_state_pair *best, double *sums) {
    const pn_row_pair *left = &j->halves[0];
    const pn_row_pair *right = &j->halves[1];
    double all = sums_of(left) + sums_of(right);
    j->low =
        pn_clamp((pn_wide)right->weights[0][0] + right->weights[1][0] - j->slack, 0, INT64_MAX);
    j->high = pn_clamp((pn_wide)left->weights[0][left->lengths[0] - 1] +
                           left->weights[1][left->lengths[1] - 1] + 1,
                       j->low, j->join->capacity + 1);
    j->last = j->tasks - 1;
    for (size_t i = 0; i < j->tasks; i++)
        j->shares[i] = (share){{.value = -1}};
    pn_parallel_for(j->run, j->tasks, all * pn_tuning.sum_work, join_share, j);
    *best = (pn_state_pair){.value = -1};
    for (size_t i = 0; i <= j->last; i++) {
        join_share(j, i);
        if (!j->shares[i].done)
            return pn_failure(j->run);
        *best = j->shares[i].best.value > best->value ? j->shares[i].best : *best;
    }
    *sums += all * (double)(j->last + 1) / (double)j->tasks;
    best->right.weight = j->join->capacity - best->left.weight;
    return best->value >= j->join->target ? PN_FOUND : PN_NONE;
}

pn_outcome pn_join_four_rows(pn_run *run, const pn_four_rows *join, pn_state_pair *best,
                             double *sums) {
    job j = {run, join, .slack = pn_greatest_slack(&join->linear, join->capacity, join->target)};
    bool ready = lay_out(run, join, false, &j.halves[0]) && lay_out(run, join, true, &j.halves[1]);
    j.tasks = (size_t)pn_clamp(
        (pn_wide)(sums_of(j.halves) / (double)(pn_tuning.task_intervals * pn_tuning.interval_sums)),
        1, MOST_TASKS);
    pn_outcome outcome =
        ready && PN_NEW(run, j.shares, j.tasks) ? join_shares(&j, best, sums) : PN_NO_MEMORY;
    PN_DELETE(run, j.shares, j.tasks);
    for (int i = 0; i < 4; i++) {
        pn_row_pair *half = &j.halves[i / 2];
        PN_DELETE(run, half->weights[i % 2], half->lengths[i % 2] + PN_SUM_STRIDE);
        PN_DELETE(run, half->values[i % 2], half->lengths[i % 2]);
    }
    return outcome;
}
