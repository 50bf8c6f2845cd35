#include "presolve/core.h"

#include "runtime/workspace.h"

#include <string.h>

/* A group's grade, then its number scrambled so that ties are drawn from everywhere. */
static const uint32_t SCRAMBLE = 0x9e3779b1, UNSCRAMBLE = 0x0e8b2f51;

#define SORT_NAME(verb) verb##_tickets
#define SORT_TYPE uint64_t
#define SORT_BEFORE(a, b) (*(a) < *(b))
#include "runtime/sort_template.h"

typedef struct lister {
    pn_core *core;
    pn_wide margin;
    int64_t longest;
} lister;

static bool make_room(pn_core *core) {
    if (core->count < core->room)
        return true;
    pn_flip *flips = NULL;
    size_t room = pn_max_size(4 * core->room, 48);
    if (!PN_NEW(core->model->run, flips, room))
        return false;
    if (core->count > 0)
        memcpy(flips, core->flips, core->count * sizeof *flips);
    pn_core_end(core);
    core->flips = flips;
    core->room = room;
    return true;
}

/* A run starts at its cheapest pick. */
static inline bool list_run(const lister *l, pn_flip run, pn_wide cost, pn_wide unit_cost) {
    pn_core *core = l->core;
    if (cost > l->margin || run.repeats < 0)
        return true;
    if (cost < 0 || unit_cost < 0) {
        cost = unit_cost < 0 ? 0 : pn_max_wide(cost, 0);
        unit_cost = 0;
    }
    if (run.repeats > 0 && unit_cost > 0)
        run.repeats = pn_clamp((l->margin - cost) / unit_cost, 0, run.repeats);
    core->partial |= run.repeats > l->longest;
    run.repeats = pn_min(run.repeats, l->longest);
    run.cost = (int32_t)(cost >> core->cost_shift);
    run.unit_cost = run.repeats > 0 ? (int32_t)(unit_cost >> core->cost_shift) : 0;
    if (!make_room(core))
        return false;
    core->flips[core->count++] = run;
    return true;
}

static bool list_group(const lister *l, size_t group) {
    const pn_model *c = l->core->model;
    const pn_lagrangian *p = l->core->lagrangian;
    pn_assignment base = p->base[group];
    pn_wide own = base.copies > 0 ? pn_profit(c, p, base.item) * base.copies : 0;
    bool done = c->exactly_one[group] || base.copies == 0 ||
                list_run(l, (pn_flip){pn_assignment_of(group, 0, 0)}, own, 0);
    for (size_t i = c->starts[group]; i < c->starts[group + 1] && done; i++) {
        pn_wide profit = pn_profit(c, p, i);
        int64_t most = pn_most(c, i);
        if (i != base.item) {
            int64_t copies = profit > 0 ? most : 1;
            done = list_run(
                l, (pn_flip){pn_assignment_of(group, i, copies), most - 1, profit > 0 ? -1 : 1},
                own - profit * copies, pn_abs(profit));
            continue;
        }
        if (base.copies < most)
            done = list_run(
                l,
                (pn_flip){pn_assignment_of(group, i, base.copies + 1), most - base.copies - 1, 1},
                -profit, -profit);
        done =
            done &&
            list_run(l, (pn_flip){pn_assignment_of(group, i, base.copies - 1), base.copies - 2, -1},
                     profit, profit);
    }
    return done;
}

/* Those whose cheapest change makes them lighter go to the front, and the others to the back. */
static void draw_tickets(const pn_core *core, uint32_t grade, uint64_t *tickets, size_t counts[2]) {
    const pn_model *c = core->model;
    for (uint32_t group = 0; group < c->groups && !pn_stopped_at(c->run, group); group++) {
        uint32_t doubt = core->lagrangian->least_costs[group];
        if (doubt / 2 > grade)
            continue;
        size_t place = counts[doubt % 2]++;
        tickets[doubt % 2 ? c->groups - 1 - place : place] =
            (uint64_t)(doubt / 2) << 32 | (uint32_t)(group * SCRAMBLE);
    }
}

/* The two kinds take turns, cheapest first, so that a core that cannot have all has both. */
static bool list_flips(const lister *l, uint64_t *tickets, size_t most) {
    pn_core *core = l->core;
    const pn_model *c = core->model;
    size_t counts[2] = {0, 0};
    draw_tickets(core, pn_grade(l->margin), tickets, counts);
    uint64_t *kinds[2] = {tickets, tickets + c->groups - counts[1]};
    most = pn_max_size(most, pn_tuning.least_groups);
    for (int kind = 0; kind < 2; kind++)
        if ((counts[kind] > most && !select_tickets(c->run, kinds[kind], counts[kind], most)) ||
            !sort_tickets(c->run, kinds[kind], pn_min_size(counts[kind], most)))
            return false;
    size_t listed[2] = {0, 0};
    for (size_t turn = 0; turn < counts[0] + counts[1]; turn++) {
        int kind = listed[0] == counts[0] || (listed[1] < counts[1] && listed[1] < listed[0]);
        if (turn >= most || (core->count >= most && turn >= pn_tuning.least_groups)) {
            core->partial = true;
            break;
        }
        if (pn_stopped_at(c->run, turn) ||
            !list_group(l, (uint32_t)(kinds[kind][listed[kind]++] * UNSCRAMBLE)))
            return false;
    }
    return !c->run->halted;
}

static pn_wide stride_of(const pn_core *core, const int64_t *amounts) {
    pn_wide stride = 0;
    for (const pn_flip *flip = core->flips; flip < core->flips + core->count && stride != 1; flip++)
        stride = pn_wide_gcd(pn_unit_amount(amounts, flip),
                             pn_wide_gcd(pn_first_amount(core, amounts, flip), stride));
    return pn_max_wide(stride, 1);
}

/* What no sum of the changes can reach is left unused, and costs its price. */
static void set_windows(pn_core *core) {
    const pn_lagrangian *p = core->lagrangian;
    core->value_stride = stride_of(core, core->model->values);
    for (size_t r = 0; r < core->model->constraint_count; r++) {
        const pn_constraint *own = &core->model->constraints[r];
        pn_wide stride = stride_of(core, own->amounts);
        pn_wide high = own->high - p->totals[r];
        pn_wide low = own->low - p->totals[r];
        core->high[r] =
            own->high == PN_INFINITY ? PN_INFINITY : pn_floor_div(high, stride) * stride;
        core->low[r] =
            own->low == -PN_INFINITY ? -PN_INFINITY : -pn_floor_div(-low, stride) * stride;
        if (p->multipliers[r] != 0)
            core->bound -= p->multipliers[r] *
                           (p->multipliers[r] > 0 ? high - core->high[r] : low - core->low[r]);
    }
}

bool pn_list_core(const pn_model *c, const pn_lagrangian *lagrangian, pn_wide trial_cutoff,
                  size_t most, int64_t longest, pn_core *core) {
    *core = (pn_core){c, lagrangian, .bound = lagrangian->bound};
    lister l = {core, pn_max_wide(lagrangian->bound - lagrangian->scale * trial_cutoff, 0),
                longest};
    core->cost_shift = (int)pn_max(pn_bit_length(l.margin) - PN_COST_BITS, 0);
    uint64_t *tickets = NULL;
    bool done =
        make_room(core) && PN_NEW(c->run, tickets, c->groups) && list_flips(&l, tickets, most);
    PN_DELETE(c->run, tickets, c->groups);
    if (done)
        set_windows(core);
    return done;
}

void pn_core_end(pn_core *core) { PN_DELETE(core->model->run, core->flips, core->room); }

int32_t pn_gap_for(const pn_core *core, pn_wide value) {
    const pn_lagrangian *p = core->lagrangian;
    if (core->value_stride > 1)
        value = p->value - pn_floor_div(p->value - value, core->value_stride) * core->value_stride;
    if (value > core->model->value_span.greatest)
        return -1;
    pn_wide margin = core->bound - p->scale * value;
    return margin < 0 ? -1 : pn_in_core_units(core, margin);
}

pn_wide pn_cost_at_rank(const pn_model *c, const pn_lagrangian *lagrangian, size_t rank) {
    uint32_t grade = 0;
    size_t cheaper = 0;
    /* The leading bits of the grade, a digit at a time. */
    for (int shift = 24; shift >= 16; shift -= 8) {
        uint32_t counts[256] = {0};
        for (size_t i = 0; i < c->groups && !pn_stopped_at(c->run, i); i++) {
            uint32_t own = lagrangian->least_costs[i] / 2;
            counts[own >> shift & 255] += (uint64_t)(own ^ grade) >> (shift + 8) == 0;
        }
        uint32_t digit = 0;
        for (; digit < 255 && cheaper + counts[digit] <= rank; digit++)
            cheaper += counts[digit];
        grade |= digit << shift;
    }
    return grade >> PN_GRADE_BITS > 127 - PN_GRADE_BITS ? -1 : pn_cost_of_grade(grade);
}
