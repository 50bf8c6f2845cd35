/* Halves of alternate items, which dense rows, rows of bits and four rows use. */
#include "dp/halves.h"

#include "runtime/workspace.h"

typedef struct dealing {
    const pn_item *from;
    pn_item *to[2];
} dealing;

static void deal_block(void *context, pn_block block) {
    const dealing *deal = context;
    for (size_t j = block.from; j < block.to; j++)
        deal->to[j % 2][j / 2] = deal->from[j];
}

bool pn_deal(pn_subproblem *sub) {
    size_t n = sub->n;
    pn_item *dealt = NULL;
    bool done = PN_NEW(sub->run, dealt, n) &&
                pn_pass(sub->run, n, deal_block,
                        &(dealing){.from = sub->items, .to = {dealt, dealt + (n + 1) / 2}}) &&
                pn_copy(sub->run, sub->items, dealt, n * sizeof *dealt);
    PN_DELETE(sub->run, dealt, n);
    return done;
}

void pn_share_dealt(const pn_subproblem *sub, pn_state left, pn_state right, double sparse_work,
                    pn_halves *halves) {
    size_t middle = (sub->n + 1) / 2;
    halves->sides[0].items = pn_part_of(sub, sub->items, middle, left, sparse_work);
    halves->sides[1].items =
        pn_part_of(sub, sub->items + middle, sub->n - middle, right, sparse_work);
    halves->exact = true;
}
