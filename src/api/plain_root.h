/* Presolve for a problem with no rules, which goes straight to the 0/1 leaf.
 *
 * It leaves out the items that are worthless or too heavy, takes those that weigh nothing, and
 * splits each count into a few 0/1 pieces (model/pieces.h). It builds no model and stores nothing
 * for an item: each is worked out from the caller's arrays whenever it is needed, and the leaf's
 * own items are the only copy. Values that are not whole multiples of their unit round up. */
#ifndef PN_API_PLAIN_ROOT_H
#define PN_API_PLAIN_ROOT_H

#include "api/input.h"

typedef struct pn_plain_root {
    pn_input *input;
    int64_t capacity;
    bool inward;         /* how the weights and the capacity are rounded (scaled.h) */
    bool simple;         /* whole numbers, and one of each item */
    size_t pieces;       /* 0/1 items that the leaf will see */
    int64_t fixed_value; /* of the items that weigh nothing */
    int64_t total_value; /* of every copy that fits */
    uint32_t first_pieces[PN_MOST_BLOCKS]; /* of each block of a pass over the items */
} pn_plain_root;

typedef struct pn_plain_item {
    int64_t weight, value; /* of one copy */
    int64_t copies;        /* the most that can be taken; 0 if the item is worthless or too heavy */
} pn_plain_item;

/* The common case in one pass: a simple input whose weights are all positive, which also shows that
 * its items are sound. False, with no error, for any other. */
bool pn_presolve_simple(pn_input *input, pn_plain_root *root);

/* Any other, once its items have been checked. It is rounded outward. */
bool pn_presolve_plain(pn_input *input, pn_plain_root *root);

/* Rounds the weights inward from now on. False if the run halts. */
bool pn_round_inward(pn_plain_root *root);

/* Writes the pieces in the caller's order, with their numbers of copies if `counted` and memory
 * allows. False if memory runs out or the run halts; unload the knapsack either way. */
bool pn_load_pieces(const pn_plain_root *root, bool counted, pn_subproblem *knapsack);
void pn_unload_pieces(const pn_subproblem *knapsack);

/* Whether each item is one piece, just as the caller gave it. */
static inline bool pn_is_direct(const pn_plain_root *root) {
    return root->simple && root->pieces == root->input->n;
}

/* An item without its value, which needs only the unit of the weights. */
pn_plain_item pn_weigh_item(const pn_plain_root *root, size_t position);

pn_plain_item pn_convert_item(const pn_plain_root *root, size_t position);

static inline pn_plain_item pn_plain_item_at(const pn_plain_root *root, size_t position) {
    if (!root->simple)
        return pn_convert_item(root, position);
    int64_t weight = root->input->weights->column.whole[position];
    int64_t value = root->input->value.column.whole[position];
    return (pn_plain_item){
        .weight = weight, .value = value, .copies = (value > 0) & (weight <= root->capacity)};
}

#endif
