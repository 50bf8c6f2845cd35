#include "rules/branches.h"

#include "problem/pieces.h"
#include "runtime/workspace.h"

#include <math.h>

#define SORT_NAME(verb) verb##_branches
#define SORT_TYPE pn_branching
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->priority != (b)->priority ? (a)->priority < (b)->priority : (a)->number < (b)->number)
#include "runtime/sort_template.h"

static int32_t cost_of(const pn_branching *b) {
    return (int32_t)((b->first ? b->change->cost : 0) + b->times * b->change->unit_cost);
}

/* Costly branches are decided first, and so are large ones, which small ones cannot make up for. */
static double priority_of(const pn_menu *menu, const pn_branching *b, int32_t margin) {
    const pn_catalogue *c = menu->c;
    double size = 0x1p-80;
    for (size_t r = 0; r < c->capacities; r++)
        size += fabs((double)pn_branch_amount(menu, c->constraints[r].amounts, b)) /
                ((double)c->constraints[r].span.size + 1);
    return cost_of(b) / (margin + 1.0) + pn_tuning.size_priority * pn_rough_log2(size);
}

static void add(pn_branches *all, pn_branching b, double least, int32_t margin) {
    b.value = (int64_t)pn_branch_amount(all->menu, all->menu->c->values, &b);
    b.priority = fmax(priority_of(all->menu, &b, margin), least);
    b.number = (uint32_t)all->count;
    all->list[all->count++] = b;
}

/* A run that goes on from the base is just its pieces. Any other takes its first pick and
 * is followed by its pieces. */
static void add_change(pn_branches *all, const pn_change *change, int32_t margin) {
    pn_pick base = all->menu->pricing->base[change->pick.choice];
    bool onward = change->more > 0 && change->more < INT64_MAX &&
                  (base.copies == 0 || base.item == change->pick.item) &&
                  change->pick.copies == base.copies + change->direction &&
                  change->cost == change->unit_cost;
    int64_t length = change->more + onward;
    double least = -INFINITY;
    for (size_t i = 0; i < pn_piece_count(length); i++) {
        add(all, (pn_branching){change, pn_piece(length, i) - onward, onward, true}, -INFINITY,
            margin);
        least = fmax(least, all->list[all->count - 1].priority);
    }
    if (!onward)
        add(all, (pn_branching){change, 0, true}, least, margin);
}

static size_t count_affordable(const pn_branches *all, int32_t margin) {
    size_t counts[PN_COST_BITS + 2] = {0};
    size_t total = 0;
    for (size_t i = 0; i < all->count; i++)
        counts[pn_bit_length(all->costs[i])]++;
    for (int64_t bits = 0, left = margin; bits < PN_COST_BITS + 2; bits++) {
        int64_t least = (INT64_C(1) << bits) / 2;
        size_t taken = least > 0 ? pn_fewer(counts[bits], (size_t)(left / least)) : counts[bits];
        left -= least * (int64_t)taken;
        total += taken;
    }
    return total;
}

bool pn_list_branches(const pn_menu *menu, int32_t margin, pn_branches *all) {
    pn_run *run = menu->c->run;
    *all = (pn_branches){menu};
    for (size_t i = 0; i < menu->count; i++)
        all->room += pn_piece_count(menu->changes[i].more) + 1;
    if (!PN_NEW(run, all->list, all->room) || !PN_NEW(run, all->costs, all->room))
        return false;
    for (size_t i = 0; i < menu->count && !pn_stopped_at(run, i); i++)
        if (menu->changes[i].cost <= margin)
            add_change(all, &menu->changes[i], margin);
    if (run->halted || !sort_branches(run, all->list, all->count))
        return false;
    for (size_t i = 0; i < all->count; i++)
        all->costs[i] = cost_of(&all->list[i]);
    all->deepest = count_affordable(all, margin);
    return true;
}

void pn_branches_end(pn_branches *all) {
    PN_DELETE(all->menu->c->run, all->list, all->room);
    PN_DELETE(all->menu->c->run, all->costs, all->room);
}
