#include "search/node.h"

#include "runtime/team.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <string.h>

/* Deals the items out in turn, so that both halves stay sorted and take equally long. */
static bool deal(pn_run *run, pn_item *items, size_t n) {
    pn_item *odd = NULL;
    if (!PN_NEW(run, odd, n / 2))
        return false;
    for (size_t i = 1; i < n; i++)
        (i % 2 ? odd : items)[i / 2] = items[i];
    memcpy(items + (n + 1) / 2, odd, n / 2 * sizeof *odd);
    PN_DELETE(run, odd, n / 2);
    return true;
}

typedef struct split {
    pn_run *run;
    const pn_window *window;
    pn_dense rows[2];
    int64_t left_share; /* of the capacity; negative until it is known */
} split;

static void sweep_and_join(void *context) {
    split *s = context;
    if (pn_dense_sweep(s->run, s->window, s->rows, 2))
        s->left_share = pn_dense_join(s->run, &s->rows[0], &s->rows[1], s->window->capacity);
}

pn_outcome pn_split_dense(pn_run *run, const pn_node *node, const pn_window *window, int lane_bytes,
                          pn_node halves[2]) {
    size_t middle = (node->n + 1) / 2;
    if (!deal(run, node->items, node->n))
        return PN_NO_MEMORY;
    halves[0] = (pn_node){node->items, middle, .budget = node->budget / 4};
    halves[1] = (pn_node){node->items + middle, node->n / 2, .budget = node->budget / 4};
    split s = {.run = run, .window = window, .left_share = -1};
    for (size_t i = 0; i < 2; i++)
        s.rows[i] =
            (pn_dense){.items = halves[i].items, .n = halves[i].n, .lane_bytes = lane_bytes};
    sweep_and_join(&s);
    bool joined = s.left_share >= 0 && run->stop == PANNIER_OPTIMAL;
    for (size_t i = 0; i < 2; i++) {
        halves[i].capacity = joined && i == 1 ? node->capacity - s.left_share : s.left_share;
        halves[i].target = joined ? pn_dense_at(&s.rows[i], halves[i].capacity) : 0;
        pn_dense_free(run, &s.rows[i]);
    }
    if (!joined)
        return PN_NO_MEMORY;
    return halves[0].target + halves[1].target >= node->target ? PN_FOUND : PN_NONE;
}
