#include "reduce/alike.h"

#include "runtime/workspace.h"

enum { SLOTS = 128, CLASSES = 48, SAMPLE = 96, GROUPS = 2 * (CLASSES + 1), FIXED = GROUPS };

typedef struct change {
    int64_t loss;  /* in value, against the others of its group */
    uint32_t cost; /* rounded down */
    uint32_t place;
} change;

#define SORT_NAME(verb) verb##_changes
#define SORT_TYPE change
#define SORT_BEFORE(a, b) ((a)->loss - ((a)->place < (b)->place) < (b)->loss)
#define SORT_SIZE(a) (a)->cost
#include "runtime/sort_template.h"

typedef struct weights {
    int64_t weight[SLOTS]; /* 0 in a free slot */
    uint8_t class[SLOTS];
    size_t count;
} weights;

static inline size_t slot_of(const weights *known, int64_t weight) {
    size_t slot = (uint64_t)weight * UINT64_C(0x9e3779b97f4a7c15) >> 57;
    while (known->weight[slot] != weight && known->weight[slot] != 0)
        slot = (slot + 1) % SLOTS;
    return slot;
}

/* False if a sample has too many different weights. */
static bool sample_weights(const pn_open *open, weights *known) {
    for (size_t i = 0; i < SAMPLE; i++) {
        int64_t weight = open->items[i * open->n / SAMPLE].weight;
        size_t slot = slot_of(known, weight);
        if (known->weight[slot] == 0) {
            if (known->count == CLASSES)
                return false;
            known->weight[slot] = weight;
            known->class[slot] = (uint8_t)++known->count;
        }
    }
    return open->n >= 2 * known->count;
}

/* A group is one weight on one side of the prices. Groups 0 and 1 hold all other weights. */
void pn_fix_alike(pn_run *run, pn_open *open, const pn_prices *prices, pn_wide margin) {
    weights known = {.count = 0};
    size_t n = open->n;
    change *changes = NULL;
    if (n == 0 || !sample_weights(open, &known) || !PN_NEW(run, changes, n))
        return;
    int shift = 0;
    while (margin >> shift >= INT32_MAX)
        shift++;
    size_t ends[GROUPS + 1] = {0};
    for (pn_item *item = open->items; item < open->items + n; item++) {
        item->note =
            2U * known.class[slot_of(&known, item->weight)] + (pn_reduced_cost(prices, item) > 0);
        ends[item->note + 1]++;
    }
    for (size_t group = 1; group < GROUPS; group++)
        ends[group] += ends[group - 1];
    for (uint32_t i = 0; i < n; i++) {
        const pn_item *item = &open->items[i];
        int64_t sign = 2 * (int64_t)(item->note % 2) - 1;
        int64_t cost = pn_clamp(sign * pn_reduced_cost(prices, item) >> shift, 0, INT32_MAX);
        changes[ends[item->note]++] = (change){sign * item->value, (uint32_t)cost, i};
    }
    for (size_t group = 2; group < 2 * (known.count + 1) && !pn_stopped(run); group++) {
        size_t i = ends[group - 1];
        for (i += cut_changes(run, changes + i, ends[group] - i, (int64_t)(margin >> shift));
             i < ends[group]; i++) {
            open->items[changes[i].place].note = FIXED;
            if (group % 2)
                pn_open_take(open, &open->items[changes[i].place]);
        }
    }
    PN_DELETE(run, changes, n);
    open->n = 0;
    for (size_t i = 0; i < n; i++) {
        open->items[open->n] = open->items[i];
        open->n += open->items[i].note != FIXED;
    }
}
