/* The greedy exchanges, the lists of the smallest moves, and the knapsack over those. */
#include "structure/repair.h"

#include "dp/recursion.h"
#include "runtime/workspace.h"

#include <math.h>

enum { MOST_MOVES = 96, MOST_EQUAL = 2 /* more moves of one weight add few sums */ };

/* The cut leaves the last of its prefix in its sorted place. */
double pn_tie_tolerance(pn_run *run, pn_item *costs, size_t n, double gap) {
    size_t count = pn_cut_by_weight(run, costs, n, pn_cost_as_weight(pn_tuning.near_tie_gaps, 1));
    return count == 0 || count == PN_HALTED
               ? 0
               : gap * (double)(costs[count - 1].weight + 1) / (double)pn_cost_as_weight(1, 1);
}

static void exchange(pn_repair_problem *p, const pn_item *leaving, const pn_item *joining) {
    p->chosen[leaving->id] = 0;
    p->chosen[joining->id] = 1;
    p->room += leaving->weight - joining->weight;
}

/* Exchanges from the two ends inward, each as large as does not overshoot. */
static void exchange_ends(pn_repair_problem *p, const pn_segment *s) {
    bool gaining = p->room > 0;
    for (const pn_item *light = s->items, *heavy = light + s->n;
         light + 1 < heavy && p->room != 0;) {
        if (p->chosen[light->id] != gaining)
            light++;
        else if (p->chosen[(--heavy)->id] != gaining &&
                 heavy->weight - light->weight <= pn_abs(p->room))
            exchange(p, gaining ? light : heavy, gaining ? heavy : light);
    }
}

/* The one exchange that comes nearest. */
static void exchange_best(pn_repair_problem *p, const pn_segment *s) {
    const pn_item *end = s->items + s->n;
    const pn_item *best[2] = {NULL, NULL};
    pn_wide least = pn_abs(p->room);
    for (const pn_item *in = s->items, *out = in; in < end && out < end;) {
        pn_wide over = out->weight - in->weight - p->room;
        bool usable = p->chosen[in->id] && !p->chosen[out->id];
        if (usable && pn_abs(over) < least) {
            least = pn_abs(over);
            best[0] = in;
            best[1] = out;
        }
        if (!p->chosen[in->id] || (usable && over > 0))
            in++;
        else
            out++;
    }
    if (best[0])
        exchange(p, best[0], best[1]);
}

/* Taking it takes the heavier item, and leaves the lighter if there is one. */
typedef struct move {
    int64_t weight;
    const pn_item *heavier, *lighter;
} move;

typedef struct move_list {
    move moves[MOST_MOVES + 1]; /* ascending */
    size_t n, most;
} move_list;

/* Inserts a move, if it is among the smallest. */
static void consider(move_list *list, move next) {
    size_t place = list->n;
    if (list->n == list->most && next.weight >= list->moves[place - 1].weight)
        return;
    size_t equal = 0;
    for (size_t i = 0; i < list->n; i++)
        equal += list->moves[i].weight == next.weight;
    if (equal >= MOST_EQUAL)
        return;
    for (; place > 0 && list->moves[place - 1].weight > next.weight; place--)
        list->moves[place] = list->moves[place - 1];
    list->moves[place] = next;
    list->n += list->n < list->most;
}

/* Single items are thinned out at random, in case the lightest are all alike. */
static void list_singles(const pn_repair_problem *p, const pn_segment *s, move_list *list) {
    uint64_t share = pn_min_size((size_t)1 << p->seed % 4 * 2, s->n / list->most);
    for (size_t i = 0; i < s->n; i++)
        if (share <= 1 || pn_mix(p->seed + i) % share == 0)
            consider(list, (move){.weight = s->items[i].weight, .heavier = &s->items[i]});
}

/* Matches each item with the nearest unmatched one before it, if their flags differ. */
static void list_exchanges(const pn_repair_problem *p, const pn_segment *s, move_list *list) {
    const pn_item *waiting[MOST_MOVES];
    size_t top = 0;
    size_t depth = 0;
    for (const pn_item *item = s->items; item < s->items + s->n; item++) {
        const pn_item *before = depth > 0 ? waiting[(top - 1) % MOST_MOVES] : NULL;
        if (!before || p->chosen[before->id] == p->chosen[item->id] ||
            before->weight == item->weight) {
            waiting[top++ % MOST_MOVES] = item;
            depth += depth < MOST_MOVES;
            continue;
        }
        consider(
            list,
            (move){.weight = item->weight - before->weight, .heavier = item, .lighter = before});
        top--;
        depth--;
    }
}

/* A move as an item. Its value must be positive, so it may be overstated; the result is checked
 * before it is offered. */
static pn_item item_of(const pn_subproblem *sub, const move *own, uint32_t id) {
    int64_t lost = own->lighter ? sub->items[own->lighter->id].value : 0;
    return (pn_item){.weight = own->weight,
                     .value = pn_max(sub->items[own->heavier->id].value - lost, 1),
                     .id = id};
}

/* PN_FOUND if some choice of the moves is an improvement. */
static pn_outcome solve_moves(pn_attempt *attempt, pn_repair_problem *p, const move_list *list) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_item items[MOST_MOVES];
    uint8_t taken[MOST_MOVES] = {0};
    pn_total held = pn_total_chosen(sub, p->chosen);
    for (uint32_t i = 0; i < list->n; i++) {
        items[i] = item_of(sub, &list->moves[i], i);
        if (p->chosen[list->moves[i].heavier->id])
            held = pn_minus(held, pn_total_of(&items[i], 1));
    }
    if (held.weight > sub->capacity || list->n == 0 || sub->run->halted)
        return PN_NONE;
    pn_work_limit sweep_limit = {.work = fmax(attempt->work_limit - attempt->work, 0)};
    pn_state share = {.weight = sub->capacity - (int64_t)held.weight,
                      .value = pn_max(pn_needed(sub) - held.value, 0)};
    pn_subproblem root = pn_part_of(sub, items, list->n, share, INFINITY);
    root.taken = taken;
    root.ids = list->n;
    root.sweep_limit = &sweep_limit;
    pn_solution solution = pn_recurse(root, &pn_pruning_policy);
    attempt->work += solution.outcome == PN_OPEN ? sweep_limit.work : solution.work;
    for (size_t i = 0; i < list->n && solution.outcome == PN_FOUND; i++) {
        p->chosen[list->moves[i].heavier->id] = taken[i];
        if (list->moves[i].lighter)
            p->chosen[list->moves[i].lighter->id] = !taken[i];
    }
    return solution.outcome;
}

bool pn_repair(pn_attempt *attempt, pn_repair_problem *p) {
    move_list list = {.most = pn_min_size(p->moves, MOST_MOVES)};
    const pn_segment *end = p->segments + p->count;
    for (const pn_segment *s = p->segments; s < end && !p->singly; s++)
        exchange_ends(p, s);
    for (const pn_segment *s = p->segments; s < end && !p->singly; s++)
        exchange_best(p, s);
    for (const pn_segment *s = p->segments; s < end; s++) {
        attempt->work += (double)s->n * pn_tuning.sort_work;
        (p->singly ? list_singles : list_exchanges)(p, s, &list);
    }
    move_list cheap = {.most = pn_min_size(p->cheap_moves, MOST_MOVES - list.most)};
    for (size_t i = 0; i < p->count && cheap.most > 0; i++)
        (p->singly ? list_singles : list_exchanges)(p, &p->cheap[i], &cheap);
    list.most += cheap.n;
    for (size_t i = 0; i < cheap.n; i++)
        consider(&list, cheap.moves[i]);
    if (p->room == 0)
        pn_offer_if_it_fits(attempt->reducer, p->chosen);
    pn_outcome outcome =
        pn_is_proved(attempt->reducer->pool) ? PN_NONE : solve_moves(attempt, p, &list);
    if (outcome == PN_FOUND)
        pn_offer_if_it_fits(attempt->reducer, p->chosen);
    return outcome != PN_NO_MEMORY;
}
