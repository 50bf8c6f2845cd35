/* The join of two sparse rows (Horowitz and Sahni, 1974). Values ascend with weight, so the best
 * partner of a left state is the heaviest right state that fits beside it. That moves down the
 * right row as the left state moves up. Each task takes some parts of the left row. */
#include "dp/sparse.h"

#include "runtime/team.h"
#include "runtime/tuning.h"

typedef struct join {
    pn_run *run;
    const pn_sparse *left, *right;
    int64_t capacity;
    size_t tasks;
    pn_state_pair best;
} join;

/* For the left parts [own, end). The inner loop moves one pointer or the other with no branch. */
static pn_state_pair best_pair(const join *job, const pn_part *own, const pn_part *end) {
    pn_state_pair best = {.value = -1};
    const pn_state *a = own->states;
    size_t partners = pn_sparse_within(job->right, job->capacity - a->weight);
    if (partners == 0)
        return best;
    const pn_part *other = pn_sparse_part(job->right, partners - 1);
    size_t b = partners - other->rank; /* one past the partner */
    for (;;) {
        for (const pn_state *stop = own->states + own->length; a < stop && b > 0;) {
            pn_state partner = other->states[b - 1];
            bool fits = partner.weight <= job->capacity - a->weight;
            int64_t value = (a->value + partner.value) | -(int64_t)!fits;
            if (value > best.value)
                best = (pn_state_pair){.value = value, .left = *a, .right = partner};
            a += fits;
            b -= !fits;
        }
        if ((b == 0 ? other == job->right->parts : own + 1 == end) || pn_stopped(job->run))
            return best;
        if (b == 0)
            b = (--other)->length;
        else
            a = (++own)->states;
    }
}

static void join_share(void *context, size_t index) {
    join *job = context;
    const pn_part *parts = job->left->parts;
    size_t count = job->left->part_count;
    pn_state_pair found = best_pair(job, parts + count * index / job->tasks,
                                    parts + count * (index + 1) / job->tasks);
    pn_lock(job->run);
    if (found.value > job->best.value ||
        (found.value == job->best.value && found.left.weight < job->best.left.weight))
        job->best = found;
    pn_unlock(job->run);
}

pn_state_pair pn_sparse_join(pn_run *run, const pn_sparse *left, const pn_sparse *right,
                             int64_t capacity) {
    join job = {.run = run,
                .left = left,
                .right = right,
                .capacity = capacity,
                .tasks = left->part_count,
                .best = {.value = -1}};
    if (job.tasks > 1)
        job.tasks = pn_min_size(job.tasks, pn_threads_planned(run) * pn_tuning.tasks_per_thread);
    pn_parallel_for(run, job.tasks, (double)left->length, join_share, &job);
    return job.best;
}
