#include "search/search.h"

#include "bound/probe.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"
#include "search/core.h"
#include "search/recursion.h"
#include "search/tighten.h"

#include <math.h>
#include <string.h>

/* About how long the first split takes on plain dense rows, in sparse states. */
static double dense_states(size_t n, pn_total total, int64_t capacity) {
    double width = fmin((double)capacity, (double)(total.weight - capacity));
    double share = (double)capacity / (double)total.weight;
    int lanes = pn_lane_bytes((int64_t)((double)total.value * fmin(share, 0.5)));
    return (double)n * (width / 3 + 256) * lanes / pn_tuning.state_bytes;
}

/* In sparse states, with a dense cell taken as four bytes. */
static double work_done(const pn_run *run) {
    return (double)run->states + 4 * (double)run->cells / pn_tuning.state_bytes;
}

/* Solves the first `size` open items exactly, with the others as their notes have them. */
static pn_outcome solve_core(pn_search *search, size_t size, bool pruning, double budget) {
    pn_run *run = search->incumbent->run;
    pn_open *open = &search->open;
    pn_wide capacity = open->capacity;
    int64_t target = pruning ? pn_open_target(open, search->incumbent->target) : 0;
    for (const pn_item *item = open->items + size; item < open->items + open->n; item++) {
        capacity -= item->note ? item->weight : 0;
        target -= item->note ? item->value : 0;
    }
    if (capacity < 0)
        return PN_NONE;
    pn_node root = {NULL, size, (int64_t)capacity, pn_max(target, 0), budget};
    uint8_t *taken = NULL;
    pn_outcome outcome = PN_NO_MEMORY;
    if (pn_sort_by_weight(run, open->items, size) && PN_NEW(run, root.items, size) &&
        PN_NEW(run, taken, size)) {
        for (uint32_t i = 0; i < size; i++)
            root.items[i] = (pn_item){open->items[i].weight, open->items[i].value, i, 0};
        memset(taken, 0, size);
        outcome = pn_recurse(run, root, pruning, taken);
    }
    if (outcome == PN_FOUND) {
        for (size_t i = 0; i < size; i++)
            open->items[i].note = taken[i];
        pn_search_accept(search);
    }
    PN_DELETE(run, root.items, size);
    PN_DELETE(run, taken, size);
    return outcome;
}

static void solve_open(pn_search *search, bool pruning, double budget) {
    int64_t target = search->incumbent->target;
    if (solve_core(search, search->open.n, pruning, budget) != PN_NO_MEMORY)
        pn_close(search->incumbent, pruning ? target : 0);
}

/* Each core should take a few times the work of the last, so that all but the final one add little.
 * Four more items make rows four times as long at worst; where they grow less, the step grows. */
static size_t next_step(size_t step, double work, double work_before) {
    double growth = work / work_before;
    if (growth < (step < 16 ? 3 : 10))
        return 2 * step;
    return growth > (step < 16 ? 10 : 50) && step > 4 ? step / 2 : step;
}

static void search_branches(pn_search *search, double budget);

static void grow_cores(pn_search *search, double budget) {
    pn_run *run = search->incumbent->run;
    pn_open *open = &search->open;
    size_t step = 4;
    bool spread = false;
    double spent = 0;
    double work_before = 0;
    double unpaid = 0; /* work since the last thorough pass */
    for (size_t size = pn_tuning.first_core;; size += step) {
        if (!pn_tighten(search, false))
            return;
        if (unpaid >= (double)(pn_tuning.reduce_delay * open->n)) {
            unpaid = 0;
            if (!pn_tighten(search, true))
                return;
        }
        double dense =
            dense_states(open->n, pn_total_of(open->items, open->n), (int64_t)open->capacity);
        if (search->branches[0].known || size + 2 * step >= open->n ||
            spent > fmin(budget / 4, dense / 4))
            break;
        double work = -work_done(run);
        if (!pn_pick_core(search, size, spread) ||
            solve_core(search, size, true, budget) == PN_NO_MEMORY)
            break;
        work += work_done(run) + 64 * (double)size;
        spent += work;
        unpaid += work + 4 * (double)open->n;
        /* Some small core will probably fill the capacity, and a much larger one costs
         * exponentially more. So then the two kinds take turns, and the size grows slowly. */
        bool filling = open->n > 4 * pn_tuning.first_core && pn_is_filling(search);
        spread = filling && !spread;
        step = filling ? 2 + size / 24
                       : pn_more(pn_fewer(next_step(step, work, work_before), size), 4);
        work_before = work;
    }
    if (!pn_tighten(search, true))
        return;
    if (search->branches[0].known)
        search_branches(search, budget);
    else
        solve_open(search, true, budget);
}

/* Searches a copy of the open items under a limit on their count. Returns the bound for that case.
 */
static int64_t search_branch(const pn_search *search, const pn_count_limit *limit,
                             int64_t other_bound, double budget) {
    pn_incumbent *incumbent = search->incumbent;
    pn_run *run = incumbent->run;
    pn_incumbent own = *incumbent;
    own.bound = pn_min(pn_max(limit->bound, incumbent->target - 1), incumbent->bound);
    own.elsewhere = other_bound;
    pn_search branch = {.incumbent = &own,
                        .open = search->open,
                        .limit = *limit,
                        .in_branch = true,
                        .counted_among = search->open.n};
    branch.open.taken = NULL;
    if (PN_NEW(run, branch.open.items, search->open.n) &&
        PN_NEW(run, branch.open.taken, incumbent->ids)) {
        memcpy(branch.open.items, search->open.items, search->open.n * sizeof(pn_item));
        memcpy(branch.open.taken, search->open.taken, incumbent->ids);
        grow_cores(&branch, budget / 2);
    }
    PN_DELETE(run, branch.open.items, search->open.n);
    PN_DELETE(run, branch.open.taken, incumbent->ids);
    pn_improve(incumbent, own.value);
    return own.bound;
}

static void search_branches(pn_search *search, double budget) {
    int64_t first = search_branch(search, &search->branches[0], search->branches[1].bound, budget);
    int64_t second = search_branch(search, &search->branches[1], first, budget);
    pn_close(search->incumbent, pn_max(pn_max(first, second), search->incumbent->value) + 1);
}

/* The `settled` items, which come just before the open ones, are in every better selection. */
static void search_open(pn_search *search, size_t settled, double budget) {
    pn_run *run = search->incumbent->run;
    pn_open *open = &search->open;
    if (!PN_NEW(run, open->taken, search->incumbent->ids))
        return;
    memset(open->taken, 0, search->incumbent->ids);
    for (const pn_item *item = open->items - settled; item < open->items; item++)
        pn_open_take(open, item);
    if (run->options.method == PANNIER_METHOD_DENSE)
        solve_open(search, false, 0);
    else
        grow_cores(search, budget);
    pn_unmerge(run, &search->merged, search->incumbent->best);
    PN_DELETE(run, open->taken, search->incumbent->ids);
}

void pn_search_items(pn_incumbent *incumbent, pn_item *items, size_t n, int64_t capacity) {
    pn_run *run = incumbent->run;
    pn_total total = pn_total_of(items, n);
    memset(incumbent->best, total.weight <= capacity, n);
    incumbent->value = incumbent->bound = total.value;
    if (total.weight <= capacity)
        return;
    pn_break found;
    pn_find_break(run, items, n, total, capacity, &found);
    pn_take_all(items, found.count, incumbent->best);
    pn_improve(incumbent, found.value);
    pn_tighten_bound(incumbent, pn_linear_bound(&found));
    bool pruning = run->options.method != PANNIER_METHOD_DENSE;
    pn_item *open = items;
    size_t count = n;
    if (pruning && !pn_is_proved(incumbent) && (n < 4096 || !pn_stopped(run)))
        pn_probe(incumbent, &open, &count, &found);
    size_t before = (size_t)(open - items);
    found.count += before;
    if (incumbent->value < incumbent->bound) {
        int64_t more = 0;
        int64_t grace = pn_insist(run, n);
        size_t taken = found.count + pn_fill(run, items + found.count, before + count - found.count,
                                             found.slack, &more);
        pn_grant_grace(run, -grace);
        if (found.value + more > incumbent->value) {
            memset(incumbent->best, 0, n);
            pn_take_all(items, taken, incumbent->best);
            pn_improve(incumbent, found.value + more);
        }
    }
    bool settled = pn_is_proved(incumbent) && (pruning || run->options.gap > 0);
    if (!settled && !pn_stopped(run)) {
        pn_search search = {.incumbent = incumbent,
                            .open = {open, count, capacity, .weight_unit = 1, .value_unit = 1},
                            .capacity = capacity};
        /* Where nothing prunes, the attempt must cost little beside dense rows on two threads. */
        search_open(&search, before, dense_states(n, total, capacity) / 6);
    }
    if (!pn_is_proved(incumbent))
        pn_stop(run, PANNIER_MEMORY_LIMIT);
}
