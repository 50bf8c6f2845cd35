/* Sorts the variables by priority, and bounds the length of a path. */
#include "tree/order.h"

#include "runtime/workspace.h"

#include <math.h>

#define SORT_NAME(verb) verb##_by_priority
#define SORT_TYPE pn_ordered
#define SORT_BEFORE(a, b)                                                                          \
    ((a)->priority != (b)->priority ? (a)->priority < (b)->priority : (a)->binary > (b)->binary)
#include "runtime/sort_template.h"

/* cost / gap + size_priority log2(sum over the capacities of |amount| / the column's size). */
static double priority_of(const pn_core *core, const pn_binary *binary, int32_t gap) {
    const pn_model *model = core->model;
    double size = 0x1p-80; /* so that it has a logarithm */
    for (size_t i = 0; i < model->capacities; i++)
        size += fabs((double)pn_binary_amount(core, model->constraints[i].amounts, binary)) /
                ((double)model->constraints[i].span.size + 1);
    return (double)pn_binary_cost(binary) / (gap + 1.0) +
           pn_tuning.size_priority * pn_rough_log2(size);
}

/* Fills the gap with the cheapest variables, each cost rounded down to a power of two. */
static size_t count_affordable(const pn_order *order, int32_t gap) {
    size_t counts[PN_COST_BITS + 2] = {0};
    size_t total = 0;
    for (size_t k = 0; k < order->count; k++)
        counts[pn_bit_length(order->costs[k])]++;
    for (int64_t bits = 0, left = gap; bits < PN_COST_BITS + 2; bits++) {
        int64_t cost = (INT64_C(1) << bits) / 2;
        size_t taken = cost > 0 ? pn_min_size(counts[bits], (size_t)(left / cost)) : counts[bits];
        left -= cost * (int64_t)taken;
        total += taken;
    }
    return total;
}

bool pn_order_binaries(const pn_binaries *binaries, int32_t gap, pn_order *order) {
    const pn_core *core = binaries->core;
    pn_run *run = core->model->run;
    *order = (pn_order){.core = core, .count = binaries->count};
    if (!PN_NEW(run, order->list, order->count) || !PN_NEW(run, order->costs, order->count))
        return false;
    for (size_t k = 0; k < order->count && !pn_stopped_at(run, k); k++) {
        const pn_binary *binary = &binaries->list[k];
        double priority = priority_of(core, binary, gap);
        order->list[k] =
            (pn_ordered){.binary = binary,
                         .value = (int64_t)pn_binary_amount(core, core->model->values, binary),
                         .priority = priority};
        if (binary->head != PN_NOTHING) /* a head also wins the tie with its pieces */
            order->list[binary->head].priority = fmax(order->list[binary->head].priority, priority);
    }
    if (run->halted || !sort_by_priority(run, order->list, order->count))
        return false;
    for (size_t k = 0; k < order->count; k++) {
        assert(pn_binary_cost(order->list[k].binary) <= 1 << PN_COST_BITS);
        order->costs[k] = (int32_t)pn_binary_cost(order->list[k].binary);
    }
    order->most_taken = count_affordable(order, gap);
    return true;
}

void pn_order_end(pn_order *order) {
    PN_DELETE(order->core->model->run, order->list, order->count);
    PN_DELETE(order->core->model->run, order->costs, order->count);
}
