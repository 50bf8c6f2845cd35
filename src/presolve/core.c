#include "presolve/core.h"

#include "runtime/workspace.h"

#include <string.h>

/* A choice's grade, then its number scrambled so that ties are drawn from everywhere. */
static const uint32_t SCRAMBLE = 0x9e3779b1, UNSCRAMBLE = 0x0e8b2f51;

#define SORT_NAME(verb) verb##_tickets
#define SORT_TYPE uint64_t
#define SORT_BEFORE(a, b) (*(a) < *(b))
#include "runtime/sort_template.h"

typedef struct lister {
    pn_menu *menu;
    pn_wide margin;
    int64_t longest;
} lister;

static bool make_room(pn_menu *menu) {
    if (menu->count < menu->room)
        return true;
    pn_change *changes = NULL;
    size_t room = pn_max_size(4 * menu->room, 48);
    if (!PN_NEW(menu->c->run, changes, room))
        return false;
    if (menu->count > 0)
        memcpy(changes, menu->changes, menu->count * sizeof *changes);
    pn_menu_end(menu);
    menu->changes = changes;
    menu->room = room;
    return true;
}

/* A run starts at its cheapest pick. */
static inline bool list_run(const lister *l, pn_change run, pn_wide cost, pn_wide unit_cost) {
    pn_menu *menu = l->menu;
    if (cost > l->margin || run.more < 0)
        return true;
    if (cost < 0 || unit_cost < 0) {
        cost = unit_cost < 0 ? 0 : pn_max_wide(cost, 0);
        unit_cost = 0;
    }
    if (run.more > 0 && unit_cost > 0)
        run.more = pn_clamp((l->margin - cost) / unit_cost, 0, run.more);
    menu->partial |= run.more > l->longest;
    run.more = pn_min(run.more, l->longest);
    run.cost = (int32_t)(cost >> menu->unit);
    run.unit_cost = run.more > 0 ? (int32_t)(unit_cost >> menu->unit) : 0;
    if (!make_room(menu))
        return false;
    menu->changes[menu->count++] = run;
    return true;
}

static bool list_choice(const lister *l, size_t choice) {
    const pn_catalogue *c = l->menu->c;
    const pn_pricing *p = l->menu->pricing;
    pn_pick base = p->base[choice];
    pn_wide own = base.copies > 0 ? pn_profit(c, p, base.item) * base.copies : 0;
    bool done = c->forced[choice] || base.copies == 0 ||
                list_run(l, (pn_change){pn_pick_of(choice, 0, 0)}, own, 0);
    for (size_t i = c->starts[choice]; i < c->starts[choice + 1] && done; i++) {
        pn_wide profit = pn_profit(c, p, i);
        int64_t most = pn_most(c, i);
        if (i != base.item) {
            int64_t copies = profit > 0 ? most : 1;
            done = list_run(
                l, (pn_change){pn_pick_of(choice, i, copies), most - 1, profit > 0 ? -1 : 1},
                own - profit * copies, pn_abs(profit));
            continue;
        }
        if (base.copies < most)
            done = list_run(
                l, (pn_change){pn_pick_of(choice, i, base.copies + 1), most - base.copies - 1, 1},
                -profit, -profit);
        done = done &&
               list_run(l, (pn_change){pn_pick_of(choice, i, base.copies - 1), base.copies - 2, -1},
                        profit, profit);
    }
    return done;
}

/* Those whose cheapest change makes them lighter go to the front, and the others to the back. */
static void draw_tickets(const pn_menu *menu, uint32_t grade, uint64_t *tickets, size_t counts[2]) {
    const pn_catalogue *c = menu->c;
    for (uint32_t choice = 0; choice < c->choices && !pn_stopped_at(c->run, choice); choice++) {
        uint32_t doubt = menu->pricing->doubts[choice];
        if (doubt / 2 > grade)
            continue;
        size_t place = counts[doubt % 2]++;
        tickets[doubt % 2 ? c->choices - 1 - place : place] =
            (uint64_t)(doubt / 2) << 32 | (uint32_t)(choice * SCRAMBLE);
    }
}

/* The two kinds take turns, cheapest first, so that a menu that cannot have all has both. */
static bool list_changes(const lister *l, uint64_t *tickets, size_t most) {
    pn_menu *menu = l->menu;
    const pn_catalogue *c = menu->c;
    size_t counts[2] = {0, 0};
    draw_tickets(menu, pn_grade(l->margin), tickets, counts);
    uint64_t *kinds[2] = {tickets, tickets + c->choices - counts[1]};
    most = pn_max_size(most, pn_tuning.least_choices);
    for (int kind = 0; kind < 2; kind++)
        if ((counts[kind] > most && !select_tickets(c->run, kinds[kind], counts[kind], most)) ||
            !sort_tickets(c->run, kinds[kind], pn_min_size(counts[kind], most)))
            return false;
    size_t listed[2] = {0, 0};
    for (size_t turn = 0; turn < counts[0] + counts[1]; turn++) {
        int kind = listed[0] == counts[0] || (listed[1] < counts[1] && listed[1] < listed[0]);
        if (turn >= most || (menu->count >= most && turn >= pn_tuning.least_choices)) {
            menu->partial = true;
            break;
        }
        if (pn_stopped_at(c->run, turn) ||
            !list_choice(l, (uint32_t)(kinds[kind][listed[kind]++] * UNSCRAMBLE)))
            return false;
    }
    return !c->run->halted;
}

static pn_wide stride_of(const pn_menu *menu, const int64_t *amounts) {
    pn_wide stride = 0;
    for (const pn_change *change = menu->changes;
         change < menu->changes + menu->count && stride != 1; change++)
        stride = pn_wide_gcd(pn_unit_amount(amounts, change),
                             pn_wide_gcd(pn_first_amount(menu, amounts, change), stride));
    return pn_max_wide(stride, 1);
}

/* What no sum of the changes can reach is left unused, and costs its price. */
static void set_windows(pn_menu *menu) {
    const pn_pricing *p = menu->pricing;
    menu->value_stride = stride_of(menu, menu->c->values);
    for (size_t r = 0; r < menu->c->constraint_count; r++) {
        const pn_constraint *own = &menu->c->constraints[r];
        pn_wide stride = stride_of(menu, own->amounts);
        pn_wide high = own->high - p->totals[r];
        pn_wide low = own->low - p->totals[r];
        menu->high[r] =
            own->high == PN_INFINITY ? PN_INFINITY : pn_floor_div(high, stride) * stride;
        menu->low[r] =
            own->low == -PN_INFINITY ? -PN_INFINITY : -pn_floor_div(-low, stride) * stride;
        if (p->prices[r] != 0)
            menu->bound -=
                p->prices[r] * (p->prices[r] > 0 ? high - menu->high[r] : low - menu->low[r]);
    }
}

bool pn_list_menu(const pn_catalogue *c, const pn_pricing *pricing, pn_wide aim, size_t most,
                  int64_t longest, pn_menu *menu) {
    *menu = (pn_menu){c, pricing, .bound = pricing->bound};
    lister l = {menu, pn_max_wide(pricing->bound - pricing->scale * aim, 0), longest};
    menu->unit = (int)pn_max(pn_bit_length(l.margin) - PN_COST_BITS, 0);
    uint64_t *tickets = NULL;
    bool done =
        make_room(menu) && PN_NEW(c->run, tickets, c->choices) && list_changes(&l, tickets, most);
    PN_DELETE(c->run, tickets, c->choices);
    if (done)
        set_windows(menu);
    return done;
}

void pn_menu_end(pn_menu *menu) { PN_DELETE(menu->c->run, menu->changes, menu->room); }

int32_t pn_margin_for(const pn_menu *menu, pn_wide value) {
    const pn_pricing *p = menu->pricing;
    if (menu->value_stride > 1)
        value = p->value - pn_floor_div(p->value - value, menu->value_stride) * menu->value_stride;
    if (value > menu->c->value_span.greatest)
        return -1;
    pn_wide margin = menu->bound - p->scale * value;
    return margin < 0 ? -1 : pn_in_menu_units(menu, margin);
}

pn_wide pn_cost_at_rank(const pn_catalogue *c, const pn_pricing *pricing, size_t rank) {
    uint32_t grade = 0;
    size_t cheaper = 0;
    /* The leading bits of the grade, a digit at a time. */
    for (int shift = 24; shift >= 16; shift -= 8) {
        uint32_t counts[256] = {0};
        for (size_t i = 0; i < c->choices && !pn_stopped_at(c->run, i); i++) {
            uint32_t own = pricing->doubts[i] / 2;
            counts[own >> shift & 255] += (uint64_t)(own ^ grade) >> (shift + 8) == 0;
        }
        uint32_t digit = 0;
        for (; digit < 255 && cheaper + counts[digit] <= rank; digit++)
            cheaper += counts[digit];
        grade |= digit << shift;
    }
    return grade >> PN_GRADE_BITS > 127 - PN_GRADE_BITS ? -1 : pn_cost_of_grade(grade);
}
