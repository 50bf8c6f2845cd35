#include "search/recursion.h"

#include "runtime/team.h"
#include "runtime/tuning.h"
#include "search/split.h"

#include <math.h>

typedef struct recursion {
    pn_run *run;
    bool pruning;
    uint8_t *taken;
    atomic_int outcome; /* PN_FOUND until a node fails */
} recursion;

typedef struct fork {
    recursion *r;
    pn_node halves[2];
} fork;

static void descend(recursion *r, pn_node node);

static void descend_half(void *context, size_t index) {
    fork *f = context;
    descend(f->r, f->halves[index]);
}

/* Dense work. With pruning it is a ceiling, and usually far too high. */
static double work_of(const pn_node *node) {
    double surplus = (double)(pn_total_of(node->items, node->n).weight - node->capacity);
    return (double)node->n * fmin((double)node->capacity, surplus) * 4 / pn_tuning.state_bytes;
}

/* Two sparse nodes at once could need more memory than their parent did, so under a limit the
 * halves take turns, each on all threads. Dense halves share their parent's capacity. */
static void descend(recursion *r, pn_node node) {
    while (node.n > 0 && r->outcome == PN_FOUND) {
        fork f = {r};
        pn_outcome outcome = pn_split(r->run, node, r->pruning, r->taken, f.halves);
        if (outcome != PN_FOUND) {
            r->outcome = (int)outcome;
            return;
        }
        bool larger = f.halves[1].n >= f.halves[0].n;
        if (r->run->shared && f.halves[!larger].n > node.n / 4 &&
            !(r->pruning && r->run->options.memory_limit != 0)) {
            pn_parallel_for(r->run, 2, work_of(&f.halves[!larger]), descend_half, &f);
            return;
        }
        descend(r, f.halves[!larger]); /* the smaller, which keeps the stack short */
        node = f.halves[larger];
    }
}

pn_outcome pn_recurse(pn_run *run, pn_node root, bool pruning, uint8_t *taken) {
    recursion r = {run, pruning, NULL, PN_FOUND};
    r.taken = taken;
    if (root.n == 0 && root.target > 0)
        return PN_NONE;
    descend(&r, root);
    return (pn_outcome)r.outcome;
}
