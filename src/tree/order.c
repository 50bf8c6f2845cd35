#include "tree/order.h"

#include "runtime/workspace.h"

#include <math.h>

#define SORT_NAME(verb) verb##_branches
#define SORT_TYPE pn_ordered
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->priority != (b)->priority ? (a)->priority < (b)->priority : (a)->branch > (b)->branch)
#include "runtime/sort_template.h"

/* Costly branches are decided first, and so are large ones, which small ones cannot make up for. */
static double priority_of(const pn_core *core, const pn_binary *b, int32_t margin) {
    const pn_model *c = core->model;
    double size = 0x1p-80;
    for (size_t r = 0; r < c->capacities; r++)
        size += fabs((double)pn_binary_amount(core, c->constraints[r].amounts, b)) /
                ((double)c->constraints[r].span.size + 1);
    return (double)pn_binary_cost(b) / (margin + 1.0) +
           pn_tuning.size_priority * pn_rough_log2(size);
}

static size_t count_affordable(const pn_order *all, int32_t margin) {
    size_t counts[PN_COST_BITS + 2] = {0};
    size_t total = 0;
    for (size_t i = 0; i < all->count; i++)
        counts[pn_bit_length(all->costs[i])]++;
    for (int64_t bits = 0, left = margin; bits < PN_COST_BITS + 2; bits++) {
        int64_t least = (INT64_C(1) << bits) / 2;
        size_t taken = least > 0 ? pn_min_size(counts[bits], (size_t)(left / least)) : counts[bits];
        left -= least * (int64_t)taken;
        total += taken;
    }
    return total;
}

bool pn_order_binaries(const pn_binaries *branches, int32_t margin, pn_order *order) {
    const pn_core *core = branches->core;
    pn_run *run = core->model->run;
    *order = (pn_order){core, .count = branches->count};
    if (!PN_NEW(run, order->list, order->count) || !PN_NEW(run, order->costs, order->count))
        return false;
    for (size_t i = 0; i < order->count && !pn_stopped_at(run, i); i++) {
        const pn_binary *own = &branches->list[i];
        double priority = priority_of(core, own, margin);
        order->list[i] =
            (pn_ordered){own, (int64_t)pn_binary_amount(core, core->model->values, own), priority};
        if (own->head != PN_NOTHING)
            order->list[own->head].priority = fmax(order->list[own->head].priority, priority);
    }
    if (run->halted || !sort_branches(run, order->list, order->count))
        return false;
    for (size_t i = 0; i < order->count; i++)
        order->costs[i] = (int32_t)pn_binary_cost(order->list[i].branch);
    order->deepest = count_affordable(order, margin);
    return true;
}

void pn_order_end(pn_order *order) {
    PN_DELETE(order->core->model->run, order->list, order->count);
    PN_DELETE(order->core->model->run, order->costs, order->count);
}
