#include "structure/beam_search.h"

#include "bound/prefix_sums.h"
#include "runtime/workspace.h"

enum { WIDEST = 1 << 14 /* so that a link has 16 bits */ };

typedef struct node {
    pn_state state;
    double promise; /* its linear bound, less the target; floating point, since it proves nothing */
    uint16_t link;  /* twice the place of the node before it, plus whether it took the item */
} node;

#define SORT_NAME(verb) verb##_promises
#define SORT_TYPE double
#define SORT_BEFORE(a, b) (*(a) > *(b))
#include "runtime/sort_template.h"

typedef struct beam {
    const pn_subproblem *sub;
    pn_item *items; /* by weight */
    pn_prefix_sums ladder;
    size_t width, length;
    node *nodes, *next; /* ascending */
    double *promises;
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
        pn_state state = {b->nodes[place].state.weight + take * item->weight,
                          b->nodes[place].state.value + take * item->value};
        b->next[count] = (node){state, 0, (uint16_t)(2 * place + take)};
        count += count == 0 || state.value > b->next[count - 1].state.value;
    }
    return count;
}

/* Scrambled low digits break the ties. */
static void appraise(beam *b, size_t count) {
    int64_t needed = pn_needed(b->sub);
    pn_cursor *cursor = &b->ladder.cursor;
    for (size_t i = 0; i < count; i++) {
        pn_state state = b->next[i].state;
        int64_t room = b->sub->capacity - state.weight;
        pn_prefix_sums_seek(&b->ladder, cursor, room);
        const pn_prefix_entry *rung = &b->ladder.rungs[cursor->at];
        double promise = (double)(state.value - needed + cursor->gain) +
                         (double)(room - cursor->size) * (double)rung->gain / (double)rung->size;
        b->promises[i] = b->next[i].promise =
            promise + (double)(uint32_t)pn_mix((uint64_t)room) * 0x1p-48;
    }
}

static void step(beam *b, size_t place) {
    pn_prefix_sums_remove(&b->ladder, place);
    size_t count = branch(b, &b->items[place]);
    appraise(b, count);
    size_t last = pn_min_size(count, b->width) - 1;
    select_promises(b->sub->run, b->promises, count, last);
    b->length = 0;
    for (const node *own = b->next; own < b->next + count && b->length < b->width; own++) {
        b->nodes[b->length] = *own;
        b->links[place * b->width + b->length] = own->link;
        b->length += own->promise >= b->promises[last];
    }
}

static bool sweep(beam *b, pn_item *by_ratio, uint8_t *chosen) {
    pn_run *run = b->sub->run;
    size_t n = b->sub->n;
    if (!pn_copy_numbered(run, b->items, b->sub->items, n, 0) ||
        !pn_sort_by_weight(run, b->items, n) || !pn_copy_numbered(run, by_ratio, b->items, n, 0) ||
        !pn_sort_by_ratio(run, by_ratio, n) ||
        !pn_prefix_sums_build(run, &b->ladder, by_ratio, n, n, false))
        return false;
    b->nodes[0] = (node){{0, 0}};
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
        pn_solve_rewritten(attempt, &(pn_rewriting){items, n, sub->capacity - taken.weight,
                                                    pn_needed(sub) - taken.value, 0, chosen});
    }
}

void pn_beam_search(pn_attempt *attempt) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_run *run = sub->run;
    size_t n = sub->n;
    double row_work = (double)n * pn_tuning.beam_state_work;
    beam b = {sub,
              .width = (size_t)pn_clamp((pn_wide)(attempt->work_limit / 4 / row_work), 2, WIDEST)};
    pn_item *by_ratio = NULL;
    uint8_t *chosen = NULL;
    if (PN_NEW(run, b.items, n) && PN_NEW(run, by_ratio, n) && PN_NEW(run, chosen, n) &&
        PN_NEW(run, b.links, n * b.width) && PN_NEW(run, b.nodes, b.width) &&
        PN_NEW(run, b.next, 2 * b.width) && PN_NEW(run, b.promises, 2 * b.width) &&
        sweep(&b, by_ratio, chosen)) {
        attempt->work += row_work * (double)b.width;
        pn_offer_if_it_fits(attempt->reducer, chosen);
        search_lighter(attempt, b.items, by_ratio, chosen);
        attempt->unfinished = b.width < WIDEST;
    }
    pn_prefix_sums_free(run, &b.ladder);
    PN_DELETE(run, b.items, n);
    PN_DELETE(run, by_ratio, n);
    PN_DELETE(run, chosen, n);
    PN_DELETE(run, b.links, n * b.width);
    PN_DELETE(run, b.nodes, b.width);
    PN_DELETE(run, b.next, 2 * b.width);
    PN_DELETE(run, b.promises, 2 * b.width);
}
