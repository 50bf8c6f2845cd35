#include "tree/binaries.h"

#include "model/pieces.h"
#include "runtime/workspace.h"

static void add_change(pn_branches *all, const pn_change *change) {
    pn_pick base = all->menu->pricing->base[change->pick.choice];
    bool onward = change->more > 0 && change->more < INT64_MAX &&
                  (base.copies == 0 || base.item == change->pick.item) &&
                  change->pick.copies == base.copies + change->direction &&
                  change->cost == change->unit_cost;
    int64_t length = change->more + onward;
    uint32_t head = onward ? PN_NOTHING : (uint32_t)all->count;
    if (!onward)
        all->list[all->count++] = (pn_branching){change, 0, head};
    for (size_t i = pn_piece_count(length); i-- > 0;)
        all->list[all->count++] = (pn_branching){change, pn_piece(length, i), head};
}

bool pn_list_branches(const pn_menu *menu, int32_t margin, pn_branches *all) {
    pn_run *run = menu->c->run;
    *all = (pn_branches){menu};
    for (size_t i = 0; i < menu->count; i++)
        all->room += pn_piece_count(menu->changes[i].more) + 1;
    if (all->room > INT32_MAX / 2 || !PN_NEW(run, all->list, all->room))
        return false;
    for (size_t i = 0, from = 0; i < menu->count && !pn_stopped_at(run, i); i++) {
        const pn_change *change = &menu->changes[i];
        if (change->cost <= margin)
            add_change(all, change);
        if (i + 1 < menu->count && change[1].pick.choice == change->pick.choice)
            continue;
        for (size_t k = from; k < all->count; k++) {
            all->list[k].from = (uint32_t)from;
            all->list[k].to = (uint32_t)all->count;
        }
        from = all->count;
    }
    return !run->halted;
}

void pn_branches_end(pn_branches *all) { PN_DELETE(all->menu->c->run, all->list, all->room); }

uint32_t pn_clash_in_set(const pn_branches *all, const uint64_t *set, const uint64_t *open) {
    const pn_branching *last = NULL;
    for (size_t i = pn_next_in(all, set, 0); i < all->count; i = pn_next_in(all, set, i + 1)) {
        const pn_branching *own = &all->list[i];
        if (own->head != PN_NOTHING && !pn_has(set, own->head))
            return own->head;
        if (last && last->from == own->from && last->change != own->change)
            return (uint32_t)(pn_has(open, i) ? own - all->list : last - all->list);
        last = own;
    }
    return PN_NOTHING;
}

static pn_wide total_of(const pn_branches *all, const uint64_t *set, const int64_t *amounts) {
    pn_wide total = 0;
    for (size_t i = pn_next_in(all, set, 0); i < all->count; i = pn_next_in(all, set, i + 1))
        total += pn_branch_amount(all->menu, amounts, &all->list[i]);
    return total;
}

pn_wide pn_value_of_set(const pn_branches *all, const uint64_t *set) {
    const pn_menu *menu = all->menu;
    for (size_t r = 0; r < menu->c->constraint_count; r++) {
        pn_wide total = total_of(all, set, menu->c->constraints[r].amounts);
        if (total < menu->low[r] || total > menu->high[r])
            return -PN_INFINITY;
    }
    return total_of(all, set, menu->c->values);
}

size_t pn_picks_of_set(const pn_branches *all, const uint64_t *set, pn_pick *picks) {
    size_t count = 0;
    for (size_t i = pn_next_in(all, set, 0); i < all->count; i = pn_next_in(all, set, i + 1)) {
        const pn_branching *own = &all->list[i];
        bool first = count == 0 || picks[count - 1].choice != own->change->pick.choice;
        count += first;
        pn_add_to_pick(&picks[count - 1], own, first);
    }
    return count;
}
