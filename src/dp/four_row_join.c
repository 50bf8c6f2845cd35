/* Cuts the range of left sums into tasks, and each task's share into intervals that fit its
 * buffers. */
#include "dp/four_row_join.h"

#include "dp/sum_interval.h"
#include "runtime/parallel_for.h"
#include "runtime/workspace.h"

enum {
    MOST_TASKS = 2048,   /* enough to balance any team, and few enough to list */
    FIRST_INTERVALS = 8, /* a task's first interval is its range over this */
    MOST_CHANGE = 4      /* factor of the width, from one interval to the next */
};

typedef struct share {
    pn_state_pair best;
    bool done;
} share;

typedef struct join_job {
    pn_run *run;
    const pn_four_rows *rows;
    pn_row_pair halves[2];
    int64_t low, high; /* of the left sums that can matter */
    size_t tasks;
    share *shares;
    int64_t slack;      /* the greatest */
    atomic_size_t last; /* the first task whose pair meets the bound; no later one is of use */
} join_job;

int64_t pn_greatest_slack(const pn_relaxation *linear, int64_t capacity, int64_t target) {
    return pn_clamp(pn_gap(linear, target) / linear->multipliers.per_weight, 0, capacity);
}

/* Copies a half's rows into columns. The right half's are reversed and negated; see pn_row_pair. */
static bool lay_out(pn_run *run, const pn_four_rows *rows, bool right, pn_row_pair *half) {
    for (int row = 0; row < 2; row++) {
        const pn_snapshot *from = &rows->rows[right][row];
        size_t n = half->lengths[row] = from->length;
        if (!PN_NEW(run, half->weights[row], n + PN_SUM_STRIDE) ||
            !PN_NEW(run, half->values[row], n))
            return false;
        for (size_t i = 0; i < n; i++) {
            pn_state state = from->states[right ? n - 1 - i : i];
            half->weights[row][i] =
                right ? (row == 0 ? rows->capacity : 0) - state.weight : state.weight;
            half->values[row][i] = state.value;
        }
        for (size_t i = n; i < n + PN_SUM_STRIDE; i++)
            half->weights[row][i] = INT64_MAX;
    }
    return true;
}

/* Each interval's width is scaled from the last one's, to fill half of the buffers. None is
 * narrower than the greatest slack, so no sum is made more than twice. If even one that narrow is
 * too full, the join fails as if memory had run out. */
static bool join_range(join_job *job, size_t index, pn_sum_interval *interval, int64_t low,
                       int64_t end) {
    pn_state_pair *best = &job->shares[index].best;
    int64_t least = job->slack + 1;
    for (int64_t width = (end - low) / FIRST_INTERVALS;
         low < end && index <= job->last && best->value < job->rows->bound;) {
        int64_t high = low + pn_min(pn_max(width, least), end - low);
        pn_state_pair found;
        if (pn_stopped(job->run))
            return false;
        if (!pn_interval_fill(interval, low, high, job->slack)) {
            if (high - low <= least)
                return false;
            width = (high - low) / MOST_CHANGE;
            continue;
        }
        if (!pn_interval_join(job->run, interval, &found))
            return false;
        if (found.value > best->value && found.value >= job->rows->target)
            *best = found;
        size_t count = pn_max_size(interval->sides[0].count, interval->sides[1].count);
        size_t wanted = interval->room / 2;
        width = count <= wanted / MOST_CHANGE
                    ? pn_clamp((pn_wide)(high - low) * MOST_CHANGE, 0, INT64_MAX)
                    : pn_clamp((pn_wide)(high - low) * wanted / count + 1, 0, INT64_MAX);
        low = high;
    }
    pn_lock(job->run);
    if (best->value >= job->rows->bound)
        job->last = pn_min_size(job->last, index);
    pn_unlock(job->run);
    return true;
}

/* From the middle outward: the sums are densest there, so long tasks and likely pairs come first.
 */
static void join_share(void *context, size_t index) {
    join_job *job = context;
    share *own = &job->shares[index];
    size_t piece = index % 2 ? job->tasks / 2 - (index + 1) / 2 : job->tasks / 2 + index / 2;
    int64_t low = job->low + (int64_t)((pn_wide)(job->high - job->low) * piece / job->tasks);
    int64_t end = job->low + (int64_t)((pn_wide)(job->high - job->low) * (piece + 1) / job->tasks);
    if (own->done || index > job->last || job->run->halted)
        return;
    pn_sum_interval interval;
    own->best = (pn_state_pair){.value = -1};
    own->done = pn_interval_begin(job->run, &interval, job->halves, low) &&
                join_range(job, index, &interval, low, end);
    pn_interval_end(job->run, &interval);
}

static double sums_of(const pn_row_pair *half) {
    return (double)half->lengths[0] * (double)half->lengths[1];
}

/* Tasks that found no memory beside the others are then run alone. */
static pn_outcome join_shares(join_job *job, pn_state_pair *best, double *sums) {
    const pn_row_pair *left = &job->halves[0];
    const pn_row_pair *right = &job->halves[1];
    double all = sums_of(left) + sums_of(right);
    job->low =
        pn_clamp((pn_wide)right->weights[0][0] + right->weights[1][0] - job->slack, 0, INT64_MAX);
    job->high = pn_clamp((pn_wide)left->weights[0][left->lengths[0] - 1] +
                             left->weights[1][left->lengths[1] - 1] + 1,
                         job->low, job->rows->capacity + 1);
    job->last = job->tasks - 1;
    for (size_t i = 0; i < job->tasks; i++)
        job->shares[i] = (share){.best = {.value = -1}};
    pn_limited_parallel_for(job->run, job->tasks, job->rows->most_intervals,
                            all * pn_tuning.sum_work, join_share, job);
    *best = (pn_state_pair){.value = -1};
    for (size_t i = 0; i <= job->last; i++) {
        join_share(job, i);
        if (!job->shares[i].done)
            return pn_failure(job->run);
        *best = job->shares[i].best.value > best->value ? job->shares[i].best : *best;
    }
    *sums += all * (double)(job->last + 1) / (double)job->tasks;
    best->right.weight = job->rows->capacity - best->left.weight;
    return best->value >= job->rows->target ? PN_FOUND : PN_NONE;
}

pn_outcome pn_join_four_rows(pn_run *run, const pn_four_rows *rows, pn_state_pair *best,
                             double *sums) {
    join_job job = {.run = run,
                    .rows = rows,
                    .slack = pn_greatest_slack(&rows->linear, rows->capacity, rows->target)};
    bool ready =
        lay_out(run, rows, false, &job.halves[0]) && lay_out(run, rows, true, &job.halves[1]);
    job.tasks = (size_t)pn_clamp((pn_wide)(sums_of(job.halves) / (double)(pn_tuning.task_intervals *
                                                                          pn_tuning.interval_sums)),
                                 1, MOST_TASKS);
    pn_outcome outcome =
        ready && PN_NEW(run, job.shares, job.tasks) ? join_shares(&job, best, sums) : PN_NO_MEMORY;
    PN_DELETE(run, job.shares, job.tasks);
    for (int i = 0; i < 4; i++) {
        pn_row_pair *half = &job.halves[i / 2];
        PN_DELETE(run, half->weights[i % 2], half->lengths[i % 2] + PN_SUM_STRIDE);
        PN_DELETE(run, half->values[i % 2], half->lengths[i % 2]);
    }
    return outcome;
}
