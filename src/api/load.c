#include "api/load.h"

#include "api/result.h"
#include "model/pieces.h"
#include "runtime/workspace.h"

typedef struct restoring {
    const pn_plain_root *root;
    const uint8_t *flags;
    size_t *items;
    int64_t *counts;
    uint32_t *places; /* of each block's first chosen item */
} restoring;

static int64_t copies_taken(pn_plain_item entry, const uint8_t **flags) {
    if (entry.weight == 0)
        return entry.copies;
    int64_t copies = 0;
    for (size_t j = 0; j < pn_piece_count(entry.copies); j++)
        copies += *(*flags)++ * pn_piece(entry.copies, j);
    return copies;
}

static void count_block(void *context, pn_block block) {
    const restoring *r = context;
    const uint8_t *flags = r->flags + r->root->first_pieces[block.index];
    uint32_t count = 0;
    if (pn_is_direct(r->root))
        for (size_t i = 0; i < block.to - block.from; i++)
            count += flags[i];
    else
        for (size_t i = block.from; i < block.to; i++)
            count += copies_taken(pn_weigh_item(r->root, i), &flags) > 0;
    r->places[block.index + 1] = count;
}

/* Every item is written, and the place moves on only past a chosen one. */
static void restore_block(void *context, pn_block block) {
    const restoring r = *(const restoring *)context;
    const uint8_t *flags = r.flags + r.root->first_pieces[block.index];
    size_t place = r.places[block.index];
    size_t end = r.places[block.index + 1];
    if (pn_is_direct(r.root)) {
        for (size_t i = block.from; place < end; place += *flags++)
            r.items[place] = i++;
        return;
    }
    for (size_t i = block.from; place < end; i++) {
        int64_t copies = copies_taken(pn_weigh_item(r.root, i), &flags);
        r.items[place] = i;
        if (r.counts)
            r.counts[place] = copies;
        place += copies > 0;
    }
}

pannier_result *pn_restore(const pn_plain_root *root, const uint8_t *flags) {
    uint32_t places[PN_MOST_BLOCKS + 1];
    restoring r = {root, flags, .places = places};
    size_t blocks = pn_block_count(root->input->n);
    memset(places, 0, (blocks + 1) * sizeof *places);
    pn_pass(root->input->run, root->input->n, count_block, &r);
    for (size_t i = 0; i < blocks; i++)
        places[i + 1] += places[i];
    pn_trim_before_result(root->input->run, places[blocks] * sizeof *r.items);
    pannier_result *result =
        pn_result_with_items(places[blocks], root->input->counts, &r.items, &r.counts);
    if (result) {
        pn_pass(root->input->run, root->input->n, restore_block, &r);
        result->item_count = places[blocks];
    }
    return result;
}
