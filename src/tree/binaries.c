#include "tree/binaries.h"

#include "model/pieces.h"
#include "runtime/workspace.h"

static void add_flip(pn_binaries *all, const pn_flip *flip) {
    pn_assignment base = all->core->lagrangian->base[flip->assignment.group];
    bool onward = flip->repeats > 0 && flip->repeats < INT64_MAX &&
                  (base.copies == 0 || base.item == flip->assignment.item) &&
                  flip->assignment.copies == base.copies + flip->direction &&
                  flip->cost == flip->unit_cost;
    int64_t length = flip->repeats + onward;
    uint32_t head = onward ? PN_NOTHING : (uint32_t)all->count;
    if (!onward)
        all->list[all->count++] = (pn_binary){flip, 0, head};
    for (size_t i = pn_piece_count(length); i-- > 0;)
        all->list[all->count++] = (pn_binary){flip, pn_piece(length, i), head};
}

bool pn_list_binaries(const pn_core *core, int32_t margin, pn_binaries *all) {
    pn_run *run = core->model->run;
    *all = (pn_binaries){core};
    for (size_t i = 0; i < core->count; i++)
        all->room += pn_piece_count(core->flips[i].repeats) + 1;
    if (all->room > INT32_MAX / 2 || !PN_NEW(run, all->list, all->room))
        return false;
    for (size_t i = 0, from = 0; i < core->count && !pn_stopped_at(run, i); i++) {
        const pn_flip *flip = &core->flips[i];
        if (flip->cost <= margin)
            add_flip(all, flip);
        if (i + 1 < core->count && flip[1].assignment.group == flip->assignment.group)
            continue;
        for (size_t k = from; k < all->count; k++) {
            all->list[k].from = (uint32_t)from;
            all->list[k].to = (uint32_t)all->count;
        }
        from = all->count;
    }
    return !run->halted;
}

void pn_binaries_end(pn_binaries *all) { PN_DELETE(all->core->model->run, all->list, all->room); }

uint32_t pn_clash_in_set(const pn_binaries *all, const uint64_t *set, const uint64_t *open) {
    const pn_binary *last = NULL;
    for (size_t i = pn_next_in(all, set, 0); i < all->count; i = pn_next_in(all, set, i + 1)) {
        const pn_binary *own = &all->list[i];
        if (own->head != PN_NOTHING && !pn_has(set, own->head))
            return own->head;
        if (last && last->from == own->from && last->flip != own->flip)
            return (uint32_t)(pn_has(open, i) ? own - all->list : last - all->list);
        last = own;
    }
    return PN_NOTHING;
}

static pn_wide total_of(const pn_binaries *all, const uint64_t *set, const int64_t *amounts) {
    pn_wide total = 0;
    for (size_t i = pn_next_in(all, set, 0); i < all->count; i = pn_next_in(all, set, i + 1))
        total += pn_binary_amount(all->core, amounts, &all->list[i]);
    return total;
}

pn_wide pn_value_of_set(const pn_binaries *all, const uint64_t *set) {
    const pn_core *core = all->core;
    for (size_t r = 0; r < core->model->constraint_count; r++) {
        pn_wide total = total_of(all, set, core->model->constraints[r].amounts);
        if (total < core->low[r] || total > core->high[r])
            return -PN_INFINITY;
    }
    return total_of(all, set, core->model->values);
}

size_t pn_assignments_of_set(const pn_binaries *all, const uint64_t *set,
                             pn_assignment *assignments) {
    size_t count = 0;
    for (size_t i = pn_next_in(all, set, 0); i < all->count; i = pn_next_in(all, set, i + 1)) {
        const pn_binary *own = &all->list[i];
        bool first = count == 0 || assignments[count - 1].group != own->flip->assignment.group;
        count += first;
        pn_add_to_assignment(&assignments[count - 1], own, first);
    }
    return count;
}
