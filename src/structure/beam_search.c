/* The steps of the beam, and the exact searches of the lighter items that follow it. */
#include "structure/beam_search.h"

#include "bound/prefix_sums.h"
#include "runtime/workspace.h"

enum {
    WIDEST = 1 << 14, /* so that a link has 16 bits */
    BEAM_SHARE = 4,   /* the beam gets a turn's work over this, and the exact searches the rest */
};

typedef struct node {
    pn_state state;
    double bound;  /* its linear bound, less the target; floating point, since it proves nothing */
    uint16_t link; /* twice the place of the node before it, plus whether it took the item */
} node;

#define SORT_NAME(verb) verb##_bounds
#define SORT_TYPE double
#define SORT_BEFORE(a, b) (*(a) > *(b))
#include "runtime/sort_template.h"

typedef struct beam {
    const pn_subproblem *sub;
    pn_item *items;      /* by weight */
    pn_prefix_sums sums; /* of the items still to come, in the greedy order */
    size_t width, length;
    node *nodes, *next; /* ascending */
    double *bounds;
    uint16_t *links; /* a row for each item */
} beam;

/* Lists the undominated nodes that leave the item out or take it. Returns their number. */
static size_t branch(const beam *b, const pn_item *item) {
    size_t count = 0;
    size_t fitting = b->length;
    while (fitting > 0 && b->nodes[fitting - 1].state.weight > b->sub->capacity - item->weight)
        fitting--;
    for (size_t kept = 0, taken = 0; kept < b->length || taken < fitting;) {
        bool take = taken < fitting &&
                    (kept == b->length ||
                     b->nodes[taken].state.weight + item->weight < b->nodes[kept].state.weight);
        size_t place = take ? taken++ : kept++;
        pn_state state = {.weight = b->nodes[place].state.weight + take * item->weight,
                          .value = b->nodes[place].state.value + take * item->value};
        b->next[count] = (node){.state = state, .bound = 0, .link = (uint16_t)(2 * place + take)};
        count += count == 0 || state.value > b->next[count - 1].state.value;
    }
    return count;
}

/* Dantzig's bound on each new node. A tiny scrambled term breaks the ties. */
static void bound_nodes(beam *b, size_t count) {
    int64_t needed = pn_needed(b->sub);
    pn_cursor *cursor = &b->sums.cursor;
    for (size_t i = 0; i < count; i++) {
        pn_state state = b->next[i].state;
        int64_t room = b->sub->capacity - state.weight;
        pn_prefix_sums_seek(&b->sums, cursor, room);

        double bound = (double)(state.value - needed + cursor->gain) +
                       pn_fractional_gain(&b->sums, cursor, room);
        b->bounds[i] = b->next[i].bound =
            bound + (double)(uint32_t)pn_mix((uint64_t)room) * 0x1p-48;
    }
}

/* Decides one item, and keeps the nodes with the greatest bounds, in their order. */
static void step(beam *b, size_t place) {
    pn_prefix_sums_remove(&b->sums, place);
    size_t count = branch(b, &b->items[place]);
    bound_nodes(b, count);
    size_t last = pn_min_size(count, b->width) - 1;
    select_bounds(b->sub->run, b->bounds, count, last);
    b->length = 0;
    for (const node *own = b->next; own < b->next + count && b->length < b->width; own++) {
        b->nodes[b->length] = *own;
        b->links[place * b->width + b->length] = own->link;
        b->length += own->bound >= b->bounds[last];
    }
}

static bool sweep(beam *b, pn_item *by_ratio, uint8_t *chosen) {
    pn_run *run = b->sub->run;
    size_t n = b->sub->n;
    if (!pn_copy_numbered(run, b->items, b->sub->items, n, 0) ||
        !pn_sort_by_weight(run, b->items, n) || !pn_copy_numbered(run, by_ratio, b->items, n, 0) ||
        !pn_sort_by_ratio(run, by_ratio, n) ||
        !pn_prefix_sums_build(run, &b->sums, by_ratio, n, n, false))
        return false;
    b->nodes[0] = (node){.state = {0}};
    b->length = 1;
    for (size_t place = n; place-- > 0;) {
        step(b, place);
        if (place % pn_tuning.poll_blocks == 0 ? pn_stopped(run) : run->halted)
            return false;
    }
    for (size_t place = 0, at = b->length - 1; place < n; place++) {
        uint16_t link = b->links[place * b->width + at];
        chosen[b->items[place].id] = link % 2;
        at = link / 2;
    }
    return true;
}

/* Holds the heaviest items as the beam has them, and searches the rest. */
static void search_lighter(pn_attempt *attempt, const pn_item *by_weight, pn_item *items,
                           uint8_t *chosen) {
    const pn_subproblem *sub = attempt->reducer->sub;
    for (size_t held = sub->n / 2;
         held > 0 && !pn_is_proved(attempt->reducer->pool) && pn_spend(attempt, 0);
         held /= pn_tuning.held_factor) {
        size_t n = sub->n - held;
        for (size_t i = 0; i < n; i++) {
            items[i] = by_weight[i];
            chosen[items[i].id] = 0;
        }
        pn_total taken = pn_total_chosen(sub, chosen);
        pn_solve_rewritten(attempt, &(pn_rewriting){.items = items,
                                                    .n = n,
                                                    .capacity = sub->capacity - taken.weight,
                                                    .target = pn_needed(sub) - taken.value,
                                                    .step = 0,
                                                    .chosen = chosen});
    }
}

void pn_beam_search(pn_attempt *attempt) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_run *run = sub->run;
    size_t n = sub->n;
    double row_work = (double)n * pn_tuning.beam_state_work;
    int64_t widest = pn_clamp(pn_row_allowance(run) / 2 / (n * sizeof(uint16_t)), 2, WIDEST);
    beam b = {.sub = sub,
              .width = (size_t)pn_clamp((pn_wide)(attempt->work_limit / BEAM_SHARE / row_work), 2,
                                        widest)};
    pn_item *by_ratio = NULL;
    uint8_t *chosen = NULL;
    if (PN_NEW(run, b.items, n) && PN_NEW(run, by_ratio, n) && PN_NEW(run, chosen, n) &&
        PN_NEW(run, b.links, n * b.width) && PN_NEW(run, b.nodes, b.width) &&
        PN_NEW(run, b.next, 2 * b.width) && PN_NEW(run, b.bounds, 2 * b.width) &&
        sweep(&b, by_ratio, chosen)) {
        attempt->work += row_work * (double)b.width;
        pn_offer_if_it_fits(attempt->reducer, chosen);
        search_lighter(attempt, b.items, by_ratio, chosen);
        attempt->unfinished = b.width < (size_t)widest;
    }
    pn_prefix_sums_free(run, &b.sums);
    PN_DELETE(run, b.items, n);
    PN_DELETE(run, by_ratio, n);
    PN_DELETE(run, chosen, n);
    PN_DELETE(run, b.links, n * b.width);
    PN_DELETE(run, b.nodes, b.width);
    PN_DELETE(run, b.next, 2 * b.width);
    PN_DELETE(run, b.bounds, 2 * b.width);
}
