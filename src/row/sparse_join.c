#include "row/sparse.h"

#include "runtime/team.h"

enum { POLL_STEPS = 1 << 15 };

typedef struct join {
    pn_run *run;
    const pn_sparse *left, *right;
    int64_t capacity;
    pn_meeting best[PN_MOST_PARTS];
} join;

/* Two pointers: up one part of the left row, and down the right row. */
static pn_meeting meet(const join *j, const pn_part *own) {
    pn_meeting best = {.value = -1};
    const pn_state *a = own->states;
    size_t partners = pn_sparse_within(j->right, j->capacity - a->weight);
    if (partners == 0)
        return best;
    const pn_part *part = pn_sparse_part(j->right, partners - 1);
    size_t b = partners - part->rank; /* one past the partner */
    for (size_t steps = 1; a < own->states + own->length; steps++) {
        if (steps % POLL_STEPS == 0 && pn_stopped(j->run))
            break;
        if (b == 0) {
            if (part == j->right->parts)
                break;
            b = (--part)->length;
        }
        pn_state partner = part->states[b - 1];
        bool fits = partner.weight <= j->capacity - a->weight;
        int64_t value = (a->value + partner.value) | -(int64_t)!fits;
        if (value > best.value)
            best = (pn_meeting){value, *a, partner};
        a += fits;
        b -= !fits;
    }
    return best;
}

static void join_part(void *context, size_t index) {
    join *j = context;
    j->best[index] = meet(j, &j->left->parts[index]);
}

pn_meeting pn_sparse_join(pn_run *run, const pn_sparse *left, const pn_sparse *right,
                          int64_t capacity) {
    join j; /* large, and set as far as it is used */
    j.run = run;
    j.left = left;
    j.right = right;
    j.capacity = capacity;
    pn_parallel_for(run, left->part_count, (double)left->length, join_part, &j);
    pn_meeting best = {.value = -1};
    for (size_t i = 0; i < left->part_count; i++)
        if (j.best[i].value > best.value)
            best = j.best[i];
    return best;
}
