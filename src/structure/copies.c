/* Sorts the pieces into families, expands each to single copies, and maps the answer back. */
#include "structure/copies.h"

#include "runtime/workspace.h"

typedef struct piece {
    int64_t weight, value; /* of one copy */
    int64_t copies;
    size_t place;
} piece;

static inline bool precedes(const piece *a, const piece *b) {
    return a->weight != b->weight   ? a->weight < b->weight
           : a->value != b->value   ? a->value < b->value
           : a->copies != b->copies ? a->copies < b->copies
                                    : a->place < b->place;
}

#define SORT_NAME(verb) verb##_pieces
#define SORT_TYPE piece
#define SORT_BEFORE precedes
#include "runtime/sort_template.h"

/* Pieces of one item whose subsets give every multiple of the smallest, up to `units` of it. */
typedef struct family {
    const piece *first, *end;
    int64_t units;
} family;

static family family_from(const piece *first, const piece *end) {
    family f = {.first = first, .end = first + 1, .units = 1};
    for (; f.end < end && f.end->weight == first->weight && f.end->value == first->value &&
           f.end->copies % first->copies == 0 && f.end->copies / first->copies - 1 <= f.units;
         f.end++)
        f.units += f.end->copies / first->copies;
    return f;
}

static size_t expand(const piece *pieces, size_t n, pn_item *items) {
    uint32_t count = 0;
    for (family f = {.end = pieces}; f.end < pieces + n;) {
        f = family_from(f.end, pieces + n);
        for (int64_t i = 0; i < f.units; i++, count++)
            items[count] = (pn_item){.weight = f.first->weight * f.first->copies,
                                     .value = f.first->value * f.first->copies,
                                     .id = count};
    }
    return count;
}

/* Each piece is at most one unit more than all the smaller ones together, so taking the largest
 * first always meets the number of copies. */
static void contract(const piece *pieces, size_t n, const uint8_t *flags, uint8_t *chosen) {
    for (family f = {.end = pieces}; f.end < pieces + n;) {
        f = family_from(f.end, pieces + n);
        int64_t copies = 0;
        for (int64_t i = 0; i < f.units; i++)
            copies += *flags++ * f.first->copies;
        for (const piece *own = f.end; own-- > f.first;) {
            chosen[own->place] = own->copies <= copies;
            copies -= chosen[own->place] * own->copies;
        }
        assert(copies == 0);
    }
}

static void search(pn_attempt *attempt, piece *pieces, pn_item *items, uint8_t *flags) {
    pn_reducer *r = attempt->reducer;
    const pn_subproblem *sub = r->sub;
    for (size_t i = 0; i < sub->n; i++) {
        int64_t copies = pn_copies_in(sub, &sub->items[i]);
        pieces[i] = (piece){.weight = sub->items[i].weight / copies,
                            .value = sub->items[i].value / copies,
                            .copies = copies,
                            .place = i};
    }
    if (!sort_pieces(sub->run, pieces, sub->n))
        return;
    uint8_t *copy_flags = flags + sub->n;
    pn_rewriting problem = {.items = items,
                            .n = expand(pieces, sub->n, items),
                            .capacity = sub->capacity,
                            .target = pn_needed(sub),
                            .step = 0, /* the call's own gap */
                            .chosen = copy_flags,
                            .expanded = true};
    pn_wide bound = pn_solve_rewritten(attempt, &problem);
    if (problem.found) {
        contract(pieces, sub->n, copy_flags, flags);
        pn_offer_if_it_fits(r, flags);
    }
    if (!sub->run->halted)
        pn_bound_free_items(r, pn_clamp(bound, -1, INT64_MAX));
}

void pn_search_copies(pn_attempt *attempt) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_run *run = sub->run;
    size_t copies = 0;
    for (size_t i = 0; i < sub->n && copies <= pn_tuning.nested_items; i++)
        copies += (size_t)pn_copies_in(sub, &sub->items[i]);
    if (copies == sub->n || copies > pn_tuning.nested_items)
        return;
    attempt->unfinished = (double)copies * pn_tuning.copy_work > attempt->work_limit;
    piece *pieces = NULL;
    pn_item *items = NULL;
    uint8_t *flags = NULL;
    if (!attempt->unfinished && PN_NEW(run, pieces, sub->n) && PN_NEW(run, items, copies) &&
        PN_NEW(run, flags, sub->n + copies))
        search(attempt, pieces, items, flags);
    PN_DELETE(run, pieces, sub->n);
    PN_DELETE(run, items, copies);
    PN_DELETE(run, flags, sub->n + copies);
}
