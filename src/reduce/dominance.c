#include "reduce/dominance.h"

#include "runtime/workspace.h"

#include <string.h>

enum { POLL_ITEMS = 4096, UNDECIDED = 0, OUT = 1, IN = 2 };

/* Totals over a set of items. They stop growing at UINT64_MAX, above every limit. */
typedef struct burden {
    uint64_t size, cost;
} burden;

static inline uint64_t add_capped(uint64_t a, uint64_t b) {
    return (a + b) | -(uint64_t)(a + b < a);
}

static inline burden add(burden a, burden b) {
    return (burden){add_capped(a.size, b.size), add_capped(a.cost, b.cost)};
}

/* A Fenwick tree: puts `own` at a rank, and returns the total up to and including that rank. */
static burden insert(burden *tree, size_t n, size_t rank, burden own) {
    burden total = own;
    for (size_t i = rank; i > 0; i &= i - 1)
        total = add(total, tree[i - 1]);
    for (size_t i = rank + 1; i <= n; i += i & -i)
        tree[i - 1] = add(tree[i - 1], own);
    return total;
}

typedef struct ranked {
    int64_t value;
    size_t place;
} ranked;

#define SORT_NAME(verb) verb##_ranks
#define SORT_TYPE ranked
#define SORT_BEFORE(a, b) ((uint64_t)(a)->value + ((a)->place < (b)->place) > (uint64_t)(b)->value)
#include "runtime/sort_template.h"

/* Goes through the items so that each follows those that it forces the same way: for OUT its
 * dominators, whose weights must fit; for IN those that it dominates, whose values are lost. */
static void judge(pn_run *run, const pn_open *open, const pn_prices *prices, pn_wide margin,
                  int64_t limit, int verdict, burden *tree, uint8_t *verdicts) {
    size_t n = open->n;
    int shift = 0; /* costs are rounded down to 63 bits, which can only spare an item */
    while (margin >> shift > INT64_MAX)
        shift++;
    memset(tree, 0, n * sizeof *tree);
    for (size_t i = 0; i < n && (i % POLL_ITEMS != POLL_ITEMS - 1 || !pn_stopped(run)); i++) {
        size_t place = verdict == OUT ? i : n - 1 - i;
        const pn_item *item = &open->items[place];
        pn_wide cost =
            verdict == OUT ? -pn_reduced_cost(prices, item) : pn_reduced_cost(prices, item);
        burden own = {(uint64_t)(verdict == OUT ? item->weight : item->value),
                      (uint64_t)pn_clamp(cost >> shift, 0, INT64_MAX)};
        burden total = insert(tree, n, verdict == OUT ? item->note : n - 1 - item->note, own);
        if (total.size > (uint64_t)limit || total.cost > (uint64_t)(margin >> shift))
            verdicts[place] |= (uint8_t)verdict;
    }
}

static bool rank_by_value(pn_run *run, pn_open *open, ranked *ranks) {
    for (size_t i = 0; i < open->n; i++)
        ranks[i] = (ranked){open->items[i].value, i};
    if (!sort_ranks(run, ranks, open->n))
        return false;
    for (size_t i = 0; i < open->n; i++)
        open->items[ranks[i].place].note = (uint32_t)i;
    return true;
}

void pn_fix_dominated(pn_run *run, pn_open *open, const pn_prices *prices, pn_wide margin,
                      int64_t target) {
    size_t n = open->n;
    int64_t to_spare = pn_total_of(open->items, n).value - target;
    burden *tree = NULL; /* holds the ranks first */
    uint8_t *verdicts = NULL;
    if (to_spare >= 0 && pn_sort_by_weight(run, open->items, n) && PN_NEW(run, tree, n) &&
        PN_NEW(run, verdicts, n) && rank_by_value(run, open, (ranked *)tree)) {
        memset(verdicts, UNDECIDED, n);
        judge(run, open, prices, margin, (int64_t)open->capacity, OUT, tree, verdicts);
        judge(run, open, prices, margin, to_spare, IN, tree, verdicts);
        open->n = 0;
        /* Both verdicts at once mean that nothing reaches the target, and then either will do. */
        for (size_t i = 0; i < n; i++) {
            if (verdicts[i] == UNDECIDED)
                open->items[open->n++] = open->items[i];
            else if (verdicts[i] == IN)
                pn_open_take(open, &open->items[i]);
        }
    }
    PN_DELETE(run, tree, n);
    PN_DELETE(run, verdicts, n);
}
