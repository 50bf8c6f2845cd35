/* A caller's problem, checked, and read as whole numbers. Nothing is copied, so this needs no
 * memory. Values that are not whole multiples of their unit round up. */
#ifndef PN_API_PLAIN_ROOT_H
#define PN_API_PLAIN_ROOT_H

#include "api/error.h"
#include "api/request.h"
#include "runtime/pass.h"

typedef struct pn_plain_root {
    pn_run *run;
    size_t n;
    pn_column values, weights;
    const int64_t *counts;
    pn_number given_capacity;
    int64_t capacity;
    pannier_unit value_unit, weight_unit;
    /* Outward, weights round down, so a bound holds for the caller's numbers. Inward they round up,
     * so a selection fits those. */
    bool inward;
    bool plain;          /* integers, and one of each item */
    size_t pieces;       /* 0/1 items that the search will see */
    size_t freebies;     /* weightless items of positive value, which are always taken */
    int64_t fixed_value; /* their value */
    int64_t total_value; /* of every copy that fits */
    uint32_t *firsts;    /* the first piece of each block of a pass over the items */
} pn_plain_root;

typedef struct pn_plain_item {
    int64_t weight, value;
    int64_t copies; /* the most that can be taken; 0 if the item is worthless or too heavy */
} pn_plain_item;

/* What any problem must pass, with rules or without. */
pn_error pn_check_arrays(const pn_column *values, const pn_column *weights, size_t n);
pn_error pn_check_item(const pn_column *values, const pn_column *weights, const int64_t *counts,
                       size_t i, bool allow_negative);

/* Reads it rounded outward. The fault's error is PANNIER_OK if the problem is sound, or if the run
 * halts first. `firsts` has PN_MOST_BLOCKS places. */
pn_error pn_plain_root_read(const pn_request *request, uint32_t *firsts, pn_plain_root *root);

/* Counts the pieces and totals the values. False if those overflow, or the run halts. */
bool pn_take_stock(pn_plain_root *root);

/* Whether each item is one piece, just as the caller gave it. */
static inline bool pn_is_direct(const pn_plain_root *root) {
    return root->plain && root->pieces == root->n;
}

static inline int64_t pn_count_of(const pn_plain_root *root, size_t i) {
    return root->counts ? root->counts[i] : 1;
}

static inline bool pn_is_wanted(const pn_plain_root *root, size_t i) {
    return pn_column_number(&root->values, i).digits > 0 && pn_count_of(root, i) > 0;
}

/* An entry with no value, which needs only the weight unit. */
pn_plain_item pn_weigh_item(const pn_plain_root *root, size_t i);

pn_plain_item pn_convert_item(const pn_plain_root *root, size_t i);

static inline pn_plain_item pn_plain_item_at(const pn_plain_root *root, size_t i) {
    if (!root->plain)
        return pn_convert_item(root, i);
    int64_t weight = root->weights.whole[i];
    int64_t value = root->values.whole[i];
    return (pn_plain_item){weight, value, (value > 0) & (weight <= root->capacity)};
}

#endif
