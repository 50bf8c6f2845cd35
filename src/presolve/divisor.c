/* One pass to find the greatest common divisors, and one to divide by them. */
#include "presolve/divisor.h"

#include "runtime/stats.h"

typedef struct division {
    pn_subproblem *sub;
    int64_t weights, values; /* their divisors */
} division;

static void gcd_block(void *context, pn_block block) {
    division *d = context;
    const pn_item *items = d->sub->items;
    int64_t weights = 0;
    int64_t values = 0;
    for (size_t i = block.from; i < block.to && (weights != 1 || values != 1); i++) {
        weights = weights == 1 ? 1 : pn_gcd(items[i].weight, weights);
        values = values == 1 ? 1 : pn_gcd(items[i].value, values);
    }
    pn_lock(d->sub->run);
    d->weights = pn_gcd(weights, d->weights);
    d->values = pn_gcd(values, d->values);
    pn_unlock(d->sub->run);
}

static void divide_block(void *context, pn_block block) {
    const division d = *(const division *)context;
    for (pn_item *item = d.sub->items + block.from; item < d.sub->items + block.to; item++) {
        item->weight /= d.weights;
        item->value /= d.values;
    }
}

pn_outcome pn_divide(pn_subproblem *sub) {
    division d = {.sub = sub};
    if (!pn_pass(sub->run, sub->n, gcd_block, &d))
        return PN_STOPPED;
    if (d.weights == 0 || d.values == 0 || (d.weights == 1 && d.values == 1))
        return PN_OPEN;
    pn_tally(sub->run, PN_DIVIDED, sub->n);
    sub->total =
        (pn_total){.weight = sub->total.weight / d.weights, .value = sub->total.value / d.values};
    sub->capacity /= d.weights;
    sub->weight_unit *= d.weights;
    sub->value_unit *= d.values;
    return pn_pass(sub->run, sub->n, divide_block, &d) ? PN_OPEN : PN_STOPPED;
}
