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

/* Two pointers: up some parts of the left row, and down the right row. */
static pn_state_pair meet(const join *j, const pn_part *own, const pn_part *end) {
    pn_state_pair best = {.value = -1};
    const pn_state *a = own->states;
    size_t partners = pn_sparse_within(j->right, j->capacity - a->weight);
    if (partners == 0)
        return best;
    const pn_part *other = pn_sparse_part(j->right, partners - 1);
    size_t b = partners - other->rank; /* one past the partner */
    for (;;) {
        for (const pn_state *stop = own->states + own->length; a < stop && b > 0;) {
            pn_state partner = other->states[b - 1];
            bool fits = partner.weight <= j->capacity - a->weight;
            int64_t value = (a->value + partner.value) | -(int64_t)!fits;
            if (value > best.value)
                best = (pn_state_pair){value, *a, partner};
            a += fits;
            b -= !fits;
        }
        if ((b == 0 ? other == j->right->parts : own + 1 == end) || pn_stopped(j->run))
            return best;
        if (b == 0)
            b = (--other)->length;
        else
            a = (++own)->states;
    }
}

static void join_share(void *context, size_t index) {
    join *j = context;
    const pn_part *parts = j->left->parts;
    size_t count = j->left->part_count;
    pn_state_pair found =
        meet(j, parts + count * index / j->tasks, parts + count * (index + 1) / j->tasks);
    pn_lock(j->run);
    if (found.value > j->best.value ||
        (found.value == j->best.value && found.left.weight < j->best.left.weight))
        j->best = found;
    pn_unlock(j->run);
}

pn_state_pair pn_sparse_join(pn_run *run, const pn_sparse *left, const pn_sparse *right,
                             int64_t capacity) {
    join j = {run, left, right, capacity, left->part_count, {.value = -1}};
    if (j.tasks > 1)
        j.tasks = pn_min_size(j.tasks, pn_threads_planned(run) * pn_tuning.tasks_per_thread);
    pn_parallel_for(run, j.tasks, (double)left->length, join_share, &j);
    return j.best;
}
