#include "reduce/open.h"

void pn_fix_costly(pn_open *open, const pn_prices *prices, pn_wide margin) {
    size_t kept = 0;
    for (size_t i = 0; i < open->n; i++) {
        pn_item item = open->items[i];
        pn_wide reduced_cost = pn_reduced_cost(prices, &item);
        if (reduced_cost > margin)
            pn_open_take(open, &item);
        open->items[kept] = item;
        kept += (reduced_cost <= margin) & (reduced_cost >= -margin);
    }
    open->n = kept;
}

pn_total pn_drop_heavy(pn_open *open) {
    int64_t capacity = (int64_t)open->capacity;
    size_t kept = 0;
    while (kept < open->n && open->items[kept].weight <= capacity)
        kept++;
    for (size_t i = kept; i < open->n; i++) {
        open->items[kept] = open->items[i];
        kept += open->items[i].weight <= capacity;
    }
    open->n = kept;
    return pn_total_of(open->items, kept);
}

void pn_divide(pn_open *open) {
    int64_t weights = 0;
    int64_t values = 0;
    for (size_t i = 0; i < open->n && (weights != 1 || values != 1); i++) {
        weights = weights == 1 ? 1 : pn_gcd(open->items[i].weight, weights);
        values = values == 1 ? 1 : pn_gcd(open->items[i].value, values);
    }
    if (weights == 0 || values == 0 || (weights == 1 && values == 1))
        return;
    for (size_t i = 0; i < open->n; i++) {
        open->items[i].weight /= weights;
        open->items[i].value /= values;
    }
    open->capacity /= weights;
    open->weight_unit *= weights;
    open->value_unit *= values;
}
