/* Adds up a selection in the caller's numbers, and compares it with the capacity. */
#include "api/verify.h"

#include "api/exact.h"

typedef struct audit {
    const pannier_result *result;
    const pn_plain_root *root;
    pn_wide weight, value;
    pn_wide excess; /* what the weight gains when each is rounded up */
    bool forbidden;
} audit;

static int64_t copies_at(const pannier_result *result, size_t i) {
    return result->counts ? result->counts[i] : 1;
}

static void audit_block(void *context, pn_block block) {
    audit *a = context;
    const pn_plain_root *root = a->root;
    audit own = {0};
    for (size_t i = block.from; i < block.to; i++) {
        size_t item = a->result->items[i];
        pn_plain_item entry = pn_plain_item_at(root, item);
        int64_t copies = copies_at(a->result, i);
        own.forbidden |= copies > entry.copies;
        own.weight += (pn_wide)entry.weight * copies;
        own.value += (pn_wide)entry.value * copies;
        if (root->input->weights->unit.rounded)
            own.excess +=
                copies * (pn_number_units(pn_column_number(&root->input->weights->column, item),
                                          root->input->weights->unit, true) -
                          entry.weight);
    }
    pn_lock(root->input->run);
    a->forbidden |= own.forbidden;
    a->weight += own.weight;
    a->value += own.value;
    a->excess += own.excess;
    pn_unlock(root->input->run);
}

static bool fits_exactly(const pn_plain_root *root, const pannier_result *result) {
    pn_exact_sum excess;
    pn_exact_begin(&excess, root->input->weights->unit.radix);
    pn_exact_add(&excess, root->input->weights->limits[PN_HIGH], -1);
    for (size_t i = 0; i < result->item_count; i++)
        pn_exact_add(&excess, pn_column_number(&root->input->weights->column, result->items[i]),
                     copies_at(result, i));
    return pn_exact_sign(&excess) <= 0;
}

pn_finding pn_verify(pannier_result *result, const pn_plain_root *root) {
    audit a = {result, root};
    pn_pass(root->input->run, result->item_count, audit_block, &a);
    if (a.forbidden || a.weight > root->capacity || a.value != result->value ||
        result->bound < result->value)
        return PN_WRONG;
    int64_t sure = pn_clamp(pn_scaled_limit(root->input->weights, PN_HIGH, true), 0, INT64_MAX);
    if (a.weight + a.excess > sure && !fits_exactly(root, result))
        return PN_TOO_HEAVY;
    result->weight = pn_clamp(a.weight + a.excess, 0, sure);
    result->real_value = pn_to_real(result->value, root->input->value.unit);
    result->real_weight = pn_to_real(result->weight, root->input->weights->unit);
    return PN_CONFIRMED;
}
