#include "structure/repair.h"

#include "dp/recursion.h"
#include "runtime/workspace.h"

#include <math.h>

enum { MOST_MOVES = 96, MOST_EQUAL = 2 /* more moves of one weight add few sums */ };

static void exchange(pn_repairing *m, const pn_item *leaving, const pn_item *joining) {
    m->chosen[leaving->id] = 0;
    m->chosen[joining->id] = 1;
    m->room += leaving->weight - joining->weight;
}

/* Exchanges from the two ends inward, each as large as does not overshoot. */
static void exchange_ends(pn_repairing *m, const pn_segment *s) {
    bool gaining = m->room > 0;
    for (const pn_item *light = s->items, *heavy = light + s->n;
         light + 1 < heavy && m->room != 0;) {
        if (m->chosen[light->id] != gaining)
            light++;
        else if (m->chosen[(--heavy)->id] != gaining &&
                 heavy->weight - light->weight <= pn_abs(m->room))
            exchange(m, gaining ? light : heavy, gaining ? heavy : light);
    }
}

/* The one exchange that comes nearest. */
static void exchange_best(pn_repairing *m, const pn_segment *s) {
    const pn_item *end = s->items + s->n;
    const pn_item *best[2] = {NULL, NULL};
    pn_wide least = pn_abs(m->room);
    for (const pn_item *in = s->items, *out = in; in < end && out < end;) {
        pn_wide over = out->weight - in->weight - m->room;
        bool usable = m->chosen[in->id] && !m->chosen[out->id];
        if (usable && pn_abs(over) < least) {
            least = pn_abs(over);
            best[0] = in;
            best[1] = out;
        }
        if (!m->chosen[in->id] || (usable && over > 0))
            in++;
        else
            out++;
    }
    if (best[0])
        exchange(m, best[0], best[1]);
}

/* Taking it takes the heavier item, and leaves the lighter if there is one. */
typedef struct move {
    int64_t weight;
    const pn_item *heavier, *lighter;
} move;

typedef struct smallest {
    move moves[MOST_MOVES + 1]; /* ascending */
    size_t n, most;
} smallest;

static void consider(smallest *list, move next) {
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
static void list_singles(const pn_repairing *m, const pn_segment *s, smallest *list) {
    uint64_t share = pn_min_size((size_t)1 << m->seed % 4 * 2, s->n / list->most);
    for (size_t i = 0; i < s->n; i++)
        if (share <= 1 || pn_mix(m->seed + i) % share == 0)
            consider(list, (move){s->items[i].weight, &s->items[i]});
}

/* Matches each item with the nearest unmatched one before it, if their flags differ. */
static void list_exchanges(const pn_repairing *m, const pn_segment *s, smallest *list) {
    const pn_item *waiting[MOST_MOVES];
    size_t top = 0;
    size_t depth = 0;
    for (const pn_item *item = s->items; item < s->items + s->n; item++) {
        const pn_item *before = depth > 0 ? waiting[(top - 1) % MOST_MOVES] : NULL;
        if (!before || m->chosen[before->id] == m->chosen[item->id] ||
            before->weight == item->weight) {
            waiting[top++ % MOST_MOVES] = item;
            depth += depth < MOST_MOVES;
            continue;
        }
        consider(list, (move){item->weight - before->weight, item, before});
        top--;
        depth--;
    }
}

static pn_item item_of(const pn_subproblem *sub, const move *own, uint32_t id) {
    int64_t lost = own->lighter ? sub->items[own->lighter->id].value : 0;
    return (pn_item){own->weight, pn_max(sub->items[own->heavier->id].value - lost, 1), id};
}

/* PN_FOUND if some choice of the moves is an improvement. */
static pn_outcome solve_moves(pn_attempt *attempt, pn_repairing *m, const smallest *list) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_item items[MOST_MOVES];
    uint8_t taken[MOST_MOVES] = {0};
    pn_total held = pn_total_chosen(sub, m->chosen);
    for (uint32_t i = 0; i < list->n; i++) {
        items[i] = item_of(sub, &list->moves[i], i);
        if (m->chosen[list->moves[i].heavier->id])
            held = pn_minus(held, pn_total_of(&items[i], 1));
    }
    if (held.weight > sub->capacity || list->n == 0 || sub->run->halted)
        return PN_NONE;
    pn_work_limit sweep_limit = {fmax(attempt->work_limit - attempt->work, 0)};
    pn_state share = {sub->capacity - (int64_t)held.weight, pn_max(pn_needed(sub) - held.value, 0)};
    pn_subproblem root = pn_part_of(sub, items, list->n, share, INFINITY);
    root.taken = taken;
    root.ids = list->n;
    root.sweep_limit = &sweep_limit;
    pn_solution solution = pn_recurse(root, &pn_pruning_policy);
    attempt->work += solution.outcome == PN_OPEN ? sweep_limit.work : solution.work;
    for (size_t i = 0; i < list->n && solution.outcome == PN_FOUND; i++) {
        m->chosen[list->moves[i].heavier->id] = taken[i];
        if (list->moves[i].lighter)
            m->chosen[list->moves[i].lighter->id] = !taken[i];
    }
    return solution.outcome;
}

bool pn_repair(pn_attempt *attempt, pn_repairing *m) {
    smallest list = {.most = pn_min_size(m->moves, MOST_MOVES)};
    const pn_segment *end = m->segments + m->count;
    for (const pn_segment *s = m->segments; s < end && !m->singly; s++)
        exchange_ends(m, s);
    for (const pn_segment *s = m->segments; s < end && !m->singly; s++)
        exchange_best(m, s);
    for (const pn_segment *s = m->segments; s < end; s++) {
        attempt->work += (double)s->n * pn_tuning.sort_work;
        (m->singly ? list_singles : list_exchanges)(m, s, &list);
    }
    smallest cheap = {.most = pn_min_size(m->cheap_moves, MOST_MOVES - list.most)};
    for (size_t i = 0; i < m->count && cheap.most > 0; i++)
        (m->singly ? list_singles : list_exchanges)(m, &m->cheap[i], &cheap);
    list.most += cheap.n;
    for (size_t i = 0; i < cheap.n; i++)
        consider(&list, cheap.moves[i]);
    if (m->room == 0)
        pn_offer_if_it_fits(attempt->reducer, m->chosen);
    pn_outcome outcome =
        pn_is_proved(attempt->reducer->pool) ? PN_NONE : solve_moves(attempt, m, &list);
    if (outcome == PN_FOUND)
        pn_offer_if_it_fits(attempt->reducer, m->chosen);
    return outcome != PN_NO_MEMORY;
}
