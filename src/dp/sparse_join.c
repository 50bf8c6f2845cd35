/* The join of two sparse rows (Horowitz and Sahni, 1974). Values ascend with weight, so the best
 * partner of a left state is the heaviest right state that fits beside it. That moves down the
 * right row as the left state moves up. Each task takes some parts of the left row. */
#include "dp/sparse.h"

#include "dp/kernel.h"
#include "runtime/parallel_for.h"
#include "runtime/team.h"
#include "runtime/tuning.h"

typedef struct join {
    pn_run *run;
    const pn_sparse *left, *right;
    int64_t capacity, least;
    size_t tasks;
    pn_state_pair best;
} join;

enum { SCALAR_STEPS = 16 /* after the vectors have met a better pair, or the end of a part */ };

/* The last few left states of a part are too few for a vector, but may lie far apart. */
static void skip_heavy_partners(const pn_stretch *left, pn_stretch *right, int64_t capacity) {
    if (left->at < left->end)
        right->end = right->at + pn_states_within(right->at, (size_t)(right->end - right->at),
                                                  capacity - left->at->weight);
}

/* Until either stretch is used up. The inner loop moves one pointer or the other with no branch. */
static void join_stretches(pn_stretch *left, pn_stretch *right, int64_t capacity,
                           pn_state_pair *best) {
    const pn_kernel *kernel = pn_kernel_chosen();
    while (left->at < left->end && right->at < right->end) {
        if (kernel->skip_pairs) {
            kernel->skip_pairs(left, right, capacity, best->value);
            skip_heavy_partners(left, right, capacity);
        }
        const pn_state *a = left->at;
        const pn_state *b = right->end; /* one past the partner */
        for (int i = 0; i < SCALAR_STEPS && a < left->end && b > right->at; i++) {
            bool fits = b[-1].weight <= capacity - a->weight;
            int64_t value = (a->value + b[-1].value) | -(int64_t)!fits;
            if (value > best->value)
                *best = (pn_state_pair){.value = value, .left = *a, .right = b[-1]};
            a += fits;
            b -= !fits;
        }
        left->at = a;
        right->end = b;
    }
}

static pn_stretch states_of(const pn_part *part) {
    return (pn_stretch){.at = part->states, .end = part->states + part->length};
}

/* For the left parts [own, end). Its value is least - 1 if no pair reaches `least`. */
static pn_state_pair best_pair(const join *job, const pn_part *own, const pn_part *end,
                               int64_t least) {
    pn_state_pair best = {.value = least - 1};
    pn_stretch left = states_of(own);
    size_t partners = pn_sparse_within(job->right, job->capacity - left.at->weight);
    if (partners == 0)
        return best;
    const pn_part *other = pn_sparse_part(job->right, partners - 1);
    pn_stretch right = {.at = other->states, .end = other->states + (partners - other->rank)};
    for (;;) {
        join_stretches(&left, &right, job->capacity, &best);
        bool right_ended = right.at == right.end;
        if ((right_ended ? other == job->right->parts : own + 1 == end) || pn_stopped(job->run))
            return best;
        if (right_ended)
            right = states_of(--other);
        else
            left = states_of(++own);
    }
}

/* A task must find a pair that ties with another task's, since its own may be the lighter. */
static void join_share(void *context, size_t index) {
    join *job = context;
    const pn_part *parts = job->left->parts;
    size_t count = job->left->part_count;
    pn_lock(job->run);
    int64_t least = pn_max(job->least, job->best.value);
    pn_unlock(job->run);
    pn_state_pair found = best_pair(job, parts + count * index / job->tasks,
                                    parts + count * (index + 1) / job->tasks, least);
    if (found.value < least)
        return;
    pn_lock(job->run);
    if (found.value > job->best.value ||
        (found.value == job->best.value && found.left.weight < job->best.left.weight))
        job->best = found;
    pn_unlock(job->run);
}

pn_state_pair pn_sparse_join(pn_run *run, const pn_sparse *left, const pn_sparse *right,
                             int64_t capacity, int64_t least) {
    join job = {.run = run,
                .left = left,
                .right = right,
                .capacity = capacity,
                .least = pn_max(least, 0),
                .tasks = left->part_count,
                .best = {.value = -1}};
    double work = (double)left->length;
    job.tasks = pn_min_size(job.tasks, pn_threads_for(run, work) * pn_tuning.tasks_per_thread);
    pn_parallel_for(run, job.tasks, work, join_share, &job);
    return job.best;
}
